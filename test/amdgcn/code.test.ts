/** What the code must look like, and the corners of control flow and calls. */
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { run } from "../support/run.ts";
import { repeat } from "../support/text.ts";
import { FEW_REGISTERS } from "./builds.ts";

const kernel = (body: string, before = "") =>
  `${before}\n__global__ void k(int* p, int n) { int t = threadIdx.x; ${body} }`;

describe.each(["gfx1100", "gfx942"])("on %s", (arch) => {
  const build = (body: string, options = {}) => compile(kernel(body), { arch, fileName: "k.hip", ...options });

  test("uniform loops and branches leave EXEC alone", () => {
    const { code } = build("for (int i = 0; i < n; i++) if (i & n) p[t] += i; else p[t + 64] = 0;");
    expect(code).toMatch(/s_cbranch_scc/);
    expect(code).not.toMatch(/saveexec|s_cbranch_exec|\s(exec|exec_lo),/);
  });

  test("a uniform load is scalar only until memory may have changed", () => {
    expect(build("p[t] = p[n];").code).not.toMatch(/global_load/);
    expect(build("p[t] = 1; __syncthreads(); p[t + 64] = p[n];").code).toMatch(/global_load/);
  });

  test("a thread's index is an offset from a scalar base", () => {
    expect(build("p[t + 3] = n;").code).toMatch(/global_store\w+ v\d+, v\d+, s\[\d+:\d+\] offset:12/);
  });

  test("neighbouring words are one access, but not across a volatile one", () => {
    expect(build("p[3 * t] = p[3 * t + 1] = p[3 * t + 2] = n;").code).toMatch(/global_store_(b96|dwordx3)/);
    const shared = "__shared__ int s[99]; T* q = s; q[t] = 1; q[t + 1] = n; __syncthreads(); p[t] = s[n];";
    expect(build(`typedef int T; ${shared}`).code).toMatch(/ds_(store_2addr|write2)/);
    expect(build(`typedef volatile int T; ${shared}`).code).not.toMatch(/ds_(store_2addr|write2)/);
  });

  test("an index that all lanes share chooses a register without selects", () => {
    const { code } = build("int a[8] = {}; for (int i = 0; i < n; i++) a[i & 7] += t; p[t] = a[n & 7];");
    expect(code).toMatch(/v_movreld|s_set_gpr_idx_on/);
    expect(code).not.toMatch(/cndmask/);
  });

  test("neighbouring floats are packed where the chip can", () => {
    const { code } = build("float2* q = (float2*)p; float2 v = q[t]; q[t] = {v.x * t + 1, v.y * t + 1};");
    expect(code.includes("v_pk_fma_f32")).toBe(arch === "gfx942");
  });

  test("lanes that DPP leaves out keep their value when it is spilled", () => {
    const body = `int v[20]; _Pragma("unroll") for (int i = 0; i < 20; i++) v[i] = p[t] + i * t;
      _Pragma("unroll") for (int i = 0; i < 20; i++) asm volatile("v_mov_b32_dpp %0, %1 row_shr:1" : "+v"(v[i]) : "v"(t));
      _Pragma("unroll") for (int i = 0; i < 20; i++) ((volatile int*)p)[t] += v[i];`;
    const launch = { kernel: "k", block: [32], buffers: { p: { type: "i32", length: 32, fill: 1 } }, args: ["p", 7] };
    const options = { arch, fileName: "k.hip", registers: FEW_REGISTERS };
    const { p } = run(kernel(body), launch, options, { on: "emulator" }).buffers;
    expect([p[0], p[2], p[16]]).toEqual([21, 21, 21 + 190 * 16]);
  });

  test("an index that is too great for one vector still names one member of a longer one", () => {
    const source = `define amdgpu_kernel void @k(ptr addrspace(1) %p) {
      %t = call i32 @llvm.amdgcn.workitem.id.x()
      %i = add i32 %t, 32
      %short = insertelement <2 x i32> zeroinitializer, i32 5, i32 %i
      %long = insertelement <40 x i32> zeroinitializer, i32 7, i32 %i
      %wild = extractelement <2 x i32> %short, i32 %t
      %tame = extractelement <40 x i32> %long, i32 %t
      %fits = icmp eq i32 %t, 99
      %chosen = select i1 %fits, i32 %wild, i32 %tame
      %cell = getelementptr i32, ptr addrspace(1) %p, i32 %t
      store i32 %chosen, ptr addrspace(1) %cell
      ret void
    }
    declare i32 @llvm.amdgcn.workitem.id.x()`;
    const launch = { kernel: "k", block: [2], buffers: { p: { type: "i32", length: 2, fill: 1 } }, args: ["p"] };
    const { p } = run(source, launch, { arch, fileName: "k.ll", optimize: 0 }, { on: "emulator" }).buffers;
    expect([...p]).toEqual([0, 0]);
  });

  test("a pair of halves is one operand", () => {
    const source = `#include <hip/hip_fp16.h>
      __global__ void k(__half2* p, int n) { __half2 sum = {}; for (int i = 0; i < n; i++) sum = __hfma2(sum, p[i] - sum, p[i]); p[0] = sum; }`;
    const { code } = compile(source, { arch, fileName: "k.hip" });
    expect(code).toMatch(/v_pk_fma_f16/);
    expect(code).not.toMatch(/v_perm|v_lshrrev/);
  });

  test("-maxrregcount is kept to, by spilling", () => {
    const body =
      "int v[40]; for (int i = 0; i < 40; i++) v[i] = p[t + 64 * i]; __syncthreads(); for (int i = 0; i < 40; i++) p[t + 65 * i] = v[i];";
    const unrolled = body.replaceAll("for", '_Pragma("unroll") for');
    expect(build(unrolled).kernels[0].machine).toMatchObject({ scratchBytes: 0 });
    const { machine } = build(unrolled, { maxRegisters: 24 }).kernels[0];
    expect(machine.vgprs).toBeLessThanOrEqual(24);
    expect(machine.spilledVgprs).toBeGreaterThan(0);
  });

  test("the zeros that end a variable take one line", () => {
    const { code } = compile(kernel("p[t] = big[n];", "__device__ char big[100000] = {1, 0, 2};"), { arch });
    expect(code).toContain("\t.byte 1, 0, 2\n\t.zero 99997\n");
  });

  test("--line-info gets a warning", () => {
    const { diagnostics } = build("p[t] = n;", { lineInfo: true });
    expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("--line-info") }]);
  });

  test("more private memory than a wave can have is refused", () => {
    expect(() => build("volatile int big[70000]; big[t] = n; p[t] = big[n];")).toThrow(
      /needs 280000 bytes of private memory/,
    );
  });

  test.each([
    [
      "a uniform value that leaves a divergent loop",
      "int i = 0; bool odd; do odd = ++i & 1; while (i * n < t); p[t] = 2 * i + odd;",
    ],
    [
      "a cycle with two ways in",
      "int x = t; if (t & 1) goto b; a: x += n; if (x % 5) goto b; x++; b: x += 2; if (x < 90) goto a; p[t] = x;",
    ],
    [
      "a machine that can start in any state",
      `int x = t, y = n; long z = 1; switch (t % 9) { ${repeat(9, (i) => `case ${i}: goto s${i};`)} }
        ${repeat(9, (i) => `s${i}: ${["x += y", "y ^= x", "z += z + x"][i % 3]}; if (++n < 40 && x & ${i}) goto s${(5 * i + 2) % 9};`)} p[t] = x + 3 * y + z;`,
    ],
    ["a loop that never ends, and is not entered", "if (t > 500) for (;;) atomicAdd(p, 1); p[t] = t;"],
    [
      "leaving two loops at once",
      "int i, j; for (i = 0; i < n; i++) for (j = 0; j < n; j++) if (i * j > t) goto out; out: p[t] = 16 * i + j;",
    ],
    [
      "a pointer before the first private variable",
      "int s[200]; for (int i = 0; i < 200; i++) s[i] = t + i * n; p[t] = get(s + t % 3 - 1);",
      "__device__ __noinline__ int get(int* q) { return q[1] + q[5]; }",
    ],
    [
      "a generic pointer before the first shared variable",
      "__shared__ int s[70]; s[t] = t; __syncthreads(); p[t] = get((n > 100 ? p : s) - 1);",
      "__device__ __noinline__ int get(int* q) { return q[1] + q[5]; }",
    ],
    [
      "more places to wait at than there are masks",
      `int x = t; switch (t) { ${repeat(80, (i) => `case ${i}: x = x * 3 + ${i}; p[t] ^= x;`)} } p[t] += x;`,
    ],
    [
      "a loop with as many ways out",
      `int x = t, i = 0; for (; i < n; i++) { ${repeat(60, (i) => `if (x % 97 == ${i}) { p[t] = x * ${i}; break; } x += i + 5;`)} } p[t] += i;`,
    ],
    [
      "arrays that all lanes index alike",
      "int a[9]; long b[5]; for (int i = 0; i < 9; i++) a[i] = t * i, b[i % 5] = t + (1l << 40) * i; for (int i = 0; i < 3 * n; i++) a[i % 9] += b[i % 5] >> 38, b[i % 4] -= a[i % 7]; p[t] = a[n] + a[n - 7] + b[n - 5];",
    ],
    [
      "an index that overflows where it is not used",
      "int a[8], s = 0, u = n * 0x9000005 & 0x7fffffff; for (int i = 0; i < 8; i++) a[i] = p[t] + i * t; for (int i = 0; i < t; i++) { if (i > u) s += a[min(u * 3, 7)]; s = s * 3 + 1; } p[t] = s;",
    ],
    [
      "bytes that are read and written as words, anywhere",
      "char b[19]; for (int i = 0; i < 19; i++) b[i] = t + i; int x; short h = t * 77; memcpy(b + t % 16, &n, 4); memcpy(b + t % 18, &h, 2); memset(b + t % 9, 5, t % 4); memcpy(&x, b + t / 2 % 16, 4); p[t] = x + b[18];",
    ],
    [
      "floats in pairs",
      "__shared__ float4 s[70]; s[t] = {1.f * t, 2.f, -3.f * t, 4.f}; __syncthreads(); float a = 0, b = 1, c = 2, d = 3; for (int i = 0; i < n; i++) { float4 u = s[i], v = s[t]; a += u.y * v.x; b += u.y * v.y; c -= u.w * (v.z - u.x); d += u.z * (v.w + u.y); } p[t] = a + 2 * b + 3 * c + 4 * d;",
    ],
    [
      "what one instruction can do for two",
      "int x = (t - 35) * 1001, y = x ^ n; p[t] = x / 8 + y / 2 + x % 64 + y / 4096 + (x & ~(t * n)) + min(min(x, n), y) + max(t * 77u, max(0u + y, 9u)) + fmaxf(fmaxf(-x, t), y);",
    ],
    ["atomics on halves of a word", "unsigned short* h = (unsigned short*)p; atomicCAS(h + t, 0, t + 1);"],
    [
      "votes of the whole block",
      "p[t] = __syncthreads_count(t % 3) + 100 * __syncthreads_and(t < 69) + 200 * __syncthreads_or(t == 69);",
    ],
    [
      "the heap",
      "for (int i = 0; i < 3; i++) { int* q = (int*)malloc(4 * t + 4); q[t] = t + i; __syncthreads(); p[t] += q[t]; free(q); } free(0);",
    ],
    [
      "more arguments than registers",
      `auto f = t & 1 ? many<1> : many<2>; p[t] = f(${repeat(20, (at) => `t * ${at}l`, ",")});`,
      `template <int N> __device__ __noinline__ long many(${repeat(20, (at) => `long a${at}`, ",")}) { return N * a0 + a7 - N * a19; }`,
    ],
    [
      "a callee's ids, shared memory and aligned variables",
      "__shared__ int own[70]; own[t] = n; p[t] = inner(t) + own[69 - t];",
      `__device__ __noinline__ int inner(int t) {
        __shared__ int s[70];
        alignas(64) volatile int cell[3] = {1, 2, 3};
        s[threadIdx.x] = t + blockDim.x + gridDim.x + blockIdx.x;
        __syncthreads();
        return s[69 - t] + cell[t % 3] + (unsigned long)cell % 64;
      }`,
    ],
  ])("%s", (_, body, before = "") => {
    const launch = { kernel: "k", block: [70], buffers: { p: { type: "i32", length: 70, fill: 0 } }, args: ["p", 7] };
    const [source, options] = [kernel(body, before), { arch, fileName: "k.hip", verify: true }];
    const wanted = run(source, launch, options).buffers;
    expect(run(source, launch, options, { on: "emulator", checks: false }).buffers).toEqual(wanted);
    expect(
      run(source, launch, { ...options, optimize: 0, registers: FEW_REGISTERS }, { on: "emulator", checks: false })
        .buffers,
    ).toEqual(wanted);
  });
});
