/** Scalar arithmetic, control flow and scalar loads. */
import { family, NONE, rows } from "./row.ts";

const CONDITIONS = ["eq", "lg", "gt", "ge", "lt", "le"] as const;

export const scalarRows = () => ({
  sop2: rows({
    s_add_u32: ["b32 = b32 b32 | commutes >scc", 0x00, 0x00],
    s_sub_u32: ["b32 = b32 b32 | >scc", 0x01, 0x01],
    s_add_i32: ["b32 = b32 b32 | commutes >scc", 0x02, 0x02],
    s_sub_i32: ["b32 = b32 b32 | >scc", 0x03, 0x03],
    s_addc_u32: ["b32 = b32 b32 | commutes <scc >scc", 0x04, 0x04],
    s_subb_u32: ["b32 = b32 b32 | <scc >scc", 0x05, 0x05],
    s_absdiff_i32: ["b32 = b32 b32 | >scc", 0x06, 0x2a],
    s_lshl_b32: ["b32 = b32 b32 | >scc", 0x08, 0x1c],
    s_lshl_b64: ["b64 = b64 b32 | >scc", 0x09, 0x1d],
    s_lshr_b32: ["b32 = b32 b32 | >scc", 0x0a, 0x1e],
    s_lshr_b64: ["b64 = b64 b32 | >scc", 0x0b, 0x1f],
    s_ashr_i32: ["b32 = b32 b32 | >scc", 0x0c, 0x20],
    s_ashr_i64: ["b64 = b64 b32 | >scc", 0x0d, 0x21],
    ...family([1, 2, 3, 4], (shift, i) => [[`s_lshl${shift}_add_u32`, ["b32 = b32 b32 | >scc", 0x0e + i, 0x2e + i]]]),
    ...family(["min_i32", "min_u32", "max_i32", "max_u32"], (name, i) => [
      [`s_${name}`, ["b32 = b32 b32 | commutes >scc", 0x12 + i, 0x06 + i]],
    ]),
    ...family(["b32", "b64"], (type, i) => {
      const logic = `${type} = ${type} ${type} | >scc`;
      return [
        [`s_and_${type}`, [`${logic} commutes`, 0x16 + i, 0x0c + i]],
        [`s_or_${type}`, [`${logic} commutes`, 0x18 + i, 0x0e + i]],
        [`s_xor_${type}`, [`${logic} commutes`, 0x1a + i, 0x10 + i]],
        [`s_nand_${type}`, [`${logic} commutes`, 0x1c + i, 0x16 + i]],
        [`s_nor_${type}`, [`${logic} commutes`, 0x1e + i, 0x18 + i]],
        [`s_xnor_${type}`, [`${logic} commutes`, 0x20 + i, 0x1a + i]],
        [`s_and_not1_${type}`, [logic, 0x22 + i, 0x12 + i, `s_andn2_${type}`]],
        [`s_or_not1_${type}`, [logic, 0x24 + i, 0x14 + i, `s_orn2_${type}`]],
        [`s_bfm_${type}`, [`${type} = b32 b32`, 0x2a + i, 0x22 + i]],
        [`s_cselect_${type}`, [`${type} = ${type} ${type} | <scc`, 0x30 + i, 0x0a + i]],
      ];
    }),
    s_bfe_u32: ["b32 = b32 b32 | >scc", 0x26, 0x25],
    s_bfe_i32: ["b32 = b32 b32 | >scc", 0x27, 0x26],
    s_bfe_u64: ["b64 = b64 b32 | >scc", 0x28, 0x27],
    s_bfe_i64: ["b64 = b64 b32 | >scc", 0x29, 0x28],
    s_mul_i32: ["b32 = b32 b32 | commutes", 0x2c, 0x24],
    s_mul_hi_u32: ["b32 = b32 b32 | commutes", 0x2d, 0x2c],
    s_mul_hi_i32: ["b32 = b32 b32 | commutes", 0x2e, 0x2d],
    ...family(["ll", "lh", "hh"], (halves, i) => [[`s_pack_${halves}_b32_b16`, ["b32 = b32 b32", 0x32 + i, 0x32 + i]]]),
    s_pack_hl_b32_b16: ["b32 = b32 b32", 0x35, NONE],
  }),

  sop1: rows({
    ...family(["b32", "b64"], (type, i) => [
      [`s_mov_${type}`, [`${type} = ${type}`, 0x00 + i, 0x00 + i]],
      [`s_cmov_${type}`, [`${type} = ${type} tied:${type} | <scc`, 0x02 + i, 0x02 + i]],
      [`s_brev_${type}`, [`${type} = ${type}`, 0x04 + i, 0x08 + i]],
      [`s_ctz_i32_${type}`, [`b32 = ${type}`, 0x08 + i, 0x10 + i, `s_ff1_i32_${type}`]],
      [`s_bitset0_${type}`, [`${type} = b32 tied:${type}`, 0x10 + i, 0x18 + i]],
      [`s_bitset1_${type}`, [`${type} = b32 tied:${type}`, 0x12 + i, 0x1a + i]],
      [`s_bcnt0_i32_${type}`, [`b32 = ${type} | >scc`, 0x16 + i, 0x0a + i]],
      [`s_bcnt1_i32_${type}`, [`b32 = ${type} | >scc`, 0x18 + i, 0x0c + i]],
      [`s_not_${type}`, [`${type} = ${type} | >scc`, 0x1e + i, 0x04 + i]],
    ]),
    s_clz_i32_u32: ["b32 = b32", 0x0a, 0x12, "s_flbit_i32_b32"],
    s_clz_i32_u64: ["b32 = b64", 0x0b, 0x13, "s_flbit_i32_b64"],
    s_cls_i32: ["b32 = b32", 0x0c, 0x14, "s_flbit_i32"],
    s_cls_i32_i64: ["b32 = b64", 0x0d, 0x15, "s_flbit_i32_i64"],
    s_sext_i32_i8: ["b32 = b32", 0x0e, 0x16],
    s_sext_i32_i16: ["b32 = b32", 0x0f, 0x17],
    s_abs_i32: ["b32 = b32 | >scc", 0x15, 0x30],
    ...family(
      [
        ["and", 0x20, 0x20, "and"],
        ["or", 0x22, 0x21, "or"],
        ["xor", 0x24, 0x22, "xor"],
        ["and_not0", 0x2c, 0x33, "andn1"],
        ["and_not1", 0x30, 0x23, "andn2"],
        ["or_not1", 0x32, 0x24, "orn2"],
      ],
      ([name, gfx11, gfx9, gfx9Name]) => [
        [`s_${name}_saveexec_b32`, ["b32 = b32 | <exec >exec >scc", gfx11, NONE]],
        [`s_${name}_saveexec_b64`, ["b64 = b64 | <exec >exec >scc", gfx11 + 1, gfx9, `s_${gfx9Name}_saveexec_b64`]],
      ],
    ),
    s_movrels_b32: ["b32 = b32 | <m0 relative", 0x40, 0x2a],
    s_movreld_b32: ["b32 = b32 | <m0 relative", 0x42, 0x2c],
    s_getpc_b64: ["b64 =", 0x47, 0x1c],
    s_setpc_b64: ["= b64 | ends", 0x48, 0x1d],
    s_swappc_b64: ["b64 = b64 | calls", 0x49, 0x1e],
    s_sendmsg_rtn_b32: ["b32 = immediate | effects message", 0x4c, NONE],
    s_sendmsg_rtn_b64: ["b64 = immediate | effects message", 0x4d, NONE],
  }),

  sopc: rows({
    ...family(CONDITIONS, (condition, i) => [
      [`s_cmp_${condition}_i32`, ["= b32 b32 | >scc", i, i]],
      [`s_cmp_${condition}_u32`, ["= b32 b32 | >scc", 6 + i, 6 + i]],
    ]),
    ...family([0, 1], (bit) => [
      [`s_bitcmp${bit}_b32`, ["= b32 b32 | >scc", 0x0c + bit, 0x0c + bit]],
      [`s_bitcmp${bit}_b64`, ["= b64 b32 | >scc", 0x0e + bit, 0x0e + bit]],
    ]),
    s_cmp_eq_u64: ["= b64 b64 | >scc", 0x10, 0x12],
    s_cmp_lg_u64: ["= b64 b64 | >scc", 0x11, 0x13],
    s_set_gpr_idx_on: ["= b32 immediate | effects >m0", NONE, 0x11],
  }),

  sopk: rows({
    s_movk_i32: ["b32 = signed", 0x00, 0x00],
    s_cmovk_i32: ["b32 = signed tied:b32 | <scc", 0x02, 0x01],
    ...family(CONDITIONS, (condition, i) => [
      [`s_cmpk_${condition}_i32`, ["= b32 signed | >scc", 3 + i, 2 + i]],
      [`s_cmpk_${condition}_u32`, ["= b32 immediate | >scc", 9 + i, 8 + i]],
    ]),
    s_addk_i32: ["b32 = signed tied:b32 | >scc", 0x0f, 0x0e],
    s_mulk_i32: ["b32 = signed tied:b32", 0x10, 0x0f],
    s_getreg_b32: ["b32 = immediate | effects hardware", 0x11, 0x11],
    s_setreg_b32: ["= immediate b32 | effects hardware", 0x12, 0x12],
    s_setreg_imm32_b32: ["= immediate k:b32 | effects hardware", 0x13, 0x14],
    s_waitcnt_vscnt: ["= b32 immediate | effects", 0x18, NONE],
  }),

  sopp: rows({
    s_nop: ["= immediate | effects", 0x00, 0x00],
    s_sleep: ["= immediate | effects", 0x03, 0x0e],
    s_set_inst_prefetch_distance: ["= immediate | effects", 0x04, NONE],
    s_clause: ["= immediate | effects", 0x05, NONE],
    s_delay_alu: ["= immediate | effects", 0x07, NONE],
    s_waitcnt_depctr: ["= immediate | effects", 0x08, NONE],
    s_waitcnt: ["= immediate | effects", 0x09, 0x0c],
    s_sethalt: ["= immediate | effects", 0x02, 0x0d],
    s_trap: ["= immediate | effects", 0x10, 0x12],
    s_round_mode: ["= immediate | effects", 0x11, NONE],
    s_denorm_mode: ["= immediate | effects", 0x12, NONE],
    s_code_end: ["= | ends", 0x1f, NONE],
    s_branch: ["= label | branches ends", 0x20, 0x02],
    ...family(["scc0", "scc1", "vccz", "vccnz", "execz", "execnz"], (test, i) => [
      [`s_cbranch_${test}`, [`= label | branches <${["scc", "vcc", "exec"][i >> 1]}`, 0x21 + i, 0x04 + i]],
    ]),
    s_endpgm: ["= | ends", 0x30, 0x01],
    s_setprio: ["= immediate | effects", 0x35, 0x0f],
    s_sendmsg: ["= immediate | effects message <m0", 0x36, 0x10],
    s_barrier: ["= | effects", 0x3d, 0x0a],
    s_set_gpr_idx_off: ["= | effects", NONE, 0x1c],
  }),

  /** A load's sources are its base, and an SGPR to add or `off`. */
  smem: rows({
    ...family([32, 64, 128, 256, 512], (bits, i) => [
      [`s_load_b${bits}`, [`b${bits} = b64 b32 | loads`, i, i, `s_load_dword${i ? `x${bits / 32}` : ""}`]],
    ]),
    s_dcache_inv: ["= | effects", 0x21, 0x20],
    s_memtime: ["b64 = | effects", NONE, 0x24],
    s_memrealtime: ["b64 = | effects", NONE, 0x25],
  }),

  /** These are gone before encoding. */
  pseudo: rows({
    /** The address of a symbol. */
    p_address: ["s:b64 = immediate | >scc", 0, 0],
    /** A word whose value does not matter. */
    p_undefined: ["b32 =", 0, 0],
    /** Reads or writes the register of an array that an SGPR chooses. */
    p_extract: ["b32 = s:b32 array", 0, 0],
    p_insert: ["array = s:b32 b32 tied:array", 0, 0],
    /** Waits for the kinds of access in `Pending` that its constant names, if any can be under way. */
    p_wait: ["= immediate | effects", 0, 0],
  }),
});
