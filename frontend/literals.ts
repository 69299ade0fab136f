/** The values of number, character and string literals. */
import { SourceError } from "../support/diagnostics.ts";
import type { Token } from "./token.ts";

export interface IntegerLiteral {
  kind: "integer";
  value: bigint;
  isDecimal: boolean;
  isUnsigned: boolean;
  /** How many `l`s it ends with. */
  longs: number;
}

export interface FloatLiteral {
  kind: "float";
  value: number;
  type: "float" | "double" | "long double";
}

/** Most numbers are of this kind. */
const SMALL_DECIMAL = /^(?:0|[1-9]\d{0,8})$/;
const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;
const DECIMAL_FLOAT = /^(?=.*[.e])(\d*)\.?(\d*)(?:e([+-]?\d+))?([fl]?)$/;
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)p([+-]?\d+)([fl]?)$/;

const VALID_START = /^(0x[\da-f]+|0b[01]+|0[0-7]*(?=\d*$)|\d*\.?\d*(e[+-]?\d+)?)/;

export function readNumber({ text, position }: Token): IntegerLiteral | FloatLiteral {
  if (SMALL_DECIMAL.test(text))
    return { kind: "integer", value: BigInt(Number(text)), isDecimal: text !== "0", isUnsigned: false, longs: 0 };
  const plain = text.replaceAll("'", "").toLowerCase();
  const integer = INTEGER.exec(plain);
  if (integer) {
    const [, digits, suffix] = integer;
    const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
    if (value >> 64n)
      throw new SourceError(position, "integer literal is too large to be represented in any integer type");
    const isUnsigned = suffix.includes("u");
    return {
      kind: "integer",
      value,
      isDecimal: digits[0] !== "0",
      isUnsigned,
      longs: suffix.length - Number(isUnsigned),
    };
  }

  const hex = HEX_FLOAT.exec(plain);
  const match = hex ?? DECIMAL_FLOAT.exec(plain);
  if (!match)
    throw new SourceError(position, `invalid number '${text}': unexpected '${plain.replace(VALID_START, "")}'`);
  const [, whole, fraction, power = "0", suffix] = match;
  const exponent = Number(power) - fraction.length * (hex ? 4 : 1);
  const digits = BigInt(`${hex ? "0x" : ""}${whole}${fraction}`);
  // In two steps, since the power of two alone may be out of range where the product is not.
  const double = hex
    ? Number(digits) * 2 ** (exponent >> 1) * 2 ** (exponent - (exponent >> 1))
    : Number(`${digits}e${exponent}`);
  if (suffix === "f")
    return { kind: "float", type: "float", value: toSingle(double, digits, hex ? 2n : 10n, exponent) };
  return { kind: "float", type: suffix ? "long double" : "double", value: double };
}

/** Rounding a double again errs only where it fell exactly between two floats. The exact digits then decide. */
function toSingle(double: number, digits: bigint, base: bigint, exponent: number): number {
  const below = Math.fround(double * (1 - Number.EPSILON));
  const above = Math.fround(double * (1 + Number.EPSILON));
  if (below === above) return below;
  // Both sides are scaled to whole numbers: the finest midpoint between floats is 2^-150.
  const SCALE = 150;
  const twiceMidpoint = below + Math.min(above, 2 ** 128);
  const midpoint = BigInt(twiceMidpoint * 2 ** (SCALE - 1)) * base ** BigInt(Math.max(-exponent, 0));
  const exact = (digits << BigInt(SCALE)) * base ** BigInt(Math.max(exponent, 0));
  if (exact === midpoint) return Math.fround(double);
  return exact < midpoint ? below : above;
}

const SIMPLE_ESCAPES: Record<string, number> = { a: 7, b: 8, e: 27, f: 12, n: 10, r: 13, t: 9, v: 11 };
const PIECE = /\\([0-7]{1,3})|\\x([\da-fA-F]+)|\\u([\da-fA-F]{4})|\\U([\da-fA-F]{8})|\\(.)|([^\\]+)/gs;

/** The bytes between the quotes of a character or string literal. */
export function readQuoted(token: Token): number[] {
  // Decoding the file has put this in place of such bytes, which are lost.
  if (token.text.includes("\uFFFD"))
    throw new SourceError(token.position, "this literal is not valid UTF-8; save the file as UTF-8, or use escapes");
  return unquote(token);
}

function unquote({ text, position }: Token): number[] {
  const match = /^(?:u8)?(?:R"([^(]*)\((.*)\)\1"|(["'])(.*)\3)$/s.exec(text);
  if (!match) throw new SourceError(position, "wide strings are not supported");
  const encode = (characters: string): number[] => [...new TextEncoder().encode(characters)];
  if (match[2] !== undefined) return encode(match[2]);
  return [...match[4].matchAll(PIECE)].flatMap(([, octal, hex, short, long, escaped, characters]) => {
    if (characters) return encode(characters);
    if (escaped) return SIMPLE_ESCAPES[escaped] ?? encode(escaped);
    const code = octal ? parseInt(octal, 8) : parseInt(hex ?? short ?? long, 16);
    if (code > (octal || hex ? 0xff : 0x10ffff)) throw new SourceError(position, "escape sequence out of range");
    return octal || hex ? code : encode(String.fromCodePoint(code));
  });
}

const WIDE_CHARACTERS: Record<string, string | undefined> = { "L'": "wchar_t", "u'": "char16_t", "U'": "char32_t" };

/** A character constant's value, and the name of its type. */
export function readCharacter(token: Token): { value: number; type: string } {
  const wide = WIDE_CHARACTERS[token.text.slice(0, 2)];
  if (wide) return { value: readWideCharacter(token), type: wide };
  const bytes = readQuoted(token);
  if (bytes.length === 0) throw new SourceError(token.position, "empty character constant");
  if (bytes.length === 1) return { value: Int8Array.from(bytes)[0], type: "char" };
  return { value: bytes.reduce((high, byte) => (high << 8) | byte), type: "int" };
}

/** The code of `L'x'`, `u'x'` or `U'x'`. */
function readWideCharacter(token: Token): number {
  const text = token.text.slice(1);
  const hex = /^'\\x([\da-f]+)'$/i.exec(text);
  if (hex) return parseInt(hex[1], 16);
  const bytes = readQuoted({ ...token, text });
  const characters = [...new TextDecoder().decode(Uint8Array.from(bytes))];
  if (characters.length !== 1)
    throw new SourceError(token.position, "a wide character constant must hold one character");
  return bytes.length === 1 ? bytes[0] : characters[0].codePointAt(0)!;
}

export function readText(strings: Token[]): string {
  const [{ text }] = strings;
  if (strings.length === 1 && text[0] === '"' && text.endsWith('"') && !text.includes("\\")) return text.slice(1, -1);
  return new TextDecoder().decode(Uint8Array.from(strings.flatMap(unquote)));
}
