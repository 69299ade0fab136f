/** From the syntax of an expression to its typed tree. The operands are checked here; their combination, elsewhere. */
import type { Scalar } from "../../../support/arithmetic.ts";
import { ifValid } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { comma, constant, nothing, standIn, viewAs } from "../../ast/build.ts";
import { isDependent } from "../../ast/compare.ts";
import { alignOf, requireComplete, sizeOf } from "../../ast/demand.ts";
import { spell } from "../../ast/spelling.ts";
import { type Expression, type ExpressionOf, isBitField } from "../../ast/tree.ts";
import { BOOL, isIntegral, SIZE, type Type, withoutReference } from "../../ast/types.ts";
import { evaluateScalar } from "../../constants/evaluate.ts";
import { narrowing } from "../../constants/narrowing.ts";
import * as S from "../../syntax/syntax.ts";
import { deduceClass, deducedTemplate } from "../initialization/deduce-class.ts";
import { applyInitializer, checkArguments, checkInitializer } from "../initialization/initialize.ts";
import { glvalue, heldPlace, once, withoutWidth } from "../initialization/values.ts";
import { spend } from "../limits.ts";
import { operatorMayDepend } from "../names/dependence.ts";
import { lookUp } from "../names/lookup.ts";
import { DEPENDENT, fail, isInSignature, type Scope, unevaluated } from "../scope.ts";
import { isAuto } from "../templates/arguments.ts";
import { expand, expandAll, unexpanded } from "../templates/packs.ts";
import { checkDelete, checkNew } from "./allocation.ts";
import { asCondition } from "./builtin-operators.ts";
import { call, callDestructor, findCallee } from "./calls.ts";
import { cast } from "./casts.ts";
import { memberAddress, throughMemberPointer } from "./member-pointers.ts";
import { cannotThrow } from "./noexcept.ts";
import { isExpression, type Operand } from "./operand.ts";
import { arrow, binaryOperator, conditionalOperator, scalarValue, subscript, unaryOperator } from "./operators.ts";
import { asExpression, checkName, launchCoordinate, memberOf, mentionFunctions, thisPointer } from "./references.ts";
import { evaluateTrait } from "./traits.ts";
import { checkStrings, checkToken } from "./user-literals.ts";

export function check(syntax: S.Expression, scope: Scope): Operand {
  spend(scope.sema, syntax.position);
  if (!scope.isHost) return checkStrictly(syntax, scope);
  const operand = ifValid(() => checkStrictly(syntax, scope));
  if (!operand && syntax.kind === "launch") scope.sema.missedLaunches.push(syntax);
  return operand ?? { kind: "unknown", position: syntax.position };
}

function checkStrictly(syntax: S.Expression, scope: Scope): Operand {
  const { position } = syntax;
  switch (syntax.kind) {
    case "token":
      return syntax.token.text === "this" ? thisPointer(position, scope) : checkToken(syntax.token, scope);
    case "strings":
      return checkStrings(syntax.tokens, scope);
    case "name":
      return checkName(syntax.name, scope);
    case "parenthesized":
      return check(syntax.operand, scope);
    case "list": {
      const elements = checkArguments(syntax.elements, scope);
      return { kind: "list", position, elements, designators: syntax.elements.map((element) => element.designator) };
    }
    case "chain":
      return checkChain(syntax, scope);
    case "conditional":
      return checkConditional(syntax, scope);
    case "prefix":
    case "postfix": {
      const { operator, operand } = syntax;
      const pointer =
        operator === "&" && operand.kind === "name" && operand.name.qualifier && memberAddress(operand.name, scope);
      return pointer || unaryOperator(syntax, check(operand, scope), scope, () => operatorMayDepend(operand, scope));
    }
    case "subscript":
      return subscript(check(syntax.array, scope), check(syntax.index, scope), position, syntax.sign, scope);
    case "call":
    case "launch":
      return checkCall(syntax, scope);
    case "member":
      return launchCoordinate(syntax, scope) ?? memberOf(objectOf(syntax, scope), syntax.name, scope, syntax.sign);
    case "cast":
      return cast(syntax.keyword, concreteType(syntax.type, scope), check(syntax.operand, scope), position, scope);
    case "construct":
      return checkConstruct(syntax, scope);
    case "measure":
      return checkMeasure(syntax, scope);
    case "noexcept":
      return constant(
        BOOL,
        Number(cannotThrow(unevaluated(scope, () => checkExpression(syntax.operand, scope)))),
        position,
      );
    case "packSize":
      return constant(SIZE, packSize(syntax.pack, position, scope), position);
    case "fold":
      return checkFold(syntax, scope);
    case "trait": {
      const types = expandAll(syntax.types, scope, ({ value }, inner) => concreteType(value as S.TypeId, inner));
      return constant(BOOL, Number(evaluateTrait(syntax.trait, types, position, scope)), position);
    }
    case "offsetof":
      return constant(SIZE, locateMember(concreteType(syntax.type, scope), syntax.member, scope).offset, position);
    case "lambda":
      return scope.sema.checkLambda(syntax, scope);
    case "statements":
      return scope.sema.checkStatementExpression(syntax, scope);
    case "new":
      return checkNew(syntax, concreteType(syntax.type, scope), scope);
    case "delete":
      return checkDelete(syntax, scope);
    case "unsupported":
      return fail(position, `${syntax.feature} is not supported in device code`);
  }
}

