/** Statements. Every loop ends, every variable is initialised, and a barrier stands only where all threads come. */
import { optional } from "../shrink.ts";
import { absorb, ACTIONS, assignment, exchange } from "./actions.ts";
import { cast, condition, indexBelow, number, valueOf, words } from "./expressions.ts";
import { addVariable, type Form, INPUT_WORDS, type Scope } from "./scope.ts";
import { declare, randomScalar } from "./types.ts";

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

/** Branches so deep that their masks crowd AMD's scalar registers. */
function ladder(scope: Scope): string | undefined {
  if (scope.nesting < 3 || !scope.random.oneIn(3)) return undefined;
  const rung = (inside: string, at: number) =>
    optional(`if ((x >> ${at}) % 16) {\n${inside}\nheap[I][${at % 4}] += sum++; }`);
  return scope.random.list(4, 24, (at) => at).reduce(rung, block(scope));
}

/** A short loop over memory, of a length that only the run knows: what real kernels spend their time in. */
function stream(scope: Scope): string | undefined {
  const { random, unit } = scope;
  const bound = random.pick(4, 8, 8, 20, 40);
  if (scope.trips * bound > MAX_TRIPS) return undefined;
  const name = unit.fresh("step");
  const together = scope.together && random.oneIn(4);
  const inner = { ...scope, depth: 0, together, counters: [{ name, bound }] };
  const input = () => (scope.inKernel ? `in[${indexBelow(inner, INPUT_WORDS)}]` : number(inner));
  const action = () =>
    random.pick(
      () => `sum += ${input()} ^ ${number(inner)};`,
      () => `${words(inner, true)}[${indexBelow(inner, 4)}] += ${input()};`,
      () => assignment(inner) ?? ";",
    )();
  const statement = () =>
    random.pick(
      action,
      action,
      () => `if (${random.pick("n & 4", "blockIdx.x", condition(inner))}) ${action()} else ${action()}`,
      () => exchange(inner) ?? action(),
    )();
  return `for (${countedHeader(scope, name, bound, together ? "n" : random.pick("x", "x", "n"))}) {
${random.list(1, 2, () => optional(statement())).join("\n")} }`;
}

/** Over an array of its own, which the counter indexes directly, so that the array's length bounds the loop. */
function walk(scope: Scope): string | undefined {
  const { random, unit } = scope;
  const length = random.pick(2, 3, 4, 5, 8, 12);
  if (scope.trips * length > MAX_TRIPS) return undefined;
  const [name, array, type] = [unit.fresh("step"), unit.fresh("walked"), random.pick("u32", "u32", "u8", "u64")];
  const inner = { ...scope, depth: 0 };
  const [here, next] = random.pick(
    [`${array}[${name}]`, `${array}[${name} + 1]`],
    [`${array}[${name} + 1]`, `${array}[${name}]`],
  );
  const statement = () =>
    random.pick(
      `${here} ${random.pick("=", "+=")} ${random.pick(next, next, number(inner))};`,
      `sum = sum * 3 + ${here};`,
      `if (${random.pick(`(${next} & 3) == 0`, `${next} < x`, condition(inner))}) break;`,
    );
  const body = random.list(1, 3, () => optional(statement()));
  const elements = Array.from({ length }, (_, at) => at);
  return `{ ${type} ${array}[] = {${elements.map((at) => `(${type})(x * ${2 * at + 3} >> ${at})`).join(", ")}};
for (${countedHeader(scope, name, length - 1, "x")}) {\n${body.join("\n")} }
${elements.map((at) => optional(`sum = sum * 5 + ${array}[${at}];`)).join(" ")} }`;
}

/** The inside of a `for`'s brackets. The body sees the counter from 0 to below `bound`, as often as `key` says. */
function countedHeader({ random }: Scope, name: string, bound: number, key: string): string {
  const type = random.pick("i32", "i32", "i32", "u32", "i64", "u64");
  const signed = type.replace("u", "i");
  const count = `(${random.pick(type, signed, "u64")})(${key} % ${bound + 1})`;
  const last = `(${type})(${key} % ${bound})`;
  const start = `${type} ${name} = ${random.pick("0", "0", "1", `${key} >> 3 & 3`)}`;
  const step = `${name} += ${random.pick("1", "1", "1", "2", "(n & 3) + 1")}`;
  return random.pick(
    `${start}; ${name} < ${count}; ${step}`,
    `${start}; ${name} < ${count}; ${name}++`,
    `${start}; ${name} <= ${last}; ${step}`,
    `${start}; ${name} + 1 < ${count}; ${step}`,
    `${start}; ${name} * 3 < (${type})(${key} % ${3 * bound}); ${step}`,
    `${start}, other = ${bound + 9}; ${name} < ${count} && other > (${type})(n % 16) + 1; ${step}, other--`,
    `${type} ${name} = 0; ${name} != ${count}; ${name}++`,
    `${type} ${name} = ${count}; ${name}-- > 0;`,
    `${type} ${name} = ${last}; ${name} > 0; ${name}--`,
    `${signed} ${name} = ${last}; ${name} >= 0; ${name} -= ${random.between(1, 2)}`,
    `${signed} ${name} = ${bound - 1}; ${name} >= (${signed})${last}; ${name}--`,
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
  const arm = random.pick(block, block, () => `alike ^= ${cast("u32", { ...scope, depth: 0 })};`);
  const arms = [...labels].map((label) => optional(`${label}: ${arm(scope)} ${random.pick("", "break;", "break;")}`));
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
  stream,
  walk,
  walk,
  ladder,
  choice,
  tangle,
  pressure,
  local,
  guarded,
  lambda,
];
