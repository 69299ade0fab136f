import { describe, expect } from "vitest";
import { testWith } from "../support/tools.ts";
import { runAssembly } from "./assembly.ts";

const test = testWith("llvm-mc-22", "ld.lld-22");
const CHIPS = ["gfx1100", "gfx942"];

/** `<right|wrong>` in a text stands for two versions of it. */
function expectOnlyWrongFails(arch: string, text: string, message: string): void {
  const version = (which: string): string => text.replace(/<(.*?)\|(.*?)>/, which);
  runAssembly(arch, version("$1"));
  expect(() => runAssembly(arch, version("$2"))).toThrow(message);
}

const LOAD = (register: string): string => `global_load_dword ${register}, v15, s[4:5]`;
const FLAT_ADDRESS = "v_mov_b32 v2, s4; v_mov_b32 v3, s5";

describe.each(CHIPS)("waits on %s", (arch) => {
  test.each([
    [`${LOAD("v1")}; <s_waitcnt vmcnt(0)|s_waitcnt lgkmcnt(0)>; v_mov_b32 v2, v1`, "v1 is read before vmcnt"],
    [`${LOAD("v1")}; <s_waitcnt vmcnt(0)|>; v_mov_b32 v1, 0`, "v1 is overwritten before vmcnt"],
    [`${LOAD("v1")}; ${LOAD("v2")}; s_waitcnt vmcnt(1); v_mov_b32 v3, <v1|v2>`, "v2 is read before vmcnt"],
    [`${LOAD("v1")}; <${LOAD("v1")}|ds_read_b32 v1, v15>`, "v1 is overwritten before vmcnt"],
    [
      "ds_read_b32 v1, v15; ds_read_b32 v2, v15; s_waitcnt lgkmcnt(1); v_mov_b32 v3, <v1|v2>",
      "v2 is read before lgkmcnt",
    ],
    [
      "s_load_dword s6, s[4:5], 0; s_load_dword s7, s[4:5], 4; s_waitcnt lgkmcnt(<0|1>); s_mov_b32 s8, s6",
      "s6 is read",
    ],
    ["ds_read_b32 v1, v15; s_load_dword s6, s[4:5], 0; s_waitcnt lgkmcnt(<0|1>); v_mov_b32 v2, v1", "v1 is read"],
    [
      `${FLAT_ADDRESS}; flat_load_dword v1, v[2:3]; s_waitcnt vmcnt(0) <lgkmcnt(0)|>; v_mov_b32 v2, v1`,
      "before lgkmcnt",
    ],
    [
      `s_mov_b32 s6, 2; again:; <s_waitcnt vmcnt(0)|>; v_mov_b32 v2, v1; ${LOAD("v1")}; s_sub_u32 s6, s6, 1; s_cbranch_scc0 again`,
      "v1 is read",
    ],
    ["ds_write_b32 v15, v0; <s_waitcnt lgkmcnt(0)|>; s_barrier", "the barrier comes before lgkmcnt"],
  ])("%s", (text, message) => expectOnlyWrongFails(arch, text, message));
});

test("only gfx942 counts stores with loads", () => {
  const text = `${LOAD("v1")}; global_store_dword v15, v0, s[4:5]; s_waitcnt vmcnt(1); v_mov_b32 v2, v1`;
  expect(() => runAssembly("gfx1100", text)).toThrow("v1 is read before vmcnt");
  expect(() => runAssembly("gfx942", text.replace("; global_store", "; s_nop 0; global_store"))).not.toThrow();
});

test("a fault names both instructions, and the thread", () => {
  expect(() => runAssembly("gfx1100", `${LOAD("v1")}; v_mov_b32 v2, v1`)).toThrow(
    "error: missing wait: v1 is read before vmcnt covers 'global_load_b32 v1, v15, s[4:5]' (k+0x10), " +
      "at 'v_mov_b32_e32 v2, v1' (k+0x18), in thread (0, 0, 0) of block (0, 0, 0)",
  );
});

describe("wait states on gfx942", () => {
  const DPP = "v_mov_b32_dpp v2, v1 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf";
  test.each([
    ["v_cmp_eq_u32 vcc, v0, v0", 2, "v_cndmask_b32 v1, v0, v0, vcc"],
    ["v_add_co_u32 v1, s[6:7], v0, v0", 2, "v_addc_co_u32 v2, s[8:9], v0, v0, s[6:7]"],
    ["v_mov_b32 v1, s4; s_nop 0; v_readfirstlane_b32 s4, v1", 5, LOAD("v1")],
    ["v_readfirstlane_b32 s6, v0", 4, "v_readlane_b32 s7, v0, s6"],
    ["v_cmp_eq_u32 vcc, v0, v0", 4, "v_div_fmas_f32 v1, v0, v0, v0"],
    ["v_cmpx_eq_u32 vcc, v0, v0", 4, "v_readfirstlane_b32 s6, v0"],
    ["v_cmpx_eq_u32 vcc, v0, v0", 5, DPP],
    ["v_mov_b32 v1, 0", 1, "v_readlane_b32 s6, v1, 0"],
    ["v_mov_b32 v1, 0", 2, DPP],
    ["v_rcp_f32 v1, v0", 1, "v_mov_b32 v2, v1"],
    ["global_store_dwordx3 v15, v[0:2], s[4:5]", 2, "v_mov_b32 v2, 0"],
    ["v_mov_b32_sdwa v1, v0 dst_sel:BYTE_1", 1, "v_mov_b32 v2, v1"],
    ["v_mad_u16 v1, v0, v0, v0 op_sel:[0,0,0,1]", 1, "v_mov_b32 v1, 0"],
    ["s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", 2, "s_getreg_b32 s6, hwreg(HW_REG_MODE)"],
    ["s_mov_b32 m0, 1", 1, "s_movrels_b32 s6, s4"],
  ])("%s, then %i, then %s", (first, count, second) => {
    const nop = (states: number): string => (states > 0 ? `s_nop ${states - 1}` : "");
    expectOnlyWrongFails(
      "gfx942",
      `${first}; <${nop(count)}|${nop(count - 1)}>; ${second}`,
      `needs ${count} wait state`,
    );
  });

  test.each([
    `${LOAD("v1")}; <s_nop 0|>; ${LOAD("v15")}`,
    `${LOAD("v1")}; v_mov_b32 v2, 0; ${LOAD("v3")}; global_load_dword <v4|v2>, v2, s[4:5]`,
    "s_load_dword s6, s[4:5], 0; <s_nop 0|>; s_load_dword s4, s[0:1], 0",
  ])("a replay of %s", (text) => expectOnlyWrongFails("gfx942", text, "a run of memory instructions overwrites"));
});

