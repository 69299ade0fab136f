/** What one instruction does with a pointer that it is given. */
import type { Target } from "../../../../support/target.ts";
import { smallConstant } from "../../../analysis/address.ts";
import { Flag, type Instruction, type Parameter, type Value } from "../../../ir.ts";
import { isComposite } from "../../../leaves.ts";
import { POINTER, sizeOf, type Type } from "../../../types.ts";

export const Usage = {
  Reads: 1,
  Writes: 2,
  Volatile: 4,
  /** Compared with another pointer or subtracted from one, so the two must keep their distance. */
  Compared: 8,
  /** Goes to a callee or into an aggregate, so it must remain a pointer. */
  Passed: 16,
  /** Goes where only pointers of its present space can, such as to a function of OpenCL's. */
  Typed: 32,
  Returned: 64,
  /** Merged or compared with null. */
  Nullable: 128,
  /** Merged or compared with a pointer into some other memory. */
  Mixed: 256,
  /** Goes where it cannot be followed. */
  Escapes: 512,
} as const;

/** Bytes `start` to `end`, the last not included. Either may be infinite. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export const UNBOUNDED: Range = { start: -Infinity, end: Infinity };

/** What is done with a pointer, by one instruction or by many. */
export interface Treatment {
  /** A set of `Usage` bits. */
  usage: number;
  /** The strictest alignment that an access counts on. */
  align: number;
  /** What is loaded and stored, if that is always the same. Undefined until the first access. */
  type: Type | "various" | undefined;
}

/** The range is the bytes that may be touched, counted from the pointer. */
export interface Summary extends Treatment, Range {}

/** What a callee does with its parameter, if that is known. */
export type Summaries = (parameter: Parameter) => Summary | undefined;

export function addTreatment(total: Treatment, { usage, align, type }: Treatment): void {
  total.usage |= usage;
  total.align = Math.max(total.align, align);
  if (type) total.type = total.type === undefined || total.type === type ? type : "various";
}

/** The number or pointer that every access moves, if there is one. */
export function scalarTypeOf({ type }: Treatment): Type | undefined {
  return typeof type === "object" && !isComposite(type) ? type : undefined;
}

export function hull(first: Range | undefined, second: Range): Range {
  return first ? { start: Math.min(first.start, second.start), end: Math.max(first.end, second.end) } : second;
}

export function shift({ start, end }: Range, bytes: number): Range {
  return { start: start + bytes, end: end + bytes };
}

/** An access that lies outside `bounds` never runs, and may as well count as reaching all of them. */
export function clamp(range: Range, bounds: Range): Range {
  const start = Math.max(range.start, bounds.start);
  const end = Math.min(range.end, bounds.end);
  return start < end ? { start, end } : bounds;
}

/** An extent bounds only what is not known otherwise: a plain offset or length past its end is taken at its word. */
export function confine({ start, end }: Range, extent: Range): Range {
  return {
    start: start === -Infinity ? Math.min(extent.start, end - 1) : start,
    end: end === Infinity ? Math.max(extent.end, start + 1) : end,
  };
}

export function wholeOf(root: Instruction<"alloca"> | Parameter): Range {
  return root.op === "alloca" ? { start: 0, end: root.detail.size } : UNBOUNDED;
}

export function holdsPointer(type: Type): boolean {
  if (type.kind === "struct") return type.fields.some(holdsPointer);
  return type.kind === "pointer" || ((type.kind === "array" || type.kind === "vector") && holdsPointer(type.element));
}

/** How many bytes a `gep` adds, if that is a constant. */
export function constantStep(gep: Instruction<"gep">): number | undefined {
  const count = smallConstant(gep.operands[1]);
  return count === undefined ? undefined : count * gep.detail.stride;
}

/** The length of a `memcpy` or `memset`, if it is a constant. */
export function constantLength(instruction: Instruction): number | undefined {
  const isBulk = instruction.op === "memcpy" || instruction.op === "memset";
  return isBulk ? smallConstant(instruction.operands[2]) : undefined;
}

/** Whether it subtracts or compares two pointers as integers. */
export function relatesAddresses({ op, operands }: Instruction): boolean {
  return (op === "sub" || op === "icmp") && operands[0].op === "ptrtoint" && operands[1].op === "ptrtoint";
}

/** The parameter that a direct call's operand is bound to. */
export function parameterFor(call: Instruction, operand: number): Parameter | undefined {
  const callee = call.operands[0];
  return callee.op === "function" ? callee.parameters[operand - 1] : undefined;
}

const unbounded = (usage: number): Summary => ({ usage, align: 1, type: undefined, ...UNBOUNDED });
const FORWARDED = unbounded(0);
/** Against null, which asks only that it point into something. */
const TESTED: Summary = { ...FORWARDED, start: 0, end: 1 };
const COMPARED = unbounded(Usage.Compared);
const PASSED = unbounded(Usage.Passed);
const RETURNED = unbounded(Usage.Returned);
const ESCAPED = unbounded(Usage.Escapes | Usage.Reads | Usage.Writes);

/** Leaves out whatever is done with the result of `user`. */
export function summarizeUse(user: Instruction, operand: number, target: Target, summaries?: Summaries): Summary {
  const pointer: Value = user.operands[operand];
  if (pointer.op === "ptrtoint") return relatesAddresses(user) ? COMPARED : ESCAPED;
  const volatile = user.flags & Flag.Volatile ? Usage.Volatile : 0;
  switch (user.op) {
    case "load":
    case "store": {
      if (operand > 0) return ESCAPED;
      const [usage, type] = user.op === "load" ? [Usage.Reads, user.type] : [Usage.Writes, user.operands[1].type];
      return { usage: usage | volatile, align: user.detail.align, type, start: 0, end: sizeOf(type, target) };
    }
    case "memcpy":
    case "memset": {
      const usage = (operand === 0 ? Usage.Writes : Usage.Reads) | volatile;
      const align = user.op === "memcpy" && operand === 1 ? user.detail.sourceAlign : user.detail.align;
      return { usage, align, type: undefined, start: 0, end: constantLength(user) ?? Infinity };
    }
    case "gep":
    case "addrspacecast":
    case "phi":
    case "select":
    case "ptrtoint":
    case "extractvalue":
      return FORWARDED;
    case "insertvalue":
      return PASSED;
    case "icmp":
      return user.operands[1 - operand].op === "constant" ? TESTED : COMPARED;
    case "ret":
      return RETURNED;
    case "call": {
      const parameter = parameterFor(user, operand);
      const summary = parameter && summaries?.(parameter);
      if (!summary) return ESCAPED;
      const typed = parameter.type === POINTER.generic ? 0 : Usage.Typed;
      return { ...summary, usage: summary.usage | Usage.Passed | typed };
    }
    default:
      return ESCAPED;
  }
}
