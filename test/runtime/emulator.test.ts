/** What the recorded cases do not reach. Expected values are worked out from the ISA's text. */
import { expect, test } from "vitest";
import { run } from "../support/run.ts";

const OUT = { kernel: "k", buffers: { out: { type: "u32", length: 256 } }, args: ["out"] };

/** Runs PTX in place of a kernel that takes `out`, whose generic address is in `%out`. */
function runPtx(body: string, before = "", launch = {}) {
  const code = `.version 8.3\n.target sm_90\n.address_size 64\n${before}
    .visible .entry k(.param .u64 out) {
      .reg .pred %p, %q; .reg .b16 %h; .reg .b32 %r<4>; .reg .b64 %out, %a; ld.param.u64 %out, [out];\n${body}\nret; }`;
  return run('extern "C" __global__ void k(unsigned* out) {}', { ...OUT, ...launch }, { code }).buffers.out;
}

test.each([
  ["bfe.s32 %r0, 0x00000f00, 8, 4", 0xffffffff],
  ["bfe.s32 %r0, 0x80000000, 28, 8", 0xfffffff8],
  ["bfe.u32 %r0, -1, 40, 4", 0],
  ["bfi.b32 %r0, 0xff, 0, 28, 8", 0xf0000000],
  ["bfind.s32 %r0, -16", 3],
  ["bfind.u32 %r0, 0", 0xffffffff],
  ["bmsk.clamp.b32 %r0, 4, 8", 0xff0],
  ["prmt.b32 %r0, 0x00008011, 0, 0x9180", 0xff800011],
  ["prmt.b32.f4e %r0, 0x33221100, 0x77665544, 1", 0x44332211],
  ["shf.l.clamp.b32 %r0, 1, 2, 40", 1],
  ["shr.s32 %r0, -8, 99", 0xffffffff],
  ["shl.b16 %h, 1, 65536; cvt.u32.u16 %r0, %h", 1],
  ["mul24.hi.s32 %r0, 0xffffff, 0x10000", 0xffffffff],
  ["sad.u32 %r0, 3, 10, 100", 107],
  ["sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 0", 4],
  // The ISA does not say how these mix, but nvcc's 128-bit division counts on it.
  ["sub.cc.u32 %r1, 1, 0; addc.u32 %r0, 5, 0", 6],
  ["mov.b32 %r1, 0xff010203; mov.b32 %r2, 0x01010101; vadd4.u32.u32.u32.sat %r0, %r1, %r2, %r1", 0xff020304],
  ["setp.lt.and.s32 %p|%q, 2, 1, 1; selp.u32 %r0, 7, 9, %q", 7],
  ["set.ltu.f32.f32 %r0, 0f7FC00000, 0f00000000", 0x3f800000],
  ["min.NaN.f32 %r0, 0f7FC00000, 1.0", 0x7fffffff],
  ["add.ftz.f32 %r0, 0f00000001, 0f00000001", 0],
  ["testp.subnormal.f32 %p, 0f00000001; selp.u32 %r0, 1, 0, %p", 1],
  ["cvt.rzi.s32.f64 %r0, 0d7FF8000000000000", 0x80000000],
  ["cvt.rna.tf32.f32 %r0, 0f3F801000", 0x3f802000],
  ["cvt.rn.satfinite.e4m3x2.f32 %h, 1000.0, -1.0; cvt.u32.u16 %r0, %h", 0x7eb8],
  ["mov.b16 %h, 0x7eb8; cvt.rn.f16x2.e4m3x2 %r0, %h", 0x5f00bc00],
  ["mov.u32 %r1, 1; T: .branchtargets A, B; brx.idx %r1, T; A: trap; B: mov.u32 %r0, 1 << 4", 16],
])("%s", (text, expected) => {
  expect(runPtx(`${text}; st.u32 [%out], %r0;`)[0]).toBe(expected);
});

test("a modifier that it does not know is refused, not ignored", () => {
  expect(() => runPtx("min.xorsign.abs.f32 %r0, 1.0, 2.0;")).toThrow("does not have its modifier .xorsign");
});

