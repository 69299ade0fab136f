/** JSON that keeps 64-bit integers, NaN, infinities and the sign of zero. */
import { parse } from "lossless-json";
import type { Scalar } from "../../support/arithmetic.ts";
import { isPlainObject, mistake, quote } from "../errors.ts";

function toNumber(digits: string): Scalar {
  const value = Number(digits);
  return Number.isSafeInteger(value) || !/^-?\d+$/.test(digits) ? value : BigInt(digits);
}

export function parseJson(text: string): unknown {
  if (text.includes("\0")) mistake("", "the file is in UTF-16, or is not text; save it as UTF-8");
  // Drops a byte order mark, and quotes NaN and the infinities, which Python writes bare. Strings stay as they are.
  const quoted = text.replace(/^\uFEFF|("(?:\\.|[^"\\])*")|(-?Infinity|NaN)/g, (_, string = "", word) =>
    word ? `"${word}"` : string,
  );
  try {
    return parse(quoted, undefined, toNumber);
  } catch (thrown) {
    const lineOf = (_: string, offset: string): string =>
      `on line ${quoted.slice(0, Number(offset)).split("\n").length}`;
    const cause = thrown instanceof RangeError ? "it is nested too deeply" : (thrown as Error).message;
    return mistake("", `not valid JSON: ${cause.replace(/at position (\d+)/, lineOf)}`);
  }
}

/** With `known`, any other key is a mistake. `key` is empty at the top. */
export function toObject(value: unknown, key: string, known?: readonly string[]): Record<string, unknown> {
  if (!isPlainObject(value)) mistake(key, `expected an object, found ${quote(value)}`);
  const stray = known && Object.keys(value).find((name) => !known.includes(name));
  if (stray !== undefined) mistake(key ? `${key}.${stray}` : stray, `unknown key; the keys are ${known?.join(", ")}`);
  return value;
}

export function toList(value: unknown, key: string): unknown[] {
  return Array.isArray(value) ? value : mistake(key, `expected a list, found ${quote(value)}`);
}

export function toText(value: unknown, key: string): string {
  return typeof value === "string" ? value : mistake(key, `expected a string, found ${quote(value)}`);
}

/** The shortest digits that read back as the same element. */
export function formatElement(value: Scalar, isSingle: boolean): string {
  if (Object.is(value, -0)) return "-0.0";
  if (!isSingle || !Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value as number) < 2 ** 24)) {
    return String(value);
  }
  // A double prints no trailing zeros, so the search can start at the six digits that every normal float has.
  for (let digits = Math.abs(value as number) < 2 ** -126 ? 1 : 6; ; digits++) {
    const rounded = Number((value as number).toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
}
