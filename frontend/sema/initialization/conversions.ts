/** Implicit conversion of any operand to any type: references, classes, braced lists and user-defined conversions. */
import { alignmentAt } from "../../../support/arithmetic.ts";
import { ifValid } from "../../../support/diagnostics.ts";
import { address, convertScalar, dereference, intrinsicCall, load, standIn, viewAs } from "../../ast/build.ts";
import { dropsNoexcept, isDependent, sameUnqualified } from "../../ast/compare.ts";
import { alignOf, isComplete } from "../../ast/demand.ts";
import type { Entity, Record, Routine, TypeEntity } from "../../ast/entities.ts";
import { type Expression, isBitField } from "../../ast/tree.ts";
import {
  addQualifiers,
  canAddQualifiers,
  CONST,
  instanceBehind,
  internalArguments,
  pointerTo,
  recordOf,
  type ReferenceType,
  type Type,
  unqualified,
  VOLATILE,
  withoutReference,
} from "../../ast/types.ts";
import { narrowing } from "../../constants/narrowing.ts";
import { CONSTRUCTOR, CONVERSION } from "../../syntax/syntax.ts";
import { bracedList, type BracedList, isExpression, type Operand, type OverloadSet } from "../expressions/operand.ts";
import { requireBaseAccess } from "../names/access.ts";
import { signatureOf } from "../names/lookup.ts";
import { type Scope, unevaluated, warn } from "../scope.ts";
import { onlyRoutine, specializeForType } from "../templates/deduction.ts";
import { finalType, invoke } from "./invoke.ts";
import { bestOf, type Match, objectConversion, viableMatches } from "./overloads.ts";
import {
  ADJUSTED,
  type Conversion,
  isNullConstant,
  overloadConversion,
  Rank,
  routineOfType,
  routineReference,
  standardConversion,
} from "./standard.ts";
import { addressable, glvalue, pathBetween, pathToSameOrBase, toBase } from "./values.ts";

export function implicitConversion(
  from: Operand,
  to: Type,
  scope: Scope,
  { allowsUser = true } = {},
): Conversion | undefined {
  if (from.kind === "unknown" || (scope.isHost && isDependent(to))) return assumedConversion(from, to, Rank.Exact);
  if (from.kind === "overloads") {
    if (from.memberPointer) return memberOverloadConversion(from, to, scope);
    const picked = overloadConversion(from, to, scope);
    const only = picked ? undefined : onlyRoutine(from.candidates, from.templateArguments, from.position);
    return only && !only.object
      ? implicitConversion(routineReference(only, from.position, scope), to, scope, { allowsUser })
      : picked;
  }
  if (to.kind === "reference") return referenceBinding(from, to, scope, { allowsUser });
  if (from.kind === "list") return listConversion(from, to, scope);
  if (isNullConstant(from, scope) && internalArguments(to, "MemberPointer"))
    return {
      rank: Rank.Conversion,
      distance: 0,
      apply: () => scope.sema.initialize(to, bracedList([], from.position), scope),
    };
  const path = pathBetween(from.type, to, from.position);
  if (path)
    return {
      rank: path.length > 0 ? Rank.Conversion : Rank.Exact,
      distance: path.length,
      apply: () => scope.sema.initialize(to, from, scope),
    };
  if (to.kind !== "record" && from.type.kind !== "record") return standardConversion(from, to, scope);
  return memberPointerConversion(from, to, scope) ?? (allowsUser ? userConversion(from, to, scope) : undefined);
}

/** `&S::f`, where the type that is wanted picks one `f`. */
function memberOverloadConversion(set: OverloadSet, to: Type, scope: Scope): Conversion | undefined {
  const [member] = (internalArguments(withoutReference(to), "MemberPointer") ?? []) as TypeEntity[];
  if (member?.type.kind !== "function") return undefined;
  const routine = routineOfType(set, member.type);
  return routine && implicitConversion(set.memberPointer!(routine), to, scope);
}

