/** One instruction while it is read: its modifiers, its operands as IR values, and shorthand for building IR. */
import type { Builder } from "../../ir/builder.ts";
import { constant, TRUE } from "../../ir/create.ts";
import type { IntrinsicName } from "../../ir/intrinsics.ts";
import { type Rounding, spaceOf, type Value } from "../../ir/ir.ts";
import { F32, I16, I32, integerType, type IntegerType, POINTER, type Type } from "../../ir/types.ts";
import type { BinaryOperator, IntegerPredicate, Scalar } from "../../support/arithmetic.ts";
import { SourceError } from "../../support/diagnostics.ts";
import type { AddressSpace } from "../../support/target.ts";
import type { Native } from "../executor/collectives.ts";
import type { FunctionReader, Named } from "./function-reader.ts";
import { narrowing } from "./narrow-floats.ts";
import { specialRegister } from "./special-registers.ts";
import type { InstructionSyntax, Operand } from "./syntax.ts";
import { laneTypeOf, PTX_TYPES, type PtxType, storageOf } from "./types.ts";
import { bitsOfLiteral, STATE_SPACES } from "./variables.ts";

/** Emits the IR that means what the instruction does. */
export type Semantics = Record<string, (op: Operation) => void>;

/** A number stands for a constant of the other operand's type. */
export type Input = Value | Scalar;

export class Operation {
  readonly reader: FunctionReader;
  readonly builder: Builder;
  readonly opcode: string;
  readonly operands: Operand[];
  readonly types: PtxType[];
  /** Each is taken off as it is understood, so that none can be ignored by mistake. */
  readonly modifiers: Set<string>;

  constructor({ name, operands }: InstructionSyntax, reader: FunctionReader) {
    const [opcode, ...words] = name.split(".");
    this.reader = reader;
    this.builder = reader.builder;
    this.opcode = opcode;
    this.operands = operands;
    this.types = words.flatMap((word) => PTX_TYPES.get(word) ?? []);
    this.modifiers = new Set(words.filter((word) => !PTX_TYPES.has(word)));
  }

  get type(): PtxType {
    return this.types[0] ?? this.refuse("it has no type");
  }

  refuse(why = "the emulator does not have this form of it"): never {
    throw new SourceError(this.builder.position, why);
  }

  /** Whether the instruction has this modifier, which is then understood. */
  take(modifier: string): boolean {
    return this.modifiers.delete(modifier);
  }

  /** The entry of the table that a modifier names. */
  pick<T>(table: Record<string, T>): T | undefined {
    const found = [...this.modifiers].find((modifier) => Object.hasOwn(table, modifier));
    return found !== undefined && this.take(found) ? table[found] : undefined;
  }

  /** Drops the modifiers that make no difference on this machine. */
  ignore(pattern: RegExp): void {
    for (const modifier of this.modifiers) if (pattern.test(modifier)) this.modifiers.delete(modifier);
  }

  space(): AddressSpace {
    return this.pick(STATE_SPACES) ?? "generic";
  }

  operand(place: number | Operand): Operand {
    return typeof place === "object" ? place : (this.operands[place] ?? this.refuse("an operand is missing"));
  }

  /** The parts of `{a, b}` or `a|b`, or the operand alone. */
  parts(place: number): Operand[] {
    const operand = this.operand(place);
    if (operand.kind === "vector" && operand.items.length === 0) this.refuse("a vector is empty");
    return "items" in operand && operand.kind !== "address" ? operand.items : [operand];
  }

  named(place: number | Operand): Named {
    const operand = this.operand(place);
    if (operand.kind !== "name") this.refuse("an operand should be a name");
    const found = this.reader.find(operand.name) ?? specialRegister(operand.name, this.builder);
    return found ?? this.refuse(`'${operand.name}' is not declared, or is a register that the emulator lacks`);
  }

  /** An operand as an integer as wide as `type`. */
  bits(place: number | Operand, type = this.type): Value {
    const operand = this.operand(place);
    const storage = storageOf(type);
    if (operand.kind === "integer" || operand.kind === "float") return constant(storage, bitsOfLiteral(operand, type));
    const value = this.resize(this.valueOf(operand), storage);
    if (operand.kind === "name" && operand.negated) return this.binary("xor", value, TRUE);
    return value;
  }

  /** An operand's lanes, lowest first, each in the type that it is computed in. */
  lanes(place: number | Operand, type = this.type): Value[] {
    return this.split(this.bits(place, type), type.lanes).map((bits) => {
      const widened = type.kind === "bf" ? this.binary("shl", this.resize(bits, I32), 16) : bits;
      return this.builder.cast("bitcast", widened, laneTypeOf(type));
    });
  }

