/**
 * How arguments and results travel between device functions. No other compiler ever sees these functions, so the
 * choice is ours, and the same on every target: a small plain struct goes as its separate scalars, and any other by
 * the address of the caller's copy.
 */
import { withLayout } from "../../frontend/ast/demand.ts";
import type { FunctionType, Type } from "../../frontend/ast/types.ts";
import type { Leaf } from "../../ir/leaves.ts";
import * as ir from "../../ir/types.ts";
import { memoryType, valueType } from "../types.ts";

const MAX_PIECES = 16;

export type Passing =
  | { readonly kind: "scalar"; readonly type: ir.Type }
  | { readonly kind: "pieces"; readonly pieces: Leaf[] }
  | { readonly kind: "address" };

export function passingOf(type: Type): Passing {
  if (type.kind !== "record") return { kind: "scalar", type: valueType(type) };
  const { traits } = withLayout(type.record);
  const pieces: Leaf[] = [];
  const isPlain = traits.trivialCopy && traits.trivialDestructor && collectPieces(type, 0, pieces);
  return isPlain ? { kind: "pieces", pieces } : { kind: "address" };
}

/** Arrays stay in memory, where they can be indexed, and unions because their members' padding differs. */
function collectPieces(type: Type, offset: number, pieces: Leaf[]): boolean {
  if (type.kind === "array") return false;
  if (type.kind !== "record") return pieces.push({ offset, type: memoryType(type) }) <= MAX_PIECES;
  const { isUnion, bases, fields } = type.record;
  return (
    !isUnion &&
    [...bases, ...fields].every((field) => !field.bits && collectPieces(field.type, offset + field.offset, pieces))
  );
}

/** A result that goes by address is written through a hidden first parameter. */
export function returnTypeOf({ result }: FunctionType): ir.Type {
  const passing = passingOf(result);
  if (passing.kind === "scalar") return passing.type;
  if (passing.kind === "address" || passing.pieces.length === 0) return ir.VOID;
  return passing.pieces.length === 1 ? passing.pieces[0].type : ir.structType(passing.pieces.map(({ type }) => type));
}
