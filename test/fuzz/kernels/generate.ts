/** Random kernels with no undefined behaviour, aimed at what the compiler does boldly. */
import { initializer as braces, type Program } from "../host.ts";
import { Random } from "../random.ts";
import { optional } from "../shrink.ts";
import { absorb, condition, number, struct, valueOf, words } from "./expressions.ts";
import { guardedAccess } from "./hazards.ts";
import { alignment, inlining, prelude } from "./prelude.ts";
import { addVariable, EVERYONE, GROUP, type Helper, INPUT_WORDS, type Scope, Unit } from "./scope.ts";
import { statements } from "./statements.ts";
import { arrayOf, declare, define, randomArray, randomScalar, randomStructs, randomValue } from "./types.ts";
import { madeVolatile, type Struct, type Type, UNION, WORD } from "./types.ts";

/** Blocks, and threads in each: mostly few, which is quick, but also more than the widest warp. */
const SHAPES = [
  [1, 8],
  [2, 8],
  [2, 8],
  [1, 16],
  [1, 16],
  [2, 16],
  [1, 32],
  [1, 40],
  [1, 72],
];
const ROW_WORDS = 8;

function initializer(scope: Scope, type: Type): string {
  const { random } = scope;
  if (type.kind !== "array") return valueOf(type, { ...scope, depth: 1 });
  if (random.oneIn(3)) return braces(randomValue(random, type));
  return `{${random.list(0, Math.min(type.length, 5), () => initializer(scope, type.element)).join(", ")}}`;
}

/** Declares a function's variables, and adds them to its scope. */
function locals(scope: Scope, structs: Struct[]): string {
  const { random, unit } = scope;
  const variable = (type: Type, value = initializer(scope, type)) => {
    const name = unit.fresh("v");
    addVariable(scope, name, type, type.kind === "scalar" || !random.oneIn(4));
    return `${declare(type, name)} = ${value};`;
  };
  const copy = () => {
    const type = random.pick(...structs);
    const source = struct(scope, type, false);
    return source ? variable(type, source) : "";
  };
  const reference = () => {
    const [type, name, written] = [random.pick(...structs), unit.fresh("alias"), random.oneIn(2)];
    const source = struct(scope, type, written);
    if (source) addVariable(scope, name, type, written);
    return source ? `auto& ${name} = ${source};` : "";
  };
  const pointers = () => {
    const [name, first, second] = [unit.fresh("p"), words(scope, true), words(scope, true)];
    const [declaration, ...spellings] = random.pick(
      [`u32* ${name} = ${first};`, name],
      [`u32* ${name} = ${first};`, name],
      [`u32* ${name}[2] = {${first}, ${second}};`, `${name}[x & 1]`, `${name}[1]`],
      [`struct { u32 count; u32* to; } ${name} = {0, ${first}};`, `${name}.to`],
    );
    scope.pointers = [...scope.pointers, ...spellings];
    return declaration;
  };
  const scalar = () => variable(randomScalar(random));
  const array = () => variable(randomArray(random));
  const watched = () => variable(madeVolatile(random.pick(randomScalar, randomScalar, randomArray)(random)));
  const union = () => variable(UNION, `{${initializer(scope, UNION.fields[0])}}`);
  const makers = [scalar, scalar, array, array, random.pick(array, union), copy, reference, pointers];
  makers.push(random.pick(scalar, watched));
  return random.list(1, scope.inKernel ? 7 : 3, () => optional(random.pick(...makers)())).join("\n");
}

/** Folds some of what may have been written into `sum`. */
function observations(scope: Scope): string {
  const written = scope.places.filter(({ type, writable }) => writable && type.kind === "scalar");
  const index = (length: number) => scope.random.pick(`x % ${length}`, `${scope.random.below(length)}`);
  const observed = written.filter(() => scope.random.below(written.length) < 6);
  return ["alike", ...observed.map((place) => `(i64)${place.spell(index)}`)]
    .map((value) => optional(absorb(value)))
    .join("\n");
}

