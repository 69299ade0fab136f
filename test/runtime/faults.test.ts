/** In each kernel, `// here` marks the line at which its fault must be reported. */
import { describe, expect, test } from "vitest";
import { Cpu } from "../../driver/cpu.ts";
import { KernelFault } from "../../runtime/errors.ts";
import { run } from "../support/run.ts";

const LAUNCH = {
  kernel: "k",
  block: [64],
  buffers: { out: { type: "i32", length: 64 }, in: { type: "i32", length: 64, random: [1, 100] } },
  args: ["out", "in", null, 1],
};

const kernelOf = (body: string, before = "") =>
  `${before}\n__global__ void k(int* out, const int* in, int* none, int one) {\nint t = threadIdx.x;\n${body}\n}`;

const start = (source: string, { optimize = 0, on = "ir", arch = "sm_90", launch = {}, ...cpu } = {}) =>
  run(source, { ...LAUNCH, ...launch }, { fileName: "k.cu", optimize, arch }, { on, maxSteps: 5e6, ...cpu });

function faultOf(source: string, options?: object): KernelFault {
  try {
    start(source, options);
  } catch (thrown) {
    if (thrown instanceof KernelFault) return thrown;
    throw thrown;
  }
  return expect.unreachable("no fault was found");
}

const WAYS = [
  { optimize: 0, on: "ir" },
  { optimize: 2, on: "ir" },
  { optimize: 0, on: "emulator" },
  { optimize: 2, on: "emulator" },
];

