/** The launch API. The CPU's two executors always take these tests, and a GPU does where there is one. */
import { afterAll, describe, expect, test } from "vitest";
import { Cpu, KernelFault } from "../../driver/cpu-api.ts";
import { Gpu } from "../../driver/gpu-api.ts";
import { HAS_CARD } from "../support/tools.ts";

const SOURCE = `
#include <cuda_fp16.h>
struct Affine { const float* x; float scale; half shift; int skip[2]; bool on; int small : 3; };
__constant__ float bias[2];
__device__ struct { unsigned calls; long long last; } record;

__global__ void apply(Affine a, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && a.on && i != a.skip[1]) y[i] = a.scale * a.x[i] + float(a.shift) + bias[1] + a.small;
}
__global__ void note(long long value) { record.calls++; record.last = value; }
template <class T> __global__ void __launch_bounds__(64) twice(T* x) { x[threadIdx.x] *= 2; }
__global__ void reverse(int* x) {
  extern __shared__ int s[];
  s[threadIdx.x * 400] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = s[(blockDim.x - 1 - threadIdx.x) * 400];
}`;

const DEVICES = { ir: () => new Cpu(), emulator: () => new Cpu({ on: "emulator" }), gpu: () => new Gpu() };
const ONE = { grid: 1, block: 1 };

for (const [name, open] of Object.entries(DEVICES)) {
  describe.skipIf(name === "gpu" && !HAS_CARD)(name, () => {
    let opened: Cpu | Gpu | undefined;
    const device = () => (opened ??= open());
    const load = () => device().compile(SOURCE, { kernels: ["apply", "note", "twice<float>", "reverse"] });
    afterAll(() => opened?.dispose());

    test("takes typed arrays, numbers and objects", () => {
      const y = new Float32Array(3);
      const affine = { x: Float32Array.of(1, 2, 3), scale: 2, shift: 0.5, skip: [0, 1], on: true, small: -3 };
      load()
        .kernel("apply")
        .launch({ grid: 2, block: [2, 1] }, affine, y, 3);
      expect([...y]).toEqual([-0.5, 0, 3.5]);
    });

    test("takes a struct of one array as that array, or as a list of its fields", () => {
      const source = "struct Row { int x[2]; }; __global__ void k(Row a, Row b, int* y) { *y = a.x[1] + b.x[1]; }";
      const y = new Int32Array(1);
      device()
        .compile(source)
        .kernel("k")
        .launch(ONE, [1, 2], [[10, 20]], y);
      expect([...y]).toEqual([22]);
    });

    test("kernels share buffers, views and variables", () => {
      const program = load();
      const x = device().upload(Float32Array.of(1, 2, 3, 4));
      const y = device().allocate("f32", 5);
      program.variable("bias").write([0, 100]);
      program.kernel("twice<float>").launch({ grid: 1, block: 2 }, x.view(2));
      program.kernel("apply").launch({ grid: 1, block: 4 }, { x, scale: 1, skip: [0, -1], on: 1 }, y.view(1), 4);
      y.view(0, 1).write(Float32Array.of(7));
      expect([...y.read()]).toEqual([7, 101, 102, 106, 108]);
      for (const value of [1n, -(2n ** 62n) - 1n]) program.kernel("note").launch(ONE, value);
      expect(program.variable("record").read()).toEqual({ calls: 2, last: -(2n ** 62n) - 1n });
    });

    test("gives a block more than 48 KiB of dynamic shared memory", () => {
      const x = Int32Array.from({ length: 32 }, (_, index) => index);
      load().kernel("reverse").launch({ grid: 1, block: 32, sharedBytes: 51200 }, x);
      expect([x[0], x[31]]).toEqual([31, 0]);
    });

    test("times launches", () => {
      const note = load().kernel("note");
      expect(device().time(() => note.launch(ONE, 1))).toBeGreaterThan(0);
    });

    test("refuses a bad launch, and carries on", () => {
      const program = load();
      const twice = program.kernel("twice<float>");
      const x = device().allocate("f32", 128);
      expect(() => program.kernel("thrice")).toThrow("kernel: the program has no 'thrice'; it has ");
      expect(() => twice.launch(ONE)).toThrow("takes 1, but 0 are given");
      expect(() => twice.launch(ONE, [1])).toThrow("args[0]: expected a buffer or null, found a list");
      expect(() => twice.launch(ONE, new Float64Array(1))).toThrow("needs a buffer of f32, not of f64");
      expect(() => twice.launch(ONE, new Cpu().allocate("f32", 1))).toThrow("belongs to another device");
      expect(() => twice.launch({ grid: 1, block: 128 }, x)).toThrow("block: 128 threads are more than the 64");
      expect(() => twice.launch({ ...ONE, sharedBytes: 2 ** 20 }, x)).toThrow("sharedBytes: 1048576 bytes are more");
      expect(() => x.view(100, 29)).toThrow("length: 29 is more than the limit of 28");
      expect(() => x.write(new Int32Array(1))).toThrow("expected a Float32Array");
      expect(() => device().allocate("f64", 2 ** 40)).toThrow("out of memory");
      expect(() => twice.launch(ONE, x)).not.toThrow();
    });

    test("refuses what has been disposed of", () => {
      const own = open();
      const [program, x] = [own.compile(SOURCE), own.allocate("i32", 2)];
      const view = x.view(1);
      x.dispose();
      expect(() => view.read()).toThrow("the buffer has been disposed of");
      expect(() => program.kernel("reverse").launch(ONE, view)).toThrow("args[0]: the buffer has been disposed of");
      program.dispose();
      expect(() => program.kernel("note").launch(ONE, 1)).toThrow("the program has been disposed of");
      own.dispose();
      expect(() => own.allocate("u8", 1)).toThrow("the device has been disposed of");
    });
  });
}