export function checkExpression(syntax: S.Expression, scope: Scope): Expression {
  return asExpression(check(syntax, scope), scope);
}

/** An array bound, a case label, an enumerator. The result is a `constant` node. */
export function checkInteger(syntax: S.Expression, scope: Scope): ExpressionOf<"constant"> {
  const value = unevaluated(scope, () => scalarValue(check(syntax, scope), scope));
  if (!isIntegral(value.type) && value.type.kind !== "enum")
    fail(syntax.position, `integral constant expression must have integral type, not '${spell(value.type)}'`);
  return constant(value.type, evaluateScalar(value) as Scalar, syntax.position) as ExpressionOf<"constant">;
}

export function checkConstantCondition(syntax: S.Expression, scope: Scope): boolean {
  return Boolean(evaluateScalar(unevaluated(scope, () => asCondition(checkExpression(syntax, scope), scope))));
}

function concreteType(syntax: S.TypeId, scope: Scope): Type {
  const type = scope.sema.resolveType(syntax, scope);
  if (isDependent(type) && !isAuto(type)) throw DEPENDENT;
  return type;
}

function checkConditional(
  { condition, ifTrue, ifFalse, position }: S.ExpressionOf<"conditional">,
  scope: Scope,
): Expression {
  const test = checkExpression(condition, scope);
  const choose = (tested: Expression, first: Expression): Expression =>
    conditionalOperator(tested, first, checkExpression(ifFalse, scope), position, scope);
  return ifTrue
    ? choose(test, checkExpression(ifTrue, scope))
    : once(glvalue(test, scope), scope, (value) => choose(value, value));
}

function checkChain({ first, links }: S.ExpressionOf<"chain">, scope: Scope): Operand {
  // Each operand is searched once at most, however long the chain.
  let searched = 0;
  let depends = false;
  const isDependent = (index: number): boolean => {
    depends ||= operatorMayDepend([searched === 0 && first, links.slice(searched, index + 1)], scope);
    searched = index + 1;
    return depends;
  };
  const start = check(first, scope);
  const rest = links.map((link) => check(link.operand, scope));
  return applyInTurn(start, rest, scope, (left, right, index) => {
    const { operator, position } = links[index];
    return (
      ((operator === ".*" || operator === "->*") && throughMemberPointer(operator, left, right, scope)) ||
      binaryOperator(operator, left, right, position, scope, () => isDependent(index))
    );
  });
}

const MAX_NESTED_CALLS = 64;

/** Overloaded operators are calls, which nest. So a long run of them puts its result aside from time to time. */
function applyInTurn(
  first: Operand,
  rest: Operand[],
  scope: Scope,
  apply: (left: Operand, right: Operand, index: number) => Operand,
): Operand {
  const steps: Expression[] = [];
  let left: Operand = first;
  for (let index = 0; index < rest.length; index++) {
    const value: Operand = left;
    if (index % MAX_NESTED_CALLS === MAX_NESTED_CALLS - 1 && isExpression(value) && value.type.kind === "record") {
      const [setup, place] = heldPlace(glvalue(value, scope), scope);
      steps.push(setup);
      left = place;
    }
    left = apply(left, rest[index], index);
  }
  return steps.length > 0 ? [...steps, asExpression(left, scope)].reduce(comma) : left;
}

function objectOf(syntax: S.ExpressionOf<"member">, scope: Scope): Expression {
  const object = checkExpression(syntax.object, scope);
  return syntax.arrow ? arrow(object, syntax.sign, scope) : object;
}

function checkCall(syntax: S.ExpressionOf<"call" | "launch">, scope: Scope): Expression {
  const { callee, position } = syntax;
  const isLaunch = syntax.kind === "launch";
  if (isLaunch && !scope.isHost) fail(position, "launching a kernel from device code is not supported");
  if (callee.kind === "member" && callee.name.text === S.DESTRUCTOR)
    return callDestructor(objectOf(callee, scope), position, scope);
  const operands = checkArguments(syntax.arguments, scope);
  if (scope.isHost) mentionFunctions(operands, scope);
  const isUnqualified = callee.kind === "name" && !callee.name.qualifier;
  const called = isUnqualified ? findCallee(callee.name, operands, scope, syntax.arguments) : check(callee, scope);
  return call(called, operands, syntax.sign, scope, isLaunch);
}

