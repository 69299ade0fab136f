/** The verifier's rules for one instruction alone. Each gives the end of a sentence that starts with the opcode. */
import { INTRINSICS } from "./intrinsics.ts";
import { type CastOperator, Flag, type Instruction, type IrFunction, type Opcode } from "./ir.ts";
import { I1, I8, I32, I64, POINTER, type Type, VOID } from "./types.ts";

const WRAPPING: Opcode[] = ["add", "sub", "mul", "shl"];

/** Where each flag may stand. */
const FLAG_OPCODES: Record<keyof typeof Flag, Opcode[]> = {
  NoSignedWrap: WRAPPING,
  NoUnsignedWrap: WRAPPING,
  Exact: ["udiv", "sdiv", "lshr", "ashr"],
  Volatile: ["load", "store", "memcpy", "memset", "atomicrmw", "cmpxchg", "asm"],
  Invariant: ["load"],
  Pure: ["call"],
  NonNull: ["addrspacecast"],
  Contract: ["fadd", "fsub", "fmul", "fdiv", "fneg"],
  FlushDenormals: ["fadd", "fsub", "fmul", "fdiv", "fneg", "fcmp", "fptrunc", "fpext", "fptoui", "fptosi", "intrinsic"],
  Approximate: ["fdiv"],
};

const isInteger = (type: Type): boolean => type.kind === "integer";
const isFloat = (type: Type): boolean => type.kind === "float";
const isPointer = (type: Type): boolean => type.kind === "pointer";
const isWord = (type: Type): boolean => type === I32 || type === I64;
const bitsOf = (type: Type): number => (type.kind === "integer" || type.kind === "float" ? type.bits : NaN);

const CASTS: Record<CastOperator, (from: Type, to: Type) => boolean> = {
  trunc: (from, to) => isInteger(from) && isInteger(to) && bitsOf(from) > bitsOf(to),
  zext: (from, to) => CASTS.trunc(to, from),
  sext: (from, to) => CASTS.trunc(to, from),
  fptrunc: (from, to) => isFloat(from) && isFloat(to) && bitsOf(from) > bitsOf(to),
  fpext: (from, to) => CASTS.fptrunc(to, from),
  fptoui: (from, to) => isFloat(from) && isInteger(to),
  fptosi: (from, to) => isFloat(from) && isInteger(to),
  uitofp: (from, to) => isInteger(from) && isFloat(to),
  sitofp: (from, to) => isInteger(from) && isFloat(to),
  bitcast: (from, to) => from !== to && bitsOf(from) === bitsOf(to),
  ptrtoint: (from, to) => isPointer(from) && isInteger(to),
  inttoptr: (from, to) => isInteger(from) && isPointer(to),
  addrspacecast: (from, to) =>
    isPointer(from) && isPointer(to) && (from === POINTER.generic) !== (to === POINTER.generic),
};

export function isAlignment(bytes: number): boolean {
  return bytes >= 1 && Number.isInteger(Math.log2(bytes));
}

const isSize = (bytes: number): boolean => Number.isSafeInteger(bytes) && bytes >= 0;

export function typeFault(instruction: Instruction, fn: IrFunction): string | undefined {
  const { op, operands, type, flags } = instruction;
  const count = instruction.row.operands ?? operands.length;
  if (operands.length !== count) return `takes ${count} operands, not ${operands.length}`;
  if (operands.some((operand) => operand.type === VOID) || !hasFittingTypes(instruction, fn)) {
    const name = instruction.op === "intrinsic" ? `'${instruction.detail.name}' ` : "";
    return `${name}cannot take (${operands.map((operand) => operand.type.name).join(", ")}) and give ${type.name}`;
  }
  for (const name of flags === 0 ? [] : (Object.keys(Flag) as (keyof typeof Flag)[])) {
    if (flags & Flag[name] && !FLAG_OPCODES[name].includes(op)) return `cannot have the flag ${name}`;
  }
  return detailFault(instruction);
}

