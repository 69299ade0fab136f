/** Which of several function templates, or of a class template's specialisations, is the most specialised. */
import { attempt, SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { argumentsKey, isDependent } from "../../ast/compare.ts";
import type { Pattern, Routine, Template, TemplateArgument } from "../../ast/entities.ts";
import { type Type, unqualified, withoutReference } from "../../ast/types.ts";

import { fail, isInLibrary, isUnsupported } from "../scope.ts";
import { bindParameters, checkTemplateArguments, completeArguments, distribute } from "./arguments.ts";
import { Deduction } from "./deduction.ts";

/** Whether every call that fits `a` would fit `b` too, looking at the first `count` parameters. */
export function isAtLeastAsSpecialized(a: Template, b: Template, count: number): boolean {
  const [own, others] = [a, b].map(({ signature }) => signature!.type.parameters.slice(0, count));
  // A pack that takes no argument still makes its template the more general.
  const hasSpareExpansion = ({ signature }: Template): boolean =>
    signature!.type.parameters.slice(count).some(({ kind }) => kind === "expansion");
  const isTie = (): boolean => new Deduction().types(own.map(bare), others.map(bare));
  const bare = (type: Type): Type =>
    type.kind === "expansion" ? { ...type, pattern: bare(type.pattern) } : unqualified(withoutReference(type));
  const patterns = others.map((type, index) =>
    isDependent(type) || !own[index] || isDependent(own[index]) ? bare(type) : bare(own[index]),
  );
  if (!new Deduction().types(patterns, own.map(bare))) return false;
  if (hasSpareExpansion(a) && !b.signature!.type.parameters.some(({ kind }) => kind === "expansion") && isTie())
    return false;
  // Between references to the same thing, `T&` is more specialised than `T&&`, and `const T&` than `T&`.
  return own.every((mine, index) => {
    const other = others[index];
    if (mine.kind !== "reference" || other?.kind !== "reference" || !new Deduction().type(bare(mine), bare(other)))
      return true;
    return mine.isRvalue === other.isRvalue
      ? (other.target.qualifiers & ~mine.target.qualifiers) === 0
      : other.isRvalue;
  });
}

/** Of functions with one type, that whose template is the most specialised. */
export function mostSpecialized(routines: Routine[]): Routine | undefined {
  return routines.find(({ instance }) =>
    routines.every(
      (other) =>
        !instance ||
        !other.instance ||
        instance.template === other.instance.template ||
        isAtLeastAsSpecialized(instance.template, other.instance.template, Infinity),
    ),
  );
}

/** The arguments for a pattern's own parameters that make it `list`. */
export function matchPattern(
  template: Template,
  pattern: Pattern,
  list: TemplateArgument[],
  position: Position,
): TemplateArgument[] | undefined {
  const deduction = new Deduction();
  if (!deduction.list(pattern.arguments, list)) return undefined;
  const result = attempt(() => {
    const own = completeArguments(pattern.head.parameters, deduction.found, template.name, position);
    const written = checkTemplateArguments(pattern.written, bindParameters(pattern.head, own));
    const again = completeArguments(
      template.parameters,
      distribute(template, written, position),
      template.name,
      position,
    );
    return argumentsKey(again) === argumentsKey(list) ? own : undefined;
  });
  if (!(result instanceof SourceError)) return result;
  if (isUnsupported(result) && !isInLibrary(pattern.head.outer)) throw result;
  return undefined;
}

/** The most specialised of a template's specialisations that fits `list`, with its own arguments. */
export function chooseSpecialization(
  template: Template,
  list: TemplateArgument[],
  position: Position,
): { pattern: Pattern; own: TemplateArgument[] } | undefined {
  const matches = template.specializations.flatMap((pattern) => {
    const own = matchPattern(template, pattern, list, position);
    return own ? [{ pattern, own }] : [];
  });
  const covers = (general: Pattern, special: Pattern): boolean =>
    special.head.parameters.length === 0 ||
    (general.head.parameters.length > 0 && new Deduction().list(general.arguments, special.arguments));
  // Of a declaration and the definition that follows it, the definition.
  const best = matches.findLast(({ pattern }) => matches.every((other) => covers(other.pattern, pattern)));
  if (!best && matches.length > 0) fail(position, `ambiguous partial specializations of '${template.name}'`);
  return best;
}
