/**
 * Expressions. None has a side effect, so the order of evaluation cannot matter, and each is defined whatever the
 * values and the integer types of the numbers in it, so the shrinker may put any number in the place of another.
 */
import { replaceable } from "../shrink.ts";
import { findPlace, type Form, INPUT_WORDS, type Place, type Scope } from "./scope.ts";
import { holdsWords, INTEGERS, isFloating, type Scalar, type Struct } from "./types.ts";

/** Few variables fill all 64 bits, as a product with this does. */
const SPREAD = "0x9e3779b97f4a7c15";

const deeper = (scope: Scope): Scope => ({ ...scope, depth: scope.depth - 1 });

export function number(scope: Scope): string {
  const isLeaf = scope.depth <= 0 || scope.random.oneIn(3);
  return replaceable(isLeaf ? scope.random.pick(...LEAVES)(scope) : `(${scope.unit.write(OPERATIONS, deeper(scope))})`);
}

export const cast = (type: string, scope: Scope) => `(${type})${number(scope)}`;

/** A half is given so little that sums stop changing it before it can overflow. */
export function valueOf(type: Scalar, scope: Scope): string {
  if (type.name === "f16") return `(f16)(${cast("i8", scope)} % 16)`;
  return isFloating(type) ? `(${type.name})${cast("i16", scope)}` : cast(type.name, scope);
}

/** The statement that makes a value part of the result. */
export const absorb = (value: string) => `sum = sum * 31 + fold(${value});`;

/** What fills an array with numbers that differ from each other, and between threads. */
export const multiplesOfX = (length: number, type: string) =>
  Array.from({ length }, (_, at) => `(${type})(x * ${2 * at + 3} >> ${at})`).join(", ");

export function condition(scope: Scope): string {
  return scope.random.oneIn(2) ? `${number(scope)} & ${1 << scope.random.below(5)}` : comparison(scope);
}

/** A sum of multiples, as real kernels index their arrays, with few enough terms to stay below `length`. */
function linearIndex({ random, counters }: Scope, length: number): string {
  const type = random.pick("i32", "i32", "u32", "i64");
  const variables = [...counters, ...counters, ...["x & 1", "n & 3", "T & 3"].map((name) => ({ name, bound: 4 }))];
  let [room, offset] = [length - 1, 0];
  const terms = random.list(1, 3, () => {
    const { name, bound } = random.pick(...variables);
    const most = Math.floor(room / (bound - 1));
    if (most === 0) return "";
    const [factor, sign] = [random.pick(1, random.between(1, most)), random.pick("+", "+", "-")];
    room -= factor * (bound - 1);
    if (sign === "-") offset += factor * (bound - 1);
    return ` ${sign} (${type})(${name}) * ${factor}`;
  });
  return `${offset + random.between(0, Math.min(room, 4))}${terms.join("")}`;
}

export function indexBelow(scope: Scope, length: number): string {
  const { random } = scope;
  if (length >= 4 && random.oneIn(scope.counters.length > 0 ? 3 : 8)) return linearIndex(scope, length);
  const counters = scope.counters.filter(({ bound }) => bound <= length);
  if (counters.length > 0 && !random.oneIn(3)) {
    const { name, bound } = random.pick(...counters);
    return random.pick(name, `${name} + ${length - bound}`, `${length - 1} - ${name}`);
  }
  if (scope.depth < 0 || length === 1 || random.oneIn(3)) return `${random.below(length)}`;
  const value = number({ ...scope, depth: Math.min(scope.depth, random.pick(0, 0, 1, 2)) - 1 });
  const mask = 2 ** Math.floor(Math.log2(length)) - 1;
  return random.pick(
    `(${random.pick("u32", "u32", "u8", "u64")})${value} % ${length}`,
    `(${value} & ${mask})`,
    `(${value} & ${mask >> 1}) + ${length - 1 - (mask >> 1)}`,
    `max(0, min((i32)(i8)${value}, ${length - 1}))`,
  );
}

export const spell = (scope: Scope, place: Place) => place.spell((length) => indexBelow(scope, length));

