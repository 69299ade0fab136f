/** `for (T x : range)`, as the hidden variables, test and step of an ordinary loop. */
import { constant, decay, index, storageOf, throughReference } from "../../ast/build.ts";
import { createVariable } from "../../ast/create.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { addQualifiers, arrayOf, CONST, decayed, INT, referenceTo, type Type } from "../../ast/types.ts";
import type * as S from "../../syntax/syntax.ts";
import { plainName } from "../../syntax/syntax.ts";
import { declareBindings } from "../declarations/bindings.ts";
import { applyDeclarator, nameOf, specifiedType } from "../declarations/declarators.ts";
import { defineLocal, introduceVariable, makeVariable } from "../declarations/variables.ts";
import { asCondition } from "../expressions/builtin-operators.ts";
import { call, callMember } from "../expressions/calls.ts";
import { check } from "../expressions/expressions.ts";
import type { Operand } from "../expressions/operand.ts";
import { binaryOperator, unaryOperator } from "../expressions/operators.ts";
import { asExpression, refer } from "../expressions/references.ts";
import { discarded } from "../initialization/values.ts";
import { noteOrigin } from "../names/dependence.ts";
import { lookUpByArguments, lookUpMember } from "../names/lookup.ts";
import { fail, type Scope } from "../scope.ts";
import { AUTO, placeholderType } from "../templates/arguments.ts";

const BOUNDS = ["begin", "end"] as const;

export interface Range {
  condition: Expression;
  step: Expression;
  declareElement(scope: Scope): void;
}

export function beginRange(
  { specifiers, declarator, colon: position, range: syntax }: S.RangeHead,
  scope: Scope,
): Range {
  const hidden = (type: Type, value: Operand): Expression => {
    const variable = createVariable("", type, position, scope.context);
    defineLocal(variable, { isDirect: false, operands: [value], position }, scope);
    return throughReference(storageOf(variable, position));
  };
  const source = check(syntax, scope);
  const first = source.kind === "list" && source.elements.length > 0 && asExpression(source.elements[0], scope);
  const range = hidden(
    first ? arrayOf(addQualifiers(decayed(first.type), CONST), undefined) : referenceTo(placeholderType(AUTO), true),
    source,
  );
  const [cursor, end] = BOUNDS.map((name) => hidden(placeholderType(AUTO), boundOf(range, name, scope)));
  const apply = (operator: string, inner: Scope): Expression =>
    asExpression(unaryOperator({ kind: "prefix", operator, position }, cursor, inner), inner);

  return {
    condition: asCondition(binaryOperator("!=", cursor, end, position, scope), scope),
    step: discarded(apply("++", scope), scope),
    declareElement(inner) {
      const { type } = applyDeclarator(specifiedType(specifiers, inner), specifiers, declarator, inner);
      const initializer = { isDirect: false, operands: [apply("*", inner)], position: declarator.position };
      if (declarator.bindings) return declareBindings(declarator.bindings, type, initializer, inner);
      const variable = makeVariable(nameOf(declarator).text, type, specifiers, declarator.position, inner);
      noteOrigin(variable, { specifiers, declarator, initializer: syntax }, inner);
      defineLocal(introduceVariable(variable, inner), initializer, inner);
    },
  };
}

function boundOf(range: Expression, name: "begin" | "end", scope: Scope): Expression {
  const { type, position } = range;
  if (type.kind === "array")
    return index(decay(range), constant(INT, name === "end" ? Number(type.length) : 0, position));
  if (type.kind === "record" && BOUNDS.every((each) => lookUpMember(type.record, each).length > 0))
    return callMember(range, name, [], position, scope);
  const candidates = type.kind === "record" ? lookUpByArguments(scope, name, [type]) : [];
  if (candidates.length === 0)
    fail(position, `invalid range expression of type '${spell(type)}', which has no '${name}'`);
  return call(refer(candidates, plainName(name, position), undefined, scope), [range], position, scope);
}