function checkConstruct(
  { type: written, initializer: syntax, position }: S.ExpressionOf<"construct">,
  scope: Scope,
): Expression {
  const named = concreteType(written, scope);
  const initializer = checkInitializer(syntax, position, scope);
  const type = deducedTemplate(named) ? deduceClass(named, initializer, scope) : named;
  const { operands } = initializer;
  if (syntax.style === "parentheses" && operands.length === 1 && operands[0].kind !== "list")
    return cast(undefined, type, operands[0], position, scope);
  if (type.kind === "void") return nothing(position);
  if (isInSignature(scope) && !scope.sema.uses && !scope.self) refuseNarrowing(operands[0], type);
  const value = applyInitializer(type, initializer, scope);
  return type.kind === "record" ? viewAs(value, type) : withoutWidth(value, scope);
}

/** Elsewhere narrowing is a warning, but in a template's signature `T{value}` is how code asks whether it narrows. */
function refuseNarrowing(list: Operand | undefined, type: Type): void {
  const [value] = list?.kind === "list" ? list.elements : [];
  const complaint = value && isExpression(value) && value.kind !== "constant" && narrowing(value, type);
  if (complaint) fail(value.position, complaint);
}

function checkMeasure({ keyword, operand, position }: S.ExpressionOf<"measure">, scope: Scope): Expression {
  const value = operand.kind === "type" ? undefined : unevaluated(scope, () => checkExpression(operand, scope));
  const type = withoutReference(value?.type ?? concreteType(operand as S.TypeId, scope));
  if (type.kind === "function" || (value && isBitField(value)))
    fail(
      operand.position,
      `invalid application of '${keyword}' to a ${type.kind === "function" ? "function" : "bit-field"}`,
    );
  requireComplete(type, position, `the operand of '${keyword}'`);
  return constant(SIZE, keyword === "sizeof" ? sizeOf(type) : declaredAlignment(value, alignOf(type)), position);
}

/** In GNU C++, `alignof` of a variable or a member heeds the attributes of its declaration. */
function declaredAlignment(value: Expression | undefined, natural: number): number {
  if (value?.kind === "variable") return Math.max(natural, value.variable.align ?? 1);
  if (value?.kind !== "member") return natural;
  const { owner, placement } = value.field;
  const least = placement?.isPacked ? 1 : Math.min(natural, owner.traits.isPacked ? 1 : owner.align);
  return Math.max(least, placement?.align ?? 1);
}

function packSize(name: string, position: Position, scope: Scope): number {
  const [pack] = lookUp(scope, name);
  if (!pack) return fail(position, `use of undeclared identifier '${name}'`);
  const isKnown =
    pack.kind === "pack"
      ? pack.elements.every(({ kind }) => kind !== "expansion")
      : pack.kind === "variables" && !pack.isPattern;
  if (!isKnown) throw unexpanded(scope);
  return (pack as { elements: unknown[] }).elements.length;
}

function checkFold({ operator, before, after, position }: S.Fold, scope: Scope): Operand {
  // The side that names a pack is the pattern. The other side, if any, is the first or the last operand.
  const [left, right] = [before, after].map((side) => side && expand(scope, (inner) => check(side, inner)));
  if ((left?.isPattern ?? true) && (right?.isPattern ?? true)) throw unexpanded(scope);
  const operands = [...(left?.elements ?? []), ...(right?.elements ?? [])];
  if (operands.length === 0) {
    if (operator === ",") return nothing(position);
    return operator === "&&" || operator === "||"
      ? constant(BOOL, Number(operator === "&&"), position)
      : fail(position, `unary fold over '${operator}' has an empty expansion`);
  }
  if (left && !left.isPattern)
    return operands.reduceRight((rest, operand) => binaryOperator(operator, operand, rest, position, scope));
  return applyInTurn(operands[0], operands.slice(1), scope, (rest, operand) =>
    binaryOperator(operator, rest, operand, position, scope),
  );
}

/** The member that `a.b[2]` designates in `offsetof`. */
function locateMember(type: Type, syntax: S.Expression, scope: Scope): { type: Type; offset: number } {
  if (syntax.kind === "subscript") {
    const array = locateMember(type, syntax.array, scope);
    if (array.type.kind !== "array") return fail(syntax.position, "subscripted member is not an array");
    return {
      type: array.type.element,
      offset: array.offset + Number(checkInteger(syntax.index, scope).value) * sizeOf(array.type.element),
    };
  }
  if (syntax.kind !== "name" && syntax.kind !== "member") return fail(syntax.position, "expected the name of a member");
  const outer = syntax.kind === "member" ? locateMember(type, syntax.object, scope) : { type, offset: 0 };
  const object = standIn(outer.type, "lvalue", syntax.position);
  const found = asExpression(memberOf(object, syntax.name, scope), scope);
  let { offset } = outer;
  for (let place = found; place.kind === "member"; place = place.object) offset += place.field.offset;
  return { type: found.type, offset };
}
