import fc from "fast-check";
import { expect, test } from "vitest";
import { Compilation } from "../../driver/compilation.ts";
import { Cpu } from "../../driver/cpu.ts";
import { BITS, compareIntegers, convert, evaluateBinary, INT32_OPERATIONS, wrap } from "../../support/arithmetic.ts";
import { casesIn } from "../support/cases.ts";
import { readIr } from "../support/ir.ts";
import { checkModule, run } from "../support/run.ts";
import { repeat } from "../support/text.ts";

const KINDS = ["i1", "i8", "i16", "i32", "i64"] as const;
const PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] as const;

// The executor spells some of these in JavaScript, for speed.
test.each(KINDS)("operations on %s agree with the constant folder's", (kind) => {
  const rows = [
    ...Object.keys(INT32_OPERATIONS).map((op) => [
      `${op} ${kind} %a, %b`,
      kind,
      (a, b) => evaluateBinary(op, kind, a, b),
    ]),
    ...PREDICATES.map((p) => [`icmp ${p} ${kind} %a, %b`, "i1", (a, b) => Number(compareIntegers(p, kind, a, b))]),
    ...KINDS.filter((to) => to !== kind).flatMap((to) =>
      (BITS[to] < BITS[kind] ? ["trunc"] : ["zext", "sext"]).map((op) => [
        `${op} ${kind} %a to ${to}`,
        to,
        (a) => convert(op, kind, to, a),
      ]),
    ),
  ];
  const body = rows.map(
    ([text, type], index) =>
      `%r${index} = ${text}\n%p${index} = getelementptr i64, ptr %out, i32 ${index}\nstore ${type} %r${index}, ptr %p${index}`,
  );
  const text = `define ptx_kernel void @k(ptr %out, ${kind} %a, ${kind} %b) {\n${body.join("\n")}\nret void\n}`;
  const cpu = new Cpu();
  const { kernels } = new Compilation(text, { fileName: "k.ll" }).translate();
  const program = cpu.load({ ...readIr(text), unoptimized: true, locate: () => undefined }, { kernels, variables: [] });
  const value = fc.oneof(fc.bigInt(-70n, 70n), fc.bigInt(-(2n ** 63n), 2n ** 63n)).map((each) => wrap(kind, each));
  fc.assert(
    fc.property(value, value.filter(Boolean), (a, b) => {
      const out = new BigInt64Array(rows.length);
      program.kernel("k").launch({ grid: 1, block: 1 }, out, a, b);
      expect(rows.map(([, type], index) => wrap(type, out[index]))).toEqual(rows.map(([, , meaning]) => meaning(a, b)));
    }),
    { seed: 1 },
  );
});

test.each(casesIn("test/cases/abi").slice(-11))(
  "runs $name before any pass, with 64 lanes and either address map",
  (each) => {
    for (const addressMap of ["generic-zero", "private-zero"] as const) {
      const compilation = new Compilation(each.source, { arch: "gfx942", addressMap, kernels: [each.kernel] });
      expect(checkModule(each.stem, compilation.translate(), compilation.target)).toEqual([]);
    }
  },
);

test.each([0, 2] as const)("the bits of a NaN or of a tagged pointer pass through at -O%i", (optimize) => {
  const source = `template <class T> __noinline__ __device__ T pass(T x) { return x; }
    __global__ void k(float* f, double* d, char** p) { f[1] = -pass(f[0]); d[1] = pass(d[0]); p[1] = pass(p[0]) + 1; }`;
  const buffers = {
    f: { type: "u32", data: [0x7f800001, 0] },
    d: { type: "u64", data: ["18442240474082181121", 0] },
    p: { type: "u64", data: ["12379739850550389709", 0] },
  };
  const result = run(source, { kernel: "k", buffers, args: ["f", "d", "p"] }, { optimize }).buffers;
  expect([result.f[1], result.d[1], result.p[1]]).toEqual([0xff800001, 18442240474082181121n, 12379739850550389710n]);
});

test("names and strings stay data", () => {
  const source = `__device__ int memory = 1, thread = 2; __noinline__ __device__ int yield(int function) { return function; }
    extern "C" __global__ void constructor(int* at) { *at = yield(memory + thread); printf("\`\${1}\\"*/\\n"); }`;
  const buffers = { ["__proto__`"]: { type: "i32", length: 1 } };
  const result = run(source, { kernel: "constructor", buffers, args: ["__proto__`"] }, { optimize: 0 });
  expect(result).toMatchObject({ buffers: { "__proto__`": [3] }, stdout: '`${1}"*/\n' });
});

test("a long chain of branches needs no depth", () => {
  const arms = repeat(3000, (index) => `if (n == ${index}) *out = ${index * 3};`, " else ");
  const launch = { kernel: "k", buffers: { out: { type: "i32", length: 1 } }, args: ["out", 2999] };
  expect(run(`__global__ void k(int* out, int n) { ${arms} }`, launch, { optimize: 0 }).buffers.out).toEqual([8997]);
});

test("the lanes of a warp print together, statement by statement", () => {
  const source = `__global__ void k() { for (int i = 0; i < 2; i++) { if (threadIdx.x) printf("b"); printf("%d", i); } }`;
  expect(run(source, { kernel: "k", block: [3] }).stdout).toBe("bb000bb111");
});
