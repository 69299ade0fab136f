/** Which values of a function can be uninitialised, and how an instruction passes that on. See cpu/taint.ts. */
import { Users } from "../../ir/analysis/users.ts";
import { type Instruction, type IrFunction, type Local, spaceOf } from "../../ir/ir.ts";
import { membersOf } from "../../ir/leaves.ts";
import { meaningOf } from "../../ir/meanings.ts";
import type { Type } from "../../ir/types.ts";
import { convert, evaluateBinary, type IntegerKind, type Scalar, wrap } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import {
  allBits,
  computedFrom,
  extractTaint,
  insertTaint,
  type MaybeTaint,
  type Taint,
  withBits,
} from "../cpu/taint.ts";
import { isDivision } from "./operations.ts";
import { type Held, widthOf } from "./values.ts";

/** By value id. Most of an optimised kernel reads only global memory, and then pays nothing. */
export function findTaintable(fn: IrFunction): Uint8Array {
  const taintable = new Uint8Array(fn.valueCount);
  const users = new Users(fn);
  const sources = fn.blocks.flatMap((block) => block.instructions.filter(isSource));
  const reached = new Set<Local>([...(fn.kernel ? [] : fn.parameters), ...sources]);
  for (const value of reached) {
    taintable[value.id] = 1;
    // A tainted address is a fault there and then.
    for (const user of users.of(value)) if (user.op !== "load" && user.type.kind !== "void") reached.add(user);
  }
  return taintable;
}

export const mayDivideByZero = (instruction: Instruction): boolean =>
  isDivision(instruction) && !(instruction.operands[1].op === "constant" && instruction.operands[1].value);

function isSource(instruction: Instruction): boolean {
  const { op, type, operands } = instruction;
  if (type.kind === "void") return false;
  if (op === "load") return ["generic", "shared", "private"].includes(spaceOf(operands[0]));
  if (op === "intrinsic" && instruction.detail.name.startsWith("shuffle.")) return true;
  return op === "call" || mayDivideByZero(instruction) || operands.some((operand) => operand.op === "undef");
}

/** Called only when some operand is tainted. */
export type TaintRule = (taints: MaybeTaint[], values: Held[]) => MaybeTaint;

/** Operations that only move bits about are followed bit by bit, since bit-fields and split copies are made of them. */
export function taintRuleOf(instruction: Instruction, target: Target): TaintRule {
  const { op, type, operands, position } = instruction;
  const kind = type.name as IntegerKind;
  const width = widthOf(type, target);
  const any = (taints: MaybeTaint[]): Taint => taints.find((taint) => taint)!;
  const bitsOf = (taint: MaybeTaint): bigint => taint?.bits ?? 0n;
  const keep = (taint: MaybeTaint, bits: Scalar): MaybeTaint => withBits(taint, BigInt(bits) & allBits(width));
  const computed: TaintRule = (taints) => computedFrom(any(taints), width, position);
  const member = (whole: Type, index: Held): [start: number, width: number] => {
    const members = membersOf(whole, target);
    const { offset, type: memberType } = members[index as number] ?? members[0];
    return [8 * offset, widthOf(memberType, target)];
  };

  switch (op) {
    case "and":
    case "or":
      return ([a, b], values) => {
        // A known 0 decides an `and`, and a known 1 an `or`.
        const [x, y] = values.map((value) => (op === "and" ? BigInt(value as Scalar) : ~BigInt(value as Scalar)));
        return keep(a ?? b, (bitsOf(a) & (bitsOf(b) | y)) | (bitsOf(b) & x));
      };
    case "xor":
      return (taints, values) => keep(computed(taints, values), bitsOf(taints[0]) | bitsOf(taints[1]));
    case "add":
    case "sub":
    case "mul":
      return (taints, values) => {
        const unknown = bitsOf(taints[0]) | bitsOf(taints[1]);
        return keep(computed(taints, values), unknown | -unknown);
      };
    case "shl":
    case "lshr":
    case "ashr":
      return ([a, count], values) =>
        count
          ? computed([count], values)
          : keep(a, evaluateBinary(op, kind, wrap(kind, bitsOf(a)), values[1] as Scalar));
    case "sext": {
      const from = operands[0].type.name as IntegerKind;
      return ([a]) => keep(a, convert(op, from, kind, wrap(from, bitsOf(a))));
    }
    case "trunc":
    case "zext":
    case "bitcast":
    case "ptrtoint":
    case "inttoptr":
    case "addrspacecast":
      return ([a]) => keep(a, bitsOf(a));
    case "select":
      return (taints, values) => (taints[0] ? computed(taints, values) : taints[values[0] ? 1 : 2]);
    case "extractvalue":
      return ([whole]) => extractTaint(whole!, ...member(operands[0].type, instruction.detail));
    case "insertvalue":
      return ([whole, part]) => insertTaint(whole, part, ...member(type, instruction.detail));
    case "extractelement":
      return ([whole, index], values) =>
        index ? computed([index], values) : extractTaint(whole!, ...member(operands[0].type, values[1]));
    case "insertelement":
      return ([whole, part, index], values) =>
        index ? computed([index], values) : insertTaint(whole, part, ...member(type, values[2]));
    case "intrinsic": {
      if (!["fshl", "fshr", "byte.permute"].includes(instruction.detail.name)) return computed;
      const move = meaningOf(instruction)!;
      return ([a, b, how], values) =>
        how
          ? computed([how], values)
          : keep(a ?? b, move(wrap(kind, bitsOf(a)), wrap(kind, bitsOf(b)), values[2] as Scalar));
    }
    default:
      return computed;
  }
}
