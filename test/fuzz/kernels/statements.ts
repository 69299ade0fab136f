/** Statements. Every loop ends, every variable is initialised, and a barrier stands only where all threads come. */
import { optional } from "../shrink.ts";
import { cast, condition, indexBelow, number, spell, struct, words } from "./expressions.ts";
import { addVariable, findPlace, type Form, INPUT_WORDS, type Scope, THREADS } from "./scope.ts";
import { declare, randomScalar, type Scalar, type Struct } from "./types.ts";

const MAX_TRIPS = 40;

export function statements(scope: Scope, least: number, most: number): string {
  const { random, unit } = scope;
  const nests = () => scope.nesting > 0 && random.below(5) < 2 && unit.budget-- > 0;
  return random.list(least, most, () => optional(unit.write(nests() ? CONTROL : ACTIONS, scope))).join("\n");
}

/** A nested block, which only some threads may enter unless `changes` says otherwise. */
function block(scope: Scope, changes: Partial<Scope> = {}): string {
  return `{\n${statements({ ...scope, nesting: scope.nesting - 1, together: false, ...changes }, 1, 3)}\n}`;
}

export const absorb = (value: string) => `sum = sum * 31 + fold(${value});`;

function assignment(scope: Scope): string | undefined {
  const { random } = scope;
  const place = findPlace(scope, ({ type, writable }) => writable && type.kind === "scalar");
  if (!place) return undefined;
  const { name } = place.type as Scalar;
  const target = spell(scope, place);
  if (/u|8|16/.test(name) && random.oneIn(8)) return `${target}${random.pick("++", "--")};`;
  if (random.oneIn(2)) return `${target} ${random.pick("=", "=", "^=", "|=", "&=")} ${number(scope)};`;
  return `${target} ${random.pick("+=", "+=", "-=", "*=")} ${cast(name.endsWith("64") ? "u64" : "u32", scope)};`;
}

function structCopy(scope: Scope): string | undefined {
  const place = findPlace(scope, ({ type, writable }) => writable && type.kind === "struct");
  return place && `${spell(scope, place)} = ${struct(scope, place.type as Struct, false)};`;
}

function call(scope: Scope): string | undefined {
  const { random, unit } = scope;
  if (unit.helpers.length === 0 || scope.trips > (scope.inKernel ? 4 : 1)) return undefined;
  const { name, parameters, result } = random.pick(...unit.helpers);
  const values = parameters.map((parameter) => {
    if (parameter.kind === "struct") return struct(scope, parameter.type, parameter.written);
    return parameter.kind === "words" ? words(scope, true) : number(scope);
  });
  if (values.includes(undefined)) return undefined;
  const text = `${name}(${[number(scope), "n", ...values].join(", ")})`;
  if (!result) return `sum += ${text};`;
  const inner = { ...scope };
  const variable = unit.fresh("result");
  addVariable(inner, variable, result, false);
  return `{ ${result.name} ${variable} = ${text};\n${optional(structCopy(inner) ?? "")}\n${absorb(number(inner))} }`;
}

function pointerWalk(scope: Scope): string {
  const step = scope.random.pick("sum = sum * 3 + *at", "*at += sum");
  const start = words(scope, step.startsWith("*"));
  return `for (auto *at = ${start}, *end = at + (${indexBelow(scope, 5)}); at ${scope.random.pick("<", "!=")} end; at++) ${step};`;
}

function retarget(scope: Scope): string | undefined {
  if (scope.pointers.length === 0) return undefined;
  const [pointer, value] = [scope.random.pick(...scope.pointers), words(scope, true)];
  return scope.random.oneIn(6)
    ? `slots[I] = ${value}; __threadfence(); ${pointer} = slots[I];`
    : `${pointer} = ${value};`;
}

function bytes(scope: Scope): string {
  const size = scope.random.pick(1, 2, 4, 8, 16, scope.random.between(1, 16));
  const within = (written: boolean) => `(char*)${words(scope, written)} + ${scope.random.below(17 - size)}`;
  return scope.random.pick(
    () => `memset(${within(true)}, ${cast("u8", scope)}, ${size});`,
    () => `{ char held[${size}]; memcpy(held, ${within(false)}, ${size}); memcpy(${within(true)}, held, ${size}); }`,
    () => `((u8*)${words(scope, true)})[${indexBelow(scope, 16)}] ^= ${number(scope)};`,
  )();
}

/** Between the barriers, nothing is written but `sum`. */
function exchange(scope: Scope): string | undefined {
  if (!scope.together) return undefined;
  if (scope.random.oneIn(3)) return `sum += __shfl_xor(${cast("u32", scope)}, ${scope.random.between(1, 31)});`;
  const theirs = `tile[${indexBelow(scope, THREADS)}][${indexBelow(scope, 4)}]`;
  return `tile[T][${indexBelow(scope, 4)}] += ${number(scope)}; __syncthreads(); ${absorb(theirs)} __syncthreads();`;
}

/** `alike` is made of what all lanes share, so mostly it is control flow that makes it differ between them. */
function advanceAlike(scope: Scope): string {
  const places = scope.places.filter(({ writable }) => !writable);
  return `alike = alike * 3 + ${cast("u32", { ...scope, places, pointers: [], values: ["n", "alike", "blockIdx.x"] })};`;
}