  /** Applies `compute` to the source operands, lane by lane, and writes the destination. */
  map(compute: (...sources: Value[]) => Value): void {
    const sources = this.operands.slice(1).map((_, index) => this.lanes(index + 1));
    if (sources.length < Math.max(compute.length, 1)) this.refuse("an operand is missing");
    const results = sources[0].map((_, lane) => compute(...sources.map((source) => source[lane])));
    this.result(this.join(results.map((lane) => (this.type.kind === "bf" ? this.toBfloat(lane) : lane))));
  }

  /** Writes a register, which may be wider than the value. */
  result(value: Value, place: number | Operand = 0, signed = this.types[0]?.kind === "s"): void {
    const operand = this.operand(place);
    if (operand.kind === "name" && operand.name === "_") return;
    const register = this.named(operand);
    if (register.op !== "register") this.refuse("its destination is not a register");
    this.reader.write(register, this.resize(this.asInteger(value), register.type, signed));
  }

  /** `[base + offset]`. A variable's name stands for its address in its own space. */
  address(place: number, space: AddressSpace): Value {
    const operand = this.operand(place);
    if (operand.kind !== "address" || operand.items.length !== 1) this.refuse("an operand should be an address");
    const [base] = operand.items;
    if (base.kind !== "name") return this.toPointer(this.bits(base, PTX_TYPES.get("b64")), space);
    const named = this.named(base);
    if (named.op === "label") this.refuse("a label is not an address");
    let pointer = named.op === "register" ? this.toPointer(this.reader.read(named), space) : named;
    // The arguments of a call that a kernel makes are `.param` too.
    const isOwn = space === "parameter" && spaceOf(pointer) === "private";
    if (space === "generic") pointer = this.builder.addressIn(space, pointer);
    else if (spaceOf(pointer) !== space && !isOwn) this.refuse(`'${base.name}' is not in ${space} memory`);
    return this.builder.offset(pointer, Number(base.offset));
  }

  toPointer(address: Value, space: AddressSpace): Value {
    return this.builder.cast("inttoptr", address, POINTER[space]);
  }

  binary(operator: BinaryOperator, left: Value, right: Input): Value {
    return this.builder.binary(operator, left, this.like(left, right));
  }

  compare(predicate: IntegerPredicate, left: Value, right: Input): Value {
    return this.builder.icmp(predicate, left, this.like(left, right));
  }

  select(condition: Value, ifTrue: Input, ifFalse: Value): Value {
    return this.builder.select(condition, this.like(ifFalse, ifTrue), ifFalse);
  }

  /** An intrinsic whose result has the type of its first operand. */
  call(name: IntrinsicName, operands: [Value, ...Input[]], flags = 0, rounding?: Rounding): Value {
    const [first] = operands;
    const values = operands.map((operand) => this.like(first, operand));
    return this.builder.intrinsic(name, first.type, values, flags, rounding);
  }

  native(type: Type, operands: Value[], native: Native): Value {
    const detail = { text: this.opcode, constraints: "", native };
    return this.builder.emit("asm", type, operands, detail);
  }

  resize(value: Value, type: Type, signed = false): Value {
    return this.builder.resize(value, type, signed);
  }

  /** Into equal parts, lowest first. */
  split(whole: Value, count: number): Value[] {
    const width = (whole.type as IntegerType).bits / count;
    return Array.from({ length: count }, (_, index) =>
      this.resize(index === 0 ? whole : this.binary("lshr", whole, index * width), integerType(width)),
    );
  }

  join(parts: Value[]): Value {
    const width = (parts[0].type as IntegerType).bits;
    const type = integerType(width * parts.length) ?? this.refuse();
    return parts
      .map((part) => this.resize(this.asInteger(part), type))
      .reduce((whole, part, index) => this.binary("or", whole, this.binary("shl", part, index * width)));
  }

  private toBfloat(lane: Value): Value {
    return lane.type === F32 ? this.native(I16, [lane], narrowing("bf16", "nearest", F32)) : lane;
  }

  private asInteger(value: Value): Value {
    if (value.type.kind === "pointer") return this.builder.cast("ptrtoint", value, integerType(64));
    return this.builder.cast("bitcast", value, integerType((value.type as IntegerType).bits));
  }

  private like(model: Value, input: Input): Value {
    return typeof input === "object" ? input : constant(model.type, input);
  }

  private valueOf(operand: Operand): Value {
    const named = this.named(operand);
    if (named.op === "label") this.refuse("a label is not a value");
    const value = named.op === "register" ? this.reader.read(named) : this.asInteger(named);
    return operand.kind === "name" && operand.offset !== 0n ? this.binary("add", value, operand.offset) : value;
  }
}