/** A pointer to a member keeps its bits when it gains `const`, drops `noexcept`, or goes to a class that starts with its own. */
function memberPointerConversion(from: Expression, to: Type, scope: Scope): Conversion | undefined {
  const own = internalArguments(from.type, "MemberPointer") as TypeEntity[] | undefined;
  const wanted = own && (internalArguments(to, "MemberPointer") as TypeEntity[] | undefined);
  if (!wanted || sameUnqualified(from.type, to)) return undefined;
  const [[member, owner], [wantedMember, wantedOwner]] = [own, wanted].map((list) => list.map(({ type }) => type));
  const path = pathBetween(wantedOwner, owner);
  if (!path || path.some(({ offset }) => offset > 0)) return undefined;
  const addsQualifiers =
    sameUnqualified(member, wantedMember) && canAddQualifiers(member.qualifiers, wantedMember.qualifiers);
  if (!addsQualifiers && !dropsNoexcept(member, wantedMember)) return undefined;
  const apply = (): Expression => load(dereference(convertScalar(address(glvalue(from, scope)), pointerTo(to))));
  return { rank: path.length > 0 ? Rank.Conversion : Rank.Exact, distance: path.length || ADJUSTED, apply };
}

/** Host code is taken to be valid, so what cannot be worked out there is assumed to convert, to some value. */
function assumedConversion({ position }: Operand, type: Type, rank: number): Conversion {
  const value = intrinsicCall(["unknown"], [], type, position);
  return { rank, distance: 0, apply: () => value };
}

export function hostConversion(from: Operand, to: Type, scope: Scope): Conversion {
  return ifValid(() => implicitConversion(from, to, scope)) ?? assumedConversion(from, to, Rank.Ellipsis);
}

function withoutUser(from: Operand, to: Type, scope: Scope): Conversion | undefined {
  return implicitConversion(from, to, scope, { allowsUser: false });
}

function referenceBinding(
  from: Expression | BracedList,
  to: ReferenceType,
  scope: Scope,
  { allowsUser }: { allowsUser: boolean },
): Conversion | undefined {
  const { target, isRvalue } = to;
  const takesRvalues = isRvalue || (target.qualifiers & (CONST | VOLATILE)) === CONST;
  const value = from.kind === "list" && from.elements.length === 1 ? from.elements[0] : from;
  const path =
    isExpression(value) &&
    (dropsNoexcept(value.type, target) ? [] : pathToSameOrBase(value.type, target, value.position));
  if (path) {
    const isLvalue = value.category === "lvalue" && target.kind !== "function";
    const fits = target.kind === "function" || (isLvalue ? !isRvalue : takesRvalues);
    if (!fits || !canAddQualifiers(value.type.qualifiers, target.qualifiers)) return undefined;
    const needsCopy = isBitField(value) || (takesRvalues && target.kind !== "record" && isMisaligned(value));
    if (!needsCopy) {
      const apply = (): Expression => {
        requireBaseAccess(path, value.position, scope);
        return address(toBase(addressable(value, scope), path), to);
      };
      return {
        rank: path.length > 0 ? Rank.Conversion : Rank.Exact,
        distance: path.length,
        target,
        moves: isLvalue ? undefined : isRvalue,
        apply,
      };
    }
  }
  const viaFunction =
    allowsUser && !path && from.kind !== "list" && from.type.kind === "record" && userConversion(from, to, scope);
  if (viaFunction || !takesRvalues) return viaFunction || undefined;
  const conversion = implicitConversion(from, unqualified(target), scope, { allowsUser });
  return (
    conversion && {
      ...conversion,
      target,
      moves: isRvalue,
      apply: () => address(viewAs(glvalue(conversion.apply(), scope), target), to),
    }
  );
}

/** A member of a packed struct, which a reference could not load from. */
function isMisaligned(place: Expression): boolean {
  for (let inner = place; inner.kind === "member" && !inner.field.owner.error; inner = inner.object) {
    if (alignmentAt(inner.field.owner.align, inner.field.offset) < alignOf(place.type)) return true;
  }
  return false;
}

/** The element type of `std::initializer_list<T>`. */
export function initializerListElement(type: Type): Type | undefined {
  const instance = instanceBehind(withoutReference(type));
  const [element] =
    instance?.template.name === "initializer_list" && instance.template.parent.name === "std" ? instance.arguments : [];
  return element?.kind === "type" ? element.type : undefined;
}

export function takesInitializerList(constructor: Entity): boolean {
  const first = signatureOf(constructor).type?.parameters[0];
  return first !== undefined && initializerListElement(first) !== undefined;
}

