/** Inline assembly, AMD's builtins and printf, from source to the emulator. */
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { CHIPS } from "../../targets/amdgcn/isa/chips.ts";
import { run } from "../support/run.ts";

const kernel = (body: string) => `#include <hip/hip_runtime.h>
  __global__ void k(unsigned* out) { unsigned t = threadIdx.x, x = t * 0x9e3779b9 + 77, y = x * x >> 3; ${body} }`;

describe.each(CHIPS)("$name", ({ name: arch, lanes }) => {
  const options = { arch, fileName: "k.hip", verify: true };
  const launch = (body: string, on: "ir" | "emulator", threads: number = lanes) => {
    const buffers = { out: { type: "u32", length: 64 * 32 } };
    return run(kernel(body), { kernel: "k", block: [threads], buffers, args: ["out"] }, options, { on });
  };

  test.each([
    ['asm("v_add_u32 %0, %1, %2" : "=v"(r) : "v"(x), "s"(5));', "x + 5"],
    ['asm("v_mov_b32 %0, 7\\n v_xor_b32 %0, %0, %1 ; early clobber" : "=v"(r) : "v"(x));', "x ^ 7"],
    ['r = y; asm("v_lshl_or_b32 %0, %0, %1, %2" : "+v"(r) : "n"(3), "v"(t));', "y << 3 | t"],
    ['asm("s_cmp_lt_u32 %1, 999\\n s_cselect_b32 %0, 4, 9" : "=s"(r) : "s"(blockDim.x));', "4"],
    ['float f; asm("v_mul_f32 %0, -|%1|, 4.0" : "=v"(f) : "v"(2.0f * t)); r = (int)f;', "-8 * t"],
    ['double d; asm("v_add_f64 %0, %1, 0.5" : "=v"(d) : "v"(t + 0.5)); r = d;', "t + 1"],
    [
      'out[64 + t] = x; asm volatile("global_load_dword %0, %1, off offset:256" : "=v"(r) : "v"(out + t) : "memory");',
      "x",
    ],
    ['r = 9; asm volatile("v_mov_b32_dpp %0, %1 row_shr:1" : "+v"(r) : "v"(t));', "t % 16 ? t - 1 : 9"],
    [`asm("v_cmp_lt_u32 VCC, %1, %2\\n v_cndmask_b32 %0, 1, 2, VCC" : "=v"(r) : "v"(x), "v"(y));`, "x < y ? 2 : 1"],
  ])("runs %s", (statements, expected) => {
    const body = `unsigned r; ${statements.replaceAll("VCC", lanes === 32 ? "vcc_lo" : "vcc")} out[t] = r == (${expected});`;
    expect(launch(body, "emulator").buffers.out.slice(0, lanes)).toEqual(Array(lanes).fill(1));
  });

  test.each([
    ['asm("v_mov_b32 v3, %0" :: "v"(t));', "use an operand in place of 'v3'"],
    ['asm("v_mov_b32 %0, 1" :: "v"(t));', "'v_mov_b32' writes to something that is not an output"],
    ['asm("s_mov_b32 %0, %1" : "=s"(out[0]) : "v"(t));', "'s_mov_b32': source 0 cannot be in the vgpr file"],
    ['asm("v_not_b32 %0, %0" : "=v"(out[0]));', "'v_not_b32' reads an operand that nothing has written"],
    ['asm("membar.gl;");', "the instruction 'membar.gl' is not supported"],
    ['asm("mov.b32 %0, 1;" : "=r"(out[0]));', `inline PTX cannot be compiled for ${arch}`],
  ])("refuses %s", (body, message) => {
    expect(() => compile(kernel(body), options)).toThrow(message);
  });

  test("gives the same from the builtins' instructions as from their definitions", () => {
    const calls = `readfirstlane(x); readlane(x, 5); ds_bpermute(y, x); ds_swizzle(x, 0x41f); ds_swizzle(x, 0x801b)
      ds_swizzle(t, 0xc460); ds_swizzle(t, 0xe010)
      mbcnt_lo(x, 3); mbcnt_hi(x, 3); ubfe(x, y, t); sbfe(x, y, t); perm(x, y, x & 0x0f0f0f0f); alignbit(x, y, t)
      alignbyte(x, y, t); sdot4(x, y, x, true); udot4(x, y, x, true); ballot_w64(x & 4); read_exec_hi(); grid_size_x()
      fractf(t * -0.375f) * 8; fmed3f(t, 9, 20); sinf(t * 0.25f) * 8 + 8.5f; cosf(t * 0.25f) * 8 + 8.5f; is_shared(out)`;
    const stores = calls.split(/\s*[;\n]\s*/).map((call, i) => `out[${64 * i} + t] = __builtin_amdgcn_${call};`);
    const body = `${stores.join("\n")} __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent"); __builtin_amdgcn_s_barrier();`;
    const { out } = launch(body, "emulator").buffers;
    expect(out).toEqual(launch(body, "ir").buffers.out);
    expect([out[7], out[64 + 7]]).toEqual([77, (5 * 0x9e3779b9 + 77) % 2 ** 32]);
    expect([out[5 * 64 + 5], out[6 * 64 + 17]]).toEqual([2, 24]);
  });

  test.each([
    ["quad_perm:[3,0,0,1]", 0x43],
    ["row_shl:3", 0x103],
    ["row_shr:1", 0x111],
    ["row_ror:9", 0x129],
    ["row_half_mirror", 0x141],
    arch === "gfx942" ? ["row_bcast:15", 0x142] : ["row_xmask:5", 0x165],
  ])("update_dpp does what %s does", (text, control) => {
    const both = (at: number, zero: boolean) => `{ int z = y;
      asm volatile("v_mov_b32_dpp %0, %1 ${text} row_mask:0xd bank_mask:0x7 ${zero ? "bound_ctrl:1" : ""}" : "+v"(z) : "v"(x));
      out[${at} + t] = z; out[${at + 128} + t] = __builtin_amdgcn_update_dpp(y, x, ${control}, 13, 7, ${zero}); }`;
    const { out } = launch(`if (t % 5) { ${both(0, false)} ${both(64, true)} }`, "emulator").buffers;
    expect(out.slice(128, 256)).toEqual(out.slice(0, 128));
    expect(new Set(out).size).toBeGreaterThan(20);
  });

  test("has a clock that does not go back", () => {
    const body = "long long start = wall_clock64(); out[t] = 1; out[t] += wall_clock64() >= start;";
    expect(launch(body, "emulator").buffers.out[0]).toBe(2);
  });

  test("prints", () => {
    const body = `char word[3] = {'a', 'b', 'c'};
      printf("%d%% %ld %5.2f %c|%-*d|%.*s %.2s %s %hhx\\n", -(int)t, -1l << 40, 1.5f, 'x', 3, 7, 3, word, word, "12345678", 511);`;
    const line = (t: string) => `${t}% -1099511627776  1.50 x|7  |abc ab 12345678 ff\n`;
    expect(launch(body, "emulator", 2).stdout).toBe(line("0") + line("-1"));
  });

  test("reports a failed assertion", () => {
    expect(() => launch("assert(t != 3);", "emulator")).toThrow(/trap|assert/i);
  });

  test("warns of a mask that is narrower than the wave", () => {
    const warnings = (mask: string) =>
      compile(kernel(`out[t] = __shfl_xor_sync(${mask}, x, 1);`), options).diagnostics.map(({ message }) => message);
    const narrow = lanes === 64 ? [expect.stringContaining("this lane mask has 32 bits")] : [];
    expect(["0xffffffff", "y", "~0ull", "__activemask()"].map(warnings)).toEqual([narrow, narrow, [], []]);
  });
});
