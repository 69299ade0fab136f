/** Class template argument deduction: the type of `Pair p(1, 2.0)`. */
import type { Template } from "../../ast/entities.ts";
import { addQualifiers, recordOf, type Type, unqualified } from "../../ast/types.ts";
import { isExpression, type Operand } from "../expressions/operand.ts";
import { declareRedeclarations } from "../names/lookup.ts";
import type { Scope } from "../scope.ts";
import { implicitConversion, takesInitializerList } from "./conversions.ts";
import type { Initializer } from "./initialize.ts";
import { bestOf, type Call, isBetter, type Match, resolveOverloads, viableMatches } from "./overloads.ts";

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
  const { routine } = chooseGuide(template, call, written[0]?.kind === "list" ? written : undefined);
  return addQualifiers(routine.type.result, type.qualifiers);
}

/** `braces` is the list that held the call's operands, if one did. */
function chooseGuide(template: Template, call: Call, braces: Operand[] | undefined): Match {
  const { scope } = call;
  const written = bestOf(viableMatches(template.guides, call), scope);
  // The library's constructors are not their originals', so its guides have the last word.
  if (written?.routine.isLibrary) return written;
  const guides = scope.sema.impliedGuides(template);
  const takingList =
    braces && call.operands.length > 0 ? [...template.guides, ...guides].filter(takesInitializerList) : [];
  const whole = bestOf(viableMatches(takingList, { ...call, operands: braces! }), scope);
  if (whole) return whole;
  if (!written)
    return resolveOverloads(guides, call, () => `deduction of the template arguments of '${template.name}'`);
  const implied = bestOf(viableMatches(guides, call), scope);
  return implied && isBetter(implied, written) ? implied : written;
}