/** `onlyUnoptimized`: an optimiser may rightly remove the fault. */
const FAULTS = {
  "a write past a buffer": { kind: "out-of-bounds", thread: 63, body: "out[t + 1] = t; // here" },
  "a read before a buffer": { kind: "out-of-bounds", thread: 0, body: "int x = in[t - one]; // here\nout[t] = x;" },
  "a read far past a buffer": { kind: "out-of-bounds", thread: 0, body: "out[t] = in[one << 30]; // here" },
  "a write past a shared array, towards the next": {
    kind: "out-of-bounds",
    thread: 32,
    body: "__shared__ int a[32], b[64];\nb[t] = t;\na[t] = t; // here\n__syncthreads();\nout[t] = a[t / 2] + b[63 - t];",
  },
  "a write past dynamic shared memory": {
    kind: "out-of-bounds",
    thread: 4,
    launch: { sharedBytes: 16 },
    body: "extern __shared__ int s[];\ns[t] = t; // here",
  },
  "a read past a private array": {
    kind: "out-of-bounds",
    thread: 4,
    onlyUnoptimized: true,
    body: "int a[4] = {in[0], in[1], in[2], in[3]};\nout[t] = a[t]; // here",
  },
  "a read of freed memory": {
    kind: "out-of-bounds",
    body: "int* p = (int*)malloc(4);\n*p = t;\nfree(p);\nout[t] = *(volatile int*)p; // here",
  },
  "a fault inside a callee": {
    kind: "out-of-bounds",
    before: "__noinline__ __device__ int at(const int* p, int i) {\nreturn p[i]; // here\n}",
    body: "out[t] = at(in, 64 + t);",
  },
  "a fault inside the library": { kind: "out-of-bounds", body: "atomicAdd(out + 64, 1); // here" },
  "a misaligned word": { kind: "misaligned", body: "out[t] = *(const int*)((const char*)in + one); // here" },
  "a misaligned vector": { kind: "misaligned", body: "((int4*)out)[0] = *(const int4*)(in + one); // here" },
  "a null pointer": { kind: "null", thread: 5, body: "if (t == 5)\nnone[3] = 1; // here" },
  "a call through null": { kind: "null", body: "out[t] = ((int (*)(int))none)(t); // here" },
  "a write to constant memory": {
    kind: "invalid-access",
    onlyUnoptimized: true,
    before: "__constant__ int table[64];",
    body: "int* p = table;\np[t] = 1; // here",
  },
  "a read after another thread's write": {
    kind: "race",
    thread: 1,
    body: "__shared__ int s[64];\ns[t] = in[t];\nout[t] = s[t / 2]; // here",
  },
  "a race that first shows as an uninitialised read": {
    kind: "race",
    body: "__shared__ int s[64];\ns[t] = in[t]; // here\nout[t] = s[63 - t] + 1;",
  },
  "a write after another thread's read": {
    kind: "race",
    body: "__shared__ int s[64];\ns[t] = in[t];\n__syncthreads();\nint x = s[(t + 1) % 64];\ns[t] = x + 1; // here\nout[t] = x;",
  },
  "two writes": { kind: "race", body: "__shared__ int s;\ns = t; // here\n__syncthreads();\nout[t] = s;" },
  "a race between warps, with __syncwarp": {
    kind: "race",
    body: "__shared__ int s[64];\ns[t] = in[t];\n__syncwarp();\nout[t] = s[t % 32]; // here",
  },
  "a plain read of an atomic counter": {
    kind: "race",
    body: "__shared__ int s;\nif (t == 0) s = 0;\n__syncthreads();\nif (t == 0) out[0] = s;\nif (t == 40) atomicAdd(&s, 1); // here",
  },
  "a read through the read-only cache of what the launch has written": {
    kind: "race",
    thread: 1,
    body: "int x = __ldg(out + t / 2); // here\nout[t] = x + 1;",
  },
  "uninitialised shared memory in arithmetic": {
    kind: "uninitialized",
    thread: 32,
    body: "__shared__ int s[64];\nif (t < 32) s[t] = t;\n__syncthreads();\nint x = s[t];\nint y = x * 3; // here\nout[t] = y;",
  },
  "uninitialised shared memory as a result": {
    kind: "uninitialized",
    body: "__shared__ int s[64];\nif (t > 0) s[t] = t;\n__syncthreads();\nout[t] = s[t]; // here",
  },
  "an uninitialised counter": { kind: "uninitialized", body: "__shared__ int s;\nout[t] = atomicAdd(&s, 1); // here" },
  "shared memory that only an earlier block wrote": {
    kind: "uninitialized",
    launch: { grid: [2] },
    body: "__shared__ int s[64];\nif (blockIdx.x == 0) s[t] = t;\n__syncthreads();\nout[t] = s[t ^ 1] + 1; // here",
  },
  "an atomic that does not wait for its counter to be cleared": {
    kind: "race",
    body: "__shared__ int s;\nif (t == 0) s = 0;\natomicAdd(&s, 1); // here\n__syncthreads();\nout[t] = s;",
  },
  "an atomic that does not wait for its counter to be read": {
    kind: "race",
    body: "__shared__ int s;\nif (t == 0) s = 0;\n__syncthreads();\nif (t == 0) out[0] = s;\natomicAdd(&s, 1); // here",
  },
  "an uninitialised variable in a branch": {
    kind: "uninitialized",
    thread: 1,
    onlyUnoptimized: true,
    body: "int x;\nif (t == 0) x = 1;\nint y = x;\nif (y) // here\nout[t] = 1;",
  },
  "a variable that only an earlier round wrote": {
    kind: "uninitialized",
    onlyUnoptimized: true,
    body: "for (int i = 0; i < 2; i++) {\nint a[2];\na[i] = t;\nout[t] += a[0]; // here\n}",
  },
  "a variable that only an earlier inlined call wrote": {
    kind: "uninitialized",
    onlyUnoptimized: true,
    before: "__forceinline__ __device__ int f(int i) {\nint x;\nif (i == 0) x = 1;\nreturn x + 1; // here\n}",
    body: "for (int i = 0; i < 2; i++) out[t] = f(i);",
  },
  "a member that only an earlier temporary had set": {
    kind: "uninitialized",
    onlyUnoptimized: true,
    before: "struct S { int x; __device__ S(int i) { if (i == 0) x = 1; } };",
    body: "for (int i = 0; i < 2; i++)\nout[t] = S(i).x + 1; // here",
  },
  "a variable whose declaration a jump passes": {
    kind: "uninitialized",
    onlyUnoptimized: true,
    body: "for (int i = 0; i < 2; i++) switch (i) {\ncase 0: int x; x = t; break;\ncase 1: out[t] = x + 1; // here\n}",
  },
  "an uninitialised index": {
    kind: "uninitialized",
    onlyUnoptimized: true,
    body: "int a[2];\na[0] = 0;\nout[a[one]] = 1; // here",
  },
  "an uninitialised bit-field": {
    kind: "uninitialized",
    onlyUnoptimized: true,
    body: "struct { unsigned a : 3, b : 3; } s;\ns.a = t;\nout[t] = s.a;\nout[t] += s.b; // here",
  },
  "a division by zero": { kind: "uninitialized", thread: 7, body: "int q = in[t] / (t - 7); // here\nout[t] = q;" },
  "two barriers": {
    kind: "divergent-barrier",
    onlyUnoptimized: true,
    body: "if (t < 16) {\n__syncthreads(); // here\n} else {\n__syncthreads();\n}",
  },
  "a barrier that some go round": {
    kind: "divergent-barrier",
    body: "if (t < 16) {\n__syncthreads(); // here\n}\nout[t] = 1;",
  },
  "a barrier in a loop of differing lengths": {
    kind: "divergent-barrier",
    body: "for (int i = 0; i <= t % 2; i++)\n__syncthreads(); // here\nout[t] = 1;",
  },
  "one barrier, reached by two calls": {
    kind: "divergent-barrier",
    onlyUnoptimized: true,
    before: "__noinline__ __device__ void wait() { __syncthreads(); }",
    body: "if (t < 16)\nwait(); // here\nelse\nwait();",
  },
  "a mask that names a lane at a barrier": {
    kind: "deadlock",
    body: "if (t % 32 < 16)\nout[t] = __shfl_sync(~0u, t, 0); // here\n__syncthreads();",
  },
  "a flag that is never set": { kind: "deadlock", body: "while (!*(volatile int*)out) {} // here" },
  "a lock that is never released": { kind: "deadlock", body: "while (atomicCAS(out, 0, 1) != 0) {} // here" },
  "an endless loop": {
    kind: "step-limit",
    body: "for (unsigned i = 0; i != one; i += 2) out[t] += in[i & 63]; // here",
  },
  "an endless loop that polls, in many blocks": {
    kind: "step-limit",
    launch: { grid: [500] },
    body: "while (atomicAdd(out, 2) != one) {} // here",
  },
  "endless recursion": {
    kind: "stack-overflow",
    before: "__device__ int down(int* p, int n) { return *p = n ? down(p, n + 2) + down(p, n + 4) : 0; } // here",
    body: "out[t] = down(out, one);",
  },
  "a failed assertion": { kind: "assertion", thread: 9, body: "assert(t != 9); // here" },
  "a trap": { kind: "trap", body: "if (one) __trap(); // here" },
  "an instruction that the CPU lacks": { kind: "unsupported", body: 'asm volatile("pmevent 1;"); // here' },
};

