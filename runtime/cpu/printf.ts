/** C's `printf`, with the exact digits that C gives. Text is a string of bytes until it is printed. */

/** The arguments in order, each as wide as the format says. */
export interface PrintfArguments {
  integer(bytes: 4 | 8): bigint;
  double(): bigint;
  /** At most `limit` bytes of the string that the next argument points to. */
  string(limit: number): string;
}

interface Conversion {
  flags: string;
  precision: number | undefined;
  letter: string;
}

const DIRECTIVE = /%([-+ #0]*)(\d+|\*)?(?:\.(\d*|\*))?(hh|h|ll|l|z|j|t|L)?([diuoxXcspeEfFgGaA%])/g;
const INTEGER_BITS: Record<string, number> = { hh: 8, h: 16, "": 32 };
const RADIXES: Record<string, number> = { o: 8, x: 16, X: 16 };
const MAX_WIDTH = 2 ** 16;

const DEFAULT_PRECISION = 6;
const FRACTION_BITS = 52;
const EXPONENT_BIAS = 1023;
/** Every double is a whole number of 2 ** -1074, and so has no more decimal places than that. */
const EXACT_PLACES = 1074;

export function formatPrintf(format: string, values: PrintfArguments): string {
  const count = (text: string): number =>
    Math.min(text === "*" ? Number(BigInt.asIntN(32, values.integer(4))) : Number(text), MAX_WIDTH);
  return format.replace(DIRECTIVE, (_, flags: string, widthText = "", precisionText, length = "", letter: string) => {
    if (letter === "%") return "%";
    const signedWidth = count(widthText);
    const given = precisionText === undefined ? -1 : count(precisionText);
    const precision = given < 0 ? undefined : given;
    const [prefix, body, takesZeros] = convert({ flags, precision, letter }, length, values);
    const width = Math.min(Math.abs(signedWidth), MAX_WIDTH);
    if (flags.includes("-") || signedWidth < 0) return (prefix + body).padEnd(width);
    if (flags.includes("0") && takesZeros) return prefix + body.padStart(width - prefix.length, "0");
    return (prefix + body).padStart(width);
  });
}

type Converted = [prefix: string, body: string, takesZeros: boolean];

function convert(conversion: Conversion, length: string, values: PrintfArguments): Converted {
  const { letter, precision } = conversion;
  if (letter === "c") return ["", String.fromCharCode(Number(values.integer(4) & 0xffn)), false];
  if (letter === "s") return ["", values.string(precision ?? Infinity), false];
  if (letter === "p") {
    const address = BigInt.asUintN(64, values.integer(8));
    return ["", address === 0n ? "(nil)" : `0x${address.toString(16)}`, false];
  }
  const bits = INTEGER_BITS[length] ?? 64;
  const [prefix, body, takesZeros] = "diuoxX".includes(letter)
    ? convertInteger(conversion, bits, values.integer(bits === 64 ? 8 : 4))
    : convertFloat(conversion, values.double());
  const isUpperCase = letter !== letter.toLowerCase();
  return isUpperCase ? [prefix.toUpperCase(), body.toUpperCase(), takesZeros] : [prefix, body, takesZeros];
}

function signOf(value: bigint, flags: string): string {
  if (value < 0n) return "-";
  return ["+", " "].find((flag) => flags.includes(flag)) ?? "";
}

function convertInteger({ flags, precision, letter }: Conversion, bits: number, raw: bigint): Converted {
  const signed = letter === "d" || letter === "i";
  const value = signed ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  const radix = RADIXES[letter] ?? 10;
  const magnitude = value < 0n ? -value : value;
  const digits = (value === 0n ? "" : magnitude.toString(radix)).padStart(precision ?? 1, "0");
  let prefix = signed ? signOf(value, flags) : "";
  if (flags.includes("#") && radix === 8 && !digits.startsWith("0")) prefix = "0";
  if (flags.includes("#") && radix === 16 && value !== 0n) prefix = "0x";
  return [prefix, digits, precision === undefined];
}

/** To nearest, with ties to even. */
function roundedQuotient(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return 2n * (dividend % divisor) + (quotient & 1n) > divisor ? quotient + 1n : quotient;
}

/** `significand * 2 ** (exponent - FRACTION_BITS)` */
interface Magnitude {
  significand: bigint;
  exponent: number;
}

function convertFloat(conversion: Conversion, bits: bigint): Converted {
  const sign = signOf(BigInt.asIntN(64, bits), conversion.flags);
  const biased = Number((bits >> BigInt(FRACTION_BITS)) & 0x7ffn);
  const fraction = BigInt.asUintN(FRACTION_BITS, bits);
  if (biased === 0x7ff) return [sign, fraction === 0n ? "inf" : "nan", false];
  const magnitude = {
    significand: biased === 0 ? fraction : fraction | (1n << BigInt(FRACTION_BITS)),
    exponent: Math.max(biased, 1) - EXPONENT_BIAS,
  };
  return conversion.letter.toLowerCase() === "a"
    ? [`${sign}0x`, inHexadecimal(conversion, magnitude), true]
    : [sign, inDecimal(conversion, magnitude), true];
}

function inHexadecimal({ flags, precision }: Conversion, { significand, exponent }: Magnitude): string {
  const places = precision ?? FRACTION_BITS / 4;
  const digits = roundedQuotient(significand << BigInt(4 * places), 1n << BigInt(FRACTION_BITS)).toString(16);
  const number = withPoint(digits, places, { flags, dropsZeros: precision === undefined });
  return `${number}p${spellPower(significand === 0n ? 0 : exponent, 1)}`;
}

function inDecimal(
  { flags, precision = DEFAULT_PRECISION, letter }: Conversion,
  { significand, exponent }: Magnitude,
): string {
  const exact = (significand << BigInt(exponent - FRACTION_BITS + EXACT_PLACES)) * 5n ** BigInt(EXACT_PLACES);
  const digitsTo = (places: number): string => {
    const scale = 10n ** BigInt(Math.abs(places - EXACT_PLACES));
    return String(places > EXACT_PLACES ? exact * scale : roundedQuotient(exact, scale));
  };
  const style = letter.toLowerCase();
  const point = { flags, dropsZeros: style === "g" && !flags.includes("#") };
  if (style === "f") return withPoint(digitsTo(precision), precision, point);

  const places = style === "g" ? Math.max(precision - 1, 0) : precision;
  let power = exact === 0n ? 0 : String(exact).length - 1 - EXACT_PLACES;
  // Rounding may carry into a new first digit.
  if (digitsTo(places - power).length > places + 1) power++;
  const digits = digitsTo(places - power);
  if (style === "g" && power >= -4 && power <= places) return withPoint(digits, places - power, point);
  return `${withPoint(digits, places, point)}e${spellPower(power, 2)}`;
}

function withPoint(
  digits: string,
  places: number,
  { flags, dropsZeros }: { flags: string; dropsZeros: boolean },
): string {
  const padded = digits.padStart(places + 1, "0");
  const whole = padded.slice(0, padded.length - places);
  const fraction = padded.slice(whole.length);
  const shown = dropsZeros ? fraction.replace(/0+$/, "") : fraction;
  return shown || flags.includes("#") ? `${whole}.${shown}` : whole;
}

function spellPower(power: number, width: number): string {
  return (power < 0 ? "-" : "+") + String(Math.abs(power)).padStart(width, "0");
}

export function decodeUtf8(bytes: string): string {
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}
