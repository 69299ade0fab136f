/** Expressions. A scalar prvalue gives a value, a glvalue a place, and an aggregate prvalue fills a place. */
import { sameUnqualified } from "../frontend/ast/compare.ts";
import { sizeOf } from "../frontend/ast/demand.ts";
import type { Field } from "../frontend/ast/entities.ts";
import {
  discardedOperands,
  type Expression,
  type ExpressionOf,
  type Link,
  type Statement,
  unchain,
} from "../frontend/ast/tree.ts";
import { isAggregate } from "../frontend/ast/types.ts";
import type { Builder } from "../ir/builder.ts";
import { constant, FALSE, TRUE, undef, zero } from "../ir/create.ts";
import { type Block, Flag, terminatorOf, type Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { alignmentAt } from "../support/arithmetic.ts";
import { bug } from "../support/diagnostics.ts";
import { type Passing, passingOf } from "./abi/calls.ts";
import { initializeAggregate } from "./aggregates.ts";
import { emitCall, emitConstruction } from "./calls.ts";
import type { FunctionEmitter, Place } from "./emitter.ts";
import { emitIntrinsic } from "./intrinsics.ts";
import { accessFlags, advance, copyObject, loadPieces, loadScalar, storePieces, storeScalar } from "./memory.ts";
import { emitBinary, emitCompare, emitConversion, emitDifference, pointeeAlignment, strideOf } from "./operations.ts";
import { Temporaries } from "./temporaries.ts";
import { valueType } from "./types.ts";

export class ExpressionEmitter {
  readonly emitter: FunctionEmitter;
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
    if (expression.category !== "prvalue") this.place(expression);
    else if (isAggregate(expression.type)) this.setAside(expression);
    else this.value(expression);
  }

  value(expression: Expression): Value {
    const { builder, emitter } = this;
    const { type } = expression;
    switch (expression.kind) {
      case "constant":
        return emitConstant(expression);
      case "load": {
        const place = this.marking(true, () => this.place(expression.operand));
        return loadScalar(this.emitter.at(expression), place, expression.operand.type);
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
        return emitCall(this, expression);
      case "intrinsic": {
        const values = expression.arguments.map((argument) => this.value(argument));
        this.emitter.at(expression);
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
        const extent = this.marksExtents ? extentOf(field) : undefined;
        return advance(builder, this.place(object), field.offset, field.bits, extent);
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
      case "load": {
        const source = this.place(value.operand);
        return copyObject(this.emitter.at(value), place, source, type, accessFlags(value.operand.type));
      }
      case "aggregate":
        return initializeAggregate(this, place, value);
      case "construct":
        return emitConstruction(this, place, value);
      case "call":
        return void emitCall(this, value, place);
      case "intrinsic": {
        // The only one with such a result is `__ldg` of a vector.
        const source = this.pointee(value.arguments[0]);
        const { pieces } = passingOf(type) as Passing & { kind: "pieces" };
        return storePieces(
          this.builder,
          place,
          pieces,
          loadPieces(this.emitter.at(value), source, pieces, Flag.Invariant),
        );
      }
      case "comma":
        return this.initialize(place, this.afterCommas(value));
      case "conditional":
        return void this.choose(value, (branch) => {
          this.initialize(place, branch);
          return undef(ir.VOID);
        });
      default:
        bug(`a ${value.kind} cannot initialise an aggregate`);
    }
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
      pointer: this.emitter.at(pointer).gep(array.pointer, index, stride),
      align: alignmentAt(array.align, index.op === "constant" ? Math.abs(Number(index.value)) * stride : stride),
    };
  }

  private applyLink(link: Link, left: Value): Value {
    const { emitter } = this;
    if (link.kind === "convert") return emitConversion(emitter, link, left);
    if (link.kind === "and" || link.kind === "or") return this.shortCircuit(link.kind, left, link.right);
    const right = this.value(link.right);
    const builder = this.emitter.at(link);
    if (link.kind === "binary") return emitBinary(emitter, link.operator, link.type, left, right);
    return link.kind === "compare"
      ? emitCompare(emitter, link.predicate, left, right)
      : builder.gep(left, right, strideOf(link.type));
  }

  private shortCircuit(kind: "and" | "or", left: Value, right: Expression): Value {
    const { emitter, builder } = this;
    const isAnd = kind === "and";
    const [from, rest, end] = [builder.block, emitter.createBlock(kind), emitter.createBlock("join")];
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
    terms.push(first);
    terms.reverse();
    const last = terms.pop()!;
    this.temporaries.inBranch(() => {
      for (const term of terms) {
        const next = this.emitter.createBlock(kind);
        if (kind === "and") this.branch(term, next, ifFalse);
        else this.branch(term, ifTrue, next);
        this.emitter.start(next);
      }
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
      storeScalar(this.emitter.at(expression), place, target.type, scalar);
      return place;
    }
    const source = value.kind === "load" ? this.place(value.operand) : this.setAside(value);
    const place = this.place(target);
    const flags = accessFlags(target.type) | (value.kind === "load" ? accessFlags(value.operand.type) : 0);
    copyObject(this.emitter.at(expression), place, source, expression.type, flags);
    return place;
  }

  /** Builds an aggregate in a place of its own. That of an assignment may read the target, so cannot be built there. */
  private setAside(value: Expression): Place {
    const place = this.emitter.allocateTemporary(value.type, "", value.position);
    this.initialize(place, value);
    return place;
  }

  private update(expression: ExpressionOf<"update">): { place: Place; previous: Value } {
    const { type } = expression.target;
    const operand = this.value(expression.operand);
    const place = this.place(expression.target);
    const previous = loadScalar(this.emitter.at(expression), place, type);
    this.leaves = { previous, operand };
    storeScalar(this.builder, place, type, this.value(expression.compute));
    return { place, previous };
  }

  private temporary({ variable, value }: ExpressionOf<"temporary">): Place {
    const place = this.emitter.declare(variable);
    this.initialize(place, value);
    if (variable.cleanup) this.temporaries.add(variable.cleanup, variable.position);
    return place;
  }
}

function emitConstant({ type, value }: ExpressionOf<"constant">): Value {
  const held = valueType(type);
  if (held === ir.VOID) return undef(held);
  return held.kind === "pointer" ? zero(held) : constant(held, value);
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
