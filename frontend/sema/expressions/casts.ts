/** Explicit conversions. */
import type { Position } from "../../../support/source.ts";
import { address, comma, convertScalar, dereference, nothing, viewAs } from "../../ast/build.ts";
import { sameUnqualified } from "../../ast/compare.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import {
  bitsOf,
  canAddQualifiers,
  decayed,
  isBool,
  isIntegral,
  pointerTo,
  referenceTo,
  type ReferenceType,
  type Type,
  unqualified,
  withoutReference,
} from "../../ast/types.ts";
import { implicitConversion } from "../initialization/conversions.ts";
import { applyInitializer, initialize } from "../initialization/initialize.ts";
import {
  addressable,
  convertTo,
  discarded,
  glvalue,
  pathBetween,
  pathToSameOrBase,
  rebase,
  rvalue,
  toBase,
  withoutWidth,
} from "../initialization/values.ts";
import { fail, type Scope } from "../scope.ts";
import { describe, isExpression, type Operand } from "./operand.ts";
import { asExpression } from "./references.ts";

/** A C-style cast, which has no keyword, is whichever of the others works. */
export function cast(
  keyword: string | undefined,
  type: Type,
  operand: Operand,
  position: Position,
  scope: Scope,
): Expression {
  if (keyword === "dynamic_cast") fail(position, "'dynamic_cast' is not supported in device code");
  if (type.kind === "void")
    return operand.kind === "overloads"
      ? nothing(position)
      : comma(discarded(asExpression(operand, scope), scope), nothing(position));
  const mayConvert = keyword === undefined || keyword === "static_cast";
  const converted =
    mayConvert &&
    (type.kind === "reference" ? staticReference(type, operand, scope) : staticValue(type, operand, position, scope));
  const refuse = (reason: string): never =>
    fail(position, `${keyword ?? "a cast"} from ${describe(operand)} to '${spell(type)}' ${reason}`);
  const result = converted || (keyword !== "static_cast" && reinterpret(type, asExpression(operand, scope), scope));
  if (!result) return refuse("is not allowed");
  if (!keyword || !isExpression(operand)) return result;
  const source = type.kind === "reference" ? referenceTo(operand.type) : decayed(operand.type);
  if (keyword === "const_cast" && !("target" in type && isAlike(source, type)))
    refuse("is not allowed: it changes only 'const' and 'volatile'");
  // A reference that is bound to a converted copy takes nothing away from the original.
  const isSameObject =
    type.kind === "pointer" || keyword !== "static_cast" || isRelated(operand.type, withoutReference(type));
  if (keyword !== "const_cast" && isSameObject && dropsQualifiers(source, type)) refuse("casts away qualifiers");
  return result;
}

function isRelated(a: Type, b: Type): boolean {
  return sameUnqualified(a, b) || (pathBetween(a, b) ?? pathBetween(b, a)) !== undefined;
}

/** The same but for qualifiers, at any level. */
function isAlike(a: Type, b: Type): boolean {
  return "target" in a && "target" in b ? a.kind === b.kind && isAlike(a.target, b.target) : sameUnqualified(a, b);
}

function dropsQualifiers(from: Type, to: Type): boolean {
  if (!("target" in from && "target" in to) || to.target.kind === "function") return false;
  return !canAddQualifiers(from.target.qualifiers, to.target.qualifiers) || dropsQualifiers(from.target, to.target);
}

function categoryOf({ isRvalue }: ReferenceType): "lvalue" | "xvalue" {
  return isRvalue ? "xvalue" : "lvalue";
}

function staticReference(type: ReferenceType, operand: Operand, scope: Scope): Expression | undefined {
  const { target } = type;
  if (isExpression(operand) && operand.category !== "prvalue") {
    const up = pathToSameOrBase(operand.type, target);
    if (up) return viewAs(toBase(operand, up), target, categoryOf(type));
    const down = pathBetween(target, operand.type);
    if (down)
      return dereference(
        rebase(address(addressable(operand, scope)), down, "derived", target, { mayBeNull: false }),
        categoryOf(type),
      );
  }
  return implicitConversion(operand, type, scope) && dereference(initialize(type, operand, scope), categoryOf(type));
}

function staticValue(type: Type, operand: Operand, position: Position, scope: Scope): Expression | undefined {
  const involvesClass = type.kind === "record" || (isExpression(operand) && operand.type.kind === "record");
  if (involvesClass) {
    const value = applyInitializer(unqualified(type), { isDirect: true, operands: [operand], position }, scope);
    // Unlike a scalar, a value of class type can be const.
    return type.kind === "record" ? viewAs(value, type) : value;
  }

  // A cast to a base, unlike an implicit conversion, does not ask whether the base is public.
  const isToBase =
    isExpression(operand) &&
    type.kind === "pointer" &&
    type.target.kind === "record" &&
    operand.type.kind === "pointer" &&
    pathBetween(operand.type.target, type.target)?.length;
  const conversion = isToBase ? undefined : implicitConversion(operand, unqualified(type), scope);
  if (conversion || !isExpression(operand)) return conversion && withoutWidth(conversion.apply(), scope);

  const value = rvalue(operand, scope);
  const isNumber = ({ kind }: Type): boolean => kind === "arithmetic" || kind === "enum";
  if ((isNumber(value.type) && isNumber(type)) || (value.type.kind === "nullptr" && isBool(type)))
    return convertScalar(value, type);
  if (value.type.kind !== "pointer" || type.kind !== "pointer") return undefined;
  if (value.type.target.kind === "void") return convertScalar(value, type);
  const [up, down] = [pathBetween(value.type.target, type.target), pathBetween(type.target, value.type.target)];
  if (up) return rebase(value, up, "base", type.target);
  return down && rebase(value, down, "derived", type.target);
}

function reinterpret(type: Type, operand: Expression, scope: Scope): Expression | undefined {
  if (type.kind === "reference") {
    if (operand.category === "prvalue" && !type.isRvalue) return undefined;
    return dereference(convertTo(address(glvalue(operand, scope)), pointerTo(type.target)), categoryOf(type));
  }
  const value = rvalue(operand, scope);
  const isAddress = value.type.kind === "pointer" || value.type.kind === "nullptr";
  if (type.kind === "pointer")
    return isAddress || isIntegral(value.type) ? convertTo(value, unqualified(type)) : undefined;
  if (!isIntegral(type)) return undefined;
  return (isAddress && bitsOf(type) >= 32) || sameUnqualified(value.type, type)
    ? convertTo(value, unqualified(type))
    : undefined;
}
