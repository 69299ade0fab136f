/** A terse way to write the arithmetic that legalisation puts in the place of one instruction. */
import type { Builder } from "../../../ir/builder.ts";
import { constant } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import { type CastOperator, Flag, type Instruction, type Value } from "../../../ir/ir.ts";
import { I32, I64, type Type } from "../../../ir/types.ts";
import type { BinaryOperator, FloatPredicate, IntegerPredicate, Scalar } from "../../../support/arithmetic.ts";
import type { Mnemonic } from "../isa/opcodes.ts";

/** A number stands for a constant of the type that its place calls for. */
type Term = Value | Scalar;

/** The constraints of an `asm` whose text is the mnemonic of one instruction, which takes its operands in order. */
const NATIVE = "native";

/** The address of the hidden arguments, which no one instruction gives. */
export type Native = Mnemonic | "hidden_arguments";

export function nativeOf({ detail }: Instruction<"asm">): Native | undefined {
  return detail.constraints === NATIVE ? (detail.text as Native) : undefined;
}

function typed(term: Term, type: Type): Value {
  return typeof term === "object" ? term : constant(type, term);
}

export class Formula {
  readonly builder: Builder;

  constructor(builder: Builder) {
    this.builder = builder;
  }

  op(operator: BinaryOperator, left: Term, right: Term): Value {
    const { type } = (typeof left === "object" ? left : right) as Value;
    return this.builder.binary(operator, typed(left, type), typed(right, type));
  }

  icmp(predicate: IntegerPredicate, left: Value, right: Term): Value {
    return this.builder.icmp(predicate, left, typed(right, left.type));
  }

  fcmp(predicate: FloatPredicate, left: Value, right: Term): Value {
    return this.builder.fcmp(predicate, left, typed(right, left.type));
  }

  /** Two numbers are integers of 32 bits. */
  select(condition: Value, ifTrue: Term, ifFalse: Term): Value {
    const type = typeof ifTrue === "object" ? ifTrue.type : typeof ifFalse === "object" ? ifFalse.type : I32;
    return this.builder.select(condition, typed(ifTrue, type), typed(ifFalse, type));
  }

  cast(operator: CastOperator, value: Value, type: Type): Value {
    return this.builder.cast(operator, value, type);
  }

  negate(value: Value): Value {
    return this.builder.emit("fneg", value.type, [value], undefined);
  }

  /** An intrinsic whose operands and result all have one type. */
  call(name: IntrinsicName, ...operands: Term[]): Value {
    const { type } = operands.find((term) => typeof term === "object")!;
    return this.builder.intrinsic(
      name,
      type,
      operands.map((term) => typed(term, type)),
    );
  }

  /** Numbers are integers of 32 bits. */
  native(name: Native, type: Type, ...operands: Term[]): Value {
    const values = operands.map((term) => typed(term, I32));
    return this.builder.emit("asm", type, values, { text: name, constraints: NATIVE });
  }

  /** One that has effects or involves other lanes, and so stays where it is. */
  pinned(name: Native, type: Type, ...operands: Term[]): Value {
    const value = this.native(name, type, ...operands) as Instruction;
    value.flags |= Flag.Volatile;
    return value;
  }

  /** `value` times two to the `exponent`. */
  scale(value: Value, exponent: Term): Value {
    return this.native(value.type.name === "f64" ? "v_ldexp_f64" : "v_ldexp_f32", value.type, value, exponent);
  }

  /** As `frexp`. */
  split(value: Value): { fraction: Value; exponent: Value } {
    const kind = value.type.name as "f32" | "f64";
    return {
      fraction: this.native(`v_frexp_mant_${kind}`, value.type, value),
      exponent: this.native(`v_frexp_exp_i32_${kind}`, I32, value),
    };
  }

  low(value: Value): Value {
    return this.cast("trunc", value, I32);
  }

  high(value: Value): Value {
    return this.low(this.op("lshr", value, 32));
  }

  join(low: Value, high: Value): Value {
    return this.op("or", this.cast("zext", low, I64), this.op("shl", this.cast("zext", high, I64), 32));
  }
}

/** Emits the code for an instruction, and returns what stands for it. */
export type Expansion = (formula: Formula, operands: Value[], instruction: Instruction) => Value | void;
