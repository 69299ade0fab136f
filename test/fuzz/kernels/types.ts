/** The types of a generated kernel. */
import type { Random } from "../random.ts";

export const INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"] as const;

export interface Scalar {
  kind: "scalar";
  name: (typeof INTEGERS)[number] | "bool" | "f16" | "float" | "double";
  /** Of a bit-field. */
  width?: number;
  isVolatile?: boolean;
}

export interface Struct {
  kind: "struct";
  name: string;
  fields: Type[];
  attribute?: string;
}

/** An `input` points to the buffer `in`, which nothing writes. */
export type Type = Scalar | Struct | { kind: "array"; element: Type; length: number } | { kind: "input" };

export const WORD: Scalar = { kind: "scalar", name: "u32" };

export const arrayOf = (element: Type, length: number): Type => ({ kind: "array", element, length });

const scalarOf = (name: Scalar["name"]): Scalar => ({ kind: "scalar", name });

/** Such a variable is only given small numbers, and only by sums, so it always fits an `i64`. */
export const isFloating = (type: Type) => type.kind === "scalar" && ["f16", "float", "double"].includes(type.name);

/** Sixteen bytes, seen in four ways. No `u32*` leads into it, which would break the rules of aliasing. */
export const UNION: Struct = {
  kind: "struct",
  name: "Views",
  fields: (["i32", "u64", "i16", "u8"] as const).map((name) => arrayOf(scalarOf(name), 128 / Number(name.slice(1)))),
};

/** Whether a `u32*` may point into it. */
export const holdsWords = (type: Type) =>
  type.kind === "array" && type.length >= 4 && type.element.name === "u32" && !type.element.isVolatile;

/** Of a number or an array. */
export const madeVolatile = (type: Type): Type =>
  type.kind === "array" ? arrayOf(madeVolatile(type.element), type.length) : { ...type, isVolatile: true };

export function randomScalar(random: Random): Scalar {
  return scalarOf(random.pick(...INTEGERS, "u32", "i32", "bool", random.pick("f16", "float", "float", "double")));
}

export function randomArray(random: Random): Type {
  if (random.oneIn(6)) return arrayOf(arrayOf(random.pick(WORD, randomScalar(random)), 4), random.between(2, 3));
  return arrayOf(random.pick(WORD, randomScalar(random)), random.pick(2, 3, 4, 4, 5, 6, 8, 8, 11, 16, 20, 48));
}

/** A small struct, and a larger one that may hold it. */
export function randomStructs(random: Random): [Struct, Struct] {
  const scalar = () => randomScalar(random);
  const bitField = (): Type => ({ kind: "scalar", name: random.pick("u32", "i32"), width: random.between(2, 31) });
  const shortArray = () => arrayOf(random.pick(WORD, scalar()), random.between(2, 6));
  const fieldsOf = (most: number, ...makers: (() => Type)[]) => random.list(1, most, () => random.pick(...makers)());

  const part: Struct = { kind: "struct", name: "Part", fields: fieldsOf(4, scalar, scalar, shortArray, bitField) };
  // A pointer into a packed struct would be misaligned.
  const mayBePacked = !part.fields.some(holdsWords);
  part.attribute = random.pick("", "", "", `aligned(${random.pick(8, 16)})`, mayBePacked ? "packed" : "");
  const array = () => randomArray(random);
  const parts = () => random.pick(part, arrayOf(part, random.between(2, 3)));
  const input = (): Type => ({ kind: "input" });
  const fields = [...fieldsOf(6, scalar, scalar, array, array, parts, bitField, input), random.pick(array, parts)()];
  return [part, { kind: "struct", name: "Whole", fields }];
}

export function declare(type: Type, name: string): string {
  if (type.kind === "array") return declare(type.element, `${name}[${type.length}]`);
  if (type.kind === "input") return `const u32* ${name}`;
  return `${type.isVolatile ? "volatile " : ""}${type.name} ${name}${type.width ? ` : ${type.width}` : ""}`;
}

export function define(type: Struct): string {
  const { name, fields, attribute } = type;
  const head = type === UNION ? "union" : attribute ? `struct __attribute__((${attribute}))` : "struct";
  return `${head} ${name} { ${fields.map((field, index) => `${declare(field, `f${index}`)};`).join(" ")} };`;
}

/** As a launch file writes it. */
export function randomValue(random: Random, type: Type): unknown {
  if (type.kind === "input") return "in";
  if (type.kind === "struct") return type.fields.map((field) => randomValue(random, field));
  if (type.kind === "array") return Array.from({ length: type.length }, () => randomValue(random, type.element));
  if (type.name === "bool") return random.oneIn(2);
  if (isFloating(type)) return random.between(-1000, 1000) / 4;
  const half = 2 ** (Math.min(type.width ?? Number(type.name.slice(1)), 48) - 1);
  return random.below(2 * half) - (type.name[0] === "i" ? half : 0);
}
