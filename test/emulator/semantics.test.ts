import { describe, expect, test as plainTest } from "vitest";
import { semanticsOf } from "../../runtime/amdgcn/semantics/semantics.ts";
import { CHIPS } from "../../targets/amdgcn/isa/chips.ts";
import { allOpcodes } from "../../targets/amdgcn/isa/opcodes.ts";
import { testWith } from "../support/tools.ts";
import { runAssembly } from "./assembly.ts";

const test = testWith("llvm-mc-22", "ld.lld-22");

plainTest.each(CHIPS)("each instruction of $name has a meaning", (chip) => {
  const lacking = allOpcodes(chip).filter(({ unit, mnemonic }) => unit !== "pseudo" && !semanticsOf(mnemonic));
  expect(lacking.map(({ mnemonic }) => mnemonic)).toEqual([]);
});

/** Some lines, and what they leave in v1 of a lane. v2 and v3 start as below, and v0 is the lane. */
type Row = [text: string, expected: number, lane?: number];

const SET_UP = "v_mov_b32 v1, 0x11112222; v_mov_b32 v2, 0x8081fe7f; v_mov_b32 v3, 0x3c00c000";
const SCC = "s_cselect_b32 s6, 1, 0; v_mov_b32 v1, s6";

const BOTH: Row[] = [
  ["v_mul_hi_u32 v1, v2, v2", 0x40824081],
  ["v_mul_hi_i32 v1, v2, 3", 0xfffffffe],
  ["v_mul_i32_i24 v1, 2, v2", 0xff03fcfe],
  ["v_bfe_i32 v1, v2, 8, 8", 0xfffffffe],
  ["v_bfe_u32 v1, v2, 8, 32", 0],
  ["v_alignbit_b32 v1, v2, v3, 8", 0x7f3c00c0],
  ["s_mov_b32 s6, 0x0d0c0905; v_perm_b32 v1, v2, v3, s6", 0xff0000fe],
  ["v_ffbh_i32 v1, -1", 0xffffffff],
  ["v_sub_u32 v1, v3, v2 clamp", 0],
  ["v_med3_i32 v1, v2, v3, 5", 5],
  ["v_mbcnt_lo_u32_b32 v1, v2, 1", 8, 9],
  ["v_cvt_i32_f32 v1, 0x7fc00000", 0],
  ["v_cvt_u32_f32 v1, -1.0", 0],
  ["v_cvt_f16_f32 v1, -1; v_cvt_f32_f16 v1, v1", 0xffffe000],
  ["v_sqrt_f32 v1, -1.0", 0x7fc00000],
  ["v_min_f32 v1, 0x7fc00000, v3", 0x3c00c000],
  ["v_fract_f32 v1, 0x80000001", 0x3f7fffff],
  ["v_add_f32 v1, -|v3|, 2.0 clamp", 0x3f800000],
  ["v_mul_f32 v1, 1.0, v3 mul:2", 0x3c00c000],
  ["v_rcp_f32 v1, 0x7f000000", 0],
  ["v_sin_f32 v1, 0.5", 0],
  ["v_cos_f32 v1, 0.5", 0xbf800000],
  ["v_ldexp_f32 v1, 3, -1", 2],
  ["v_frexp_exp_i32_f32 v1, 1", -148 >>> 0],
  ["v_trig_preop_f64 v[4:5], 1.0, 0; v_mov_b32 v1, v4", 0x6dc9c882],
  ["v_trig_preop_f64 v[4:5], 1.0, 1; v_mov_b32 v1, v5", 0x3c94a7f0],
  ["s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1; v_add_f32 v1, 1.0, 1", 0x3f800001],
  ["s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0; v_add_f32 v1, 1, 1", 0],
  ["v_pk_add_f16 v1, v3, v3 op_sel:[1,0] neg_hi:[0,1]", 0x0000bc00],
  ["v_pk_sub_i16 v1, v2, v3 clamp", 0x80003e7f],
  ["v_fma_mix_f32 v1, v3, 2.0, v3 op_sel:[0,0,1] op_sel_hi:[1,0,1]", 0xc0400000],
  ["v_dot4_u32_u8 v1, v2, v3, 1", 0x80 * 0x3c + 0xfe * 0xc0 + 1],
  ["v_mov_b32_dpp v1, v0 row_shr:2 row_mask:0xf bank_mask:0xf", 3, 5],
  ["v_mov_b32_dpp v1, v0 row_shr:2 row_mask:0xf bank_mask:0xf", 0x11112222, 17],
  ["v_mov_b32_dpp v1, v0 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1", 0, 17],
  ["v_mov_b32_dpp v1, v0 row_mirror row_mask:0xf bank_mask:0xe", 0x11112222, 2],
  ["ds_bpermute_b32 v1, v15, v0 offset:8", 7, 5],
  ["ds_permute_b32 v1, v15, v0 offset:8", 3, 5],
  ["ds_swizzle_b32 v1, v0 offset:swizzle(SWAP, 4)", 1, 5],
  ["ds_swizzle_b32 v1, v0 offset:swizzle(ROTATE, 0, 1)", 0, 31],
  ["ds_swizzle_b32 v1, v0 offset:swizzle(ROTATE, 1, 3)", 2, 5],
  ["ds_swizzle_b32 v1, v0 offset:swizzle(FFT, 0)", 20, 5],
  ["ds_swizzle_b32 v1, v0 offset:swizzle(FFT, 16)", 24, 17],
  ["ds_write_b32 v15, v2; ds_read_i8_d16_hi v1, v15 offset:1", 0xfffe2222],
  ["ds_write_b32 v15, v0; ds_inc_u32 v15, v0; ds_read_b32 v1, v15", 0, 3],
  ["ds_write_b32 v15, v2; ds_max_i32 v15, v3; ds_read_b32 v1, v15", 0x3c00c000],
  [`s_add_i32 s6, 0x7fffffff, 1; ${SCC}`, 1],
  [`s_sub_u32 s6, 0, 1; s_subb_u32 s6, 1, 1; ${SCC}`, 1],
  [`s_mov_b32 s6, 0xffff; s_cmpk_eq_i32 s6, 0xffff; ${SCC}`, 0],
  ["s_bfe_i64 s[6:7], 14, 0x20002; v_mov_b32 v1, s7", 0xffffffff],
];