describe("hazards on gfx1100", () => {
  const others = (count: number): string => "v_mov_b32 v3, 0;".repeat(count);
  test.each([
    ["v_rcp_f32 v1, v0; s_waitcnt_depctr <0xfff|0x1fff>; v_mov_b32 v2, v1", "v1 needs s_waitcnt_depctr"],
    [`v_rcp_f32 v1, v0; <${others(6)}|${others(5)} s_nop 7>; v_mov_b32 v2, v1`, "v1 needs s_waitcnt_depctr"],
    ["v_cmpx_eq_u32 v0, v0; <v_mov_b32 v1, v1|v_nop>; v_permlane16_b32 v1, v0, 0, 0", "needs a vector instruction"],
    ["v_mad_u64_u32 v[2:3], null, <v1|v3>, v0, 0", "overlaps a source"],
    ["v_mad_u64_u32 v[2:3], null, v0, v0, <v[4:5]|v[2:3]>", "overlaps a source"],
    ["v_mov_b32 v1, 2; s_mov_b32 s6, <1|2>; scratch_load_u8 v2, v1, s6", "carry out of their low two bits"],
  ])("%s", (text, message) => expectOnlyWrongFails("gfx1100", text, message));

  test("a launch sets up at least 16 SGPRs", () => {
    expect(() => runAssembly("gfx1100", "", { descriptor: { user_sgpr_count: 14 } })).toThrow("starts with 15 SGPRs");
  });
});

test.each([
  // LLVM refuses to assemble the wrong ones.
  ["v_add_f64 v[2:3], v[4:5], v[4:5]", ".long 0xd2800003, 0x00020904", "must start on a multiple of 2"],
  ["v_add_f32_e64 v1, s4, s4", ".long 0xd1010001, 0x00000a04", "at most 1 SGPR or literal"],
])("the operands of %s on gfx942", (right, wrong, message) =>
  expectOnlyWrongFails("gfx942", `<${right}|${wrong}>`, message),
);

describe.each(CHIPS)("the descriptor's sizes on %s", (arch) => {
  test.each([
    ["v_mov_b32 <v15|v16>, 0", "v16 is beyond the 16 VGPRs"],
    ["ds_read_b32 v1, v15 offset:<252|253>", "read of 4 bytes at offset 253 of LDS, which has 256 bytes"],
    [
      "scratch_store_dword off, v0, off offset:<12|16>",
      "at offset 16 of scratch, of which the descriptor gives 16 bytes",
    ],
    [
      "s_mov_b64 s[6:7], src_private_base; v_mov_b32 v2, <12|16>; v_mov_b32 v3, s7; flat_load_dword v1, v[2:3]",
      "of scratch",
    ],
    [
      "s_mov_b64 s[6:7], src_shared_base; v_mov_b32 v2, <252|256>; v_mov_b32 v3, s7; flat_load_dword v1, v[2:3]",
      "of LDS",
    ],
    [`${LOAD("v1")} offset:<508|512>`, "at offset 512 of buffer 'x'"],
    ["s_load_dword s6, s[0:1], <4|16>", "of the kernel's arguments"],
    ["global_store_dword v15, v0, s[4:5]; s_load_dword s6, s[4:5], <4|0>", "may miss the store"],
    ["s_getpc_b64 s[6:7]; s_add_u32 s6, s6, <12|0x1000>; s_addc_u32 s7, s7, 0; s_setpc_b64 s[6:7]", "there is no code"],
    ["<s_nop 0|.long 0xffffffff>", "does not know the instruction 0xffffffff at k+0x10"],
  ])("%s", (text, message) => expectOnlyWrongFails(arch, text, message));
});

test.each([
  ["gfx942", "s_mov_b32 <s17|s18>, 0", "s18 is beyond the 18 SGPRs"],
  ["gfx942", "s_set_gpr_idx_on <1|2>, gpr_idx(DST); v_mov_b32 v14, 0", "v16 is beyond"],
  ["gfx1100", "s_mov_b32 m0, <1|2>; v_movrels_b32 v1, v14", "v16 is beyond"],
])("%s: %s", expectOnlyWrongFails);

test("waves that wait for each other make progress, and one that waits alone is a deadlock", () => {
  const spin =
    "global_load_dword v1, v2, s[4:5] sc1; s_waitcnt vmcnt(0); v_cmp_eq_u32 vcc, 0, v1; s_cbranch_vccnz spin";
  const text = `v_mov_b32 v2, 0; s_cmp_eq_u32 s2, 0; s_cbranch_scc1 spin; v_mov_b32 v1, 7; global_store_dword v2, v1, s[4:5]; spin:; ${spin}`;
  expect(runAssembly("gfx942", text, { blocks: 2 }).words[0]).toBe(7);
  expect(() => runAssembly("gfx942", text, { maxSteps: 1e7 })).toThrow("deadlock");
});
