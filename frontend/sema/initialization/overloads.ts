/** Overload resolution. */
import { attempt, type Note, SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { address } from "../../ast/build.ts";
import { hasDefinition } from "../../ast/demand.ts";
import type { Entity, Record, Routine, Template } from "../../ast/entities.ts";
import { spell, spellSignature } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { canAddQualifiers, CONST, recordOf, type Type, withQualifiers } from "../../ast/types.ts";
import { describe, isExpression, type Operand } from "../expressions/operand.ts";
import { signatureOf } from "../names/lookup.ts";
import { isUnsupported, type Scope } from "../scope.ts";
import type { WrittenArgument } from "../templates/arguments.ts";
import { specializeForCall } from "../templates/deduction.ts";
import { isAtLeastAsSpecialized } from "../templates/ordering.ts";
import { compareConversions, type Conversion, Rank } from "./standard.ts";
import { addressable, pathBetween, promoteVariadic, rvalue, toBase } from "./values.ts";

export interface Call {
  readonly position: Position;
  readonly scope: Scope;
  readonly operands: Operand[];
  /** The `x` of `x.f()`. An operator has none: a member takes its first operand as the object. */
  readonly object?: Expression;
  readonly isOperator?: boolean;
  readonly templateArguments?: WrittenArgument[];
  readonly convert: (from: Operand, to: Type, scope: Scope) => Conversion | undefined;
}

export interface Match {
  readonly routine: Routine;
  /** Gives a pointer. */
  readonly object: Conversion | undefined;
  readonly arguments: Conversion[];
  /** From a conversion function's result to the type wanted. */
  readonly after?: Conversion;
}

/** Why a candidate does not fit, worked out only if the user is to be told. */
type Rejection = () => string;

export function objectConversion(object: Expression, routine: Routine, scope: Scope): Conversion | undefined {
  const { qualifiers, reference } = routine.object!;
  const target = withQualifiers((routine.parent as Record).type, qualifiers);
  const path = pathBetween(object.type, target);
  const isLvalue = object.category === "lvalue";
  const fitsCategory = reference === "&&" ? !isLvalue : reference === undefined || isLvalue || qualifiers === CONST;
  if (!path || !fitsCategory || !canAddQualifiers(object.type.qualifiers, qualifiers)) return undefined;
  const moves = reference && !isLvalue ? reference === "&&" : undefined;
  // A function that a using-declaration brought from a base competes as if it were the class's own.
  return {
    rank: Rank.Exact,
    distance: 0,
    target,
    moves,
    apply: () => address(toBase(addressable(object, scope), path)),
  };
}

function tryCandidate(candidate: Routine | Template, call: Call): Match | Rejection {
  const { scope, position } = call;
  const declared = signatureOf(candidate);
  const takesFirst = call.isOperator && declared.object;
  const operands = takesFirst ? call.operands.slice(1) : call.operands;
  const { parameters, isVariadic } = declared.type;
  const hasPack = parameters.some(({ kind }) => kind === "expansion");
  const lacksArgument = !hasPack && parameters[operands.length] && !declared.defaults[operands.length];
  const wrongCount =
    (count: number): Rejection =>
    () =>
      `it takes ${count} argument${count === 1 ? "" : "s"}, not ${operands.length}`;
  if (lacksArgument || (operands.length > parameters.length && !isVariadic && !hasPack))
    return wrongCount(parameters.length);
  if (candidate.kind === "routine" && call.templateArguments) return () => "it is not a template";

  const routine =
    candidate.kind === "routine"
      ? candidate
      : attempt(() => specializeForCall(candidate, call.templateArguments ?? [], operands, position));
  if (routine instanceof SourceError) {
    if (isUnsupported(routine) && !scope.isHost && declared.side !== "host" && !declared.isLibrary) throw routine;
    return () => routine.message;
  }
  const wanted = routine.type.parameters;
  if (
    (operands.length > wanted.length && !isVariadic) ||
    wanted.some((_, index) => index >= operands.length && !routine.defaults[index])
  )
    return wrongCount(wanted.length);

  const self = takesFirst ? (call.operands[0] as Expression) : call.object;
  const object = self && routine.object ? objectConversion(self, routine, scope) : undefined;
  if (self && routine.object && !object) return () => `it cannot be called on an object of type '${spell(self.type)}'`;
  const conversions: Conversion[] = [];
  for (const [index, operand] of operands.entries()) {
    const conversion =
      index < wanted.length ? call.convert(operand, wanted[index], scope) : ellipsisConversion(operand, scope);
    if (!conversion) return () => unconvertible(operand, wanted[index], index);
    conversions.push(conversion);
  }
  // A base's operator competes with those outside the class, for which the object is an argument like any other.
  const distance = takesFirst && object ? stepsToMember(recordOf(self!.type)!, candidate) : 0;
  return {
    routine,
    object: distance ? { ...object!, rank: Rank.Conversion, distance } : object,
    arguments: conversions,
  };
}

/** How many bases down lies the class that declares `member`, or brings it in with `using`. */
function stepsToMember({ members, bases }: Record, member: Routine | Template): number {
  if (members.get(member.name)?.includes(member)) return 0;
  return 1 + Math.min(...bases.map(({ type }) => stepsToMember(recordOf(type)!, member)));
}

function unconvertible(operand: Operand, type: Type | undefined, index: number): string {
  return `no known conversion from ${describe(operand)} to '${type ? spell(type) : "..."}' for argument ${index + 1}`;
}

function ellipsisConversion(operand: Operand, scope: Scope): Conversion | undefined {
  return isExpression(operand) && operand.type.kind !== "void"
    ? { rank: Rank.Ellipsis, distance: 0, apply: () => promoteVariadic(rvalue(operand, scope)) }
    : undefined;
}

export function viableMatches(candidates: Entity[], call: Call): Match[] {
  const matches: Match[] = [];
  const consider = (kind: "routine" | "template"): void => {
    for (const candidate of candidates) {
      if (candidate.kind === "invalid" && !candidate.isHost) throw candidate.error;
      const match = candidate.kind === kind && tryCandidate(candidate, call);
      if (typeof match === "object" && !matches.some(({ routine }) => routine === match.routine)) matches.push(match);
    }
  };
  consider("routine");
  // No template can beat a function that takes every argument exactly as it is.
  const isPerfect = ({ routine, object, arguments: list }: Match): boolean =>
    !object &&
    routine.side !== "host" &&
    list.every(({ rank, distance, target }) => rank === Rank.Exact && !distance && !target);
  if (!matches.some(isPerfect) || call.operands.some(({ kind }) => kind === "list")) consider("template");
  return matches;
}

export function isBetter(a: Match, b: Match): boolean {
  // An operator's or a conversion's object stands where a non-member has its first argument.
  const isAligned = a.arguments.length === b.arguments.length;
  const [mine, theirs] = [a, b].map((match) =>
    !isAligned && !match.object ? match.arguments : [match.object, ...match.arguments],
  );
  const orders = mine.map((conversion, index) =>
    conversion && theirs[index] ? compareConversions(conversion, theirs[index]) : 0,
  );
  if (orders.some((order) => order !== 0)) return orders.every((order) => order <= 0);
  const afterwards = a.after && b.after ? compareConversions(a.after, b.after) : 0;
  if (afterwards !== 0) return afterwards < 0;

  const [own, other] = [a.routine.instance?.template, b.routine.instance?.template];
  if (own && other)
    return (
      isAtLeastAsSpecialized(own, other, a.arguments.length) && !isAtLeastAsSpecialized(other, own, a.arguments.length)
    );
  if (own || other) return !own;
  // A class's own function hides the one with the same parameters that a using-declaration brought.
  const [inner, outer] = [a.routine.parent, b.routine.parent];
  return (
    inner.kind === "record" &&
    outer.kind === "record" &&
    inner !== outer &&
    pathBetween(inner.type, outer.type) !== undefined
  );
}

/** The best match, if one is. */
export function bestOf(all: Match[], scope: Scope): Match | undefined {
  if (all.length <= 1) return all[0];
  const callable = all.filter(({ routine }) => routine.side !== (scope.isHost ? "device" : "host"));
  const matches = callable.length > 0 ? callable : all;
  const bestAmong = (some: Match[]): Match | undefined => {
    const best = some.reduce<Match | undefined>(
      (leader, match) => (leader && isBetter(leader, match) ? leader : match),
      undefined,
    );
    return best && some.every((match) => match === best || isBetter(best, match)) ? best : undefined;
  };
  // Programs often define for themselves what the library has too, or only declare it.
  const isOwn = ({ routine }: Match): boolean => !routine.isLibrary && hasDefinition(routine);
  const isLibrary = ({ routine }: Match): boolean => routine.isLibrary;
  const best = bestAmong(matches);
  if (best || !matches.some(isLibrary)) return best;
  return bestAmong(matches.filter(matches.some(isOwn) ? isOwn : isLibrary));
}

const MAX_CANDIDATE_NOTES = 4;

/** `what` completes "no matching …" and "… is ambiguous". */
export function resolveOverloads(candidates: Entity[], call: Call, what: () => string): Match {
  const matches = viableMatches(candidates, call);
  return bestOf(matches, call.scope) ?? refuseCall(candidates, matches, call, what);
}

export function refuseCall(candidates: Entity[], matches: Match[], call: Call, what: () => string): never {
  const note = (routine: Routine, reason = ""): Note => ({
    position: routine.position,
    message: `candidate '${spellSignature(routine)}'${reason}`,
  });
  const refuse = (message: string, notes: Note[]): never => {
    throw new SourceError(call.position, message, notes.slice(0, MAX_CANDIDATE_NOTES));
  };
  const rivals = matches.map(({ routine }) => note(routine));
  if (rivals.length > 0) refuse(`${what()} is ambiguous`, rivals);
  const rejections = candidates
    .filter((each) => each.kind === "routine" || each.kind === "template")
    .map((each) => note(signatureOf(each), ` is not viable: ${(tryCandidate(each, call) as Rejection)()}`));
  return refuse(`no matching function for ${what()}`, rejections);
}
