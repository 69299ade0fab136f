/** The JavaScript expression for each instruction that is a function of its operands. */
import { Flag, type Instruction, spaceOf } from "../../ir/ir.ts";
import { type Meaning, meaningOf, withFlushing } from "../../ir/meanings.ts";
import type { Type } from "../../ir/types.ts";
import {
  BITS,
  type Conversion,
  convert,
  evaluateBinary,
  FLOAT_COMPARISONS,
  FLOAT_OPERATIONS,
  type FloatOperator,
  INT32_OPERATIONS,
  INT64_OPERATIONS,
  type IntegerKind,
  type IntegerOperator,
  ROUND,
  type Scalar,
  type ScalarKind,
  wrap,
} from "../../support/arithmetic.ts";
import type { AddressSpace, Target } from "../../support/target.ts";
import { bitsOfPointer, isInWindow, offsetPointer, type Pointer, toPointer, WINDOWS } from "../cpu/addresses.ts";
import { joinWords, lowWord } from "../cpu/words.ts";
import type { Script } from "./script.ts";
import { bitsKindOf, doubleNanFrom, FROM_BITS, literal, TO_BITS } from "./values.ts";

const RELATIONS: Record<string, string> = { eq: "===", ne: "!==", lt: "<", le: "<=", gt: ">", ge: ">=" };

export function nullOf(space: AddressSpace, target: Target): number {
  const { nullValue, pointerBits } = target.spaces[space];
  return pointerBits === 32 ? nullValue >>> 0 : nullValue;
}

export const isDivision = ({ op }: Instruction): boolean => /^[su](div|rem)$/.test(op);

export class Operations {
  private readonly script: Script;
  private readonly target: Target;

  constructor(script: Script, target: Target) {
    this.script = script;
    this.target = target;
  }

  /** Undefined if the instruction needs more than its operands. Each operand is a name or a literal. */
  expression(instruction: Instruction, operands: string[]): string | undefined {
    const [a, b, c] = operands;
    const { op, type } = instruction;
    const from = instruction.operands[0]?.type;
    switch (op) {
      case "fadd":
      case "fsub":
      case "fmul":
      case "fdiv":
        return this.onFloats(instruction, floatOperation(instruction), operands);
      case "fneg":
        return `${a} ^ ${this.signBit(type)}`;
      case "fcmp": {
        const comparison = withFlushing(instruction, FLOAT_COMPARISONS[instruction.detail] as never);
        return `${this.onFloats(instruction, comparison, operands)} ? 1 : 0`;
      }
      case "icmp": {
        const [x, y] = [a, b].map((operand) => this.ordered(instruction.detail[0], from, operand));
        return `${x} ${RELATIONS[instruction.detail.slice(-2)]} ${y} ? 1 : 0`;
      }
      case "select":
        return `${a} ? ${b} : ${c}`;
      case "bitcast":
        return a;
      case "trunc":
      case "zext":
      case "sext":
        return this.resize(a, from.name as IntegerKind, type.name as IntegerKind, op === "sext");
      case "fptrunc":
      case "fpext":
      case "fptoui":
      case "fptosi":
      case "uitofp":
      case "sitofp":
        return this.onFloats(instruction, withFlushing(instruction, conversion(op, from, type)), operands);
      case "ptrtoint":
        if (this.isNarrow(from)) return this.resize(`(${a} | 0)`, "i32", type.name as IntegerKind, false);
        return this.resize(this.call(bitsOfPointer, a), "i64", type.name as IntegerKind, false);
      case "inttoptr":
        if (this.isNarrow(type)) return `${this.resize(a, from.name as IntegerKind, "i32", false)} >>> 0`;
        if (from.name === "i32") return `${a} >>> 0`;
        return this.call(toPointer, this.resize(a, from.name as IntegerKind, "i64", false));
      case "addrspacecast":
        return this.castSpace(a, spaceOf(instruction.operands[0]), spaceOf(instruction), instruction.flags);
      case "gep":
        return this.offset(instruction, a, b);
      case "extractvalue":
        return `${a}[${instruction.detail}]`;
      case "insertvalue":
        return `${a}.with(${instruction.detail}, ${b})`;
      // Optimised code may use a bad index where it does not need the result.
      case "extractelement":
        return `${a}[${b}] ?? ${a}[0]`;
      case "insertelement":
        return `${c} >>> 0 < ${a}.length ? ${a}.with(${c}, ${b}) : ${a}`;
      case "intrinsic":
        return this.intrinsic(instruction, operands);
      default:
        return op in INT32_OPERATIONS ? this.onIntegers(instruction, a, b) : undefined;
    }
  }

  private call(callee: unknown, ...operands: (string | number)[]): string {
    return `${this.script.capture(callee)}(${operands.join(", ")})`;
  }

  private onIntegers(instruction: Instruction, a: string, b: string): string {
    const operator = instruction.op as IntegerOperator;
    const kind = instruction.type.name as IntegerKind;
    const result = this.call(integerOperation(operator, kind), a, b);
    return isDivision(instruction) ? `${b} ? ${result} : ${literal(wrap(kind, -1))}` : result;
  }