const ACTIONS: Form[] = [
  (scope) => absorb(number(scope)),
  advanceAlike,
  advanceAlike,
  assignment,
  assignment,
  assignment,
  assignment,
  (scope) => `${words(scope, true)}[${indexBelow(scope, 4)}] ${scope.random.pick("=", "^=")} ${number(scope)};`,
  (scope) => (scope.exits.length > 0 ? `if (${condition(scope)}) ${scope.random.pick(...scope.exits)}` : undefined),
  (scope) =>
    scope.inKernel
      ? `${scope.random.pick("atomicAdd(totals", "atomicMax(totals + 1")}, ${cast("u32", scope)});`
      : undefined,
  structCopy,
  call,
  call,
  call,
  pointerWalk,
  retarget,
  bytes,
  exchange,
  exchange,
];

function loop(scope: Scope): string | undefined {
  const { random } = scope;
  const bound = random.pick(2, 3, 4, 4, 5, 8, 11, 16, 33);
  if (scope.trips * bound > MAX_TRIPS) return undefined;
  const together = scope.together && random.oneIn(2);
  const name = scope.unit.fresh("step");
  const limit = random.pick(
    () => `${bound}`,
    () => `(i32)((n + blockIdx.x) % ${bound + 1})`,
    () => (together ? `${bound}` : `(i32)(${indexBelow(scope, bound + 1)})`),
    () => (together ? `${bound}` : `(i32)(x % ${bound + 1})`),
  )();
  const inner = block(scope, {
    together,
    trips: scope.trips * bound,
    counters: [...scope.counters, { name, bound }],
    exits: together ? [] : [...scope.exits, "break;", "continue;"],
  });
  const body = random.oneIn(2) ? `{\n${optional(`alike = alike * 5 + ${name};`)}\n${inner}\n}` : inner;
  const type = random.pick("i32", "i32", "i32", "u32", "i64", "u64", "u8", "i16");
  const pragma = random.pick("", "", "", "\n#pragma unroll\n", `\n#pragma unroll ${random.between(1, 4)}\n`);
  const end = `${name}_end`;
  return random.pick(
    `${pragma}for (${type} ${name} = 0, ${end} = ${limit}; ${name} ${random.pick("<", "!=")} ${end}; ${name}++) ${body}`,
    `${pragma}for (${type} ${name} = ${random.below(3)}; ${name} < ${limit}; ${name} += ${random.between(1, 3)}) ${body}`,
    `${pragma}for (i32 ${name} = ${limit} - 1; ${name} >= 0; ${name} -= ${random.between(1, 2)}) ${body}`,
    `{ ${type} ${name} = ${limit}; while (${name}-- > 0) ${body} }`,
    `{ ${type} ${name} = 0; do ${body} while (++${name} < ${limit}); ${absorb(name)} }`,
  );
}

function branch(scope: Scope): string {
  const together = scope.together && scope.random.oneIn(3);
  const test = together || scope.random.oneIn(5) ? `n + blockIdx.x & ${1 << scope.random.below(3)}` : condition(scope);
  return `if (${test}) ${block(scope, { together })}${scope.random.oneIn(2) ? ` else ${block(scope, { together })}` : ""}`;
}

function choice(scope: Scope): string {
  const { random } = scope;
  const labels = new Set(random.list(2, 5, () => (random.oneIn(6) ? "default" : `case ${random.below(8)}`)));
  const arms = [...labels].map((label) => optional(`${label}: ${block(scope)} ${random.pick("", "break;", "break;")}`));
  return `switch (${number(scope)} & 7) {\n${arms.join("\n")}\n}`;
}

/** Jumps in all directions, which make loops with several entries. */
function tangle(scope: Scope): string | undefined {
  const { random, unit } = scope;
  if (scope.trips * 4 > MAX_TRIPS) return undefined;
  const labels = random.list(2, 4, () => unit.fresh("label"));
  const fuel = unit.fresh("fuel");
  const jump = () => `if ((${condition(scope)}) && ${fuel}-- > 0) goto ${random.pick(...labels)};`;
  const parts = labels.map((label) => `${label}: ${block(scope, { trips: scope.trips * 4 })}\n${optional(jump())}`);
  return `{ i32 ${fuel} = 3;\n${optional(jump())}\n${parts.join("\n")} }`;
}

/** Keeps many values alive across a block. Those that all lanes share press on AMD's scalar registers. */
function pressure(scope: Scope): string | undefined {
  const { random, unit } = scope;
  if (!scope.inKernel || scope.trips > 1 || scope.nesting < 3) return undefined;
  const names = random.list(10, random.pick(30, 60, 150), () => unit.fresh("live"));
  const key = random.pick("x", "x", "n");
  const declarations = names.map((name, at) => {
    const value = `in[(${key} + ${at}) % ${INPUT_WORDS}] * ${random.pick("0x9e3779b9u", "0x9e3779b97f4aul")} + ${at}`;
    return optional(`auto ${name} = ${value};`);
  });
  const uses = names.map((name) => optional(`sum = sum * ${name} + 1;`));
  return `{\n${declarations.join("\n")}\n${block(scope, { together: scope.together })}\n${uses.toReversed().join("\n")}\n}`;
}

function local(scope: Scope): string {
  const [name, type] = [scope.unit.fresh("v"), randomScalar(scope.random)];
  const inner = { ...scope };
  addVariable(inner, name, type, true);
  return `{ ${declare(type, name)} = ${number(scope)};\n${block(inner, { together: scope.together })}\n${absorb(name)} }`;
}

function lambda(scope: Scope): string {
  const name = scope.unit.fresh("lambda");
  const body = block(scope, { exits: ["return;"], trips: scope.trips * 2 });
  return `{ auto ${name} = [&] ${body};\n${name}();\n${optional(`if (${condition(scope)}) ${name}();`)} }`;
}

const CONTROL: Form[] = [branch, branch, loop, loop, loop, loop, choice, tangle, pressure, local, lambda];
