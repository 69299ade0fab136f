/**
 * Finds the parameters that `__restrict__` makes a promise for throughout a function, besides those that a kernel
 * declares so: a device function's own, and one that serves only to give its value to such a local pointer.
 *
 *     void f(float* p) { float* __restrict__ q = p + 4; … }      =>      void f(float* __restrict__ p) { … }
 *
 * A promise holds while its block runs, so the local must belong to the function's outermost one. It covers all that
 * the variable is made to point at, so the variable must never be given a pointer from elsewhere.
 */
import type { Routine, Variable } from "../frontend/ast/entities.ts";
import type { Statement } from "../frontend/ast/tree.ts";
import { underlyingObject } from "../ir/analysis/address.ts";
import { Users } from "../ir/analysis/users.ts";
import type { Parameter, Value } from "../ir/ir.ts";
import type { FunctionEmitter } from "./emitter.ts";

export function notePromises(emitter: FunctionEmitter, { parameters }: Routine, body: Statement[]): void {
  const { fn } = emitter.builder;
  const isRestricted = ({ isRestrict, storage }: Variable): boolean => isRestrict && storage === "local";
  const restricted = fn.kernel ? [] : parameters.filter(isRestricted);
  // A constructor's initialisers come before its block.
  const [first] = body;
  const outermost = first?.kind === "block" && body.length === 1 ? first.statements : [];
  for (const each of outermost)
    if (each.kind === "declare" && isRestricted(each.variable)) restricted.push(each.variable);
  if (restricted.length === 0) return;
  const users = new Users(fn);
  for (const variable of restricted) {
    const parameter = parameterBehind(soleSourceOf(emitter.placeOf(variable).pointer, users), users);
    if (parameter) parameter.noAlias = true;
  }
}

/** The one value that a variable is given, other than by moving it. */
function soleSourceOf(variable: Value, users: Users): Value | undefined {
  const sources: Value[] = [];
  for (const { op, operands } of users.of(variable)) {
    if (op === "load" || op === "lifetime") continue;
    if (op !== "store" || operands[1] === variable) return undefined;
    const origin = underlyingObject(operands[1]);
    if (origin.op !== "load" || origin.operands[0] !== variable) sources.push(operands[1]);
  }
  return variable.op === "alloca" && sources.length === 1 ? sources[0] : undefined;
}

/** The parameter that the pointer comes from, if it goes nowhere else on the way. */
function parameterBehind(pointer: Value | undefined, users: Users): Parameter | undefined {
  for (let value = pointer; value?.type.kind === "pointer" && users.of(value).length === 1;) {
    if (value.op === "parameter") return value.inPlace ? undefined : value;
    if (value.op === "gep" || value.op === "addrspacecast") value = value.operands[0];
    else if (value.op !== "load" || users.of(value.operands[0]).filter(({ op }) => op === "load").length > 1) break;
    else value = soleSourceOf(value.operands[0], users);
  }
  return undefined;
}
