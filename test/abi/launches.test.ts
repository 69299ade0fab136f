/** A launch that worked must still work, and "no stack frame" must not hide something worse. */
import { describe, expect, test } from "vitest";
import { compile, type CompileOptions } from "../../driver/api.ts";
import { run } from "../support/run.ts";

const histogram = (bins: number, { bounds = "", before = "", extra = "" } = {}) => `
  ${before}
  extern "C" __global__ void ${bounds} count(const int* in, int* out, int n) {
    int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    int bins[${bins}] = {};
    ${extra}
    for (int k = 0; k < n; k++) bins[(in[k] + t) % ${bins}] += t;
    __syncthreads();
    out[t] = bins[(in[0] + t) % ${bins}];
  }`;

const build = (source: string, options: CompileOptions = {}) => {
  const { code, kernels } = compile(source, { fileName: "count.cu", arch: "sm_90", ...options });
  return { code, ...kernels[0] };
};

describe.each(["shared", "auto"] as const)("--arrays %s", (arrays) => {
  const bounds = "__launch_bounds__(64)";

  test("sizes shared memory by the launch bound, or by --max-threads", () => {
    expect(build(histogram(32, { bounds }), { arrays })).toMatchObject({ sharedBytes: 8192, privateBytes: 0 });
    expect(build(histogram(32), { arrays, maxThreads: 64 })).toMatchObject({ sharedBytes: 8192, privateBytes: 0 });
  });

  test("does not guess at a block's size", () => {
    expect(build(histogram(32), { arrays }).sharedBytes).toBe(0);
  });

  test("leaves shared memory to a launch that sizes it, even for a callee", () => {
    const before = "__device__ __noinline__ void clear(int t) { extern __shared__ int pool[]; pool[t] = 0; }";
    expect(build(histogram(32, { bounds, before, extra: "clear(t);" }), { arrays }).sharedBytes).toBe(0);
  });

  test("counts what a callee uses", () => {
    const before = "__device__ __noinline__ int swap(int t) { __shared__ int big[11000]; return big[t]++; }";
    expect(build(histogram(32, { bounds, before, extra: "n += swap(t);" }), { arrays }).sharedBytes).toBe(44000);
  });

  test("keeps room for the blocks that the kernel asks to have resident", () => {
    expect(build(histogram(32, { bounds: "__launch_bounds__(64, 32)" }), { arrays }).sharedBytes).toBe(0);
  });

  test("never takes all of an AMD chip's shared memory for one block", () => {
    expect(
      build(histogram(64, { bounds: "__launch_bounds__(256)" }), { arrays, arch: "gfx942", emit: "llvm" }).sharedBytes,
    ).toBe(0);
  });
});

test("without a bound, each of 1,024 threads in three dimensions has a slice of its own", () => {
  expect(build(histogram(3), { arrays: "shared" }).sharedBytes).toBe(3 * 4 * 1024);
  const buffers = { in: { type: "i32", data: [1, 4, 2] }, out: { type: "i32", length: 1024 } };
  const launch = { kernel: "count", block: [4, 16, 16], buffers, args: ["in", "out", 3] };
  const { out } = run(histogram(3), launch, { fileName: "count.cu", arrays: "shared" }).buffers;
  expect(out).toEqual(Array.from({ length: 1024 }, (_, t) => 2 * t));
});

test("a long array does not become a long chain of selects", () => {
  const { code, privateBytes } = build(histogram(66));
  expect(privateBytes).toBe(66 * 4);
  expect(code).not.toContain("selp");
});

test("a kernel with no bound whose array goes to registers can still have 1,024 threads", () => {
  const { code, privateBytes } = build(histogram(16));
  expect(privateBytes).toBe(0);
  expect(code).toContain(".maxnreg 64");
});

test("that limit leaves room for a callee that needs more", () => {
  const before = `__device__ __noinline__ int mix(const int* in, int n) {
    int words[80];
    _Pragma("unroll") for (int k = 0; k < 80; k++) words[k] = in[k];
    for (int round = 0; round < n; round++) _Pragma("unroll") for (int k = 0; k < 80; k++) words[k] *= words[(k + 1) % 80];
    return words[0];
  }`;
  expect(build(histogram(16, { before, extra: "n += mix(in, n);" })).code).toContain(".maxnreg 128");
});

test("a callee reads a kernel's argument as an entry's, and its own as its own", () => {
  const { code } = build(`
    struct Row { int cell[40]; };
    __device__ __noinline__ int peek(const Row& row, int k) { return row.cell[0] + row.cell[k]; }
    __device__ __noinline__ int poke(Row row, int k) { row.cell[k]++; return peek(row, k / 2); }
    __global__ void both(Row row, int* out, int k) { *out = peek(row, k) + poke(row, k); }`);
  const callees = code.slice(code.indexOf(".entry")).split(".func").slice(1);
  expect(callees.map((body) => [...new Set(body.match(/(ld|cvta)\.(param\S*(?=\.)|local)/g))].sort())).toEqual([
    ["cvta.param", "ld.param::entry"],
    ["ld.local"],
    ["ld.local"],
  ]);
});
