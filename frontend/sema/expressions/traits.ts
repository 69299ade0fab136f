/** The built-in predicates that `<type_traits>` is written over. */
import { ifValid } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { standIn } from "../../ast/build.ts";
import { sameType } from "../../ast/compare.ts";
import { withLayout, withMembers } from "../../ast/demand.ts";
import type { Record, RecordTraits } from "../../ast/entities.ts";
import type { Expression } from "../../ast/tree.ts";
import { innermostElement, internalArguments, recordOf, type Type, withoutReference } from "../../ast/types.ts";
import { implicitConversion } from "../initialization/conversions.ts";
import { applyInitializer } from "../initialization/initialize.ts";
import { discarded } from "../initialization/values.ts";
import { fail, type Scope, unevaluated } from "../scope.ts";
import { binaryOperator } from "./operators.ts";

/** Even if the base is ambiguous. */
function isDerived(record: Record | undefined, base: Record | undefined): boolean {
  if (!record || withMembers(record).isUnion) return false;
  return record === base || record.bases.some(({ type }) => isDerived(recordOf(type), base));
}

export function evaluateTrait(trait: string, types: Type[], position: Position, scope: Scope): boolean {
  const [first] = types;
  const second = (): Type => types[1] ?? fail(position, `'${trait}' takes two types`);
  const element = innermostElement(first);
  // To the program, the library's classes for these two are scalars.
  const isScalar = internalArguments(element, "Integer128") ?? internalArguments(element, "MemberPointer");
  const record = isScalar ? undefined : recordOf(element);
  const traits = (): RecordTraits | undefined => record && withLayout(record).traits;
  const isCopyable = (): boolean =>
    first.kind !== "reference" && (!record || (traits()!.isTriviallyCopyable && !traits()!.hasNominalCopy));
  const isValid = (action: () => unknown): boolean => ifValid(() => unevaluated(scope, action)) !== undefined;
  const declval = (type: Type): Expression => {
    const category = type.kind === "reference" && !type.isRvalue ? "lvalue" : "xvalue";
    return standIn(withoutReference(type), category, position);
  };

  switch (trait) {
    case "__is_same":
      return sameType(first, second());
    case "__is_enum":
      return first.kind === "enum";
    case "__is_class":
    case "__is_union":
      return first.kind === "record" && record?.isUnion === (trait === "__is_union");
    case "__is_base_of":
      return isDerived(recordOf(second()), recordOf(first));
    case "__is_empty":
      return first.kind === "record" && traits()?.isEmpty === true && !first.record.isUnion;
    case "__is_aggregate":
      return first.kind === "array" || (traits()?.isAggregate ?? false);
    case "__is_standard_layout":
      return first.kind !== "reference" && (traits()?.isStandardLayout ?? true);
    case "__has_trivial_destructor":
      return traits()?.trivialDestructor ?? true;
    case "__has_trivial_constructor":
      return traits()?.trivialDefault ?? true;
    case "__has_trivial_copy":
      return traits()?.trivialCopy ?? true;
    case "__is_trivially_copyable":
      return isCopyable();
    case "__is_trivial":
      return isCopyable() && (traits()?.trivialDefault ?? true);
    case "__is_convertible":
      if (first.kind === "void" || second().kind === "void") return first.kind === second().kind;
      return isValid(() => implicitConversion(declval(first), second(), scope)?.apply());
    case "__is_constructible":
      if (first.kind === "void") return false;
      // The object must be destructible too.
      return isValid(() =>
        discarded(
          applyInitializer(first, { isDirect: true, operands: types.slice(1).map(declval), position }, scope),
          scope,
        ),
      );
    default:
      // `__is_assignable`: the grammar allows no other.
      return isValid(() => binaryOperator("=", declval(first), declval(second()), position, scope));
  }
}
