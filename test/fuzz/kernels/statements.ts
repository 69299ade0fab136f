/** Statements. Every loop ends, every variable is initialised, and a barrier stands only where all threads come. */
import { optional } from "../shrink.ts";
import { ACTIONS } from "./actions.ts";
import { absorb, cast, condition, indexBelow, number, valueOf } from "./expressions.ts";
import { countedHeader, shiftedHeader, stream, tangled, walk } from "./loops.ts";
import { canRepeat, type Form, GROUP, HIDDEN_ZERO, INPUT_WORDS, placesIn, type Scope, withVariable } from "./scope.ts";
import { arrayOf, declare, madeVolatile, randomScalar, WORD } from "./types.ts";
import { collective, exchange, vote } from "./warps.ts";

export function statements(scope: Scope, least: number, most: number): string {
  const { random, unit } = scope;
  const nests = () => scope.nesting > 0 && random.below(5) < 2 && unit.budget-- > 0;
  return random.list(least, most, () => optional(unit.write(nests() ? CONTROL : ACTIONS, scope))).join("\n");
}

/** A nested block, which only some threads may enter unless `changes` says otherwise. */
function block(scope: Scope, changes: Partial<Scope> = {}): string {
  return `{\n${statements({ ...scope, nesting: scope.nesting - 1, company: undefined, ...changes }, 1, 3)}\n}`;
}

