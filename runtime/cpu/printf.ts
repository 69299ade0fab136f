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
const MAX_WIDTH = 2 ** 16;

export function formatPrintf(format: string, values: PrintfArguments): string {
  const count = (text: string): number =>
    Math.min(text === "*" ? Number(BigInt.asIntN(32, values.integer(4))) : Number(text), MAX_WIDTH);
  return format.replace(DIRECTIVE, (_, flags: string, widthText = "", precisionText, length = "", letter: string) => {
    if (letter === "%") return "%";
    const signedWidth = count(widthText);
    const given = precisionText === undefined ? -1 : count(precisionText);
    const [prefix, body, takesZeros] = convert(
      { flags, precision: given < 0 ? undefined : given, letter },
      length,
      values,
    );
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
  return letter < "a" ? [prefix.toUpperCase(), body.toUpperCase(), takesZeros] : [prefix, body, takesZeros];
}

function signOf(negative: boolean, flags: string): string {
  return negative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
}

function convertInteger({ flags, precision, letter }: Conversion, bits: number, raw: bigint): Converted {
  const signed = letter === "d" || letter === "i";
  const value = signed ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  const radix = letter === "o" ? 8 : letter === "x" || letter === "X" ? 16 : 10;
  const digits = (value === 0n ? "" : (value < 0n ? -value : value).toString(radix)).padStart(precision ?? 1, "0");
  let prefix = signed ? signOf(value < 0n, flags) : "";
  if (flags.includes("#") && radix === 8 && !digits.startsWith("0")) prefix = "0";
  if (flags.includes("#") && radix === 16 && value !== 0n) prefix = "0x";
  return [prefix, digits, precision === undefined];
}

/** To nearest, with ties to even. */
function roundedQuotient(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return 2n * (dividend % divisor) + (quotient & 1n) > divisor ? quotient + 1n : quotient;
}

function convertFloat({ flags, precision, letter }: Conversion, bits: bigint): Converted {
  const sign = signOf(BigInt.asIntN(64, bits) < 0n, flags);
  const biased = Number((bits >> 52n) & 0x7ffn);
  const fraction = BigInt.asUintN(52, bits);
  if (biased === 0x7ff) return [sign, fraction === 0n ? "inf" : "nan", false];
  const significand = biased === 0 ? fraction : fraction | (1n << 52n);
  const exponent = Math.max(biased, 1) - 1023;
  const withPoint = (digits: string, places: number, trim: boolean): string => {
    const padded = digits.padStart(places + 1, "0");
    const after = padded.slice(padded.length - places).replace(trim ? /0+$/ : /$^/, "");
    return padded.slice(0, padded.length - places) + (after || flags.includes("#") ? "." : "") + after;
  };
  const suffix = (power: number, width: number): string =>
    (power < 0 ? "-" : "+") + String(Math.abs(power)).padStart(width, "0");

  const style = letter.toLowerCase();
  if (style === "a") {
    const places = precision ?? 13;
    const digits = roundedQuotient(significand << BigInt(4 * places), 1n << 52n).toString(16);
    const power = suffix(significand === 0n ? 0 : exponent, 1);
    return [`${sign}0x`, `${withPoint(digits, places, precision === undefined)}p${power}`, true];
  }

  // Every double is a whole number of 10 ** -1074.
  const exact = (significand << BigInt(exponent + 1022)) * 5n ** 1074n;
  const digitsTo = (places: number): string =>
    String(places > 1074 ? exact * 10n ** BigInt(places - 1074) : roundedQuotient(exact, 10n ** BigInt(1074 - places)));
  if (style === "f") return [sign, withPoint(digitsTo(precision ?? 6), precision ?? 6, false), true];
  const places = style === "g" ? Math.max((precision ?? 6) - 1, 0) : (precision ?? 6);
  let power = exact === 0n ? 0 : String(exact).length - 1075;
  if (digitsTo(places - power).length > places + 1) power++;
  const digits = digitsTo(places - power);
  const trim = style === "g" && !flags.includes("#");
  if (style === "g" && power >= -4 && power <= places) return [sign, withPoint(digits, places - power, trim), true];
  return [sign, `${withPoint(digits, places, trim)}e${suffix(power, 2)}`, true];
}
