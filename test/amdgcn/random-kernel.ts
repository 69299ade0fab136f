/**
 * Random kernels that mix uniform and divergent values of every width with loops, switches, gotos and calls. They have
 * no undefined behaviour, and a budget of steps ends every cycle.
 */
import { Random } from "../fuzz/random.ts";

const PRELUDE = `
typedef unsigned u32; typedef unsigned long long u64; typedef long long i64;
__device__ __noinline__ u32 mix(u32 a, u64 b, bool c) { if (c) return a * 3 + (b >> 7); for (int k = 0; k < (a & 3); k++) b += a; return b; }
__device__ __noinline__ u32 descend(u32 depth, u32 a) { return depth == 0 ? a + threadIdx.x : descend(depth - 1, a * 5) ^ (a + depth); }
__device__ u32 twice(u32 a) { return 2 * a + blockIdx.x; }
__device__ u32 thrice(u32 a) { return a & 4 ? 3 * a : descend(a & 1, a); }
__device__ u32 (*const choices[])(u32) = { twice, thrice };
`;

const VARIABLES = {
  u32: ["a", "b", "c", "n", "m"],
  u64: ["w", "z"],
  "unsigned char": ["byte"],
  short: ["half"],
  bool: ["p", "q"],
};
/** These start out the same in all lanes. */
const UNIFORM = ["n", "m", "z", "q"];

export function randomKernel(seed: number): string {
  const random = new Random(seed);
  const [below, pick] = [random.below.bind(random), random.pick.bind(random)];
  const names = Object.values(VARIABLES).flat();
  const [labels, makesCalls] = [pick(0, 0, 2, 4), below(3) === 0];

  const value = (uniform: boolean, depth = 2): string => {
    if (depth === 0) return pick(...(uniform ? UNIFORM : names), `${below(9)}u`, `${below(2 ** 24) * 211}u`);
    const [x, y] = [value(uniform, below(depth)), value(uniform, below(depth))];
    const type = pick("u32", "u32", "u32", "u64");
    const signed = type === "u32" ? "int" : "i64";
    const forms = [
      () => `((${type})${x} ${pick(..."+-*&|^+*")} ${y})`,
      () => `((${type})${x} ${pick(..."+-*&|^+*")} ${y})`,
      () => `((${type})${x} ${pick("<<", ">>")} ${pick(`(${y} & 31)`, `${below(type === "u32" ? 32 : 64)}`)})`,
      () => `(${type})((${signed})${x} >> (${y} & 31))`,
      () => `((${type})${x} ${pick(..."/%")} ((${type})${y} | 1))`,
      () => `(${type})((${signed})${x} ${pick(..."/%")} ((${signed})${y} & ~1 | 2))`,
      () => `(${test(uniform, depth - 1)} ? (${type})${x} : (${type})${y})`,
      () => `(${type})(${pick("signed char", "short", "unsigned short", "int")})${x}`,
      () => `(u32)((${pick("float", "double")})(${pick(type, signed)})${x} / (${y} % 7 + 1) > 1000)`,
      () => `(u32)${pick("__popcll", "__clzll", "__clz", "__brev")}(${x})`,
      () => `(${type})${pick("min", "max")}((${signed})${x}, (${signed})${y})`,
      () => (uniform ? `in[(u32)${x} % 64]` : pick(`in[(u32)${x} % 64]`, `table[(u32)${x} % 6]`)),
      () =>
        uniform || !makesCalls ? x : pick(`mix(${x}, ${y}, p)`, `descend(${x} & 3, ${y})`, `choices[${x} & 1](${y})`),
    ];
    return pick(...forms)();
  };
  const test = (uniform: boolean, depth = 1): string => {
    const [x, y] = [value(uniform, depth), value(uniform, depth)];
    const forms = [
      () => `((u32)${x} % ${2 + below(3)} == 0)`,
      () => `((${pick("u32", "int", "i64", "short")})${x} ${pick("<", ">=", "!=")} (int)${y})`,
      () => (uniform ? "q" : pick("p", "!p")),
      () => `(${test(uniform, 0)} ${pick("&&", "||", "!=")} ${test(uniform || below(2) === 0, 0)})`,
    ];
    return pick(...forms)();
  };

  let loops = 0;
  const block = (depth: number, inLoop: boolean): string =>
    Array.from({ length: 1 + below(3) }, () => statement(depth, inLoop)).join("\n");
  const statement = (depth: number, inLoop: boolean): string => {
    const uniform = below(2) === 0;
    const assignments = [
      () => `${pick(...(uniform ? UNIFORM : names.filter((name) => !UNIFORM.includes(name))))} = ${value(uniform)};`,
      () => `a = a * 31 + ${value(false)};`,
      () => pick(`table[(u32)${value(uniform, 1)} % 6] += ${value(false, 1)};`, `p = ${test(uniform)};`),
    ];
    if (depth === 0) return pick(...assignments)();
    const counter = `k${loops++}`;
    const forms = [
      ...assignments,
      () => `if (${test(uniform)}) {\n${block(depth - 1, inLoop)}\n}`,
      () => `if (${test(uniform)}) {\n${block(depth - 1, inLoop)}\n} else {\n${block(depth - 1, inLoop)}\n}`,
      () =>
        `for (u32 ${counter} = 0; ${counter} < (u32)${value(uniform, 1)} % 4; ${counter}++) {\n${block(depth - 1, true)}\n${pick("b", "m")} += ${counter};\n}`,
      () =>
        `switch ((u32)${value(uniform, 1)} % 7) {\n${[0, 2, 3, 5, 6]
          .slice(below(4))
          .map((each) => `case ${each}: {${block(0, false)}} ${pick("break;", "")}`)
          .join("\n")}\ndefault: ${statement(depth - 1, inLoop)}\n}`,
      () => `if (${test(uniform)}) ${inLoop ? pick("break", "continue") : "a++"};`,
      () =>
        `if (${test(uniform)} && ${labels ? `steps++ < 5) goto label${below(labels)}` : `${test(uniform)}) goto done`};`,
    ];
    return pick(...forms)();
  };

  const parts = Array.from(
    { length: 4 },
    (_, part) => `${part < labels ? `label${part}:` : ""} {\n${block(3, false)}\n}`,
  );
  return `${PRELUDE}
__global__ void random(const u32* in, u64* out, u32 n, u64 z) {
  u32 thread = blockIdx.x * blockDim.x + threadIdx.x, a = in[thread % 64], b = thread, c = a >> 3, m = in[1], steps = 0;
  u32 table[6] = { a, b, c, n, m, 7 };
  u64 w = (u64)a * a; unsigned char byte = a; short half = c; bool p = a & 16, q = n & 2;
${parts.join("\n")}
done:
  out[thread] = ${names.reduce((sum, name) => `(${sum}) * 33 + ${name}`, "(u64)table[a % 6]")};
}`;
}

export function randomLaunch(seed: number) {
  const data = Array.from(
    { length: 64 },
    (_, index) => Math.imul(seed + index * index + 1, 2654435761) >>> ((index % 5) * 6),
  );
  return {
    kernel: "random",
    grid: [2],
    block: [70],
    buffers: { in: { type: "u32", data }, out: { type: "u64", length: 140 } },
    args: ["in", "out", seed * 7 + 3, seed * 123456789012 + 5],
  };
}