/** An lvalue of the type, if there is one. */
export function struct(scope: Scope, type: Struct, written: boolean): string | undefined {
  const one = () => {
    const place = findPlace(scope, (each) => each.type === type && (each.writable || !written));
    return place && (scope.random.oneIn(8) ? `same(${spell(scope, place)})` : spell(scope, place));
  };
  const first = one();
  return first && scope.random.oneIn(4) ? `(${condition(deeper(scope))} ? ${first} : ${one()})` : first;
}

/** A pointer to four words of this thread's. */
export function words(scope: Scope, written: boolean): string {
  const { random } = scope;
  if (scope.depth > 0 && random.oneIn(4)) {
    const operand = () => words(deeper(scope), written);
    // Without the plus, g++ 12 copies a subscript into both arms, and may compute a part of it in only one.
    const choice = () => `(+(${condition(deeper(scope))} ? ${operand()} : ${operand()}))`;
    return random.pick(
      choice,
      choice,
      () => `either((u32*)${operand()}, (u32*)${operand()}, ${number(deeper(scope))})`,
      () => `((u32*)((uintptr_t)${operand()} ${random.pick("+ 3 & ~(uintptr_t)3", "+ 1 ^ 1", "- n + n")}))`,
      () => `((u32*)(${condition(deeper(scope))} ? (uintptr_t)${operand()} : (uintptr_t)${operand()}))`,
    )();
  }
  if (scope.pointers.length > 0 && random.oneIn(2)) return random.pick(...scope.pointers);
  const array = findPlace(scope, ({ type, writable }) => holdsWords(type) && (writable || !written));
  return array ? `(${spell(scope, array)} + (${indexBelow(scope, array.type.length - 3)}))` : "(heap[I] + 0)";
}

function constant({ random }: Scope): string {
  const power = 1n << BigInt(random.pick(random.below(64), random.below(33), 7, 8, 15, 16, 31, 32));
  const value = random.pick(power, power - 1n, BigInt(random.below(10)), BigInt(random.below(2 ** 32)));
  return random.oneIn(5) ? `(-${random.between(1, 130)})` : `0x${value.toString(16)}`;
}

function read(scope: Scope): string {
  const place = findPlace(scope, ({ type }) => type.kind === "scalar" || type.kind === "input");
  if (!place) return constant(scope);
  const text = spell(scope, place);
  if (place.type.kind === "input") return `${text}[${indexBelow(scope, INPUT_WORDS)}]`;
  return isFloating(place.type) ? `((i64)${text})` : text;
}

const LEAVES = [
  read,
  read,
  read,
  constant,
  ({ random, values, counters }: Scope) => random.pick(...values, ...counters.map(({ name }) => name)),
  ({ random, values }: Scope) => random.pick(...values),
  ({ random, values }: Scope) => `(${random.pick(...values)} * ${SPREAD})`,
];

const RELATIONS = ["<", "<=", ">", ">=", "==", "!="];

function comparison(scope: Scope): string {
  const prefix = scope.random.pick("", `(${scope.random.pick(...INTEGERS)})`);
  return `${prefix}${number(scope)} ${scope.random.pick(...RELATIONS)} ${prefix}${number(scope)}`;
}

function binary(scope: Scope, types: string[], operators: string[]): string {
  const type = scope.random.pick(...types);
  return `${cast(type, scope)} ${scope.random.pick(...operators)} ${cast(type, scope)}`;
}

function call(scope: Scope, names: string[], ...types: string[]): string {
  return `${scope.random.pick(...names)}(${types.map((type) => cast(type, scope)).join(", ")})`;
}

function shift(scope: Scope): string {
  const type = scope.random.pick(...INTEGERS);
  const bits = type.endsWith("64") ? 64 : 32;
  const count = scope.random.pick(`${scope.random.below(bits)}`, `${8 * scope.random.below(bits / 8)}`, undefined);
  const operator = type === `u${bits}` ? scope.random.pick("<<", ">>") : ">>";
  return `${cast(type, scope)} ${operator} ${count ?? `(${number(scope)} & ${bits - 1})`}`;
}