  /** Applies `meaning` to numbers, in a function that takes and gives bits. */
  private onFloats({ operands, type }: Instruction, meaning: Meaning, values: string[]): string {
    const names = operands.map((_, index) => `x${index}`);
    const numbers = operands.map((operand, index) =>
      operand.type.kind === "float" ? this.call(FROM_BITS[operand.type.name], names[index]) : names[index],
    );
    let bits = type.kind === "float" ? this.call(TO_BITS[type.name], "result") : "result";
    if (type.name === "f64") {
      const carriers = names.filter((_, index) => ["f32", "f64"].includes(operands[index].type.name));
      bits = `result === result ? ${bits} : ${this.call(doubleNanFrom, ...carriers)}`;
    }
    const body = `const result = ${this.call(meaning, ...numbers)}; return ${bits};`;
    return `${this.script.helper(`(${names.join(", ")}) => { ${body} }`)}(${values.join(", ")})`;
  }

  private signBit(type: Type): string {
    const kind = bitsKindOf(type);
    return literal(wrap(kind, 1n << BigInt(BITS[kind] - 1)));
  }

  private intrinsic(instruction: Instruction<"intrinsic">, operands: string[]): string | undefined {
    const [a, b] = operands;
    switch (instruction.detail.name) {
      case "fabs":
        return `${a} & ~${this.signBit(instruction.type)}`;
      case "copysign":
        return `(${a} & ~${this.signBit(instruction.type)}) | (${b} & ${this.signBit(instruction.type)})`;
      case "is.shared":
        return `${this.call(isInWindow, '"shared"', a)} ? 1 : 0`;
      case "is.private":
        return `${this.call(isInWindow, '"private"', a)} ? 1 : 0`;
      case "is.global":
        return `${this.call(isGlobal, a)} ? 1 : 0`;
      default: {
        const meaning = operands.length > 0 && meaningOf(instruction);
        return meaning ? this.onFloats(instruction, meaning, operands) : undefined;
      }
    }
  }

  /** The value in a form that JavaScript's relations order as the predicate does, by its first letter. */
  private ordered(signedness: string, type: Type, value: string): string {
    const isWide = type.name === "i64" || (type.kind === "pointer" && !this.isNarrow(type));
    if (signedness === "s" && !isWide) return type.name === "i1" ? `-${value}` : `(${value} | 0)`;
    if (signedness !== "u") return value;
    if (type.name === "i64") return `BigInt.asUintN(64, ${value})`;
    return isWide ? this.call(unsignedPointer, value) : `${value} >>> 0`;
  }

  private resize(value: string, from: IntegerKind, to: IntegerKind, signed: boolean): string {
    if (from === to) return value;
    let word = from === "i64" ? this.call(lowWord, value) : value;
    if (from === "i1" && signed) word = `(0 - ${word})`;
    else if (BITS[from] < 32 && !signed) word = `(${word} & ${2 ** BITS[from] - 1})`;
    if (to === "i64") return this.call(joinWords, word, signed ? `${word} >> 31` : 0);
    if (to === "i32") return word;
    const spare = 32 - BITS[to];
    return to === "i1" ? `(${word} & 1)` : `(${word} << ${spare} >> ${spare})`;
  }

  private isNarrow(type: Type): boolean {
    return type.kind === "pointer" && this.target.spaces[type.space].pointerBits === 32;
  }

  private offset({ type, operands, detail }: Instruction<"gep">, base: string, index: string): string {
    const [, step] = operands;
    if (!this.isNarrow(type)) {
      const count = step.type.name === "i64" ? this.call(toPointer, index) : index;
      return this.call(offsetPointer, base, count, detail.stride);
    }
    const distance =
      step.op === "constant"
        ? literal(wrap("i32", BigInt(step.value) * BigInt(detail.stride)))
        : `Math.imul(${this.resize(index, step.type.name as IntegerKind, "i32", true)}, ${detail.stride})`;
    return `(${base} + ${distance}) >>> 0`;
  }

  private castSpace(pointer: string, from: AddressSpace, to: AddressSpace, flags: number): string {
    const windowOf = (space: AddressSpace): number => (space === "shared" || space === "private" ? WINDOWS[space] : 0);
    const distance = windowOf(from) - windowOf(to);
    let moved = distance === 0 ? pointer : this.call(offsetPointer, pointer, distance, 1);
    if (this.target.spaces[to].pointerBits === 32) moved = `Number(${moved}) >>> 0`;
    const [before, after] = [from, to].map((space) => nullOf(space, this.target));
    return flags & Flag.NonNull || before === after ? moved : `${pointer} === ${before} ? ${after} : ${moved}`;
  }
}

const unsignedPointer = (pointer: Pointer): Scalar => (pointer < 0 ? BigInt.asUintN(64, BigInt(pointer)) : pointer);
const isGlobal = (pointer: Pointer): boolean => !isInWindow("shared", pointer) && !isInWindow("private", pointer);

function integerOperation(operator: IntegerOperator, kind: IntegerKind): (a: never, b: never) => Scalar {
  if (kind === "i64") return INT64_OPERATIONS[operator];
  // The bitwise operators keep a narrow integer in its form, as they are.
  if (kind === "i32" || operator === "and" || operator === "or" || operator === "xor")
    return INT32_OPERATIONS[operator];
  return (a, b) => evaluateBinary(operator, kind, a, b);
}

function floatOperation(instruction: Instruction): Meaning {
  const operation = FLOAT_OPERATIONS[instruction.op as FloatOperator];
  if (!(instruction.flags & Flag.FlushDenormals)) return operation as Meaning;
  const round = ROUND[instruction.type.name as "f32"];
  return withFlushing(instruction, (a, b) => round(operation(a as number, b as number)));
}

function conversion(op: Conversion, from: Type, to: Type): Meaning {
  // Turning the result into bits rounds it.
  if (op === "fpext" || (op === "sitofp" && from.name === "i32")) return Number;
  return (value) => convert(op, from.name as ScalarKind, to.name as ScalarKind, value);
}
