/** Calls of functions and constructors. abi/calls.ts decides how each value travels. */
import type { Routine } from "../frontend/ast/entities.ts";
import type { Expression, ExpressionOf } from "../frontend/ast/tree.ts";
import type { PointerType } from "../frontend/ast/types.ts";
import type { Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { passingOf, returnTypeOf } from "./abi/calls.ts";
import type { Place } from "./emitter.ts";
import type { ExpressionEmitter } from "./expressions.ts";
import { accessFlags, clearObject, loadPieces, storePieces } from "./memory.ts";

/** An aggregate result goes to `destination`. */
export function emitCall(expressions: ExpressionEmitter, call: ExpressionOf<"call">, destination?: Place): Value {
  const { emitter } = expressions;
  const { callee, type } = call;
  const isIndirect = "category" in callee;
  const target = isIndirect ? expressions.value(callee) : emitter.symbols.functionFor(callee);
  const signature = isIndirect ? ((callee.type as PointerType).target as Routine["type"]) : callee.type;
  const passing = passingOf(type);
  const pass = (argument: Expression): Value | Value[] => passArgument(expressions, argument);
  const values = (
    call.isRightFirst ? call.arguments.toReversed().map(pass).reverse() : call.arguments.map(pass)
  ).flat();

  const builder = emitter.at(call);
  if (passing.kind === "address") values.unshift(builder.addressIn("generic", destination!.pointer));
  const result = builder.emit("call", returnTypeOf(signature), [target, ...values], undefined);
  if (passing.kind === "pieces") {
    const { pieces } = passing;
    const returned = pieces.length === 1 ? [result] : pieces.map((_, index) => builder.extractValue(result, index));
    storePieces(builder, destination!, pieces, returned);
  }
  return result;
}

export function emitConstruction(
  expressions: ExpressionEmitter,
  place: Place,
  construction: ExpressionOf<"construct">,
): void {
  const { emitter } = expressions;
  const values = construction.arguments.flatMap((argument) => passArgument(expressions, argument));
  if (construction.isZeroed) clearObject(emitter.builder, place, construction.type);
  const builder = emitter.at(construction);
  const target = emitter.symbols.functionFor(construction.routine);
  builder.emit("call", ir.VOID, [target, builder.addressIn("generic", place.pointer), ...values], undefined);
}

function passArgument(expressions: ExpressionEmitter, argument: Expression): Value | Value[] {
  const { builder } = expressions.emitter;
  const passing = passingOf(argument.type);
  if (passing.kind === "scalar") return expressions.value(argument);
  if (passing.kind === "address") return builder.addressIn("generic", expressions.place(argument).pointer);
  // Loading the pieces is itself the copy.
  const source = argument.kind === "temporary" && argument.value.kind === "load" ? argument.value.operand : argument;
  return loadPieces(builder, expressions.place(source), passing.pieces, accessFlags(source.type));
}