function division(scope: Scope): string {
  const { random } = scope;
  const type = random.pick(...INTEGERS, "i64", "u64", "i32");
  // Never 0, and never -1.
  const divisor = random.pick(
    () =>
      `${random.pick(1, -1) * random.pick(random.between(2, 20), 2 ** random.between(1, 30), random.between(2, 1e9))}`,
    () => `(${cast(type, scope)} & ~1 | 2)`,
    () => `((${number(scope)} & ${random.pick(7, 0xffff, 0x3fffffff)}) + 1)`,
  );
  const dividend = random.oneIn(3) ? cast(type, scope) : `(${type})(${number(scope)} * ${SPREAD})`;
  return `${dividend} ${random.pick("/", "%")} ${divisor()}`;
}

/** Signed arithmetic, on operands too narrow to overflow. */
function signed(scope: Scope): string {
  const [wide, ...narrow] = scope.random.pick(["i32", "i8", "u8", "i16"], ["i64", "i16", "u16", "i32"]);
  const operand = () => `(${wide})${cast(scope.random.pick(...narrow), scope)}`;
  return `${operand()} ${scope.random.pick("+", "-", "*")} ${operand()} ${scope.random.pick("+", "-")} ${operand()}`;
}

/** Products are exact, so fusing one with a sum changes nothing. */
function floating(scope: Scope): string {
  const { random } = scope;
  const [type, bitsOf] = random.pick(["float", "__float_as_uint"], ["double", "__double_as_longlong"]);
  const from = (...types: string[]) => `(${type})${cast(random.pick(...types), scope)}`;
  const small = () =>
    `${random.pick("", "", "-", "fabsf")}(${random.pick(from("i8"), `(float)${from("i8")}`, `${random.between(-8, 8) / 4}`)})`;
  return random.pick(
    () =>
      `(${random.pick("i32", "i64")})(${from("i8", "u8")} * ${from("i16")} ${random.pick("+", "-")} ${from("i16")})`,
    () => `${bitsOf}(${from(...INTEGERS)} ${random.pick("+", "-", "*")} ${from(...INTEGERS)})`,
    () => `${bitsOf}(${from(...INTEGERS)} / (${from("u16", "u32")} + 1))`,
    () => `${from(...INTEGERS)} ${random.pick("<", ">=", "==")} ${from(...INTEGERS)}`,
    () => `(i32)(${small()} * ${small()} ${random.pick("+", "-")} ${small()} * ${small()})`,
    () => `${small()} ${random.pick(...RELATIONS)} ${small()}`,
    () => `__float_as_uint(sqrtf(${from("u32", "u8")}))`,
  )();
}

/** Pairs of halves. No product can fuse, and none is large enough that a NaN could come of it. */
function halves(scope: Scope): string {
  const { random } = scope;
  const half = () => `__int2half_rn(${cast("i8", { ...scope, depth: 0 })})`;
  const pair = () =>
    random.pick(
      () => `__halves2half2(${half()}, ${half()})`,
      () => `__half2half2(${half()})`,
      () => `${random.pick("__hneg2", "__habs2", "__lowhigh2highlow")}(${pair()})`,
    )();
  const term = () =>
    random.pick(
      pair,
      () => `__hmul2_rn(${pair()}, ${pair()})`,
      () => `__hfma2(${pair()}, ${pair()}, ${pair()})`,
    )();
  const result = `__${random.pick("low", "high")}2half(__h${random.pick("add", "sub")}2(${term()}, ${term()}))`;
  return `${random.pick("__half_as_ushort", "__half2int_rz")}(${result})`;
}

function rotation(scope: Scope): string {
  const { random } = scope;
  const bits = random.pick(32, 32, 64);
  const value = cast(`u${bits}`, scope);
  const other = random.pick(value, value, cast(`u${bits}`, scope));
  const count = random.pick(`${random.between(1, bits - 1)}`, cast("u32", { ...scope, depth: 0 }));
  const opposite = random.pick(`-${count}`, `${bits} - ${count}`);
  return `${value} << (${count} & ${bits - 1}) | ${other} >> (${opposite} & ${bits - 1})`;
}

