/** Implicit conversions that call no function, and how overload resolution ranks any two conversions. */
import type { Position } from "../../../support/source.ts";
import { address, constant } from "../../ast/build.ts";
import { dropsNoexcept, sameType, sameUnqualified } from "../../ast/compare.ts";
import { typeAsValue } from "../../ast/demand.ts";
import type { Routine } from "../../ast/entities.ts";
import type { Expression } from "../../ast/tree.ts";
import {
  canAddQualifiers,
  CONST,
  decayed,
  DOUBLE,
  FLOAT,
  type FunctionType,
  isBool,
  isIntegral,
  isNumeric,
  type PointerType,
  type Type,
  unqualified,
} from "../../ast/types.ts";
import type { OverloadSet } from "../expressions/operand.ts";
import { requireBaseAccess } from "../names/access.ts";
import { isOpenCl, recordUse, type Scope } from "../scope.ts";
import { specializeForType } from "../templates/deduction.ts";
import { mostSpecialized } from "../templates/ordering.ts";
import { convertTo, pathBetween, promotedType, rebase, rvalue } from "./values.ts";

export const Rank = { Exact: 0, Promotion: 1, Conversion: 2, UserDefined: 3, Ellipsis: 4 } as const;

/** A way to initialise one type from one operand. Choosing it changes nothing; `apply` builds it. */
export interface Conversion {
  readonly rank: number;
  /** Within a rank, less is better: the steps to a base class, or one of the constants below. */
  readonly distance: number;
  /** What the resulting pointer or reference refers to. Fewer qualifiers are better. */
  readonly target?: Type;
  /** For a reference to an rvalue: whether it is an rvalue reference, which is better. */
  readonly moves?: boolean;
  /** The function, or the class, that a user-defined conversion goes through; and what follows it. */
  readonly through?: object;
  readonly after?: Conversion;
  /** Braces become a `std::initializer_list` rather than anything else, whatever their elements need. */
  readonly makesList?: boolean;
  apply(): Expression;
}

/** Adding a qualifier behind a pointer, or dropping `noexcept`, is an exact match, but worse than doing nothing. */
export const ADJUSTED = 1;
const TO_VOID_POINTER = 1000;
const TO_BOOL = 2000;
/** What C++17 allows only of a literal zero, or not at all, loses to every other conversion. */
const TOLERATED = 3000;

/** Negative if `a` is better, positive if `b` is. */
export function compareConversions(a: Conversion, b: Conversion): number {
  if (!a.makesList !== !b.makesList) return a.makesList ? -1 : 1;
  if (a.rank !== b.rank) return a.rank - b.rank;
  if (a.rank === Rank.UserDefined && a.through !== b.through) return 0;
  if (a.after && b.after && compareConversions(a.after, b.after) !== 0) return compareConversions(a.after, b.after);
  if (a.distance !== b.distance) return a.distance - b.distance;
  if (a.moves !== undefined && b.moves !== undefined && a.moves !== b.moves) return a.moves ? -1 : 1;
  if (!a.target || !b.target) return 0;
  return Number(gainsQualifiers(b.target, a.target)) - Number(gainsQualifiers(a.target, b.target));
}

/** Whether a pointer to `from` becomes one to `to` by adding qualifiers, if any. */
function gainsQualifiers(from: Type, to: Type): boolean {
  return canAddQualifiers(from.qualifiers, to.qualifiers) && isSimilar(from, to);
}

export function isNullConstant(expression: Expression, scope: Scope): boolean {
  const { type } = expression;
  return (
    type.kind === "nullptr" ||
    (expression.kind === "constant" &&
      type.kind === "arithmetic" &&
      isIntegral(type) &&
      !isBool(type) &&
      (isOpenCl(scope) ? !expression.value : expression.isLiteralZero === true))
  );
}

