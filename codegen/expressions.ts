/** Expressions. A scalar prvalue gives a value, a glvalue a place, and an aggregate prvalue fills a place. */
import { sameUnqualified } from "../frontend/ast/compare.ts";
import { alignOf, dataSizeOf, sizeOf } from "../frontend/ast/demand.ts";
import type { Field, Routine } from "../frontend/ast/entities.ts";
import {
  discardedOperands,
  type Expression,
  type ExpressionOf,
  type Link,
  type Part,
  type Statement,
  unchain,
} from "../frontend/ast/tree.ts";
import { isAggregate, type PointerType, type Type } from "../frontend/ast/types.ts";
import { evaluateObject } from "../frontend/constants/evaluate.ts";
import type { Builder } from "../ir/builder.ts";
import { constant, FALSE, TRUE, undef, zero } from "../ir/create.ts";
import { type Block, Flag, terminatorOf, type Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { alignmentAt } from "../support/arithmetic.ts";
import { bug } from "../support/diagnostics.ts";
import { type Passing, passingOf, returnTypeOf } from "./abi/calls.ts";
import type { FunctionEmitter, Place } from "./emitter.ts";
import { accessFlags, advance, loadPieces, loadScalar, storePieces, storeScalar } from "./memory.ts";
import {
  emitBinary,
  emitCompare,
  emitConversion,
  emitDifference,
  emitIntrinsic,
  pointeeAlignment,
  strideOf,
} from "./operations.ts";
import { Temporaries } from "./temporaries.ts";
import { valueType } from "./types.ts";

/** A constant initialiser with more scalars than this is copied from data instead of being stored one by one. */
const MAX_STORED_CONSTANTS = 4;

export class ExpressionEmitter {
  private readonly emitter: FunctionEmitter;
  private readonly builder: Builder;
  private readonly emitStatement: (statement: Statement) => void;
  private readonly temporaries: Temporaries;
  /** Under a cast of a pointer, an array member's address may be used to reach the whole object. */
  private marksExtents = true;
  /** The leaves of the `update` being computed. */
  private leaves: { previous: Value; operand: Value } | undefined;

  constructor(emitter: FunctionEmitter, emitStatement: (statement: Statement) => void) {
    this.emitStatement = emitStatement;
    this.emitter = emitter;
    this.builder = emitter.builder;
    this.temporaries = new Temporaries(emitter, (expression) => this.discard(expression));
  }

  /** Runs `emit`, then destroys the temporaries that it made. */
  fullExpression<T>(emit: () => T): T {
    const { result, cleanups } = this.temporaries.collect(emit);
    this.temporaries.destroy(cleanups);
    return result;
  }

  /** Tests a full expression, and goes on in `ifTrue`. `ifFalse` is left for the caller to start. */
  test(condition: Expression, ifTrue: Block, ifFalse: Block): void {
    const { emitter } = this;
    const { blocks } = this.builder.fn;
    const first = blocks.length - 1;
    const { cleanups } = this.temporaries.collect(() => this.branch(condition, ifTrue, ifFalse));
    if (cleanups.length > 0) {
      const failed = emitter.createBlock("cleanup");
      for (const terminator of blocks.slice(first).map(terminatorOf)) {
        terminator.targets = terminator.targets.map((target) => (target === ifFalse ? failed : target));
      }
      emitter.start(failed);
      this.temporaries.destroy(cleanups);
      this.builder.jump(ifFalse);
    }
    emitter.start(ifTrue);
    this.temporaries.destroy(cleanups);
  }

  discard(expression: Expression): void {
    const { type, category, position } = expression;
    if (category !== "prvalue") this.place(expression);
    else if (isAggregate(type)) this.initialize(this.emitter.allocateTemporary(type, "", position), expression);
    else this.value(expression);
  }

  value(expression: Expression): Value {
    const { builder, emitter } = this;
    const { type } = expression;
    switch (expression.kind) {
      case "constant":
        return type.kind === "void"
          ? undef(ir.VOID)
          : valueType(type).kind === "pointer"
            ? zero(valueType(type))
            : constant(valueType(type), expression.value);
      case "load": {
        const place = this.marking(true, () => this.place(expression.operand));
        return loadScalar(this.at(expression), place, expression.operand.type);
      }
      case "address":
      case "decay":
        return builder.addressIn((valueType(type) as ir.PointerType).space, this.pointee(expression).pointer);
      case "negate":
        return builder.emit("fneg", valueType(type), [this.value(expression.operand)], undefined);
      case "convert":
      case "binary":
      case "compare":
      case "and":
      case "or":
      case "index": {
        const { first, links } = unchain(expression as Link);
        const start = links.some(castsPointer) ? this.marking(false, () => this.value(first)) : this.value(first);
        return links.reduce((left, link) => this.applyLink(link, left), start);
      }
      case "difference":
        return emitDifference(emitter, expression.left.type, this.value(expression.left), this.value(expression.right));
      case "rebase": {
        const pointer = this.value(expression.operand);
        const moved = builder.offset(pointer, expression.bytes);
        return expression.mayBeNull
          ? builder.select(builder.icmp("eq", pointer, zero(pointer.type)), pointer, moved)
          : moved;
      }
      case "comma":
        return this.value(this.afterCommas(expression));
      case "conditional":
        return this.choose(expression, (branch) => this.value(branch));
      case "update":
        return this.update(expression).previous;
      case "previous":
      case "operand":
        return this.leaves![expression.kind];
      case "call":
        return this.call(expression, undefined);
      case "intrinsic": {
        const values = expression.arguments.map((argument) => this.value(argument));
        this.at(expression);
        return emitIntrinsic(emitter, expression, values);
      }
      case "statement":
        this.emitStatement(expression.statement);
        return undef(ir.VOID);
      case "emplace": {
        const pointer = this.value(expression.target);
        this.initialize({ pointer, align: pointeeAlignment(type) }, expression.value);
        return pointer;
      }
      default:
        return bug(`a ${expression.kind} has no scalar value`);
    }
  }

  place(expression: Expression): Place {
    const { emitter, builder } = this;
    switch (expression.kind) {
      case "variable":
        return emitter.placeOf(expression.variable);
      case "routine":
        return { pointer: emitter.symbols.functionFor(expression.routine), align: 1 };
      case "string":
        return { pointer: emitter.symbols.stringFor(expression.bytes), align: 1 };
      case "member": {
        const { object, field } = expression;
        return advance(
          builder,
          this.place(object),
          field.offset,
          field.bits,
          this.marksExtents ? extentOf(field) : undefined,
        );
      }
      case "dereference":
        return this.pointee(expression.operand);
      case "temporary":
        return this.temporary(expression);
      case "comma":
        return this.place(this.afterCommas(expression));
      case "conditional": {
        let align = Infinity;
        const pointer = this.choose(expression, (branch) => {
          const place = this.place(branch);
          align = Math.min(align, place.align);
          return builder.addressIn("generic", place.pointer);
        });
        return { pointer, align };
      }
      case "assign":
        return this.assign(expression);
      case "update":
        return this.update(expression).place;
      default:
        return bug(`a ${expression.kind} has no place`);
    }
  }

  initialize(place: Place, value: Expression): void {
    const { type } = value;
    if (!isAggregate(type)) return storeScalar(this.builder, place, type, this.value(value));
    switch (value.kind) {
      case "load":
        return this.copy(place, this.place(value.operand), value, accessFlags(value.operand.type));
      case "aggregate":
        return this.initializeAggregate(place, value);
      case "construct": {
        const values = this.pass(value.arguments);
        if (value.isZeroed) this.clear(place, type);
        this.at(value).emit(
          "call",
          ir.VOID,
          [
            this.emitter.symbols.functionFor(value.routine),
            this.builder.addressIn("generic", place.pointer),
            ...values,
          ],
          undefined,
        );
        return;
      }
      case "call":
        return void this.call(value, place);
      case "intrinsic": {
        // The only one with such a result is `__ldg` of a vector.
        const source = this.pointee(value.arguments[0]);
        const { pieces } = passingOf(type) as Passing & { kind: "pieces" };
        return storePieces(this.builder, place, pieces, loadPieces(this.at(value), source, pieces, Flag.Invariant));
      }
      case "comma":
        return this.initialize(place, this.afterCommas(value));
      case "conditional":
        return void this.choose(value, (branch) => (this.initialize(place, branch), undef(ir.VOID)));
      default:
        bug(`a ${value.kind} cannot initialise an aggregate`);
    }
  }

  /** The builder, about to emit for `expression`. */
  private at({ position }: Expression): Builder {
    if (position >= 0) this.builder.position = position;
    return this.builder;
  }

  private marking<T>(marksExtents: boolean, emit: () => T): T {
    const outer = this.marksExtents;
    this.marksExtents = marksExtents;
    const result = emit();
    this.marksExtents = outer;
    return result;
  }

  /** What a pointer points to. Where that is plainly part of some variable, its space and alignment are kept. */
  private pointee(pointer: Expression): Place {
    if (pointer.kind === "address" || pointer.kind === "decay") return this.place(pointer.operand);
    if (pointer.kind !== "index" || pointer.left.kind !== "decay")
      return { pointer: this.value(pointer), align: pointeeAlignment(pointer.type) };
    const array = this.pointee(pointer.left);
    const index = this.value(pointer.right);
    const stride = strideOf(pointer.type);
    return {
      pointer: this.at(pointer).gep(array.pointer, index, stride),
      align: alignmentAt(array.align, index.op === "constant" ? Math.abs(Number(index.value)) * stride : stride),
    };
  }

  private applyLink(link: Link, left: Value): Value {
    const { emitter } = this;
    if (link.kind === "convert") return emitConversion(emitter, link, left);
    if (link.kind === "and" || link.kind === "or") return this.shortCircuit(link.kind === "and", left, link.right);
    const right = this.value(link.right);
    const builder = this.at(link);
    if (link.kind === "binary") return emitBinary(emitter, link.operator, link.type, left, right);
    return link.kind === "compare"
      ? emitCompare(emitter, link.predicate, left, right)
      : builder.gep(left, right, strideOf(link.type));
  }

  private shortCircuit(isAnd: boolean, left: Value, right: Expression): Value {
    const { emitter, builder } = this;
    const [from, rest, end] = [builder.block, emitter.createBlock(isAnd ? "and" : "or"), emitter.createBlock("join")];
    builder.branch(left, isAnd ? rest : end, isAnd ? end : rest);
    emitter.start(rest);
    const value = this.temporaries.inBranch(() => this.value(right));
    const last = builder.block;
    emitter.fallInto(end);
    return builder.phi(ir.I1, [isAnd ? FALSE : TRUE, value], [from, last]);
  }

  /** `a && b && c` jumps straight to where it is going, and makes no value. */
  private branch(condition: Expression, ifTrue: Block, ifFalse: Block): void {
    const { kind } = condition;
    if (kind !== "and" && kind !== "or") return this.builder.branch(this.value(condition), ifTrue, ifFalse);
    const terms: Expression[] = [];
    let first = condition as Expression;
    for (; first.kind === kind; first = first.left) terms.push(first.right);
    this.temporaries.inBranch(() => {
      const last = terms.reduceRight((term, following) => {
        const next = this.emitter.createBlock(kind);
        this.branch(term, kind === "and" ? next : ifTrue, kind === "and" ? ifFalse : next);
        this.emitter.start(next);
        return following;
      }, first);
      this.branch(last, ifTrue, ifFalse);
    });
  }

  private choose(conditional: ExpressionOf<"conditional">, emit: (branch: Expression) => Value): Value {
    const { emitter, builder, temporaries } = this;
    const end = emitter.createBlock("join");
    const exits: Block[] = [];
    const values: Value[] = [];
    const finish = (branch: Expression): void => {
      values.push(temporaries.inBranch(() => emit(branch)));
      exits.push(builder.block);
      builder.jump(end);
    };
    // `a ? x : b ? y : …` is a list, however long.
    let rest: Expression = conditional;
    for (; rest.kind === "conditional"; rest = rest.ifFalse) {
      const { condition, ifTrue } = rest;
      const [yes, no] = ["yes", "no"].map((name) => emitter.createBlock(name));
      if (rest === conditional) this.branch(condition, yes, no);
      else temporaries.inBranch(() => this.branch(condition, yes, no));
      emitter.start(yes);
      finish(ifTrue);
      emitter.start(no);
    }
    finish(rest);
    emitter.start(end);
    return values[0].type === ir.VOID ? values[0] : builder.phi(values[0].type, values, exits);
  }

  private afterCommas(comma: ExpressionOf<"comma">): Expression {
    for (const operand of discardedOperands(comma)) this.discard(operand);
    return comma.right;
  }

  private assign(expression: ExpressionOf<"assign">): Place {
    const { target, value } = expression;
    if (!isAggregate(value.type)) {
      const scalar = this.value(value);
      const place = this.place(target);
      storeScalar(this.at(expression), place, target.type, scalar);
      return place;
    }
    // The value may read the target, so it cannot be built there.
    const source =
      value.kind === "load"
        ? this.place(value.operand)
        : this.emitter.allocateTemporary(value.type, "", value.position);
    if (value.kind !== "load") this.initialize(source, value);
    const place = this.place(target);
    this.copy(
      place,
      source,
      expression,
      accessFlags(target.type) | (value.kind === "load" ? accessFlags(value.operand.type) : 0),
    );
    return place;
  }

  private update(expression: ExpressionOf<"update">): { place: Place; previous: Value } {
    const { type } = expression.target;
    const operand = this.value(expression.operand);
    const place = this.place(expression.target);
    const previous = loadScalar(this.at(expression), place, type);
    this.leaves = { previous, operand };
    storeScalar(this.builder, place, type, this.value(expression.compute));
    return { place, previous };
  }

  private copy(to: Place, from: Place, expression: Expression, flags: number): void {
    const size = dataSizeOf(expression.type);
    if (size > 0) this.at(expression).memcpy(to.pointer, to.align, from.pointer, from.align, size, flags);
  }

  private clear({ pointer, align }: Place, type: Type): void {
    if (dataSizeOf(type) > 0)
      this.builder.emit("memset", ir.VOID, [pointer, zero(ir.I8), constant(ir.I64, dataSizeOf(type))], { align });
  }

  private initializeAggregate(place: Place, value: ExpressionOf<"aggregate">): void {
    const { builder, emitter } = this;
    const { type, parts, self } = value;
    if (isWhole(value) && countConstants(value) > MAX_STORED_CONSTANTS) {
      const data = emitter.symbols.dataFor(evaluateObject(value), "table", alignOf(type));
      return this.copy(place, { pointer: data, align: data.align }, value, 0);
    }
    if (value.isZeroed) this.clear(place, type);
    if (self) storeScalar(builder, emitter.placeOf(self), self.type, builder.addressIn("generic", place.pointer));
    for (const part of parts) {
      const start = advance(builder, place, part.offset, part.bits);
      if (part.count === 1) this.initialize(start, part.value);
      else if (part.count > 1) this.initializeRun(start, part);
    }
  }

  private initializeRun(start: Place, { count, value }: Part): void {
    const { builder, emitter } = this;
    const [entry, loop, end] = [builder.block, emitter.createBlock("fill"), emitter.createBlock("filled")];
    const stride = sizeOf(value.type);
    emitter.fallInto(loop);
    const index = builder.phi(ir.I32, [zero(ir.I32)], [entry]);
    this.fullExpression(() =>
      this.initialize(
        { pointer: builder.gep(start.pointer, index, stride), align: alignmentAt(start.align, stride) },
        value,
      ),
    );
    const next = builder.binary("add", index, constant(ir.I32, 1));
    index.operands.push(next);
    index.targets.push(builder.block);
    builder.branch(builder.icmp("slt", next, constant(ir.I32, count)), loop, end);
    emitter.start(end);
  }

  private call(expression: ExpressionOf<"call">, destination: Place | undefined): Value {
    const { callee, type } = expression;
    const target = "category" in callee ? this.value(callee) : this.emitter.symbols.functionFor(callee);
    const signature = "category" in callee ? ((callee.type as PointerType).target as Routine["type"]) : callee.type;
    const passing = passingOf(type);
    const values = this.pass(expression.arguments, expression.isRightFirst);
    const builder = this.at(expression);
    if (passing.kind === "address") values.unshift(builder.addressIn("generic", destination!.pointer));
    const result = builder.emit("call", returnTypeOf(signature), [target, ...values], undefined);
    if (passing.kind === "pieces") {
      const { pieces } = passing;
      storePieces(
        builder,
        destination!,
        pieces,
        pieces.length === 1 ? [result] : pieces.map((_, index) => builder.extractValue(result, index)),
      );
    }
    return result;
  }

  private pass(list: Expression[], isRightFirst = false): Value[] {
    const values = (isRightFirst ? list.toReversed() : list).map((argument) => {
      const passing = passingOf(argument.type);
      if (passing.kind === "scalar") return this.value(argument);
      if (passing.kind === "address") return this.builder.addressIn("generic", this.place(argument).pointer);
      // Loading the pieces is itself the copy.
      const source =
        argument.kind === "temporary" && argument.value.kind === "load" ? argument.value.operand : argument;
      return loadPieces(this.builder, this.place(source), passing.pieces, accessFlags(source.type));
    });
    return (isRightFirst ? values.toReversed() : values).flat();
  }

  private temporary({ variable, value }: ExpressionOf<"temporary">): Place {
    const place = this.emitter.declare(variable);
    this.initialize(place, value);
    if (variable.cleanup) this.temporaries.add(variable.cleanup, variable.position);
    return place;
  }
}

/** An array of one element or none is C's idiom for a longer one, and a union's is often a view of the whole. */
function extentOf({ type, owner }: Field): number | undefined {
  return type.kind === "array" && Number(type.length ?? 0) > 1 && !owner.isUnion ? sizeOf(type) : undefined;
}

function castsPointer(link: Link): boolean {
  return (
    link.kind === "convert" &&
    link.operand.type.kind === "pointer" &&
    !(link.type.kind === "pointer" && sameUnqualified(link.type.target, link.operand.type.target))
  );
}

/** A constructor initialises its object a member at a time, with aggregates that must leave the rest alone. */
function isWhole({ type, parts, isZeroed }: ExpressionOf<"aggregate">): boolean {
  return isZeroed || type.kind === "array" || parts.length > 1;
}

/** How many scalars an initialiser holds, or minus infinity if they are not all constants. */
function countConstants(value: Expression): number {
  if (value.kind === "aggregate")
    return value.parts.reduce((sum, part) => sum + part.count * countConstants(part.value), 0);
  return value.kind === "constant" ? 1 : -Infinity;
}
