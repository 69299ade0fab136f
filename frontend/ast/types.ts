/** The types of C++. They are compared with `sameType`, never with `===`. */
import { BITS, isFloatKind, type ScalarKind } from "../../support/arithmetic.ts";
import type { AddressSpace } from "../../support/target.ts";
import type {
  DependentValue,
  Enumeration,
  Instance,
  Record,
  Template,
  TemplateArgument,
  TemplateParameter,
} from "./entities.ts";

export const CONST = 1;
export const VOLATILE = 2;

/** OpenCL's address spaces are qualifiers too. C++ has none: everything is generic. */
const SPACES: AddressSpace[] = ["generic", "global", "shared", "constant", "private"];
const SPACE_SHIFT = 2;
export const SPACE_BITS = 0b111 << SPACE_SHIFT;

export function spaceQualifier(space: AddressSpace): number {
  return SPACES.indexOf(space) << SPACE_SHIFT;
}

export function spaceOf(type: Type): AddressSpace {
  return SPACES[type.qualifiers >> SPACE_SHIFT];
}

interface Qualified {
  /** An array has those of its elements. */
  readonly qualifiers: number;
  /** From an attribute on a typedef. */
  readonly align?: number;
}

export interface ArithmeticType extends Qualified {
  readonly kind: "arithmetic";
  readonly name: string;
  readonly scalar: ScalarKind;
  readonly isSigned: boolean;
  /** In the usual arithmetic conversions, the higher rank wins. */
  readonly rank: number;
  readonly mangled: string;
}

export interface PointerType extends Qualified {
  readonly kind: "pointer";
  readonly target: Type;
}

export interface ReferenceType extends Qualified {
  readonly kind: "reference";
  readonly target: Type;
  readonly isRvalue: boolean;
}

export interface ArrayType extends Qualified {
  readonly kind: "array";
  readonly element: Type;
  readonly length: number | DependentValue | undefined;
}

/** What a member function asks of its object. */
export interface ObjectQualifiers {
  readonly qualifiers: number;
  readonly reference: "&" | "&&" | undefined;
}

export interface FunctionType extends Qualified {
  readonly kind: "function";
  readonly result: Type;
  readonly parameters: Type[];
  readonly isVariadic: boolean;
  /** A routine's own type leaves this out, since it is worked out only if asked for: see `typeAsValue`. */
  readonly isNoexcept?: boolean | DependentValue;
  /** What follows the parameters of `int() const &`, if anything does. A routine keeps this apart from its type. */
  readonly object?: ObjectQualifiers;
}

export interface RecordType extends Qualified {
  readonly kind: "record";
  readonly record: Record;
}

/**
 * These occur only in the signature of a template, where deduction and mangling need its shape. A body is checked
 * with real arguments alone. An opaque type is one that nothing can be deduced from: `typename T::type`,
 * `decltype(x)`, or, in host code, a type from a header that was skipped.
 */
export type DependentType = Qualified &
  Readonly<
    | { kind: "parameter"; parameter: TemplateParameter }
    | { kind: "specialization"; template: Template; arguments: TemplateArgument[] }
    | { kind: "opaque"; owner: Type | undefined; name: string; arguments: TemplateArgument[] | undefined }
    | { kind: "expansion"; pattern: Type }
  >;

export type Type =
  | ArithmeticType
  | PointerType
  | ReferenceType
  | ArrayType
  | FunctionType
  | RecordType
  | DependentType
  | (Qualified & Readonly<{ kind: "void" } | { kind: "nullptr" } | { kind: "enum"; enumeration: Enumeration }>);

export const ARITHMETIC_TYPES = new Map<string, ArithmeticType>();

function arithmetic(
  name: string,
  scalar: ScalarKind,
  isSigned: boolean,
  rank: number,
  mangled: string,
): ArithmeticType {
  const type: ArithmeticType = { kind: "arithmetic", qualifiers: 0, name, scalar, isSigned, rank, mangled };
  ARITHMETIC_TYPES.set(name, type);
  return type;
}

export const VOID: Type = { kind: "void", qualifiers: 0 };
export const NULLPTR: Type = { kind: "nullptr", qualifiers: 0 };
export const BOOL = arithmetic("bool", "i1", false, 0, "b");
export const CHAR = arithmetic("char", "i8", true, 1, "c");
export const INT = arithmetic("int", "i32", true, 3, "i");
export const UNSIGNED = arithmetic("unsigned int", "i32", false, 3, "j");
export const LONG = arithmetic("long", "i64", true, 4, "l");
export const SIZE = arithmetic("unsigned long", "i64", false, 4, "m");
export const LONG_LONG = arithmetic("long long", "i64", true, 5, "x");
export const UNSIGNED_LONG_LONG = arithmetic("unsigned long long", "i64", false, 5, "y");
export const FLOAT = arithmetic("float", "f32", true, 7, "f");
export const DOUBLE = arithmetic("double", "f64", true, 8, "d");
arithmetic("signed char", "i8", true, 1, "a");
arithmetic("unsigned char", "i8", false, 1, "h");
arithmetic("short", "i16", true, 2, "s");
arithmetic("unsigned short", "i16", false, 2, "t");
arithmetic("char16_t", "i16", false, 2, "Ds");
arithmetic("char32_t", "i32", false, 3, "Di");
arithmetic("wchar_t", "i32", true, 3, "w");
arithmetic("_Float16", "f16", true, 6, "DF16_");
arithmetic("long double", "f64", true, 9, "e");