test("the first shared variable is at address 0, and cvta does not take that for null", () => {
  const body = `mov.u32 %r0, s; cvt.u64.u32 %a, %r0; cvta.shared.u64 %a, %a; st.u32 [%a], 5;
    ld.shared.u32 %r1, [s]; st.v2.u32 [%out], {%r0, %r1};`;
  expect(runPtx(body, ".shared .u32 s;").slice(0, 2)).toEqual([0, 5]);
});

test("a callee reads a kernel's parameter only with ld.param::entry", () => {
  const callee = (space: string) =>
    `.func f(.reg .b64 %from) { .reg .b64 %x; ld.${space}.u64 %x, [%from]; st.u32 [%x], 3; }`;
  const body = "mov.u64 %a, out; call f, (%a);";
  expect(runPtx(body, callee("param::entry"))[0]).toBe(3);
  expect(() => runPtx(body, callee("param"))).toThrow("private read of parameter 'out', which is in parameter memory");
});

test("an address in the wrong space stops it", () => {
  const body = "cvta.shared.u64 %a, s; cvta.to.global.u64 %a, %a; st.global.u32 [%a], 1;";
  expect(() => runPtx(body, ".shared .u32 s;")).toThrow(
    "global write of shared variable 's', which is in shared memory",
  );
});

test("without line numbers, a fault is reported in the PTX", () => {
  expect(() => runPtx("st.u32 [%out+1024], 1;")).toThrow(/^<ptx>:7:1: error: out-of-bounds/);
});

test("a named barrier orders a producer and a consumer", () => {
  const source = `__global__ void k(unsigned* out) {
    __shared__ unsigned s[32];
    if (threadIdx.x >= 32) { s[threadIdx.x - 32] = threadIdx.x; asm volatile("bar.arrive 1, 64;" ::: "memory"); }
    else { asm volatile("bar.sync 1, 64;" ::: "memory"); out[threadIdx.x] = s[threadIdx.x]; }
  }`;
  expect(run(source, { ...OUT, block: [64] }).buffers.out[31]).toBe(63);
  expect(() => run(source, { ...OUT, block: [32] })).toThrow("too few threads come to this barrier");
});

test("a carry passes from one asm statement to the next", () => {
  const source = `__global__ void k(unsigned* out) {
    asm volatile("add.cc.u32 %0, %1, 2;" : "=r"(out[0]) : "r"(~0u));
    asm volatile("addc.u32 %0, 10, 0;" : "=r"(out[1]));
  }`;
  expect(run(source, OUT).buffers.out.slice(0, 2)).toEqual([1, 11]);
});

test("ldmatrix and mma have the ISA's layouts", () => {
  const source = `__global__ void k(unsigned* out) {
    __shared__ __align__(16) _Float16 a[16][16], b[16][8];
    int lane = threadIdx.x;
    for (int i = lane; i < 256; i += 32) a[i / 16][i % 16] = i % 7, b[i / 16][i % 8] = (i / 16 + i % 8 * 3) % 5;
    __syncwarp();
    unsigned x[4], y[2];
    float d[4] = {};
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "l"(&a[lane % 16][lane / 16 * 8]));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];" : "=r"(y[0]), "=r"(y[1]) : "l"(b[lane % 16]));
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
    for (int i = 0; i < 4; i++) out[(lane / 4 + i / 2 * 8) * 8 + lane % 4 * 2 + i % 2] = d[i];
  }`;
  const term = (row: number, column: number, k: number) => ((row * 16 + k) % 7) * ((k + column * 3) % 5);
  const expected = Array.from({ length: 128 }, (_, index) =>
    Array.from({ length: 16 }, (_, k) => term(index >> 3, index & 7, k)).reduce((sum, each) => sum + each),
  );
  expect(run(source, { ...OUT, block: [32] }, { arch: "sm_80" }).buffers.out.slice(0, 128)).toEqual(expected);
});