/** A word made of bytes, or of other fields, of two others. */
function splice(scope: Scope): string {
  const { random } = scope;
  const sources = [cast("u32", scope), cast("u32", scope)];
  const width = random.pick(8, 8, 16, random.between(1, 15));
  const field = (at: number) => {
    const from = width * random.below(Math.floor(32 / width));
    return `(${random.pick(...sources)} >> ${from} & ${2 ** width - 1}u) << ${at * width}`;
  };
  return random.list(2, Math.min(4, Math.floor(32 / width)), field).join(" | ");
}

/** One value several times over, which is what most rules of a simplifier look for. */
function idiom(scope: Scope): string {
  const { random } = scope;
  const type = random.pick("i32", "u32", "i64", "u64", "i16", "u8");
  const [a, b] = [0, 1].map(() => cast(type, { ...scope, depth: Math.min(scope.depth, 1) - 1 }));
  const unsigned = type.endsWith("64") ? "(u64)" : "(u32)";
  const term = () => random.pick(a, a, b, b, `(${type})${constant(scope)}`, `(${type})${random.between(-1, 2)}`);
  const operation = (left: string, right: string) => {
    const operator = random.pick(..."++--*&|^", "<<", ">>");
    if (operator.length === 2) right = `${random.below(32)}`;
    return `(${type})(${"&|^>>".includes(operator) ? "" : unsigned}${left} ${operator} ${right})`;
  };
  const mix = () => (random.oneIn(2) ? term() : operation(term(), term()));
  const test = () => `${mix()} ${random.pick(...RELATIONS)} ${term()}`;
  return random.pick(
    () => operation(operation(term(), term()), mix()),
    () => `${test()} ? ${mix()} : ${mix()}`,
    () => `(${test()} ? ${term()} : ${term()}) ${random.pick(...RELATIONS)} ${term()}`,
    () => `(${test()}) ${random.pick("&&", "||", "&", "|", "==")} (${test()})`,
  )();
}

const OPERATIONS: Form[] = [
  (scope) => binary(scope, ["u32", "u32", "u64"], ["+", "+", "-", "*"]),
  (scope) => `${number(scope)} ${scope.random.pick("&", "|", "^")} ${number(scope)}`,
  (scope) =>
    `${cast(scope.random.pick("u32", "u64"), scope)} ${scope.random.pick(..."+-*&|^")} (${constant(scope)} * 1ul)`,
  (scope) => cast(scope.random.pick(...INTEGERS, "bool"), scope),
  (scope) => scope.random.pick("~", "!", "-(u32)", "-(u64)", "-(i16)") + number(scope),
  (scope) => `(${condition(scope)}) ${scope.random.pick("&&", "||", "&", "^")} (${condition(scope)})`,
  // Unlike nvcc and clang, g++ would not promote a bit-field here.
  (scope) => `${condition(scope)} ? +${number(scope)} : +${number(scope)}`,
  (scope) => call(scope, ["min", "max"], ...Array(2).fill(scope.random.pick("i32", "u32", "i64", "u64"))),
  (scope) => call(scope, ["__popc", "__popcll", "__clz", "__clzll", "__ffs", "__brev"], scope.random.pick(...INTEGERS)),
  (scope) => call(scope, ["__umulhi", "__mulhi", "__umul24", "__mul24"], "u32", "u32"),
  (scope) => call(scope, ["__umul64hi", "__mul64hi"], "u64", scope.random.pick("u64", "i32")),
  (scope) => call(scope, ["__byte_perm", "__funnelshift_l", "__funnelshift_r"], "u32", "u32", "u32"),
  (scope) => `${words(scope, false)}[${indexBelow(scope, 4)}]`,
  (scope) => `((const volatile u32*)${words(scope, false)})[${indexBelow(scope, 4)}]`,
  (scope) => `((const ${scope.random.pick("u8", "char")}*)${words(scope, false)})[${indexBelow(scope, 16)}]`,
  (scope) => `${words(scope, false)} ${scope.random.pick("==", "!=")} ${words(scope, false)}`,
  comparison,
  shift,
  division,
  division,
  signed,
  floating,
  halves,
  rotation,
  splice,
  idiom,
  idiom,
];
