/** Statements. Every loop ends, every variable is initialised, and a barrier stands only where all threads come. */
import { optional } from "../shrink.ts";
import { cast, condition, indexBelow, number, spell, struct, valueOf, words } from "./expressions.ts";
import { addVariable, findPlace, type Form, GROUP, INPUT_WORDS, type Scope } from "./scope.ts";
import { declare, isFloating, randomScalar, type Scalar, type Struct } from "./types.ts";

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
  if (isFloating(place.type)) return `${target} ${random.pick("=", "+=", "-=")} ${valueOf(place.type, scope)};`;
  if (/u|8|16/.test(name) && random.oneIn(8)) return `${target}${random.pick("++", "--")};`;
  if (random.oneIn(2)) return `${target} ${random.pick("=", "=", "^=", "|=", "&=")} ${number(scope)};`;
  return `${target} ${random.pick("+=", "+=", "-=", "*=")} ${cast(name.endsWith("64") ? "u64" : "u32", scope)};`;
}

/** Arms that end alike, which invites merging them, or making a select of them. */
function twinArms(scope: Scope): string {
  const target = `${words(scope, true)}[${indexBelow(scope, 4)}]`;
  const common = number(scope);
  const arm = () => `{ ${target} = ${scope.random.pick(`${common} ^ `, "")}${number(scope)}; }`;
  return `if (${condition(scope)}) ${arm()} else ${arm()}`;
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
    return parameter.kind === "words" ? words(scope, true) : valueOf(parameter.type, scope);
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
  const step = scope.random.pick("sum = sum * 3 + *at", "*at += sum", "*at ^= end - at");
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
  const count = scope.random.oneIn(4) ? indexBelow(scope, size + 1) : size;
  const within = (written: boolean) => `(char*)${words(scope, written)} + ${scope.random.below(17 - size)}`;
  return scope.random.pick(
    () => `memset(${within(true)}, ${cast("u8", scope)}, ${count});`,
    () => `{ char held[${size}]; memcpy(held, ${within(false)}, ${size}); memcpy(${within(true)}, held, ${count}); }`,
    () => `((u8*)${words(scope, true)})[${indexBelow(scope, 16)}] ^= ${number(scope)};`,
  )();
}

/** Between the barriers, nothing is written but `sum`. */
function exchange(scope: Scope): string | undefined {
  if (!scope.together) return undefined;
  const { random, unit } = scope;
  const rows = random.pick("tile", "tile", `(heap + blockIdx.x * ${unit.threads})`);
  const barrier = () => random.pick("__syncthreads();", "__syncthreads();", "meet();");
  const theirs = `${rows}[${indexBelow(scope, unit.threads)}][${indexBelow(scope, 4)}]`;
  return `${rows}[T][${indexBelow(scope, 4)}] += ${number(scope)}; ${barrier()} ${absorb(theirs)} ${barrier()}`;
}

function collective(scope: Scope): string | undefined {
  if (!scope.together) return undefined;
  const { random } = scope;
  const value = () => cast(random.pick("u32", "u32", "u64"), scope);
  return absorb(
    random.pick(
      () => `__shfl_xor(${value()}, ${random.between(1, GROUP - 1)})`,
      () => `__shfl_${random.pick("up", "down")}(${value()}, ${random.below(GROUP)}, ${GROUP})`,
      () => `__shfl(${value()}, ${indexBelow(scope, GROUP)}, ${GROUP})`,
      () => `(u8)(__ballot((bool)(${condition(scope)})) >> T % warpSize / ${GROUP} * ${GROUP})`,
      () => `__syncthreads_count((bool)(${condition(scope)}))`,
    )(),
  );
}

/** On a word of this thread's, so that the old value is known. */
function atomic(scope: Scope): string {
  const { random } = scope;
  const name = random.pick("Add", "Sub", "Max", "Min", "Xor", "Exch", "CAS", "Inc");
  const row = scope.inKernel ? random.pick("heap[I]", "tile[T]", "either(heap[I], tile[T], x)") : "heap[I]";
  const values = name === "CAS" ? [`${row}[0]`, cast("u32", scope)] : [cast("u32", scope)];
  return absorb(`atomic${name}(&${row}[${indexBelow(scope, 4)}], ${values.join(", ")})`);
}

function nullable(scope: Scope): string {
  const pointer = words(scope, true);
  const maybe = scope.random.pick(
    `${condition(scope)} ? ${pointer} : nullptr`,
    `either(${condition(scope)} ? ${pointer} : nullptr, heap[I], ${number(scope)})`,
    `(slots[I] = ${condition(scope)} ? ${pointer} : nullptr, __threadfence(), slots[I])`,
    `either(nullptr, ${pointer}, ${number(scope)})`,
  );
  return `if (u32* found = ${maybe}) sum += found[${indexBelow(scope, 4)}]++;`;
}

function indirectCall(scope: Scope): string {
  const callee = `(${condition(scope)} ? stir : ${scope.random.pick("stir", "peek", "peek")})`;
  return `{ u32 got = ${callee}(${words(scope, true)}, ${number(scope)}); sum += got; }`;
}

