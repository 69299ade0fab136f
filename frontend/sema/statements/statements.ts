/** Statements. Each is parsed as it is reached, and an error in one does not stop the next. */
import { type IntegerKind, type Scalar, wrap } from "../../../support/arithmetic.ts";
import { attempt, ifValid, SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { builtBy, comma, constant, emplace, load, nothing, running, storageOf, viewAs } from "../../ast/build.ts";
import { sameType } from "../../ast/compare.ts";
import { createVariable } from "../../ast/create.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression, Statement, StatementOf } from "../../ast/tree.ts";
import {
  BOOL,
  decayed,
  INT,
  isIntegral,
  pointerTo,
  representation,
  type Type,
  unqualified,
  VOID,
} from "../../ast/types.ts";
import { exactValue } from "../../ast/undefined-results.ts";
import { evaluateScalar } from "../../constants/evaluate.ts";
import { Later } from "../../syntax/cursor.ts";
import { outline } from "../../syntax/outline.ts";
import type * as S from "../../syntax/syntax.ts";
import { startOf } from "../../syntax/syntax.ts";
import { declare } from "../declarations/declarations.ts";
import { applyDeclarator, specifiedType } from "../declarations/declarators.ts";
import { defineVariable, introduceVariable, makeVariable } from "../declarations/variables.ts";
import { asCondition } from "../expressions/builtin-operators.ts";
import { check, checkConstantCondition, checkExpression, checkInteger } from "../expressions/expressions.ts";
import { isExpression, type Operand } from "../expressions/operand.ts";
import { scalarValue } from "../expressions/operators.ts";
import { asExpression, variableReference } from "../expressions/references.ts";
import { initialize } from "../initialization/initialize.ts";
import { discarded, promote } from "../initialization/values.ts";
import { noteOrigin } from "../names/dependence.ts";
import { lookUp } from "../names/lookup.ts";
import { parse } from "../names/oracle.ts";
import { deducedType } from "../names/resolve.ts";
import { ALREADY_REPORTED, bind, fail, innerScope, isOpenCl, type Scope, warn } from "../scope.ts";
import { isAuto } from "../templates/arguments.ts";
import { checkAsm } from "./asm.ts";
import type { Switch } from "./flow.ts";
import { beginRange } from "./range-for.ts";

/** Records the error that `action` throws, if any, against the function being checked. */
export function recovering<T>(scope: Scope, action: () => T): T | undefined {
  const result = attempt(action);
  if (!(result instanceof SourceError)) return result;
  scope.frame!.body.errors.push(result);
  return undefined;
}

export function checkStatements(statements: S.Statement[], scope: Scope): void {
  for (const statement of statements) recovering(scope, () => checkStatement(statement, scope));
}

/** Runs `action` in a scope of its own, and gives what it emitted as one statement. */
function scoped(position: Position, outer: Scope, action: (scope: Scope) => void): Statement {
  return outer.frame!.flow.block(position, () => action(innerScope(outer)));
}

/** A block, or with `sharesNames` the body of a statement whose head may declare names. */
function checkBody(syntax: S.Statement, outer: Scope, { sharesNames = !isOpenCl(outer) } = {}): Statement {
  return scoped(syntax.position, outer, (scope) => {
    scope.sharesNames = sharesNames;
    checkStatements(syntax.kind === "block" ? syntax.statements : [syntax], scope);
  });
}

function checkStatement(syntax: S.Statement, scope: Scope): void {
  const { flow } = scope.frame!;
  const { position } = syntax;
  switch (syntax.kind) {
    case "simple":
      return checkSimple(syntax.content, scope);
    case "block":
      return flow.emit(checkBody(syntax, scope, { sharesNames: false }));
    case "try":
      return scope.isHost
        ? checkStatements(syntax.statements, scope)
        : fail(position, "exceptions are not supported in device code");
    case "labelled":
      for (const label of syntax.labels) recovering(scope, () => placeLabel(label, scope));
      return syntax.body && checkStatement(syntax.body, scope);
    case "if":
      return flow.emit(scoped(position, scope, (inner) => checkIf(syntax, 0, inner)));
    case "switch":
      return flow.emit(scoped(position, scope, (inner) => checkSwitch(syntax, inner)));
    case "loop":
      return flow.emit(scoped(position, scope, (inner) => checkLoop(syntax, inner)));
    case "break":
    case "continue": {
      const exit =
        flow.exits[syntax.kind] ??
        fail(position, `'${syntax.kind}' statement not in ${syntax.kind === "break" ? "a loop or switch" : "a loop"}`);
      return flow.emit({ kind: syntax.kind, position, cleanups: flow.cleanupsUntil(exit.live) });
    }
    case "goto":
      return flow.goto(syntax.label, position);
    case "return":
      return checkReturn(syntax.value && parse(syntax.value, scope), position, scope);
  }
}

/** The value of `({ …; last; })` is built, in a hidden variable or the result's own place, before the block ends. */
export function checkStatementExpression(
  { statements, position }: S.ExpressionOf<"statements">,
  outer: Scope,
): Expression {
  if (!outer.frame) fail(position, "a statement expression is allowed only inside a function");
  let withResult = (block: Statement): Expression => comma(running(block), nothing(position));
  const checkAll = (scope: Scope): void => {
    checkStatements(statements.slice(0, -1), scope);
    const last = statements.at(-1);
    const syntax = last?.kind === "simple" && last.content && parse(last.content, scope);
    if (!syntax || syntax.kind === "declaration" || syntax.kind === "asm")
      return checkStatements(statements.slice(-1), scope);
    const value = checkExpression(syntax, scope);
    if (value.type.kind === "void") return scope.frame!.flow.evaluate(value);
    const { flow } = scope.frame!;
    const type = decayed(value.type);
    const initial = initialize(type, value, scope);
    if (type.kind === "record" && !type.record.traits.trivialCopy) {
      const self = createVariable("", pointerTo(type), position, scope.context);
      flow.evaluate(emplace(load(storageOf(self, position)), initial));
      withResult = (block) => builtBy(block, self);
    } else {
      const variable = createVariable("", type, position, scope.context);
      flow.emit({ kind: "declare", position, variable, value: initial });
      withResult = (block) => comma(running(block), load(storageOf(variable, position)));
    }
  };
  const block = scoped(position, outer, (scope) => scope.frame!.flow.sealed(() => checkAll(scope)));
  return withResult(block);
}

function checkSimple(later: Later<S.SimpleStatement> | undefined, scope: Scope): void {
  if (!later) return;
  const { flow, body } = scope.frame!;
  const errorCount = body.errors.length;
  recovering(scope, () => {
    const syntax = parse(later, scope);
    if (syntax.kind === "declaration") declare(syntax.declaration, scope);
    else if (syntax.kind === "asm") flow.emit(checkAsm(syntax, scope));
    else flow.evaluate(discarded(checkExpression(syntax, scope), scope));
  });
  if (body.errors.length === errorCount) return;
  // What the statement failed to declare should not draw a second error at each use.
  for (const name of outline(later.stream, later.start).names) {
    const [entity] = ifValid(() => lookUp(scope, name)) ?? [];
    if (!entity || (entity.kind === "variable" && isAuto(entity.type)))
      bind(scope, name, { kind: "invalid", error: ALREADY_REPORTED, isHost: false });
  }
}

/** The value that a condition tests, once any variable in it is declared. */
function conditionValue(later: Later<S.Condition>, scope: Scope): Operand {
  const syntax = parse(later, scope);
  if (syntax.kind !== "condition") return check(syntax, scope);
  const { specifiers, declarator, initializer } = syntax;
  const { type } = applyDeclarator(specifiedType(specifiers, scope), specifiers, declarator, scope);
  const variable = introduceVariable(
    makeVariable(declarator.name?.text ?? "", type, specifiers, declarator.position, scope),
    scope,
  );
  noteOrigin(variable, syntax, scope);
  defineVariable(variable, initializer, scope);
  return variableReference(variable, declarator.position, scope);
}

function checkCondition(later: Later<S.Condition>, scope: Scope): Expression {
  return (
    recovering(scope, () => asCondition(asExpression(conditionValue(later, scope), scope), scope, later.position)) ??
    constant(BOOL, 0, later.position)
  );
}

/** Checks the arms from `first` on. They stay one flat list, but for an arm that declares something, which nests. */
function checkIf(syntax: S.StatementOf<"if">, first: number, scope: Scope): void {
  const { flow } = scope.frame!;
  const arms: StatementOf<"if">["arms"] = [];
  let otherwise: Statement | undefined;
  for (let index = first; index < syntax.arms.length && !otherwise; index++) {
    const arm = syntax.arms[index];
    const declares = arm.init !== undefined || parsesAsDeclaration(arm.condition!, scope);
    if (declares && index > first) {
      otherwise = scoped(syntax.position, scope, (inner) => checkIf(syntax, index, inner));
      break;
    }
    checkSimple(arm.init, scope);
    if (!arm.isConstexpr)
      arms.push({ condition: checkCondition(arm.condition!, scope), body: checkBody(arm.body, scope) });
    else if (isConstantlyTrue(arm.condition!, scope)) otherwise = checkBody(arm.body, scope);
  }
  otherwise ??= syntax.otherwise && checkBody(syntax.otherwise, scope);
  flow.emit({ kind: "if", position: syntax.position, arms, otherwise });
}

function isConstantlyTrue(later: Later<S.Condition>, scope: Scope): boolean {
  const syntax = parse(later, scope);
  if (syntax.kind !== "condition") return checkConstantCondition(syntax, scope);
  return Boolean(evaluateScalar(asCondition(asExpression(conditionValue(later, scope), scope), scope)));
}

function parsesAsDeclaration(condition: Later<S.Condition>, scope: Scope): boolean {
  return ifValid(() => parse(condition, scope))?.kind === "condition";
}

function checkSwitch({ position, test, body: syntax }: S.StatementOf<"switch">, scope: Scope): void {
  const { flow } = scope.frame!;
  checkSimple(test.init, scope);
  const value = recovering(scope, () => {
    const tested = promote(scalarValue(conditionValue(test.condition!, scope), scope));
    return isIntegral(tested.type) || tested.type.kind === "enum"
      ? tested
      : fail(position, `statement requires expression of integer type ('${spell(tested.type)}' invalid)`);
  });
  const labels: Switch = (flow.switch = {
    type: value?.type ?? INT,
    cases: new Map(),
    otherwise: undefined,
    live: flow.live,
    initialized: flow.initialized,
  });
  flow.exits = { ...flow.exits, break: { live: flow.live } };
  const body = checkBody(syntax, scope);
  if (value) flow.emit({ kind: "switch", position, value, cases: labels.cases, otherwise: labels.otherwise, body });
}

function placeLabel({ name, value: syntax, position }: S.Label, scope: Scope): void {
  const { flow } = scope.frame!;
  if (name !== "case" && name !== "default") return flow.placeLabel(name, position);
  const labels = flow.switch ?? fail(position, `'${name}' statement not in switch statement`);
  if (flow.live !== labels.live)
    fail(position, "cannot jump past the initialization of a variable that has a destructor");
  if (flow.initialized !== labels.initialized)
    warn(scope, position, `this label jumps past the initialization of '${flow.initialized!.variable.name}'`);
  const label = { name };
  if (syntax) {
    for (const value of caseValues(parse(syntax, scope), labels.type, scope)) {
      if (labels.cases.has(value)) fail(syntax.position, `duplicate case value '${value}'`);
      labels.cases.set(value, label);
    }
  } else {
    if (labels.otherwise) fail(position, "multiple default labels in one switch");
    labels.otherwise = label;
  }
  flow.emit({ kind: "label", position, label });
}

const MAX_CASE_RANGE = 1024;

function caseValues({ first, last }: S.CaseRange, type: Type, scope: Scope): Scalar[] {
  const valueOf = (bound: S.Expression): Scalar =>
    evaluateScalar(initialize(type, checkInteger(bound, scope), scope, startOf(bound))) as Scalar;
  if (!last) return [valueOf(first)];
  const [low, high] = [first, last].map((bound) => exactValue(type, valueOf(bound)));
  if (high - low >= MAX_CASE_RANGE)
    fail(last.position, `a case range of more than ${MAX_CASE_RANGE} values is not supported`);
  return Array.from({ length: Number(high - low) + 1 }, (_, step) =>
    wrap(representation(type).scalar as IntegerKind, low + BigInt(step)),
  );
}

function checkLoop({ position, head, body: syntax, unroll: pragma }: S.Loop, scope: Scope): void {
  const { flow } = scope.frame!;
  const range = head instanceof Later ? recovering(scope, () => beginRange(parse(head, scope), scope)) : undefined;
  const plain = head instanceof Later ? undefined : head;
  checkSimple(plain?.init, scope);
  const unroll = pragma && recovering(scope, () => unrollCount(pragma, scope));
  const exit = { live: flow.live };
  // Compilers disagree on which loop a `break` in the head leaves.
  flow.exits = {};

  // A variable declared in the condition is made afresh each time round, so it and its test join the body.
  const test = plain?.condition;
  const declares = test && parsesAsDeclaration(test, scope);
  const condition = test && !declares ? checkCondition(test, scope) : range?.condition;
  let step = range?.step;
  const body = scoped(syntax.position, scope, (inner) => {
    range?.declareElement(inner);
    if (declares) {
      const passes = checkCondition(test, inner);
      const leave: Statement = { kind: "break", position, cleanups: flow.cleanupsUntil(exit.live) };
      flow.emit({
        kind: "if",
        position,
        arms: [{ condition: passes, body: { kind: "block", position, statements: [] } }],
        otherwise: leave,
      });
    }
    if (plain?.step)
      step = recovering(inner, () => discarded(checkExpression(parse(plain.step!, inner), inner), inner));
    flow.exits = { break: exit, continue: exit };
    // The body stands directly in the scope that has the head's names.
    if (range || plain) flow.emit(checkBody(syntax, range || declares ? inner : scope));
    // In host code, a range that is unknown does not hide the launches inside.
    else if (scope.isHost) checkBody(syntax, inner);
  });
  flow.emit({ kind: "loop", position, condition, testsFirst: plain?.testsFirst ?? true, step, body, unroll });
}

function unrollCount({ count }: S.Unroll, scope: Scope): number | "full" {
  return count ? Math.max(Number(checkInteger(parse(count, scope), scope).value), 1) : "full";
}

function checkReturn(syntax: S.Expression | undefined, position: Position, scope: Scope): void {
  const { routine, flow } = scope.frame!;
  const operand = syntax && check(syntax, scope);
  const declared = scope.frame!.declaredResult;
  if (isAuto(declared)) {
    const deduced = operand ? deducedType(declared, operand, syntax, scope) : VOID;
    if (!isAuto(routine.type.result) && !sameType(deduced, routine.type.result)) {
      fail(
        position,
        `'auto' in return type deduced as '${spell(deduced)}' here but as '${spell(routine.type.result)}' in an earlier return statement`,
      );
    }
    routine.type = { ...routine.type, result: deduced };
  }

  const { result } = routine.type;
  const local =
    syntax && isName(syntax) && operand?.kind === "variable" && operand.variable.storage === "local"
      ? operand
      : undefined;
  let value: Expression | undefined;
  if (result.kind !== "void") {
    value = operand
      ? ((local && movedResult(unqualified(result), local, scope)) ?? initialize(unqualified(result), operand, scope))
      : fail(position, `non-void function '${routine.name}' should return a value`);
  } else if (operand) {
    if (!isExpression(operand) || operand.type.kind !== "void")
      fail(position, `void function '${routine.name}' should not return a value`);
    flow.evaluate(operand);
  }
  const named = local?.variable;
  const mayElide =
    named &&
    result.kind === "record" &&
    sameType(named.type, result) &&
    !named.align &&
    !routine.parameters.includes(named);
  flow.return(position, value, mayElide ? named : undefined);
}

function isName(syntax: S.Expression): boolean {
  return syntax.kind === "parenthesized" ? isName(syntax.operand) : syntax.kind === "name";
}

/** A local object that is returned by name is moved from, if it can be. */
function movedResult(type: Type, local: Expression, scope: Scope): Expression | undefined {
  return type.kind === "record"
    ? ifValid(() => initialize(type, viewAs(local, local.type, "xvalue"), scope))
    : undefined;
}
