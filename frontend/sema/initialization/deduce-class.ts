/** Class template argument deduction: the type of `Pair p(1, 2.0)`. */
import type { Template } from "../../ast/entities.ts";
import { addQualifiers, recordOf, type Type, unqualified } from "../../ast/types.ts";
import { isExpression } from "../expressions/operand.ts";
import { declareRedeclarations } from "../names/lookup.ts";
import type { Scope } from "../scope.ts";
import { implicitConversion } from "./conversions.ts";
import type { Initializer } from "./initialize.ts";
import { bestOf, type Call, resolveOverloads, viableMatches } from "./overloads.ts";

/** The template, if `type` is a class template's bare name. */
export function deducedTemplate(type: Type): Template | undefined {
  return type.kind === "specialization" && type.arguments.length === 0 && !type.template.placeholder
    ? type.template
    : undefined;
}

export function deduceClass(type: Type, { operands: written, position }: Initializer, scope: Scope): Type {
  const template = deducedTemplate(type)!;
  const operands = written.length === 1 && written[0].kind === "list" ? written[0].elements : written;
  const [first] = operands;
  if (operands.length === 1 && isExpression(first) && recordOf(first.type)?.instance?.template === template) {
    return addQualifiers(unqualified(first.type), type.qualifiers);
  }
  declareRedeclarations(scope.sema, template);
  const call: Call = { position, scope, operands, convert: implicitConversion };
  const { routine } =
    bestOf(viableMatches(template.guides, call), scope) ??
    resolveOverloads(
      scope.sema.impliedGuides(template),
      call,
      () => `deduction of the template arguments of '${template.name}'`,
    );
  return addQualifiers(routine.type.result, type.qualifiers);
}
