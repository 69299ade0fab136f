/** Values as runs of bytes, for splitting one access into several and for merging several into one. */
import type { Target } from "../../../support/target.ts";
import type { Builder } from "../../builder.ts";
import { constant, undef } from "../../create.ts";
import type { Value } from "../../ir.ts";
import { extractBytes } from "../../reinterpret.ts";
import { I32, integerType, sizeOf, type Type, vectorType } from "../../types.ts";

/** One access moves a scalar, or a vector of two or four. */
export const MAX_LANES = 4;

/** A scalar, and where it lies. */
export interface Piece {
  readonly value: Value;
  readonly offset: number;
}

/** What a load of `type` at `offset` would give. Either one piece holds those bytes, or whole pieces fill them. */
export function readPieces(
  builder: Builder,
  pieces: readonly Piece[],
  offset: number,
  type: Type,
  target: Target,
): Value {
  const size = sizeOf(type, target);
  const parts = pieces.filter(
    (piece) => piece.offset < offset + size && piece.offset + sizeOf(piece.value.type, target) > offset,
  );
  if (parts.length === 1) return extractBytes(builder, parts[0].value, offset - parts[0].offset, type, target);
  const whole = integerType(8 * size);
  const placed = parts.map((part) => {
    const bits = extractBytes(builder, part.value, 0, integerType(8 * sizeOf(part.value.type, target)), target);
    const widened = builder.cast("zext", bits, whole);
    return part.offset === offset
      ? widened
      : builder.binary("shl", widened, constant(whole, 8 * (part.offset - offset)));
  });
  const joined = placed.reduce((low, high) => builder.binary("or", low, high));
  return extractBytes(builder, joined, 0, type, target);
}

/** A single lane is left a scalar. */
export function vectorOf(builder: Builder, lanes: readonly Value[]): Value {
  if (lanes.length === 1) return lanes[0];
  const type = vectorType(lanes[0].type, lanes.length);
  return lanes.reduce(
    (vector, lane, index) => builder.emit("insertelement", type, [vector, lane, constant(I32, index)], undefined),
    undef(type),
  );
}

export function lanesOf(builder: Builder, value: Value): Value[] {
  const { type } = value;
  if (type.kind !== "vector") return [value];
  return Array.from({ length: type.length }, (_, index) =>
    builder.emit("extractelement", type.element, [value, constant(I32, index)], undefined),
  );
}
