/** One function: the way in, its body, and the way out at its end. */
import { alignOf, bodyOf } from "../frontend/ast/demand.ts";
import type { Routine, Variable } from "../frontend/ast/entities.ts";
import { addParameter, undef } from "../ir/create.ts";
import type { IrFunction, Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { passingOf } from "./abi/calls.ts";
import { receiveKernelArgument } from "./abi/kernel-arguments.ts";
import { FunctionEmitter, type ModuleContext } from "./emitter.ts";
import { storePieces, storeScalar } from "./memory.ts";
import { notePromises } from "./restrict.ts";
import { StatementEmitter } from "./statements.ts";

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
  notePromises(emitter, routine, statements);
}

function receiveArgument(emitter: FunctionEmitter, variable: Variable): void {
  const { builder } = emitter;
  const { name, type, position } = variable;
  const receive = (each: ir.Type): Value => addParameter(builder.fn, each, name, position);
  const passing = passingOf(type);
  if (passing.kind === "address") {
    emitter.bind(variable, { pointer: receive(ir.POINTER.generic), align: alignOf(type) });
    return;
  }
  const place = emitter.placeOf(variable);
  if (passing.kind === "scalar") return storeScalar(builder, place, type, receive(passing.type));
  const values = passing.pieces.map((piece) => receive(piece.type));
  storePieces(builder, place, passing.pieces, values);
}