/** To a scalar type. */
export function standardConversion(from: Expression, to: Type, scope: Scope): Conversion | undefined {
  const source = decayed(from.type);
  const by = (rank: number, distance = 0): Conversion => ({
    rank,
    distance,
    apply: () => convertTo(rvalue(from, scope), unqualified(to)),
  });
  if (to.kind === "pointer") {
    if (source.kind === "pointer") return pointerConversion(from, source, to, scope);
    if (!isNullConstant(from, scope)) return undefined;
    return from.kind === "constant"
      ? {
          rank: Rank.Conversion,
          distance: source.kind === "nullptr" ? 0 : TOLERATED,
          apply: () => constant(unqualified(to), 0, from.position),
        }
      : by(Rank.Conversion);
  }
  if (sameUnqualified(source, to)) return by(Rank.Exact);
  if (to.kind !== "arithmetic")
    return to.kind === "enum" && isOpenCl(scope) && isNumeric(source) ? by(Rank.Conversion) : undefined;
  if (!isNumeric(source)) return isBool(to) && source.kind === "pointer" ? by(Rank.Conversion, TO_BOOL) : undefined;
  if (source.kind === "enum" && source.enumeration.isFixed && sameUnqualified(source.enumeration.underlying, to))
    return by(Rank.Promotion, -1);
  const promoted = sameUnqualified(source, FLOAT) ? DOUBLE : promotedType(source);
  return by(sameUnqualified(promoted, to) ? Rank.Promotion : Rank.Conversion);
}

function pointerConversion(
  from: Expression,
  { target: source }: PointerType,
  to: PointerType,
  scope: Scope,
): Conversion | undefined {
  const { target } = to;
  // Much C code passes string literals as `char*`, and nvcc lets it.
  const dropsConst = from.kind === "string" && target.qualifiers === 0;
  if (!dropsConst && !canAddQualifiers(source.qualifiers, target.qualifiers)) return undefined;
  const apply = (): Expression => convertTo(rvalue(from, scope), unqualified(to));
  if (isSimilar(source, target) || dropsNoexcept(source, target))
    return {
      rank: dropsConst ? Rank.Conversion : Rank.Exact,
      distance: dropsConst || sameType(source, target) ? 0 : ADJUSTED,
      target,
      apply,
    };
  if ((target.kind === "void" && source.kind !== "function") || (source.kind === "void" && isOpenCl(scope)))
    return { rank: Rank.Conversion, distance: dropsConst ? TOLERATED : TO_VOID_POINTER, target, apply };
  const path = pathBetween(source, target, from.position);
  return (
    path && {
      rank: Rank.Conversion,
      distance: path.length,
      target,
      apply: () => {
        requireBaseAccess(path, from.position, scope);
        return rebase(rvalue(from, scope), path, "base", target);
      },
    }
  );
}

/** Below the first level of pointers, qualifiers may be added only where every level above is const. */
function isSimilar(from: Type, to: Type, isConstAbove = true): boolean {
  if (from.kind !== "pointer" || to.kind !== "pointer") return sameUnqualified(from, to);
  const mayAdd = isConstAbove && (to.qualifiers & CONST) !== 0;
  const [inner, wanted] = [from.target, to.target];
  return (
    (inner.qualifiers === wanted.qualifiers || (mayAdd && canAddQualifiers(inner.qualifiers, wanted.qualifiers))) &&
    isSimilar(inner, wanted, mayAdd)
  );
}

export function routineReference(routine: Routine, position: Position, scope: Scope): Expression {
  recordUse(scope, routine, position);
  return { kind: "routine", type: typeAsValue(routine), category: "lvalue", position, routine };
}

/** The library's functions never throw, though their declarations do not say so. */
function hasType(routine: Routine, wanted: FunctionType): boolean {
  const keepsPromise = !wanted.isNoexcept || routine.isLibrary || routine.isNoexcept?.();
  return (
    sameType({ ...routine.type, object: routine.object, isNoexcept: wanted.isNoexcept }, wanted) &&
    keepsPromise === true
  );
}

export function routineOfType(set: OverloadSet, wanted: FunctionType): Routine | undefined {
  const fitting = set.candidates
    .flatMap((candidate) => {
      if (candidate.kind !== "template") return set.templateArguments ? [] : (candidate as Routine);
      return (
        specializeForType(candidate, set.templateArguments ?? [], wanted.parameters, wanted.result, set.position) ?? []
      );
    })
    .filter((routine) => !routine.object === !set.memberPointer && hasType(routine, wanted));
  return fitting.find(({ instance, side }) => !instance && side !== "host") ?? mostSpecialized(fitting);
}

/** Picks the overload that a pointer or a reference to a function asks for. */
export function overloadConversion(set: OverloadSet, to: Type, scope: Scope): Conversion | undefined {
  if ((to.kind !== "pointer" && to.kind !== "reference") || to.target.kind !== "function") return undefined;
  const wanted = to.target;
  const routine = routineOfType(set, wanted);
  return (
    routine && {
      rank: Rank.Exact,
      distance: routine.isLibrary || sameType(typeAsValue(routine), wanted) ? 0 : ADJUSTED,
      apply: () => address(routineReference(routine, set.position, scope), unqualified(to)),
    }
  );
}