/** What each element of a braced list converts to, if they are all alike. */
function listElementOf(type: Type): Type | undefined {
  if (type.kind === "array") return type.element;
  return type.kind === "record" ? initializerListElement(type) : type;
}

function listConversion(list: BracedList, to: Type, scope: Scope): Conversion | undefined {
  const apply = (): Expression => scope.sema.initialize(to, list, scope);
  if (!ifValid(() => unevaluated(scope, apply))) return undefined;
  const element = listElementOf(to);
  const [only, ...others] = list.elements;
  const path = only && others.length === 0 && isExpression(only) && pathBetween(only.type, to);
  if (path) return { rank: path.length > 0 ? Rank.Conversion : Rank.Exact, distance: path.length, apply };
  if (!element) return { rank: Rank.UserDefined, distance: 0, through: recordOf(to), apply };
  const ranks = list.elements.map((each) => implicitConversion(each, element, scope)?.rank ?? Rank.UserDefined);
  const rank = ranks.reduce((a, b) => Math.max(a, b), Rank.Exact);
  // Of two arrays, the shorter is better.
  return {
    rank,
    distance: to.kind === "array" ? Number(to.length ?? 0) - list.elements.length : 0,
    makesList: to.kind === "record",
    apply,
  };
}

/** nvcc only warns of narrowing in braces, and much code counts on that. */
export function warnOfNarrowing(from: Operand, to: Type, scope: Scope): void {
  const complaint = scope.sema.uses && isExpression(from) && narrowing(from, withoutReference(to));
  if (complaint) warn(scope, from.position, `${complaint} in an initializer list; add a cast`);
}

/** Only direct initialisation may use what is `explicit`. */
export type Style = "direct" | "copy";

export function constructorsOf(record: Record, style: Style): Entity[] {
  const all = isComplete(record.type) ? (record.members.get(CONSTRUCTOR) ?? []) : [];
  return style === "direct" ? all : all.filter((each) => !signatureOf(each).isExplicit);
}

/** A class's conversion functions and its bases', with templates specialised to give `to`. */
export function conversionFunctions(record: Record, to: Type | undefined, style: Style): Routine[] {
  const own = (isComplete(record.type) ? (record.members.get(CONVERSION) ?? []) : []).flatMap((entity) => {
    if (entity.kind !== "template") return entity.kind === "routine" ? entity : [];
    if (!to) return [];
    const { result } = entity.signature!.type;
    const wanted =
      result.kind === "reference"
        ? { ...result, target: addQualifiers(withoutReference(to), result.target.qualifiers) }
        : unqualified(withoutReference(to));
    return specializeForType(entity, [], undefined, wanted, entity.position) ?? [];
  });
  const inherited = record.bases.flatMap((base) => conversionFunctions(recordOf(base.type)!, to, style));
  return [...own.filter((routine) => style === "direct" || !routine.isExplicit), ...inherited];
}

/** Through one converting constructor of `to`, or one conversion function of `from`. */
export function userConversion(
  from: Expression,
  to: Type,
  scope: Scope,
  style: Style = "copy",
): Conversion | undefined {
  const { position } = from;
  const matches: Match[] =
    to.kind === "record"
      ? viableMatches(constructorsOf(to.record, "copy"), { position, scope, operands: [from], convert: withoutUser })
      : [];
  for (const routine of from.type.kind === "record" ? conversionFunctions(from.type.record, to, style) : []) {
    const { result } = finalType(routine, position);
    if (to.kind === "reference" && result.kind !== "reference") continue;
    const object = objectConversion(from, routine, scope);
    const category = result.kind === "reference" ? (result.isRvalue ? "xvalue" : "lvalue") : "prvalue";
    const given = standIn(withoutReference(result), category, position);
    const after = object && withoutUser(given, to, scope);
    if (after && !(routine.isExplicit && after.rank !== Rank.Exact))
      matches.push({ routine, object, arguments: [], after });
  }
  const best = bestOf(matches, scope);
  if (!best) return undefined;
  const apply = (): Expression => {
    const result = invoke(best, position, scope);
    return best.after ? withoutUser(result, to, scope)!.apply() : result;
  };
  return { rank: Rank.UserDefined, distance: 0, through: best.routine, after: best.after, apply };
}