export function pointerTo(target: Type): PointerType {
  return { kind: "pointer", qualifiers: 0, target };
}

export function referenceTo(target: Type, isRvalue = false): ReferenceType {
  if (target.kind === "reference") return referenceTo(target.target, isRvalue && target.isRvalue);
  return { kind: "reference", qualifiers: 0, target, isRvalue };
}

export function arrayOf(element: Type, length: ArrayType["length"]): ArrayType {
  return { kind: "array", qualifiers: element.qualifiers, element, length };
}

export function opaqueType(name: string, owner?: Type, list?: TemplateArgument[]): Type {
  return { kind: "opaque", qualifiers: 0, owner, name, arguments: list };
}

export function withQualifiers(type: Type, qualifiers: number): Type {
  if (type.qualifiers === qualifiers || type.kind === "reference" || type.kind === "function") return type;
  if (type.kind === "array") return { ...type, qualifiers, element: withQualifiers(type.element, qualifiers) };
  return { ...type, qualifiers };
}

export function addQualifiers(type: Type, qualifiers: number): Type {
  return withQualifiers(type, type.qualifiers | qualifiers);
}

export function unqualified(type: Type): Type {
  return withQualifiers(type, 0);
}

export function withoutReference(type: Type): Type {
  return type.kind === "reference" ? type.target : type;
}

/** The type that a value of `type` has once it is passed or copied. */
export function decayed(type: Type): Type {
  if (type.kind === "array") return pointerTo(type.element);
  return type.kind === "function" ? pointerTo(type) : unqualified(type);
}

export function innermostElement(type: Type): Type {
  return type.kind === "array" ? innermostElement(type.element) : type;
}

export function recordOf(type: Type): Record | undefined {
  return type.kind === "record" ? type.record : undefined;
}

export function hasMutableField(type: Type): boolean {
  const record = recordOf(innermostElement(type));
  return (
    !!record && [...record.bases, ...record.fields].some((field) => field.isMutable || hasMutableField(field.type))
  );
}

/** The template and the arguments that a class was made from, whether or not those are known yet. */
export function instanceBehind(type: Type): Pick<Instance, "template" | "arguments"> | undefined {
  return type.kind === "specialization" ? type : recordOf(type)?.instance;
}

/** Two kinds of type are classes of the library's. This gives the template's arguments. */
export function internalArguments(type: Type, name: "Integer128" | "MemberPointer"): TemplateArgument[] | undefined {
  const instance = instanceBehind(type);
  return instance?.template.name === name && instance.template.parent.name === "__hiplet"
    ? instance.arguments
    : undefined;
}

export function isAggregate(type: Type): boolean {
  return type.kind === "record" || type.kind === "array";
}

export function isFloating(type: Type): boolean {
  return type.kind === "arithmetic" && isFloatKind(type.scalar);
}

export function isBool(type: Type): boolean {
  return type.kind === "arithmetic" && type.scalar === "i1";
}

/** `bool`, or an enumeration that is based on it. */
export function isOneBit(type: Type): boolean {
  return isBool(representation(type));
}

/** Arithmetic, or an enumeration that converts to that. */
export function isNumeric(type: Type): boolean {
  return type.kind === "arithmetic" || (type.kind === "enum" && !type.enumeration.isScoped);
}

export function isIntegral(type: Type): boolean {
  return isNumeric(type) && !isFloating(type);
}

/** The arithmetic type that stands for a scalar in memory. */
export function representation(type: Type): ArithmeticType {
  if (type.kind === "arithmetic") return type;
  return type.kind === "enum" ? type.enumeration.underlying : SIZE;
}

export function bitsOf(type: Type): number {
  return BITS[representation(type).scalar];
}

/** Whether a pointer to something with `from` converts to a pointer to the same with `to`. */
export function canAddQualifiers(from: number, to: number): boolean {
  const keepsSpace = (to & SPACE_BITS) === 0 || (to & SPACE_BITS) === (from & SPACE_BITS);
  return keepsSpace && (from & ~to & (CONST | VOLATILE)) === 0;
}