function helper(file: Scope, structs: Struct[]): string {
  const { random, unit } = file;
  const scope = { ...file, nesting: 2 };
  unit.budget = random.below(3);
  const parameters: Helper["parameters"] = [];
  const declarations = random.list(1, 4, () => {
    const [name, kind] = [unit.fresh("a"), random.pick("number", "words", "struct", "struct")];
    if (kind === "struct") {
      const [type, written, byValue] = [random.pick(...structs), random.oneIn(2), random.oneIn(2)];
      parameters.push({ kind, type, written: written && !byValue });
      addVariable(scope, name, type, written);
      return `${type.name}${byValue ? "" : "&"} ${name}`;
    }
    if (kind === "words") {
      parameters.push({ kind });
      scope.pointers = [...scope.pointers, name];
      return `u32* ${name}`;
    }
    const type = randomScalar(random);
    parameters.push({ kind, type });
    addVariable(scope, name, type, true);
    return declare(type, name);
  });
  const name = unit.fresh("helper");
  const start = `u32 sum = 1, alike = n;\n${locals(scope, structs)}`;
  const result = structs.find((type) => random.oneIn(3) && struct(scope, type, false));
  const exit = () => `return ${result ? struct(scope, result, false) : `sum ^ ${number(scope)}`};`;
  const body = statements({ ...scope, exits: [exit()] }, 1, 4);
  const callsItself = !result && random.oneIn(6);
  const again = `${name}(sum, n / 8, ${declarations.map((text) => text.split(" ").at(-1)).join(", ")})`;
  unit.helpers.push({ name, parameters, result });
  return `__device__ ${callsItself ? "" : inlining(random)} ${result?.name ?? "u32"} ${name}(u32 x, u32 n, ${declarations.join(", ")}) {
${start}
${body}
${callsItself ? optional(`if (n > 0 && (${condition(scope)})) { u32 inner = ${again}; sum += inner; }`) : ""}
${observations(scope)}
${exit()}
}`;
}

/** The pointers `left` and `right`, which lead to some words for each thread: a row, or a column. */
function rows(scope: Scope, threads: number): { declarations: string; copies: string; args: unknown[] } {
  const { random } = scope;
  const layout = random.pick("struct", "row", "column");
  const [restricted, rightIsWritten] = [random.oneIn(2), random.oneIn(2)];
  for (const name of ["left", "right"]) {
    const writable = name === "left" || rightIsWritten;
    const type = random.pick("i32", "i32", "u32", "u64");
    if (layout === "column") {
      const spell = (index) => `${name}[(${type})(${index(ROW_WORDS)}) * pitch + (${type})I]`;
      scope.places = [...scope.places, { spell, type: WORD, writable }];
    } else {
      const row = layout === "row" ? `(${name} + (${type})I * ${ROW_WORDS})` : `${name}[I].words`;
      addVariable(scope, row, arrayOf(WORD, ROW_WORDS), writable);
      if (name === "left") scope.rows = [...scope.rows, `(${row} + 0)`, `(${row} + 4)`];
    }
  }
  const pointer = layout === "struct" ? "Row*" : "u32*";
  const type = `${pointer}${restricted ? " __restrict__" : ""}`;
  const areCopied = random.oneIn(3);
  return {
    declarations: `${areCopied ? `${pointer} first, ${pointer} second` : `${type} left, ${type} right`}, i32 pitch`,
    copies: areCopied ? `${type} left = first; ${type} right = second;` : "",
    args: ["left", !restricted && random.oneIn(2) ? "left" : "right", threads],
  };
}