function loop(scope: Scope): string | undefined {
  const { random } = scope;
  const bound = random.pick(2, 3, 4, 4, 5, 8, 11, 16, 33);
  if (!canRepeat(scope, bound)) return undefined;
  const company = random.oneIn(2) ? scope.company : undefined;
  const name = scope.unit.fresh("step");
  const limit = random.pick(
    () => `${bound}`,
    () => `(i32)((n + blockIdx.x) % ${bound + 1})`,
    () => (company ? `${bound}` : `(i32)(${indexBelow(scope, bound + 1)})`),
    () => (company ? `${bound}` : `(i32)(x % ${bound + 1})`),
  )();
  const inner = block(scope, {
    company,
    trips: scope.trips * bound,
    counters: [...scope.counters, { name, bound }],
    exits: company ? [] : [...scope.exits, "break;", "continue;"],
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

function shiftedLoop(scope: Scope): string | undefined {
  const trips = scope.random.pick(2, 4, 7, 13);
  if (!canRepeat(scope, trips)) return undefined;
  const name = scope.unit.fresh("step");
  const { header, counter } = shiftedHeader(scope, name, trips, indexBelow(scope, trips));
  return `for (${header}) ${block(scope, {
    trips: scope.trips * trips,
    counters: [...scope.counters, counter],
    values: [...scope.values, name],
    exits: [...scope.exits, "break;", "continue;"],
  })}`;
}

/** Branches so deep that their masks crowd AMD's scalar registers. */
function ladder(scope: Scope): string | undefined {
  if (scope.nesting < 3 || !scope.random.oneIn(3)) return undefined;
  const rung = (inside: string, at: number) =>
    optional(`if ((x >> ${at}) % 16) {\n${inside}\nheap[I][${at % 4}] += sum++; }`);
  return scope.random.list(4, 24, (at) => at).reduce(rung, block(scope));
}

function branch(scope: Scope): string {
  const company = scope.random.oneIn(3) ? scope.company : undefined;
  const test = company || scope.random.oneIn(5) ? `n + blockIdx.x & ${1 << scope.random.below(3)}` : condition(scope);
  return `if (${test}) ${block(scope, { company })}${scope.random.oneIn(2) ? ` else ${block(scope, { company })}` : ""}`;
}

/** A branch that lanes take apart, and in whose arms each knows who has come with it. */
function party(scope: Scope): string | undefined {
  const { random, unit } = scope;
  if (!scope.company || !canRepeat(scope, 2)) return undefined;
  const joined = unit.fresh("joined");
  const arm = (company: string) => {
    const inner = { ...scope, company, trips: scope.trips * 2 };
    const act = () => optional(random.pick(collective, collective, exchange)(inner)!);
    const rounds = random.oneIn(3) ? `for (i32 rounds = __popc(${company}) % 3; rounds > 0; rounds--) ` : "";
    return `{ ${rounds}{\n${act()}\n${optional(block(inner, { company }))}\n${act()} } }`;
  };
  const others = random.oneIn(2) ? ` else ${arm(`(${scope.company} ^ ${joined})`)}` : "";
  return `{ u32 ${joined} = ${vote(scope)};\nif (${joined} >> T % ${GROUP} & 1) ${arm(joined)}${others} }`;
}

function choice(scope: Scope): string {
  const { random } = scope;
  const labels = new Set(random.list(2, 5, () => (random.oneIn(6) ? "default" : `case ${random.below(8)}`)));
  const arm = random.pick(block, block, () => `alike ^= ${cast("u32", { ...scope, depth: 0 })};`);
  const arms = [...labels].map((label) => optional(`${label}: ${arm(scope)} ${random.pick("", "break;", "break;")}`));
  return `switch (${number(scope)} & 7) {\n${arms.join("\n")}\n}`;
}

function tangle(scope: Scope): string | undefined {
  if (!canRepeat(scope, 4)) return undefined;
  return tangled(
    scope,
    scope.random.list(2, 4, () => block(scope, { trips: scope.trips * 4 })),
  );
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
  return `{\n${declarations.join("\n")}\n${block(scope, { company: scope.company })}\n${uses.toReversed().join("\n")}\n}`;
}

function local(scope: Scope): string {
  const [name, scalar] = [scope.unit.fresh("v"), randomScalar(scope.random)];
  const type = scope.random.oneIn(3) ? madeVolatile(scalar) : scalar;
  const body = block(withVariable(scope, name, type), { company: scope.company });
  return `{ ${declare(type, name)} = ${valueOf(scalar, scope)};\n${body}\n${absorb(`(i64)${name}`)} }`;
}

/**
 * Arrays in nested and in successive blocks, which may share bytes where their lives are apart. Only four words of
 * each are used, so that one too large for registers costs little. `outer` names those words of the array around.
 */
function scratch(scope: Scope, outer?: string): string {
  const { random, unit } = scope;
  const array = unit.fresh("scratch");
  const row = `(${array} + x % 8)`;
  const inner = withVariable(scope, row, arrayOf(WORD, 4));
  const escapes = random.oneIn(4);
  const read = () =>
    optional(
      absorb(`${escapes ? `either(${row}, heap[I], 1 + ${HIDDEN_ZERO})` : row}[${random.pick("n & 3", "x >> 3 & 3")}]`),
    );
  const nested = (within: Scope) => optional(scratch(within, row));
  const loop = () => {
    const body = { ...inner, trips: scope.trips * 4, company: undefined, exits: [] };
    const test = random.pick("sum & 4", "sum % 3 == 0", condition(body));
    const exit = optional(`if (${test}) { ${read()} ${random.pick("break;", ...scope.exits)} }`);
    return `for (${countedHeader(scope, unit.fresh("step"), 4, "x")}) {\n${exit}\n${nested(body)} }`;
  };
  const anything = () => block(inner, { company: scope.company });
  const parts = outer
    ? [read, read, () => `${read()} sum += ${row} == ${outer};`, anything]
    : [
        () => read() + nested(inner),
        () => nested(inner) + read(),
        anything,
        ...(canRepeat(scope, 4) ? [loop, loop] : []),
      ];
  return `{ u32 ${array}[${random.pick(11, 40, 132, 132, 132, 132)}]${random.pick("", " = {}")};
for (int word = 0; word < 4; word++) ${row}[word] = sum + word;
${random.list(1, 2, () => optional(random.pick(...parts)())).join("\n")} }`;
}

/**
 * `__restrict__` parameters or variables. Their promise holds for one run of the block, which touches those words in
 * no other way. In the next run they have changed places, and around it the words are used as ever.
 */
function restricted(scope: Scope): string | undefined {
  const { random, unit } = scope;
  if (!canRepeat(scope, 3)) return undefined;
  const [own, to, from, also, work] = ["own", "to", "from", "also", "work"].map((prefix) => unit.fresh(prefix));
  const rows = random.shuffled([`(${own} + 0)`, `(${own} + 4)`, ...scope.rows, ...scope.rows]);
  const [first, second] = new Set(rows);
  const writesBoth = random.oneIn(3);
  const view = (name: string, writable: boolean) =>
    placesIn(random, { spell: () => name, type: arrayOf(WORD, 4), writable });
  const places = [...view(to, true), ...view(from, writesBoth), ...(writesBoth ? [] : view(also, false))];
  const inner = { ...scope, places, pointers: [], rows: [], inKernel: false, exits: [], trips: scope.trips * 3 };
  const word = (name: string) => `${name}[${indexBelow({ ...inner, depth: 0 }, 4)}]`;
  // A pointer that is made from a restricted one shares its promise.
  const target = () => random.pick(word(to), word(to), `${to}[1] += 3; either(${to}, heap[I], x)[1]`);
  const move = () => optional(`${target()} += ${word(from)} ^ sum; sum += ${to}[1];`);
  const body = `${move()}\n${optional(block(inner))}\n${move()} ${optional(absorb(word(random.pick(to, from))))}`;

  const declarations = [`u32* __restrict__ ${to}`, `${writesBoth ? "" : "const "}u32* __restrict__ ${from}`];
  declarations.push(`const u32* ${random.pick("", "__restrict__")} ${also}`);
  const withVariables = (...values: string[]) =>
    `${declarations.map((declaration, at) => `${declaration} = ${values[at]};`).join(" ")}\n${body}`;
  const inlining = random.pick("", "", "__attribute__((noinline))");
  const callee = random.pick(
    undefined,
    ...Array(2).fill(`[&](${declarations.join(", ")}) ${inlining} {\n${body} }`),
    `[&](u32* p, u32* q, u32* r) ${inlining} { ${withVariables("p", "q", "r")} }`,
  );
  const run = (written: string, source: string) =>
    callee ? `${work}(${written}, ${source}, ${source});` : `{ ${withVariables(written, source, source)} }`;
  const touch = () => optional(`sum += ${random.pick(first, second)}[${random.below(4)}]++;`);
  const turns = `for (u32 turn = 0; turn < ${random.pick("2", "3", "n % 4")}; turn++)`;
  const runs = random.pick(
    `${turns} { ${run(`turn & 1 ? ${first} : ${second}`, `turn & 1 ? ${second} : ${first}`)} }`,
    `${turns} { ${touch()} ${run(first, second)} }`,
    ...(callee ? Array(2).fill(`${run(first, second)} ${touch()} ${run(second, first)}`) : []),
  );
  return `{ u32 ${own}[8] = {x, n, sum, 3, alike, 5, x * n, 7};
${callee ? `auto ${work} = ${callee};` : ""}
${touch()}\n${runs}\n${touch()} ${optional(absorb(`${first}[x & 3] - ${second}[n & 3]`))} }`;
}

/** A destructor, which every way out of the block must run. */
function guarded(scope: Scope): string {
  return `{ Guard guard{sum, ${cast("u32", scope)}};\n${block(scope, { company: scope.company })} }`;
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
  stream,
  walk,
  walk,
  ladder,
  party,
  party,
  choice,
  tangle,
  pressure,
  local,
  scratch,
  scratch,
  restricted,
  restricted,
  guarded,
  lambda,
];