describe.each(Object.entries(FAULTS))("%s", (_, { kind, thread, body, before, launch, onlyUnoptimized }) => {
  const source = kernelOf(body, before);
  test.each(WAYS.filter(({ optimize }) => optimize === 0 || !onlyUnoptimized))("-O$optimize on $on", (way) => {
    const fault = faultOf(source, { ...way, launch });
    expect(fault.kind, fault.message).toBe(kind);
    expect(fault.diagnostic.location?.lineText, fault.message).toContain("// here");
    if (thread !== undefined) expect(fault.thread[0]).toBe(thread);
  });
});

/** The others are NVIDIA's rules, or end as a trap on AMD. */
const AMD_KINDS = ["out-of-bounds", "misaligned", "null", "race", "uninitialized", "divergent-barrier"];

test.each(Object.entries(FAULTS).filter(([, { kind }]) => AMD_KINDS.includes(kind)))(
  "the AMD emulator finds %s",
  (_, { kind, body, before, launch }) => {
    const fault = faultOf(kernelOf(body, before), { optimize: 2, on: "emulator", arch: "gfx1100", launch });
    expect(fault.kind, fault.message).toBe(kind);
    expect(fault.diagnostic.location?.lineText, fault.message).toContain("// here");
  },
);

const CORRECT = {
  "an early return before a barrier":
    "__shared__ int s[64];\nif (t >= 40) { out[t] = 0; return; }\ns[t] = t;\n__syncthreads();\nout[t] = s[39 - t];",
  "a return from a loop with a barrier": "for (int i = 0; ; i++) { out[t] = i; if (i > t) return; __syncthreads(); }",
  "a struct copied with its padding and an unset field":
    "struct S { char c; double d; int unset, n; } a, b;\na.c = t; a.d = t; a.n = 1;\nb = a;\nif (t < 8) ((S*)out)[t] = b;",
  "uninitialised shared memory that is copied and ignored":
    "__shared__ int s[64];\nif (t < 32) s[t] = t;\n__syncthreads();\nint x = s[t ^ 1];\nout[t] = t < 32 ? x * 2 : 0;",
  "bit-fields set one by one":
    "struct { int a : 3, b : 9, c : 4; } s;\ns.b = t; s.a = 1; s.b += in[t];\nout[t] = s.a + s.b;",
  "an update in place through the read-only cache, beside written bytes":
    "((char*)out)[4 * t] = 1;\nout[t] = __ldg((char*)(out + t) + 1) + 1;",
  "neighbouring bytes":
    "__shared__ char s[64];\ns[t] = t;\nout[t] = s[t];\n__syncthreads();\nout[t] += ((int*)s)[t / 4];",
  "the same value from every thread":
    "__shared__ int any;\nif (t == 0) any = 0;\n__syncthreads();\nif (in[t] > 5) any = 1;\n__syncthreads();\nout[t] = any;",
  "an exchange within a warp":
    "__shared__ int s[64];\ns[t] = t;\n__syncwarp();\nout[t] = s[t ^ 31];\n__syncwarp();\ns[t] = 0;",
  "a lock in shared memory": `__shared__ int lock, sum;\nif (t == 0) lock = sum = 0;\n__syncthreads();
    while (atomicCAS(&lock, 0, 1)) {}\n__threadfence_block(); sum += t; __threadfence_block();\natomicExch(&lock, 0);
    __syncthreads();\nassert(sum == 2016);`,
  "a message between warps": `__shared__ int data; __shared__ volatile int ready;\nif (t == 0) ready = 0;\n__syncthreads();
    if (t == 63) { data = 7; __threadfence_block(); ready = 1; }\nif (t == 0) { while (!ready) {} assert(data == 7); }`,
  "a volatile sum that counts on a warp being in step": `__shared__ volatile int s[64];\ns[t] = t;\n__syncthreads();
    if (t < 32) for (int d = 32; d; d /= 2) s[t] += s[t + d];\nif (t == 0) assert(s[0] == 2016);`,
  "a barrier across the grid": `if (t == 0) { atomicAdd(out, 1); while (atomicAdd(out, 0) < gridDim.x) {} }
    __syncthreads();\nassert(*(volatile int*)out == gridDim.x);`,
  "a long volatile walk that writes nothing until its end": `int sum = 0;
    for (int i = 0; i < 2000; i++) sum += ((const volatile int*)in)[i / 32];\nout[t] = sum;`,
  "a division by zero whose result is not used": "int q = in[t] / (t - 7);\nout[t] = t == 7 ? 0 : q;",
  "lanes that come together again": `for (int i = 0; i < 3; i++) {
    if (t % 2) { out[t] += in[t]; assert(__activemask() == 0xaaaaaaaa); }\nassert(__activemask() == ~0u); }`,
};