test("the CPU counts, prints, reports progress, and goes on after a fault", () => {
  const [printed, progress] = [[] as string[], [] as number[]];
  const cpu = new Cpu({ print: (text) => printed.push(text), onProgress: (done) => progress.push(done) });
  const source = `__global__ void k(int* x) { x[threadIdx.x] += 1; if (blockIdx.x == 1) printf("%d;", threadIdx.x); }`;
  const kernel = cpu.compile(source).kernel("k");
  const x = cpu.allocate("i32", 2);
  expect(() => kernel.launch({ grid: 1, block: 3 }, x)).toThrow(KernelFault);
  kernel.launch({ grid: 3, block: 2 }, x);
  expect(cpu.counts?.bytes.global.written).toBe(24);
  expect(printed).toEqual(["0;", "1;"]);
  expect(progress).toEqual([1, 2, 3]);
});

test.each(["ir", "emulator"] as const)("optimised code on the %s shows a skipped barrier", (on) => {
  const source = `__global__ void k(int* x) { if (threadIdx.x < x[64]) __syncthreads(); x[threadIdx.x] = 64; }`;
  const kernel = new Cpu({ on }).compile(source).kernel("k");
  const x = new Int32Array(65).fill(32);
  expect(() => kernel.launch({ grid: 1, block: 64 }, x)).toThrow("divergent barrier");
});

test("a launch that is made again at -O0 starts from the same memory, and leaves no trace", () => {
  const printed: string[] = [];
  const cpu = new Cpu({ print: (text) => printed.push(text) });
  const program = cpu.compile(`
    struct Padded { char tag; int value; };
    __device__ int launches;
    __global__ void k(int* count, Padded* out) {
      Padded kept[2];
      kept[0].tag = kept[0].value = kept[1].tag = kept[1].value = 1;
      if (*count != launches || *count > 2) count[1] = 0, count[((int*)kept)[0]] = 0;
      *out = kept[*count & 1];
      printf("%d", ++launches);
      ++*count;
    }`);
  const [count, out] = [cpu.allocate("i32", 2), cpu.allocate("i32", 2)];
  for (let launch = 0; launch < 3; launch++) program.kernel("k").launch({ grid: 1, block: 1 }, count, out);
  expect([count.read()[0], program.variable("launches").read(), printed.join("")]).toEqual([3, 3, "123"]);
});

test.each(["ir", "emulator"] as const)("a __local pointer is given as its size, on the %s", (on) => {
  const source = `__kernel void k(__local int* a, __global int* out, __local int* b) {
    int t = get_local_id(0);
    a[t] = t, b[t] = 10 * t;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = a[1 - t] + b[t];
  }`;
  const kernel = new Cpu({ on }).compile(source, { fileName: "k.cl" }).kernel("k");
  const [shape, out] = [{ grid: 1, block: 2 }, new Int32Array(2)];
  kernel.launch(shape, 8, out, 8);
  expect([...out]).toEqual([1, 10]);
  expect(() => kernel.launch(shape, 8, out, 4)).toThrow("of __local argument 'b', which has 4 bytes");
  expect(() => kernel.launch(shape, out, out, 8)).toThrow("args[0]: a __local pointer is given as a size in bytes");
});

test("the emulator runs PTX, whatever output the options ask for", () => {
  const program = new Cpu({ on: "emulator" }).compile("__global__ void k(int* p) { *p = 7; }", { emit: "llvm" });
  const result = new Int32Array(1);
  program.kernel("k").launch({ grid: 1, block: 1 }, result);
  expect(result[0]).toBe(7);
});