const ONLY: Record<string, Row[]> = {
  gfx1100: [
    ["v_add_f16 v1, v3, v3", 0x1111c400],
    ["v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v1, v2", 0x8081fe7f],
    ["v_permlanex16_b32 v1, v0, 0x30, 0", 19, 1],
    [
      "v_mad_u64_u32 v[4:5], null, 0, 0, v[3:4]; v_cmp_eq_u32 vcc_lo, 0, v5; v_cndmask_b32 v1, v4, v5, vcc_lo",
      0x3c00c000,
    ],
  ],
  gfx942: [
    ["v_add_f16 v1, v3, v3", 0xc400],
    ["v_fma_f16 v1, v3, v3, v3", 0x11114000],
    ["v_mov_b32_sdwa v1, sext(v2) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1", 0xfffe2222],
    ["v_pk_mov_b32 v[4:5], v[2:3], v[2:3] op_sel:[1,0]; v_mov_b32 v1, v4", 0x3c00c000],
    ["v_mov_b32_dpp v1, v0 row_bcast:31 row_mask:0xc bank_mask:0xf", 31, 50],
  ],
};

// One kernel runs all the rows, since starting the assembler takes longer than they do.
describe.each(CHIPS)("$name", ({ name, lanes }) => {
  test("single instructions", () => {
    const rows = [...BOTH, ...ONLY[name]];
    const settle = `s_waitcnt 0; s_nop 7; ${name === "gfx1100" ? "s_waitcnt_depctr 0xfff" : ""}`;
    const restore = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 8), 0xf0; s_add_u32 s4, s4, 256; s_addc_u32 s5, s5, 0";
    const text = rows.map(
      ([row]) => `${SET_UP}; ${settle}; ${row}; ${settle}; global_store_dword v15, v1, s[4:5]; ${restore}`,
    );
    const { words } = runAssembly(name, text.join(";"), { threads: lanes, words: Array(64 * rows.length).fill(0) });
    const show = (row: string, value: number): string => `${row} gives ${value.toString(16)}`;
    expect(rows.map(([row, , lane = 0], index) => show(row, words[64 * index + lane]))).toEqual(
      rows.map(([row, expected]) => show(row, expected)),
    );
  });

  test("counts each wave's instructions, and each lane's bytes", () => {
    const { counts } = runAssembly(name, "global_store_dword v15, v0, s[4:5]", { threads: lanes + 1 });
    expect([counts.instructions, counts.bytes.global.written]).toEqual([10, 4 * (lanes + 1)]);
  });

  test("traces what each instruction writes", () => {
    const lines: string[] = [];
    runAssembly(name, "", { threads: 3, trace: (line) => lines.push(line) });
    expect(lines[2]).toBe(`(0, 0, 0) wave 0: 'v_lshlrev_b32_e32 v15, 2, v0' (k+0xc) v15=[0 4 8 -*${lanes - 3}]`);
  });
});