/** Neighbouring words, one after another, which is what a vectoriser looks for. */
function neighbours(scope: Scope): string {
  const { random } = scope;
  const word = (at: number) => random.pick(at, at, at, random.below(4));
  const operator = random.pick("=", "+=");
  const moves = random.list(2, 4, (at) => optional(`to[${word(at)}] ${operator} from[${word(at)}] ^ x;`));
  return `{ u32* to = ${words(scope, true)}; const u32* from = ${words(scope, false)}; ${moves.join(" ")} }`;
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
  twinArms,
  structCopy,
  call,
  call,
  call,
  pointerWalk,
  retarget,
  bytes,
  exchange,
  exchange,
  collective,
  atomic,
  nullable,
  indirectCall,
  neighbours,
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

/** A counter that starts anywhere, even at the very end of its type, and that the body sees from 0. */
function shiftedLoop(scope: Scope): string | undefined {
  const { random } = scope;
  const bound = random.pick(2, 4, 7, 13);
  if (scope.trips * bound > MAX_TRIPS) return undefined;
  const name = scope.unit.fresh("step");
  const [type, most] = random.pick(["i32", 2n ** 31n], ["u32", 2n ** 32n], ["u32", 2n ** 31n], ["i64", 2n ** 63n]);
  const highest = `${most - 1n - BigInt(bound)}`;
  const wraps = type === "u32" && random.oneIn(2);
  const start = wraps
    ? random.pick(`${most - 2n}`, `${most - 1n} - (x & 3)`)
    : random.pick(highest, `${highest} - (x & 1)`, cast("u8", scope), type === "u32" ? "n" : cast("i8", scope));
  const [first, end] = [`${name}_first`, `${name}_end`];
  const body = block(scope, {
    trips: scope.trips * bound,
    counters: [...scope.counters, { name: `(${name} - ${first})`, bound }],
    values: [...scope.values, name],
    exits: [...scope.exits, "break;", "continue;"],
  });
  const ends = `${first} = ${start}, ${end} = ${first} + (${type})(${indexBelow(scope, bound + 1)})`;
  if (!wraps && random.oneIn(3))
    return `{ ${type} ${ends}, ${name} = ${end}; while (${name} > ${first}) { ${name}--; ${body} } }`;
  return `for (${type} ${ends}, ${name} = ${first}; ${name} ${wraps ? "!=" : "<"} ${end}; ${name}++) ${body}`;
}

/** A short loop over memory, of a length that only the run knows: what real kernels spend their time in. */
function stream(scope: Scope): string | undefined {
  const { random } = scope;
  const bound = random.pick(4, 8, 8, 20, 40);
  if (scope.trips * bound > MAX_TRIPS) return undefined;
  const name = scope.unit.fresh("step");
  const inner = { ...scope, depth: 0, nesting: 0, counters: [{ name, bound }] };
  const input = scope.inKernel ? `in[${indexBelow(inner, INPUT_WORDS)}]` : number(inner);
  const body = random.pick(
    () => `sum += ${input} ^ ${number(inner)};`,
    () => `${words(inner, true)}[${indexBelow(inner, 4)}] += ${input};`,
    () => assignment(inner) ?? "",
  );
  const start = `${random.pick("i32", "i32", "u32", "u64")} ${name} = ${random.pick("0", "0", "x & 3")}`;
  const test = `${name} ${random.pick(`< (i32)(x % ${bound + 1})`, `< (i32)(n % ${bound + 1})`, `<= (i32)(x % ${bound})`)}`;
  return `for (${start}; ${test}; ${name} += ${random.pick("1", "1", "2", "(n & 3) + 1")}) { ${random.list(1, 2, () => optional(body())).join(" ")} }`;
}

/** Branches so deep that their masks crowd AMD's scalar registers. */
function ladder(scope: Scope): string | undefined {
  if (scope.nesting < 3 || !scope.random.oneIn(3)) return undefined;
  const rung = (inside: string, at: number) =>
    optional(`if ((x >> ${at}) % 16) {\n${inside}\nheap[I][${at % 4}] += sum++; }`);
  return scope.random.list(4, 24, (at) => at).reduce(rung, block(scope));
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
  return `{ ${declare(type, name)} = ${valueOf(type, scope)};\n${block(inner, { together: scope.together })}\n${absorb(`(i64)${name}`)} }`;
}

/** A destructor, which every way out of the block must run. */
function guarded(scope: Scope): string {
  return `{ Guard guard{sum, ${cast("u32", scope)}};\n${block(scope, { together: scope.together })} }`;
}

function lambda(scope: Scope): string {
  const name = scope.unit.fresh("lambda");
  const body = block(scope, { exits: ["return;"], trips: scope.trips * 2 });
  return `{ auto ${name} = [&] ${body};\n${name}();\n${optional(`if (${condition(scope)}) ${name}();`)} }`;
}

const CONTROL: Form[] = [
  branch,
  branch,
  loop,
  loop,
  loop,
  loop,
  shiftedLoop,
  stream,
  ladder,
  choice,
  tangle,
  pressure,
  local,
  guarded,
  lambda,
];