function hasFittingTypes(instruction: Instruction, fn: IrFunction): boolean {
  const { op, type } = instruction;
  const types = instruction.operands.map((operand) => operand.type);
  const [first, second, third] = types;
  const allAre = (expected: Type): boolean => types.every((each) => each === expected);
  switch (instruction.op) {
    case "icmp":
      return type === I1 && first === second && (isInteger(first) || isPointer(first));
    case "fcmp":
      return type === I1 && first === second && isFloat(first);
    case "select":
      return first === I1 && second === type && third === type;
    case "phi":
      return allAre(type);
    case "gep":
      return isPointer(first) && type === first && isWord(second);
    case "alloca":
      return type === POINTER.private;
    case "lifetime":
      return type === VOID && instruction.operands[0].op === "alloca";
    case "load":
      return isPointer(first) && type !== VOID;
    case "store":
      return isPointer(first) && type === VOID;
    case "atomicrmw": {
      const { operator } = instruction.detail;
      const suitsOperator =
        operator === "fadd"
          ? isFloat(type)
          : isInteger(type) || (operator === "xchg" && (isFloat(type) || isPointer(type)));
      return isPointer(first) && type === second && type !== I1 && suitsOperator;
    }
    case "cmpxchg":
      return (
        isPointer(first) && type === second && type === third && type !== I1 && (isInteger(type) || isPointer(type))
      );
    case "memcpy":
    case "memset":
      return (
        type === VOID && isPointer(first) && (op === "memcpy" ? isPointer(second) : second === I8) && third === I64
      );
    case "call": {
      const [callee] = instruction.operands;
      if (callee?.op !== "function") return first === POINTER.generic;
      const { parameters, returnType } = callee;
      return (
        type === returnType &&
        types.length === parameters.length + 1 &&
        parameters.every((each, index) => each.type === types[index + 1])
      );
    }
    case "intrinsic":
      return fitsSignature(INTRINSICS[instruction.detail.name].signature, [...types, type]);
    case "asm":
      return true;
    case "extractelement":
      return first.kind === "vector" && type === first.element && second === I32;
    case "insertelement":
      return first.kind === "vector" && type === first && second === first.element && third === I32;
    case "extractvalue":
      return type === memberAt(first, instruction.detail);
    case "insertvalue":
      return type === first && second === memberAt(first, instruction.detail);
    case "condbr":
      return type === VOID && first === I1;
    case "switch":
      return type === VOID && types.length > 0 && isInteger(first) && allAre(first);
    case "ret":
      return type === VOID && types.length <= 1 && (first ?? VOID) === fn.returnType;
    case "fence":
    case "br":
    case "unreachable":
      return type === VOID;
    default:
      if (instruction.row.group === "cast") return CASTS[op as CastOperator](first, type);
      return type.kind === instruction.row.group && allAre(type);
  }
}

function memberAt(aggregate: Type, index: number): Type | undefined {
  if (aggregate.kind === "struct") return aggregate.fields[index];
  return aggregate.kind === "array" && index >= 0 && index < aggregate.length ? aggregate.element : undefined;
}

function fitsSignature(signature: string, types: Type[]): boolean {
  const slots = signature.split(" ").filter((word) => word !== "->");
  const fits = (slot: string, type: Type): boolean => {
    if (slot === "F" || slot === "I")
      return type === types[slots.indexOf(slot)] && (slot === "F" ? isFloat : isWord)(type);
    if (slot === "any") return isFloat(type) || isWord(type);
    return slot === "ptr" ? type === POINTER.generic : type.name === slot;
  };
  return slots.length === types.length && slots.every((slot, index) => fits(slot, types[index]));
}

function detailFault(instruction: Instruction): string | undefined {
  const { op, detail, operands, targets } = instruction;
  const successors = op === "br" ? 1 : op === "condbr" ? 2 : op === "switch" || op === "phi" ? operands.length : 0;
  if (targets.length !== successors) return `must have ${successors} targets, not ${targets.length}`;
  if (typeof detail === "object" && "align" in detail && !isAlignment(detail.align)) return "has an invalid alignment";
  switch (op) {
    case "memcpy":
      return isAlignment(detail.sourceAlign) ? undefined : "has an invalid alignment";
    case "alloca":
      return isSize(detail.size) ? undefined : "has an invalid size";
    case "gep":
      return isSize(detail.stride) && isSize(detail.extent ?? 0) ? undefined : "has an invalid stride or extent";
    case "call":
      return operands[0].op === "function" && operands[0].kernel ? "cannot call a kernel" : undefined;
    case "switch": {
      const cases = operands.slice(1);
      const areDistinct = cases.every((each) => each.op === "constant") && new Set(cases).size === cases.length;
      return areDistinct ? undefined : "must have a different constant for each case";
    }
    default:
      return undefined;
  }
}
