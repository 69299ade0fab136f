/** `asm` statements. An operand that is both read and written becomes an output, and an input tied to it by number. */
import type { StatementOf } from "../frontend/ast/tree.ts";
import type { Builder } from "../ir/builder.ts";
import { Flag, type Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { SourceError } from "../support/diagnostics.ts";
import type { Target } from "../support/target.ts";
import type { ExpressionEmitter } from "./expressions.ts";
import { loadScalar, storeScalar } from "./memory.ts";
import { valueType } from "./types.ts";

/** By the letter of a constraint. AMD's have other letters, and take a number of any type. */
const PTX_REGISTERS: Record<string, ir.Type> = { h: ir.I16, r: ir.I32, l: ir.I64, f: ir.F32, d: ir.F64 };
const IMMEDIATE = "n";

export function emitInlineAssembly(expressions: ExpressionEmitter, statement: StatementOf<"asm">): void {
  const { builder, target } = expressions.emitter;
  const { text, hasEffects, outputs, inputs, position } = statement;
  checkVendor(statement, target);
  const places = outputs.map(({ value }) => expressions.place(value));
  const tied = [...outputs.keys()].filter((index) => outputs[index].constraint[0] === "+");
  const toRegister = (value: Value, constraint: string): Value =>
    constraint === IMMEDIATE ? value : reinterpret(builder, value, registerType(constraint, value.type));
  const operands = [
    ...inputs.map(({ value, constraint }) => toRegister(expressions.value(value), constraint)),
    ...tied.map((index) =>
      toRegister(loadScalar(builder, places[index], outputs[index].value.type), outputs[index].constraint),
    ),
  ];
  const constraints = [
    ...outputs.map(({ constraint }) => outputConstraint(constraint, target)),
    ...inputs.map(({ constraint }) => constraint),
    ...tied,
  ].join();

  const types = outputs.map(({ constraint, value }) => registerType(constraint, valueType(value.type)));
  const resultType = types.length > 1 ? ir.structType(types) : (types[0] ?? ir.VOID);
  builder.position = position;
  const result = builder.emit("asm", resultType, operands, { text, constraints }, hasEffects ? Flag.Volatile : 0);
  outputs.forEach(({ value: { type } }, index) => {
    const output = types.length > 1 ? builder.extractValue(result, index) : result;
    storeScalar(builder, places[index], type, reinterpret(builder, output, valueType(type)));
  });
}

/** The text is not read here, but the registers that it asks for show whose it is. */
function checkVendor({ outputs, inputs, position }: StatementOf<"asm">, { family, arch }: Target): void {
  for (const { constraint } of [...outputs, ...inputs]) {
    const letter = constraint.at(-1)!;
    const isPtx = letter in PTX_REGISTERS;
    if (letter === IMMEDIATE || isPtx === (family === "nvptx")) continue;
    throw new SourceError(position, `${isPtx ? "inline PTX" : "AMD's inline assembly"} cannot be compiled for ${arch}`);
  }
}

/** ptxas gives every output a register of its own, and on AMD we must ask for that. */
function outputConstraint(constraint: string, { family }: Target): string {
  return `${family === "amdgcn" && constraint[0] === "=" ? "=&" : "="}${constraint.slice(1)}`;
}

function registerType(constraint: string, type: ir.Type): ir.Type {
  return PTX_REGISTERS[constraint.at(-1)!] ?? (type.kind === "pointer" ? ir.I64 : type);
}

function reinterpret(builder: Builder, value: Value, type: ir.Type): Value {
  if (value.type.kind === "pointer") return builder.cast("ptrtoint", value, type);
  return builder.cast(type.kind === "pointer" ? "inttoptr" : "bitcast", value, type);
}
