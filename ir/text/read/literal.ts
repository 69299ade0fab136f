/**
 * LLVM's constants are trees, and the IR's are scalars. A tree is read into a `Literal`, which then becomes a
 * variable's bytes here, or instructions in function-reader.ts.
 */
import { type Scalar, wrap, writeScalar } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import type { Constant, Global, Initializer, IrFunction, Undefined } from "../../ir.ts";
import { fieldOffsets, integerType, type PointerType, type ScalarType, sizeOf, type Type } from "../../types.ts";
import { type Token, unsupported } from "./tokens.ts";

export type Literal =
  | Constant
  | Undefined
  | Global
  | IrFunction
  | { op: "zeros"; type: Type }
  | { op: "members"; type: Type; members: Literal[] }
  | { op: "offset"; type: Type; base: Literal; bytes: number }
  | { op: "addrspacecast" | "inttoptr" | "ptrtoint"; type: Type; operand: Literal };

export function initializerOf(literal: Literal, at: Token, target: Target): Initializer {
  const scalars: { offset: number; type: ScalarType; value: Scalar }[] = [];
  const relocations: Initializer["relocations"] = [];
  const place = (part: Literal, offset: number): void => {
    const { type } = part;
    if (part.op === "members") {
      const offsets = type.kind === "struct" ? fieldOffsets(type, target) : undefined;
      for (const [index, member] of part.members.entries()) {
        place(member, offset + (offsets?.[index] ?? index * sizeOf(member.type, target)));
      }
    } else if (part.op === "constant" && (type.kind === "integer" || type.kind === "float")) {
      scalars.push({ offset, type, value: part.value });
    } else if (part.op === "constant" || (part.op === "inttoptr" && part.operand.op === "constant")) {
      const { nullValue, pointerBits } = target.spaces[(type as PointerType).space];
      const bits = part.op === "constant" ? nullValue : (part.operand as Constant).value;
      const integer = integerType(pointerBits);
      scalars.push({ offset, type: integer, value: wrap(integer.name, bits) });
    } else if (part.op !== "zeros" && part.op !== "undef") {
      relocations.push({ offset, ...addressOf(part, at) });
    }
  };
  place(literal, 0);
  const last = scalars.at(-1);
  const bytes = new Uint8Array(last ? last.offset + sizeOf(last.type, target) : 0);
  const view = new DataView(bytes.buffer);
  for (const { offset, type, value } of scalars) writeScalar(view, offset, type.name, value);
  return { bytes, relocations };
}

/** A generic address is all that an initialiser can hold. One in global memory has the same bits. */
function addressOf(literal: Literal, at: Token): { target: Global | IrFunction; addend: number } {
  let addend = 0;
  let part = literal;
  if (part.op === "ptrtoint" && part.type.name === "i64") part = part.operand;
  const isFlat = part.type.name === "generic*" || part.type.name === "global*";
  while (part.op === "offset" || part.op === "addrspacecast") {
    if (part.op === "offset") addend += part.bytes;
    part = part.op === "offset" ? part.base : part.operand;
  }
  if (isFlat && (part.op === "global" || part.op === "function")) return { target: part, addend };
  return unsupported(at, "an initialiser that holds this kind of address");
}
