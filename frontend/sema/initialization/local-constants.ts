/**
 * A constant local is kept as data, which costs no stack and lets its value be known everywhere. But each call has an
 * object of its own, and so has each lambda that copies it. So wherever its address is taken, a true local with the same
 * value stands in for it. Once all calls are known, that one too becomes data, unless two calls can be under way at once.
 *
 *     constexpr int table[] = {…};
 *     table[i]                          reads the data
 *     sum(table), &table[i]             name the local
 */
import { load, storageOf, viewAs } from "../../ast/build.ts";
import type { Routine, Variable } from "../../ast/entities.ts";
import { enclosingObject, type Expression } from "../../ast/tree.ts";
import type { Scope } from "../scope.ts";

/** The true local behind a constant one. */
export function ownObjectOf(constant: Variable): Variable {
  const { ownObjects } = (constant.parent as Routine).body!;
  if (!ownObjects.has(constant)) ownObjects.set(constant, { ...constant, storage: "local" });
  return ownObjects.get(constant)!;
}

/** What initialises another constant is no part of the body, and has no call whose objects it could name. */
export function isLocalConstant({ storage, isAutomatic, value }: Variable, { frame, sema }: Scope): boolean {
  return (
    storage === "data" && isAutomatic && value !== undefined && sema.uses === frame?.body.uses && frame !== undefined
  );
}

/** `place`, for code that is about to take its address. */
export function withIdentity(place: Expression, scope: Scope): Expression {
  const whole = enclosingObject(place);
  const mayChange =
    whole.kind === "conditional" || (whole.kind === "variable" && isLocalConstant(whole.variable, scope));
  return mayChange ? replaceConstants(place, scope) : place;
}

function replaceConstants(part: Expression, scope: Scope): Expression {
  const replace = (inner: Expression): Expression => replaceConstants(inner, scope);
  switch (part.kind) {
    case "variable": {
      const { variable, type, category, position } = part;
      const local = ownObjectOf(variable);
      if (variable.parent === scope.frame!.routine) return { ...part, variable: local };
      // C++ would refuse to let the address be taken, but compilers let it pass where only the value is used.
      if (!scope.closure?.canCapture(local)) return part;
      return viewAs(scope.closure.capture(local, scope, position), type, category);
    }
    case "conditional":
      return { ...part, ifTrue: withIdentity(part.ifTrue, scope), ifFalse: withIdentity(part.ifFalse, scope) };
    case "member":
      return { ...part, object: replace(part.object) };
    case "comma":
      return { ...part, right: replace(part.right) };
    case "index":
      return { ...part, left: replace(part.left) };
    default:
      return "operand" in part ? { ...part, operand: replace(part.operand) } : part;
  }
}

/** For a function that device code reaches, once all that it calls has been checked. */
export function placeOwnObjects(routine: Routine): void {
  const { ownObjects, statements } = routine.body!;
  if (ownObjects.size === 0) return;
  const needsThem = mayRecur(routine);
  for (const [constant, variable] of ownObjects) {
    const { position } = constant;
    if (!needsThem) variable.storage = "data";
    else statements.unshift({ kind: "declare", position, variable, value: load(storageOf(constant, position)) });
  }
}

function mayRecur(routine: Routine): boolean {
  const callers = new Set(routine.side === "kernel" ? [] : [routine]);
  for (const { body } of callers) {
    if (body?.callsThroughPointer) return true;
    for (const { entity } of body?.uses ?? []) {
      if (entity === routine) return true;
      if (entity.kind === "routine") callers.add(entity);
    }
  }
  return false;
}
