/** What C++ asks of a function's declaration, besides that its types exist. */
import type { Routine } from "../../ast/entities.ts";
import { recordOf, withoutReference } from "../../ast/types.ts";
import * as S from "../../syntax/syntax.ts";
import { fail } from "../scope.ts";

/** How many operands an operator may take, its object included. Any other but `()` takes two. */
const OPERANDS: Record<string, number[] | undefined> = Object.fromEntries([
  ...["+", "-", "*", "&", "++", "--"].map((operator) => [operator, [1, 2]]),
  ...["!", "~", "->"].map((operator) => [operator, [1]]),
]);
const MEMBER_OPERATORS = new Set(["=", "[]", "()", "->"]);

export function checkSignature(routine: Routine, { type: result }: S.Specifiers, declarator: S.Declarator): void {
  const { name, position, parent, object, parameters } = routine;
  if (!object && parent.kind === "record" && [S.CONSTRUCTOR, S.DESTRUCTOR, S.CONVERSION].includes(name))
    fail(position, "a constructor, destructor or conversion function cannot be static");
  if (routine.side === "host") return;
  const suffix = declarator.derivations.at(-1) as S.FunctionSuffix | undefined;
  if (!object && suffix?.keywords.includes("const"))
    fail(
      S.positionOf("const", suffix) ?? position,
      `a ${parent.kind === "record" ? "static member" : "non-member"} function cannot be 'const'`,
    );
  if (result && parent.kind === "record" && name === parent.name)
    fail(position, "a constructor cannot have a return type");
  const destroyed = declarator.name?.destroyed;
  if (destroyed && parent.name && destroyed.text !== parent.name && !declarator.name!.qualifier)
    fail(destroyed.position, `expected the class's name, '${parent.name}', after '~'`);
  if (name === S.DESTRUCTOR && parameters.length > 0) fail(position, "a destructor cannot have parameters");
  const isByValue = parameters.length === 1 && recordOf(parameters[0].type) === parent;
  if (name === S.CONSTRUCTOR && isByValue && !routine.scope.isInTemplate)
    fail(parameters[0].position, "a copy constructor must take its argument by reference");
  const operator = /^operator([^\w"]+)$/.exec(name)?.[1];
  if (operator) checkOperator(routine, operator);
}

function checkOperator(
  { name, position, parent, object, type: { parameters }, scope }: Routine,
  operator: string,
): void {
  if (parent.kind !== "record" && MEMBER_OPERATORS.has(operator))
    fail(position, `overloaded '${name}' must be a member function`);
  // In a template, a pack stands for any number.
  if (operator === "()" || scope.isInTemplate) return;
  const allowed = OPERANDS[operator] ?? [2];
  const count = parameters.length + Number(object !== undefined);
  if (!allowed.includes(count))
    fail(
      position,
      `overloaded '${name}' must have ${allowed.join(" or ")} operands, not ${count}${object ? " (its object is one)" : ""}`,
    );
  if (!object && parameters.every((type) => /^(arithmetic|pointer)$/.test(withoutReference(type).kind)))
    fail(position, `overloaded '${name}' must have a parameter of class or enumeration type`);
}

/** Once all the declarations so far have added theirs. */
export function checkDefaults({ defaults, parameters }: Routine): void {
  const first = defaults.findIndex(Boolean);
  const lacking = first < 0 ? undefined : parameters.find((_, index) => index > first && !defaults[index]);
  if (lacking) fail(lacking.position, `missing default argument on parameter '${lacking.name}'`);
}
