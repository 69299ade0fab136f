/** Statements. */
import { alignOf } from "../frontend/ast/demand.ts";
import type { Routine } from "../frontend/ast/entities.ts";
import type { Expression, Label, Statement, StatementOf } from "../frontend/ast/tree.ts";
import type { Builder } from "../ir/builder.ts";
import { addParameter, constant, undef } from "../ir/create.ts";
import type { Block, Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { type Passing, passingOf } from "./abi/calls.ts";
import { FunctionEmitter, type Place } from "./emitter.ts";
import { ExpressionEmitter } from "./expressions.ts";
import { emitInlineAssembly } from "./inline-assembly.ts";
import { loadPieces } from "./memory.ts";

export class StatementEmitter {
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
        return expressions.fullExpression(() => emitInlineAssembly(expressions, statement));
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
    emitter.loopDepth++;
    this.within({ break: end, continue: next }, body);
    emitter.loopDepth--;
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
      ...Array.from(cases.values(), (label) => this.blockOf(label)),
    ];
    const constants = Array.from(cases.keys(), (each) => constant(tested.type, each));
    this.builder.emit("switch", ir.VOID, [tested, ...constants], undefined, 0, targets);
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
    if (operands.length > 1) {
      const empty = undef(builder.fn.returnType);
      operands = [operands.reduce((whole, piece, index) => builder.insertValue(whole, piece, index), empty)];
    }
    builder.emit("ret", ir.VOID, operands, undefined);
    this.emitter.startUnreachable();
  }
}