export function randomKernel(seed: number): Program {
  const random = new Random(seed);
  const [blocks, threads] = random.pick(...SHAPES);
  // In a small kernel less stands in the optimiser's way, so it goes further.
  const isSmall = !random.oneIn(3);
  const isFlat = !random.oneIn(4);
  const file: Scope = {
    unit: new Unit(random, threads),
    random,
    places: [],
    values: ["x", "x", "sum", "n", isFlat ? "T" : random.pick("threadIdx.x", "threadIdx.y"), "alike"],
    pointers: [],
    rows: [],
    counters: [],
    depth: random.between(1, isSmall ? 2 : 3),
    nesting: 3,
    trips: 1,
    exits: [],
    inKernel: false,
    company: undefined,
  };
  const structs = randomStructs(random);
  const [part, whole] = structs;
  const table = randomArray(random);
  const tableSpace = random.pick("__constant__", "__device__");
  addVariable(file, "table", table, false);
  const helpers = random.list(0, isSmall ? 1 : 2, () => optional(helper(file, structs)));

  const scope = { ...file, inKernel: true, rows: ["tile[T]"] };
  file.unit.budget = isSmall ? random.between(1, 2) : random.pick(2, 3, 4, 8);
  const parameters = [whole, ...random.list(0, 3, () => random.pick(whole, part, randomScalar(random)))];
  parameters.forEach((type, at) => addVariable(scope, `k${at}`, type, random.oneIn(2)));
  addVariable(scope, "in", { kind: "input" }, false);
  for (const name of ["tile[T]", "heap[I]"]) addVariable(scope, name, arrayOf(WORD, 4), true);
  const bounds = random.pick("", `__launch_bounds__(${random.pick(threads, 128, 256)})`);
  const { declarations, copies, args: rowArgs } = rows(scope, blocks * threads);
  const restrict = () => random.pick("", "__restrict__");
  const tileIsDynamic = random.oneIn(6);
  const leaving = () => ({ ...scope, exits: [`{ out[I] = ~sum; ${random.pick("return", "LEAVE")}; }`] });

  const source = `#define T ${isFlat ? "threadIdx.x" : "(threadIdx.y * blockDim.x + threadIdx.x)"}
${prelude(file.unit, blocks)}
${[...structs, UNION].map((type) => optional(define(type))).join("\n")}
struct alignas(16) Row { u32 words[${ROW_WORDS}]; };
${optional(`${tableSpace} ${declare(table, "table")} = ${braces(randomValue(random, table))};`)}
${helpers.join("\n")}
__global__ void ${bounds} kernel(${parameters.map((type, at) => declare(type, `k${at}`)).join(", ")}, ${declarations}, u32 n, const u32* ${restrict()} in, u32* ${restrict()} out) {
u32 x = in[T] + blockIdx.x, sum = 1, alike = n;
${copies}
${optional(`u32* totals = out + ${blocks * threads};`)}
${optional(`${tileIsDynamic ? `DYNAMIC_TILE(${threads})` : `__shared__ u32 tile[${threads}][4] ${alignment(random)}`};\nfor (int word = 0; word < 4; word++) tile[T][word] = x + word;`)}
${locals(scope, structs)}
${statements({ ...scope, company: EVERYONE }, 2, isSmall ? 4 : 8)}
${statements(leaving(), 0, isSmall ? 1 : 2)}
${random.oneIn(6) ? optional(guardedAccess(leaving()) ?? "") : ""}
${observations(scope)}
out[I] = sum;
}
`;
  const word = () => random.below(random.pick(2 ** 32, 2 ** 32, 256, 8));
  const buffer = (length: number, make: () => number) => ({ type: "u32", data: Array.from({ length }, make) }) as const;
  const buffers = {
    in: buffer(INPUT_WORDS, word),
    left: buffer(blocks * threads * ROW_WORDS, word),
    right: buffer(blocks * threads * ROW_WORDS, word),
    out: buffer(blocks * threads + 2, () => 0),
  };
  const args = [...parameters.map((type) => randomValue(random, type)), ...rowArgs, random.below(64), "in", "out"];
  const block = isFlat ? [threads, 1] : [GROUP / 2, (2 * threads) / GROUP];
  const sharedBytes = tileIsDynamic ? 16 * threads : 0;
  return { source, launch: { kernel: "kernel", grid: blocks, block, sharedBytes, buffers, args } };
}
