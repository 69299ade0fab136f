/** Statements, and the way in and out of a function. */
import { alignOf, bodyOf } from "../frontend/ast/demand.ts";
import type { Routine, Variable } from "../frontend/ast/entities.ts";
import type { Expression, Label, Statement, StatementOf } from "../frontend/ast/tree.ts";
import type { Builder } from "../ir/builder.ts";
import { addParameter, constant, undef } from "../ir/create.ts";
import { type Block, Flag, type IrFunction, type Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { SourceError } from "../support/diagnostics.ts";
import { type Passing, passingOf } from "./abi/calls.ts";
import { receiveKernelArgument } from "./abi/kernel-arguments.ts";
import { FunctionEmitter, type ModuleContext, type Place } from "./emitter.ts";
import { ExpressionEmitter } from "./expressions.ts";
import { loadPieces, loadScalar, storePieces, storeScalar } from "./memory.ts";
import { valueType } from "./types.ts";

export function emitFunction(routine: Routine, fn: IrFunction, context: ModuleContext): void {
  const emitter = new FunctionEmitter(fn, context);
  const { self, result, statements } = bodyOf(routine)!;
  const body = new StatementEmitter(emitter, routine);
  if (result) emitter.bind(result, body.resultPlace!);
  for (const parameter of self ? [self, ...routine.parameters] : routine.parameters) {
    if (fn.kernel) receiveKernelArgument(emitter, parameter);
    else receiveArgument(emitter, parameter);
  }
  for (const statement of statements) body.emit(statement);
  // Falling off the end of a function with a result is harmless in practice if the caller ignores it.
  emitter.builder.emit("ret", ir.VOID, fn.returnType === ir.VOID ? [] : [undef(fn.returnType)], undefined);
  emitter.finish();
}

function receiveArgument(emitter: FunctionEmitter, variable: Variable): void {
  const { builder } = emitter;
  const { name, type, position } = variable;
  const receive = (each: ir.Type): Value => addParameter(builder.fn, each, name, position);
  const passing = passingOf(type);
  if (passing.kind === "address")
    emitter.bind(variable, { pointer: receive(ir.POINTER.generic), align: alignOf(type) });
  else if (passing.kind === "pieces")
    storePieces(
      builder,
      emitter.placeOf(variable),
      passing.pieces,
      passing.pieces.map((piece) => receive(piece.type)),
    );
  else storeScalar(builder, emitter.placeOf(variable), type, receive(passing.type));
}

class StatementEmitter {
  private readonly emitter: FunctionEmitter;
  private readonly builder: Builder;
  private readonly expressions: ExpressionEmitter;
  private readonly result: Passing;
  readonly resultPlace: Place | undefined;
  private readonly labels = new Map<Label, Block>();
  private exits: { break?: Block; continue?: Block } = {};

  constructor(emitter: FunctionEmitter, { type: { result }, position }: Routine) {
    this.emitter = emitter;
    this.builder = emitter.builder;
    this.expressions = new ExpressionEmitter(emitter, (statement) => this.emit(statement));
    this.result = passingOf(result);
    if (this.result.kind === "address")
      this.resultPlace = {
        pointer: addParameter(this.builder.fn, ir.POINTER.generic, "result"),
        align: alignOf(result),
      };
    if (this.result.kind === "pieces") this.resultPlace = emitter.allocateTemporary(result, "result", position);
  }

  emit(statement: Statement): void {
    const { emitter, expressions } = this;
    this.builder.position = statement.position;
    switch (statement.kind) {
      case "block":
        this.declareSkippable(statement);
        return statement.statements.forEach((inner) => this.emit(inner));
      case "declare": {
        const { variable, value } = statement;
        const place = emitter.declare(variable);
        return value && expressions.fullExpression(() => expressions.initialize(place, value));
      }
      case "expression":
        return this.evaluate([statement.value]);
      case "if":
        return this.emitIf(statement);
      case "loop":
        return this.emitLoop(statement);
      case "switch":
        return this.emitSwitch(statement);
      case "label":
        return emitter.fallInto(this.blockOf(statement.label));
      case "goto":
      case "break":
      case "continue":
        this.evaluate(statement.cleanups);
        this.builder.jump(statement.kind === "goto" ? this.blockOf(statement.label) : this.exits[statement.kind]!);
        return emitter.startUnreachable();
      case "return":
        return this.emitReturn(statement);
      case "asm":
        return expressions.fullExpression(() => this.emitAsm(statement));
    }
  }

  /** A jump to a label may pass a declaration that has no initialiser, and the variable is new all the same. */
  private declareSkippable(scope: Statement): void {
    if (!this.emitter.options.marksLifetimes || scope.kind !== "block") return;
    for (const inner of scope.statements)
      if (inner.kind === "declare" && !inner.value) this.emitter.declare(inner.variable);
  }

  private evaluate(list: Expression[]): void {
    for (const expression of list) this.expressions.fullExpression(() => this.expressions.discard(expression));
  }

  private blockOf(label: Label): Block {
    if (!this.labels.has(label)) this.labels.set(label, this.emitter.createBlock(label.name));
    return this.labels.get(label)!;
  }

  private within(exits: typeof this.exits, body: Statement): void {
    const outer = this.exits;
    this.exits = { ...outer, ...exits };
    this.emit(body);
    this.exits = outer;
  }

  private emitIf({ arms, otherwise }: StatementOf<"if">): void {
    const { emitter } = this;
    if (arms.length === 0) return otherwise && this.emit(otherwise);
    const end = emitter.createBlock("endif");
    arms.forEach(({ condition, body }, index) => {
      const next = otherwise || index < arms.length - 1 ? emitter.createBlock("else") : end;
      this.expressions.test(condition, emitter.createBlock("then"), next);
      this.emit(body);
      this.builder.jump(end);
      emitter.start(next);
    });
    if (!otherwise) return;
    this.emit(otherwise);
    emitter.fallInto(end);
  }

  private emitLoop({ condition, testsFirst, step, body, unroll }: StatementOf<"loop">): void {
    const { emitter } = this;
    const [header, next, end] = ["loop", "next", "done"].map((name) => emitter.createBlock(name));
    header.unroll = unroll;
    emitter.fallInto(header);
    if (condition && testsFirst) this.expressions.test(condition, emitter.createBlock("body"), end);
    this.within({ break: end, continue: next }, body);
    emitter.fallInto(next);
    if (step) this.evaluate([step]);
    if (condition && !testsFirst) this.expressions.test(condition, emitter.createBlock("again"), end);
    this.builder.jump(header);
    emitter.start(end);
  }

  private emitSwitch({ value, cases, otherwise, body }: StatementOf<"switch">): void {
    const { emitter, expressions } = this;
    const tested = expressions.fullExpression(() => expressions.value(value));
    this.declareSkippable(body);
    const end = emitter.createBlock("endswitch");
    const targets = [
      otherwise ? this.blockOf(otherwise) : end,
      ...[...cases.values()].map((label) => this.blockOf(label)),
    ];
    this.builder.emit(
      "switch",
      ir.VOID,
      [tested, ...[...cases.keys()].map((each) => constant(tested.type, each))],
      undefined,
      0,
      targets,
    );
    emitter.startUnreachable();
    this.within({ break: end }, body);
    emitter.fallInto(end);
  }

  private emitReturn({ value, cleanups }: StatementOf<"return">): void {
    const { builder, expressions, result, resultPlace } = this;
    let operands: Value[] = [];
    if (value)
      expressions.fullExpression(() =>
        resultPlace ? expressions.initialize(resultPlace, value) : operands.push(expressions.value(value)),
      );
    this.evaluate(cleanups);
    if (result.kind === "pieces") operands = loadPieces(builder, resultPlace!, result.pieces);
    if (operands.length > 1)
      operands = [
        operands.reduce(
          (whole, piece, index) => builder.insertValue(whole, piece, index),
          undef(builder.fn.returnType),
        ),
      ];
    builder.emit("ret", ir.VOID, operands, undefined);
    this.emitter.startUnreachable();
  }

  /** An operand that is both read and written becomes an output, and an input tied to it by number. */
  private emitAsm({ text, hasEffects, outputs, inputs, position }: StatementOf<"asm">): void {
    const { builder, expressions } = this;
    const { family, arch } = this.emitter.target;
    const isAmd = family === "amdgcn";
    const letters = [...outputs, ...inputs].map(({ constraint }) => constraint.at(-1)!);
    if (letters.some((letter) => letter !== "n" && letter in REGISTER_TYPES === isAmd))
      throw new SourceError(
        position,
        `${isAmd ? "inline PTX" : "AMD's inline assembly"} cannot be compiled for ${arch}`,
      );
    const places = outputs.map(({ value }) => expressions.place(value));
    const tied = [...outputs.keys()].filter((index) => outputs[index].constraint[0] === "+");
    const toRegister = (value: Value, constraint: string): Value =>
      constraint === "n" ? value : reinterpret(builder, value, registerType(constraint, value.type));
    const operands = [
      ...inputs.map(({ value, constraint }) => toRegister(expressions.value(value), constraint)),
      ...tied.map((index) =>
        toRegister(loadScalar(builder, places[index], outputs[index].value.type), outputs[index].constraint),
      ),
    ];
    const constraints = [
      // ptxas gives every output a register of its own, and on AMD we must ask for that.
      ...outputs.map(({ constraint }) => `${isAmd && constraint[0] === "=" ? "=&" : "="}${constraint.slice(1)}`),
      ...inputs.map(({ constraint }) => constraint),
      ...tied,
    ].join();
    const types = outputs.map(({ constraint, value }) => registerType(constraint, valueType(value.type)));
    builder.position = position;
    const result = builder.emit(
      "asm",
      types.length > 1 ? ir.structType(types) : (types[0] ?? ir.VOID),
      operands,
      { text, constraints },
      hasEffects ? Flag.Volatile : 0,
    );
    outputs.forEach(({ value: { type } }, index) => {
      storeScalar(
        builder,
        places[index],
        type,
        reinterpret(builder, types.length > 1 ? builder.extractValue(result, index) : result, valueType(type)),
      );
    });
  }
}

const REGISTER_TYPES: Record<string, ir.Type> = { h: ir.I16, r: ir.I32, l: ir.I64, f: ir.F32, d: ir.F64 };

/** AMD's registers take a number of any type. */
function registerType(constraint: string, type: ir.Type): ir.Type {
  return REGISTER_TYPES[constraint.at(-1)!] ?? (type.kind === "pointer" ? ir.I64 : type);
}

function reinterpret(builder: Builder, value: Value, type: ir.Type): Value {
  return builder.cast(
    value.type.kind === "pointer" ? "ptrtoint" : type.kind === "pointer" ? "inttoptr" : "bitcast",
    value,
    type,
  );
}
