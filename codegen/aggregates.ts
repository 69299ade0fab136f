/** Filling a struct or an array from its parts. */
import { alignOf, sizeOf } from "../frontend/ast/demand.ts";
import type { Expression, ExpressionOf, Part } from "../frontend/ast/tree.ts";
import { evaluateObject } from "../frontend/constants/evaluate.ts";
import { constant, zero } from "../ir/create.ts";
import * as ir from "../ir/types.ts";
import { alignmentAt } from "../support/arithmetic.ts";
import type { Place } from "./emitter.ts";
import type { ExpressionEmitter } from "./expressions.ts";
import { advance, clearObject, copyObject, storeScalar } from "./memory.ts";

/** A constant initialiser with more scalars than this is copied from data instead of being stored one by one. */
const MAX_STORED_CONSTANTS = 4;

export function initializeAggregate(
  expressions: ExpressionEmitter,
  place: Place,
  value: ExpressionOf<"aggregate">,
): void {
  const { emitter } = expressions;
  const { builder } = emitter;
  const { type, parts, self } = value;
  if (isWhole(value) && countConstants(value) > MAX_STORED_CONSTANTS) {
    const data = emitter.symbols.dataFor(evaluateObject(value), "table", alignOf(type));
    return copyObject(emitter.at(value), place, { pointer: data, align: data.align }, type);
  }
  if (value.isZeroed) clearObject(builder, place, type);
  if (self) storeScalar(builder, emitter.placeOf(self), self.type, builder.addressIn("generic", place.pointer));
  for (const part of parts) {
    const start = advance(builder, place, part.offset, part.bits);
    if (part.count === 1) expressions.initialize(start, part.value);
    else if (part.count > 1) initializeRun(expressions, start, part);
  }
}

/** Elements that have one initialiser are filled by a loop. */
function initializeRun(expressions: ExpressionEmitter, start: Place, { count, value }: Part): void {
  const { emitter } = expressions;
  const { builder } = emitter;
  const [entry, loop, end] = [builder.block, emitter.createBlock("fill"), emitter.createBlock("filled")];
  const stride = sizeOf(value.type);
  emitter.fallInto(loop);
  const index = builder.phi(ir.I32, [zero(ir.I32)], [entry]);
  const element = { pointer: builder.gep(start.pointer, index, stride), align: alignmentAt(start.align, stride) };
  expressions.fullExpression(() => expressions.initialize(element, value));
  const next = builder.binary("add", index, constant(ir.I32, 1));
  index.operands.push(next);
  index.targets.push(builder.block);
  builder.branch(builder.icmp("slt", next, constant(ir.I32, count)), loop, end);
  emitter.start(end);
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
