/** Instructions whose operands are all constants. */
import {
  compareIntegers,
  convert,
  type Conversion,
  evaluateBinary,
  FLOAT_COMPARISONS,
  type BinaryOperator,
  type IntegerKind,
  readScalar,
  type Scalar,
  type ScalarKind,
} from "../../../support/arithmetic.ts";
import { decomposeAddress, underlyingObject } from "../../analysis/address.ts";
import { constant, FALSE, TRUE, zero } from "../../create.ts";
import { Flag, type Constant, type Instruction, type Value } from "../../ir.ts";
import { meaningOf } from "../../meanings.ts";
import { isNumber } from "../../patterns.ts";
import { integerType, POINTER, sizeOf, type Type } from "../../types.ts";
import type { Simplifier } from "./simplifier.ts";

/** A constant cannot hold a NaN's sign and payload, so whatever gives one is left for the hardware. */
function unlessNaN(type: Type, value: Scalar): Constant | undefined {
  return Number.isNaN(value) ? undefined : constant(type, value);
}

export function foldConstants(instruction: Instruction): Constant | undefined {
  const { type, operands } = instruction;
  if (operands.length === 0 || type.kind === "pointer") return undefined;
  for (const operand of operands) if (operand.op !== "constant" || operand.type.kind === "pointer") return undefined;
  const values = (operands as Constant[]).map(({ value }) => value);
  const kind = operands[0].type.name as ScalarKind;
  switch (instruction.op) {
    case "icmp":
      return compareIntegers(instruction.detail, kind as IntegerKind, values[0], values[1]) ? TRUE : FALSE;
    case "fcmp":
      return FLOAT_COMPARISONS[instruction.detail](values[0] as number, values[1] as number) ? TRUE : FALSE;
    case "fneg":
      return unlessNaN(type, -values[0]);
    case "intrinsic": {
      const meaning = meaningOf(instruction);
      return meaning && unlessNaN(type, meaning(...values));
    }
    case "udiv":
    case "sdiv":
    case "urem":
    case "srem":
      if (isNumber(operands[1], 0)) return undefined;
  }
  const { group } = instruction.row;
  if (group === "cast")
    return unlessNaN(type, convert(instruction.op as Conversion, kind, type.name as ScalarKind, values[0]));
  if (group !== "integer" && group !== "float") return undefined;
  return unlessNaN(type, evaluateBinary(instruction.op as BinaryOperator, kind, values[0], values[1]));
}

/** A load from a known place in a variable that nothing writes. */
export function foldLoad(simplifier: Simplifier, { type, operands, flags }: Instruction): Value | undefined {
  const global = underlyingObject(operands[0]);
  if (global.op !== "global" || !global.immutable || !global.initializer || flags & Flag.Volatile) return undefined;
  const { base, offset, indices } = decomposeAddress(operands[0], true);
  const size = sizeOf(type, simplifier.target);
  if (base !== global || indices.length > 0 || offset < 0 || offset + size > global.size) return undefined;

  const { bytes, relocations } = global.initializer;
  const address = relocations.find((relocation) => relocation.offset < offset + size && offset < relocation.offset + 8);
  if (address) {
    if (address.offset !== offset || type !== POINTER.generic) return undefined;
    return simplifier.offset(simplifier.addressIn("generic", address.target), address.addend);
  }
  if (type.kind !== "integer" && type.kind !== "float" && type !== POINTER.generic) return undefined;
  const loaded = new Uint8Array(8);
  loaded.set(bytes.subarray(offset, offset + size));
  const kind = type.kind === "pointer" ? integerType(8 * size).name : type.name;
  const value = readScalar(new DataView(loaded.buffer), 0, kind);
  if (type.kind !== "pointer") return unlessNaN(type, value);
  return Number(value) === simplifier.target.spaces.generic.nullValue ? zero(type) : undefined;
}
