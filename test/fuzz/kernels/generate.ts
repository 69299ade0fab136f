/** Random kernels with no undefined behaviour, aimed at what the compiler does boldly. */
import type { Program } from "../host.ts";
import { Random } from "../random.ts";
import { optional } from "../shrink.ts";
import { condition, number, struct, words } from "./expressions.ts";
import { addVariable, BLOCKS, type Helper, INPUT_WORDS, type Scope, THREADS, Unit } from "./scope.ts";
import { absorb, statements } from "./statements.ts";
import { arrayOf, declare, define, randomArray, randomScalar, randomStructs, randomValue, WORD } from "./types.ts";
import type { Struct, Type } from "./types.ts";

const prelude = (random: Random) => `#include <stdint.h>
typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long long u64;
#define T threadIdx.x
#define I (blockIdx.x * ${THREADS} + T)
${optional(`__device__ u32 heap[${BLOCKS * THREADS}][4];`)}
${optional(`__device__ u32* slots[${BLOCKS * THREADS}];`)}
${optional("__device__ u32 fold(u64 value) { return value ^ value >> 32; }")}
${optional(`__device__ ${inlining(random)} u32* either(u32* p, u32* q, u32 x) { return x & 1 ? p : q; }`)}`;

const inlining = (random: Random) => random.pick("", "__noinline__", "__noinline__", "__forceinline__");

const braces = (value: unknown): string => (Array.isArray(value) ? `{${value.map(braces).join(", ")}}` : `${value}`);

function initializer(scope: Scope, type: Type): string {
  const { random } = scope;
  if (type.kind !== "array") return `(${type.name})${number({ ...scope, depth: 1 })}`;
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
  const makers = [scalar, scalar, scalar, array, array, copy, reference, pointers];
  return random.list(1, scope.inKernel ? 7 : 3, () => optional(random.pick(...makers)())).join("\n");
}

/** Folds some of what may have been written into `sum`. */
function observations(scope: Scope): string {
  const written = scope.places.filter(({ type, writable }) => writable && type.kind === "scalar");
  const index = (length: number) => scope.random.pick(`x % ${length}`, `${scope.random.below(length)}`);
  const observed = written.filter(() => scope.random.below(written.length) < 6);
  return ["alike", ...observed.map((place) => place.spell(index))].map((value) => optional(absorb(value))).join("\n");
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
    parameters.push({ kind });
    if (kind === "words") {
      scope.pointers = [...scope.pointers, name];
      return `u32* ${name}`;
    }
    const type = randomScalar(random);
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

export function randomKernel(seed: number): Program {
  const random = new Random(seed);
  const file: Scope = {
    unit: new Unit(random),
    random,
    places: [],
    values: ["x", "x", "sum", "n", "T", "alike"],
    pointers: [],
    counters: [],
    depth: random.pick(1, 1, 2, 2, 3),
    nesting: 3,
    trips: 1,
    exits: [],
    inKernel: false,
    together: false,
  };
  const structs = randomStructs(random);
  const [part, whole] = structs;
  const table = randomArray(random);
  const tableSpace = random.pick("__constant__", "__device__");
  addVariable(file, "table", table, false);
  const helpers = random.list(0, 2, () => optional(helper(file, structs)));

  const scope = { ...file, inKernel: true };
  file.unit.budget = random.pick(1, 2, 3, 4, 8);
  const parameters = [whole, ...random.list(0, 3, () => random.pick(whole, part, randomScalar(random)))];
  parameters.forEach((type, at) => addVariable(scope, `k${at}`, type, random.oneIn(2)));
  addVariable(scope, "in", { kind: "input" }, false);
  for (const name of ["tile[T]", "heap[I]"]) addVariable(scope, name, arrayOf(WORD, 4), true);
  const bounds = random.pick("", `__launch_bounds__(${random.pick(THREADS, THREADS, 256)})`);

  const source = `${prelude(random)}
${structs.map(define).join("\n")}
${optional(`${tableSpace} ${declare(table, "table")} = ${braces(randomValue(random, table))};`)}
${helpers.join("\n")}
__global__ void ${bounds} kernel(${parameters.map((type, at) => declare(type, `k${at}`)).join(", ")}, u32 n, const u32* in, u32* out) {
u32 x = in[T] + blockIdx.x, sum = 1, alike = n;
${optional(`u32* totals = out + ${BLOCKS * THREADS};`)}
${optional(`__shared__ u32 tile[${THREADS}][4];\nfor (int word = 0; word < 4; word++) tile[T][word] = x + word;`)}
${locals(scope, structs)}
${statements({ ...scope, together: true }, 2, 8)}
${statements({ ...scope, exits: ["{ out[I] = ~sum; return; }"] }, 0, 2)}
${observations(scope)}
out[I] = sum;
}
`;
  const input = Array.from({ length: INPUT_WORDS }, () => random.below(random.pick(2 ** 32, 2 ** 32, 256, 8)));
  const buffers = {
    in: { type: "u32", data: input },
    out: { type: "u32", data: Array(BLOCKS * THREADS + 2).fill(0) },
  } as const;
  const args = [...parameters.map((type) => randomValue(random, type)), random.below(64), "in", "out"];
  return { source, launch: { kernel: "kernel", grid: BLOCKS, block: THREADS, buffers, args } };
}