describe.each(Object.entries(CORRECT))("no report for %s", (name, body) => {
  test.each(WAYS)("-O$optimize on $on", (way) => {
    const launch = { grid: [name.includes("grid") ? 20 : 1] };
    expect(() => start(kernelOf(body), { ...way, launch })).not.toThrow();
  });
});

test.each(["sm_90", "gfx942"])("no report for what an earlier launch on %s left in memory", (arch) => {
  const source = `static __device__ int* kept;
    static __device__ int (*step)(int);
    __device__ int twice(int x) { return 2 * x; }
    __global__ void k(int* out) {
      static int launches;
      if (launches++ == 0) kept = (int*)malloc(4), *kept = 1, step = twice;
      *out = ++*kept;
      if (launches == 3) *out = step(*kept), free(kept);
    }`;
  const kernel = new Cpu({ on: "emulator" }).compile(source, { arch, optimize: 0 }).kernel("k");
  const out = new Int32Array(1);
  for (let launch = 0; launch < 3; launch++) kernel.launch({ grid: 1, block: 1 }, out);
  expect(out[0]).toBe(8);
});

test("a report has the line, the object, the thread and the other access", () => {
  expect(faultOf(kernelOf("__shared__ int s[64];\ns[t] = in[t];\nout[t] = s[t / 2];")).message).toMatchInlineSnapshot(`
    "k.cu:6:10: error: race: no barrier stands between this read at offset 0 of shared variable 's' and a write by thread (0, 0, 0), in thread (1, 0, 0) of block (0, 0, 0)
        6 | out[t] = s[t / 2];
          |          ^
    k.cu:5:6: note: the write by thread (0, 0, 0)
        5 | s[t] = in[t];
          |      ^"
  `);
  expect(faultOf(kernelOf("out[t + 64 * blockIdx.y] = 0;"), { launch: { grid: [1, 2] } }).message)
    .toMatchInlineSnapshot(`
    "k.cu:4:26: error: out-of-bounds write of 4 bytes at offset 256 of buffer 'out', which has 256 bytes, in thread (0, 0, 0) of block (0, 1, 0)
        4 | out[t + 64 * blockIdx.y] = 0;
          |                          ^"
  `);
  expect(faultOf(kernelOf("__shared__ int s[64];\ns[t - 1] = 0;")).message).toMatchInlineSnapshot(`
    "k.cu:5:10: error: out-of-bounds write of 4 bytes at offset -4 of shared variable 's', which has 256 bytes, in thread (0, 0, 0) of block (0, 0, 0)
        5 | s[t - 1] = 0;
          |          ^"
  `);
});

test("faults are found with 64 lanes too", () => {
  const source = kernelOf("__shared__ int s[64];\ns[t] = in[t];\nout[t] = s[t / 2];");
  expect(faultOf(source, { arch: "gfx942" }).kind).toBe("race");
});

test("the step limit can be raised, and the checks turned off", () => {
  const long = kernelOf("if (t == 0) for (int i = 0; i < 300000; i++) out[0] += one;");
  expect(faultOf(long, { maxSteps: 1e6 }).kind).toBe("step-limit");
  expect(start(long, { maxSteps: 1e8 }).buffers.out[0]).toBe(300000);
  const racy = kernelOf("__shared__ int s[64];\ns[t] = t;\nout[t] = s[t / 2] + s[63] * 0;");
  expect(start(racy, { checks: false }).buffers.out[8]).toBe(4);
});
