/** The small things that the printer and the reader must spell alike: names, types, numbers and flags. */
import { asUnsigned, convert, type FloatKind } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import { type Constant, Flag } from "../ir.ts";
import type { Type } from "../types.ts";

/** Rises when the text comes to mean something that an earlier reader would misread. */
export const FORMAT_VERSION = 1;

const FLOAT_NAMES: Record<FloatKind, string> = { f16: "half", f32: "float", f64: "double" };

/** Flags that LLVM has a keyword for, in the order in which it writes them. */
export const FLAG_KEYWORDS = new Map<string, number>([
  ["nuw", Flag.NoUnsignedWrap],
  ["nsw", Flag.NoSignedWrap],
  ["exact", Flag.Exact],
  ["volatile", Flag.Volatile],
  ["contract", Flag.Contract],
  ["afn", Flag.Approximate],
]);

/** The other flags are metadata. */
export const FLAG_METADATA = new Map<string, number>([
  ["invariant.load", Flag.Invariant],
  ["hiplet.nonnull", Flag.NonNull],
  ["hiplet.pure", Flag.Pure],
  ["hiplet.ftz", Flag.FlushDenormals],
]);

export function quoteBytes(bytes: Uint8Array): string {
  const spell = (byte: number): string =>
    byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c ? String.fromCharCode(byte) : `\\${hex(byte, 2)}`;
  return `"${Array.from(bytes, spell).join("")}"`;
}

export function quote(text: string): string {
  return quoteBytes(new TextEncoder().encode(text));
}

/** `escaped` is what stands between the quotes. */
export function unquoteBytes(escaped: string): Uint8Array {
  const pieces = escaped.split(/\\([\da-f]{2}|\\)/i).flatMap((piece, index) => {
    if (index % 2 === 0) return [...new TextEncoder().encode(piece)];
    return piece === "\\" ? 0x5c : parseInt(piece, 16);
  });
  return Uint8Array.from(pieces);
}

export function unquote(escaped: string): string {
  return escaped.includes("\\") ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(unquoteBytes(escaped)) : escaped;
}

export function spellName(name: string): string {
  return /^[-a-zA-Z$._][-\w$.]*$/.test(name) ? name : quote(name);
}

export function spellType(type: Type, target: Target): string {
  switch (type.kind) {
    case "void":
    case "integer":
      return type.name;
    case "float":
      return FLOAT_NAMES[type.name];
    case "pointer": {
      const { number } = target.spaces[type.space];
      return number === 0 ? "ptr" : `ptr addrspace(${number})`;
    }
    case "vector":
      return `<${type.length} x ${spellType(type.element, target)}>`;
    case "array":
      return `[${type.length} x ${spellType(type.element, target)}]`;
    case "struct": {
      const fields = type.fields.map((field) => spellType(field, target)).join(", ");
      const braced = fields ? `{ ${fields} }` : "{}";
      return type.packed ? `<${braced}>` : braced;
    }
  }
}

export function spellConstant({ type, value }: Constant, target: Target): string {
  if (type.kind === "float") return spellFloat(Number(value));
  if (type.kind !== "pointer") return type.name === "i1" ? String(value === 1) : String(value);
  // LLVM's `null` is address 0, which in some spaces is an object's.
  const { nullValue, pointerBits } = target.spaces[type.space];
  return nullValue === 0 ? "null" : `inttoptr (i${pointerBits} ${nullValue} to ${spellType(type, target)})`;
}

/** LLVM reads a number of any float type as a double, and demands that it be exact. */
function spellFloat(value: number): string {
  if (!Number.isFinite(value)) return `0x${hex(asUnsigned("i64", convert("bitcast", "f64", "i64", value)), 16)}`;
  const shortest = Object.is(value, -0) ? "-0" : String(value);
  return shortest.includes(".") ? shortest : shortest.replace(/e|$/, ".0$&");
}

function hex(value: number | bigint, digits: number): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}
