/**
 * Vector arithmetic. A code is that of the 64-bit form, from which the 32-bit one follows: compares are below 0x100,
 * then come two-source instructions, one-source ones (from 0x180 on gfx11, 0x140 on gfx9) and those with no short form.
 */
import { family, NONE, rows } from "./row.ts";

const INTEGER_TESTS = ["lt", "eq", "le", "gt", "ne", "ge"] as const;
const FLOAT_TESTS = ["lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt"] as const;

const compareRows = () => ({
  ...family(FLOAT_TESTS, (test, i) =>
    (["f16", "f32", "f64"] as const).flatMap((type, t) => [
      [`v_cmp_${test}_${type}`, [`mask = ${type} ${type}`, 0x01 + 16 * t + i, 0x21 + 32 * t + i]],
      [`v_cmpx_${test}_${type}`, [`mask = ${type} ${type} | >exec`, 0x81 + 16 * t + i, 0x31 + 32 * t + i]],
    ]),
  ),
  ...family(INTEGER_TESTS, (test, i) =>
    (["i16", "u16", "i32", "u32", "i64", "u64"] as const).flatMap((type, t) => {
      const signature = `mask = b${type.slice(1)} b${type.slice(1)}`;
      const gfx9 = 0xa1 + 32 * (t >> 1) + 8 * (t & 1) + i;
      return [
        [`v_cmp_${test}_${type}`, [signature, 0x31 + 8 * t + i, gfx9]],
        [`v_cmpx_${test}_${type}`, [`${signature} | >exec`, 0xb1 + 8 * t + i, gfx9 + 16]],
      ];
    }),
  ),
  ...family(
    [
      ["f16", "b16", 0x7d, 0x14],
      ["f32", "b32", 0x7e, 0x10],
      ["f64", "b32", 0x7f, 0x12],
    ],
    ([type, classes, gfx11, gfx9]) => [
      [`v_cmp_class_${type}`, [`mask = ${type} ${classes}`, gfx11, gfx9]],
      [`v_cmpx_class_${type}`, [`mask = ${type} ${classes} | >exec`, gfx11 + 0x80, gfx9 + 1]],
    ],
  ),
});

const moveRows = () =>
  rows({
    v_nop: ["=", 0x180, 0x140],
    v_mov_b16: ["b16 = b16", 0x19c, NONE],
    v_mov_b32: ["b32 = b32", 0x181, 0x141],
    v_mov_b64: ["b64 = b64", NONE, 0x178],
    v_cndmask_b16: ["b16 = b16 b16 mask | signs", 0x25d, NONE],
    v_cndmask_b32: ["b32 = b32 b32 mask | signs", 0x101, 0x100],
    v_movreld_b32: ["b32 = b32 | <m0 relative", 0x1c2, NONE],
    v_movrels_b32: ["b32 = v:b32 | <m0 relative", 0x1c3, NONE],
    v_readfirstlane_b32: ["s:b32 = v:b32 | short lanes", 0x182, 0x142],
    v_readlane_b32: ["s:b32 = v:b32 s:b32 | lanes", 0x360, 0x289],
    v_writelane_b32: ["b32 = s:b32 s:b32 tied:b32 | lanes", 0x361, 0x28a],
    v_permlane16_b32: ["b32 = v:b32 s:b32 s:b32 tied:b32 | permutes", 0x25b, NONE],
    v_permlanex16_b32: ["b32 = v:b32 s:b32 s:b32 tied:b32 | permutes", 0x25c, NONE],
    v_mbcnt_lo_u32_b32: ["b32 = b32 b32", 0x31f, 0x28c],
    v_mbcnt_hi_u32_b32: ["b32 = b32 b32", 0x320, 0x28d],
  });

const integerRows = () =>
  rows({
    v_add_nc_u32: ["b32 = b32 b32 | commutes", 0x125, 0x134, "v_add_u32"],
    v_sub_nc_u32: ["b32 = b32 b32", 0x126, 0x135, "v_sub_u32"],
    v_subrev_nc_u32: ["b32 = b32 b32", 0x127, 0x136, "v_subrev_u32"],
    v_add_nc_i32: ["b32 = b32 b32 | commutes", 0x326, 0x29c, "v_add_i32"],
    v_sub_nc_i32: ["b32 = b32 b32", 0x325, 0x29d, "v_sub_i32"],
    v_add_co_u32: ["b32 mask = b32 b32 | commutes", 0x300, 0x119],
    v_sub_co_u32: ["b32 mask = b32 b32", 0x301, 0x11a],
    v_subrev_co_u32: ["b32 mask = b32 b32", 0x302, 0x11b],
    v_add_co_ci_u32: ["b32 mask = b32 b32 mask | commutes", 0x120, 0x11c, "v_addc_co_u32"],
    v_sub_co_ci_u32: ["b32 mask = b32 b32 mask", 0x121, 0x11d, "v_subb_co_u32"],
    v_subrev_co_ci_u32: ["b32 mask = b32 b32 mask", 0x122, 0x11e, "v_subbrev_co_u32"],
    ...family(["i32_i24", "hi_i32_i24", "u32_u24", "hi_u32_u24"], (name, i) => [
      [`v_mul_${name}`, ["b32 = b32 b32 | commutes", 0x109 + i, 0x106 + i]],
    ]),
    ...family(["lo_u32", "hi_u32", "hi_i32"], (name, i) => [
      [`v_mul_${name}`, ["b32 = b32 b32 | commutes", 0x32c + i, 0x285 + i]],
    ]),
    v_mad_i32_i24: ["b32 = b32 b32 b32 | commutes", 0x20a, 0x1c2],
    v_mad_u32_u24: ["b32 = b32 b32 b32 | commutes", 0x20b, 0x1c3],
    v_mad_u32_u16: ["b32 = b16 b16 b32 | commutes", 0x259, 0x1f1],
    v_mad_i32_i16: ["b32 = b16 b16 b32 | commutes", 0x25a, 0x1f2],
    v_mad_u64_u32: ["b64 mask = b32 b32 b64 | commutes earlyClobber", 0x2fe, 0x1e8],
    v_mad_i64_i32: ["b64 mask = b32 b32 b64 | commutes earlyClobber", 0x2ff, 0x1e9],
    ...family(["min_i32", "max_i32", "min_u32", "max_u32"], (name, i) => [
      [`v_${name}`, ["b32 = b32 b32 | commutes", 0x111 + i, 0x10c + i]],
    ]),
    ...family(["min3", "max3", "med3"], (name, i) => [
      [`v_${name}_f32`, ["f32 = f32 f32 f32", 0x219 + 3 * i, 0x1d0 + 3 * i]],
      [`v_${name}_i32`, ["b32 = b32 b32 b32", 0x21a + 3 * i, 0x1d1 + 3 * i]],
      [`v_${name}_u32`, ["b32 = b32 b32 b32", 0x21b + 3 * i, 0x1d2 + 3 * i]],
      [`v_${name}_f16`, ["f16 = f16 f16 f16", 0x249 + 3 * i, 0x1f4 + 3 * i]],
      [`v_${name}_i16`, ["b16 = b16 b16 b16", 0x24a + 3 * i, 0x1f5 + 3 * i]],
      [`v_${name}_u16`, ["b16 = b16 b16 b16", 0x24b + 3 * i, 0x1f6 + 3 * i]],
    ]),
    ...family(["maxmin", "minmax"], (name, i) => [
      [`v_${name}_f32`, ["f32 = f32 f32 f32", 0x25e + i, NONE]],
      [`v_${name}_f16`, ["f16 = f16 f16 f16", 0x260 + i, NONE]],
      [`v_${name}_u32`, ["b32 = b32 b32 b32", 0x262 + i, NONE]],
      [`v_${name}_i32`, ["b32 = b32 b32 b32", 0x264 + i, NONE]],
    ]),
    v_lshlrev_b32: ["b32 = b32 b32", 0x118, 0x112],
    v_lshrrev_b32: ["b32 = b32 b32", 0x119, 0x110],
    v_ashrrev_i32: ["b32 = b32 b32", 0x11a, 0x111],
    ...family(["lshlrev_b", "lshrrev_b", "ashrrev_i"], (name, i) => [
      [`v_${name}16`, ["b16 = b16 b16", 0x338 + i, 0x12a + i]],
      [`v_${name}64`, ["b64 = b32 b64 | oneScalar", 0x33c + i, 0x28f + i]],
    ]),
    ...family(["and", "or", "xor"], (name, i) => [
      [`v_${name}_b16`, ["b16 = b16 b16 | commutes", 0x362 + i, NONE]],
      [`v_${name}_b32`, ["b32 = b32 b32 | commutes", 0x11b + i, 0x113 + i]],
    ]),
    v_xnor_b32: ["b32 = b32 b32 | commutes", 0x11e, 0x13d],
    v_not_b16: ["b16 = b16", 0x1e9, NONE],
    v_not_b32: ["b32 = b32", 0x1b7, 0x16b],
    v_bfrev_b32: ["b32 = b32", 0x1b8, 0x16c],
    v_clz_i32_u32: ["b32 = b32", 0x1b9, 0x16d, "v_ffbh_u32"],
    v_ctz_i32_b32: ["b32 = b32", 0x1ba, 0x16e, "v_ffbl_b32"],
    v_cls_i32: ["b32 = b32", 0x1bb, 0x16f, "v_ffbh_i32"],
    v_bcnt_u32_b32: ["b32 = b32 b32", 0x31e, 0x28b],
    v_bfm_b32: ["b32 = b32 b32", 0x31d, 0x293],
    v_bfe_u32: ["b32 = b32 b32 b32", 0x210, 0x1c8],
    v_bfe_i32: ["b32 = b32 b32 b32", 0x211, 0x1c9],
    v_bfi_b32: ["b32 = b32 b32 b32", 0x212, 0x1ca],
    v_alignbit_b32: ["b32 = b32 b32 b32", 0x216, 0x1ce],
    v_alignbyte_b32: ["b32 = b32 b32 b32", 0x217, 0x1cf],
    v_perm_b32: ["b32 = b32 b32 b32", 0x244, 0x1ed],
    v_sad_u8: ["b32 = b32 b32 b32", 0x222, 0x1d9],
    v_sad_u16: ["b32 = b32 b32 b32", 0x224, 0x1db],
    v_sad_u32: ["b32 = b32 b32 b32", 0x225, 0x1dc],
    v_xor3_b32: ["b32 = b32 b32 b32 | commutes", 0x240, NONE],
    v_xad_u32: ["b32 = b32 b32 b32 | commutes", 0x245, 0x1f3],
    v_lshl_add_u32: ["b32 = b32 b32 b32", 0x246, 0x1fd],
    /** Shifts by at most 4. */
    v_lshl_add_u64: ["b64 = b64 b32 b64", NONE, 0x208],
    v_add_lshl_u32: ["b32 = b32 b32 b32 | commutes", 0x247, 0x1fe],
    v_add3_u32: ["b32 = b32 b32 b32 | commutes", 0x255, 0x1ff],
    v_lshl_or_b32: ["b32 = b32 b32 b32", 0x256, 0x200],
    v_and_or_b32: ["b32 = b32 b32 b32 | commutes", 0x257, 0x201],
    v_or3_b32: ["b32 = b32 b32 b32 | commutes", 0x258, 0x202],
    v_add_nc_u16: ["b16 = b16 b16 | commutes", 0x303, 0x126, "v_add_u16"],
    v_sub_nc_u16: ["b16 = b16 b16", 0x304, 0x127, "v_sub_u16"],
    v_subrev_u16: ["b16 = b16 b16", NONE, 0x128],
    v_add_nc_i16: ["b16 = b16 b16 | commutes", 0x30d, 0x29e, "v_add_i16"],
    v_sub_nc_i16: ["b16 = b16 b16", 0x30e, 0x29f, "v_sub_i16"],
    v_mul_lo_u16: ["b16 = b16 b16 | commutes", 0x305, 0x129],
    v_mad_u16: ["b16 = b16 b16 b16 | commutes", 0x241, 0x204],
    v_mad_i16: ["b16 = b16 b16 b16 | commutes", 0x253, 0x205],
    v_mad_legacy_u16: ["b16 = b16 b16 b16 | commutes", NONE, 0x1eb],
    ...family(["max_u16", "max_i16", "min_u16", "min_i16"], (name, i) => [
      [`v_${name}`, ["b16 = b16 b16 | commutes", 0x309 + i, 0x12f + i]],
    ]),
  });

const floatRows = () =>
  rows({
    ...family(
      [
        ["add", "commutes", [0x132, 0x103, 0x327], [0x11f, 0x101, 0x280]],
        ["sub", "", [0x133, 0x104, NONE], [0x120, 0x102, NONE]],
        ["subrev", "", [0x134, 0x105, NONE], [0x121, 0x103, NONE]],
        ["mul", "commutes", [0x135, 0x108, 0x328], [0x122, 0x105, 0x281]],
        ["min", "commutes", [0x13a, 0x10f, 0x329], [0x12e, 0x10a, 0x282]],
        ["max", "commutes", [0x139, 0x110, 0x32a], [0x12d, 0x10b, 0x283]],
      ],
      ([name, traits, gfx11, gfx9]) =>
        (["f16", "f32", "f64"] as const).map((type, t) => [
          `v_${name}_${type}` as const,
          [`${type} = ${type} ${type} | ${traits}`, gfx11[t], gfx9[t]],
        ]),
    ),
    ...family(
      [
        ["trunc", "", [0x1dd, 0x1a1, 0x197], [0x186, 0x15c, 0x157]],
        ["ceil", "", [0x1dc, 0x1a2, 0x198], [0x185, 0x15d, 0x158]],
        ["rndne", "", [0x1de, 0x1a3, 0x199], [0x187, 0x15e, 0x159]],
        ["floor", "", [0x1db, 0x1a4, 0x19a], [0x184, 0x15f, 0x15a]],
        ["fract", "", [0x1df, 0x1a0, 0x1be], [0x188, 0x15b, 0x172]],
        ["frexp_mant", "", [0x1d9, 0x1c0, 0x1bd], [0x182, 0x174, 0x171]],
        ["rcp", "transcendental", [0x1d4, 0x1aa, 0x1af], [0x17d, 0x162, 0x165]],
        ["rsq", "transcendental", [0x1d6, 0x1ae, 0x1b1], [0x17f, 0x164, 0x166]],
        ["sqrt", "transcendental", [0x1d5, 0x1b3, 0x1b4], [0x17e, 0x167, 0x168]],
        ["exp", "transcendental", [0x1d8, 0x1a5, NONE], [0x181, 0x160, NONE]],
        ["log", "transcendental", [0x1d7, 0x1a7, NONE], [0x180, 0x161, NONE]],
        ["sin", "transcendental", [0x1e0, 0x1b5, NONE], [0x189, 0x169, NONE]],
        ["cos", "transcendental", [0x1e1, 0x1b6, NONE], [0x18a, 0x16a, NONE]],
      ],
      ([name, traits, gfx11, gfx9]) =>
        (["f16", "f32", "f64"] as const).map((type, t) => [
          `v_${name}_${type}` as const,
          [`${type} = ${type} | ${traits}`, gfx11[t], gfx9[t]],
        ]),
    ),
    v_rcp_iflag_f32: ["f32 = f32 | transcendental", 0x1ab, 0x163],
    v_fma_f16: ["f16 = f16 f16 f16 | commutes", 0x248, 0x206],
    v_fmac_f16: ["f16 = f16 f16 tied:f16 | commutes", 0x136, NONE],
    v_fmamk_f16: ["f16 = f16 k:f16 v:f16 | short", 0x137, NONE],
    v_fmaak_f16: ["f16 = f16 v:f16 k:f16 | short", 0x138, NONE],
    v_fmac_f32: ["f32 = f32 f32 tied:f32 | commutes", 0x12b, 0x13b],
    v_fmamk_f32: ["f32 = f32 k:f32 v:f32 | short", 0x12c, 0x117],
    v_fmaak_f32: ["f32 = f32 v:f32 k:f32 | short", 0x12d, 0x118],
    v_fmac_f64: ["f64 = f64 f64 tied:f64 | commutes", NONE, 0x104],
    v_div_fixup_f16: ["f16 = f16 f16 f16", 0x254, 0x207],
    ...family(["f32", "f64"], (type, i) => {
      const sources = `${type} ${type} ${type}`;
      return [
        [`v_fma_${type}`, [`${type} = ${sources} | commutes`, 0x213 + i, 0x1cb + i]],
        [`v_div_scale_${type}`, [`${type} mask = ${sources}`, 0x2fc + i, 0x1e0 + i]],
        [`v_div_fmas_${type}`, [`${type} = ${sources} | <vcc`, 0x237 + i, 0x1e2 + i]],
        [`v_div_fixup_${type}`, [`${type} = ${sources}`, 0x227 + i, 0x1de + i]],
      ];
    }),
    v_ldexp_f16: ["f16 = f16 b16", 0x13b, 0x133],
    v_ldexp_f32: ["f32 = f32 b32", 0x31c, 0x288],
    v_ldexp_f64: ["f64 = f64 b32", 0x32b, 0x284],
    v_frexp_exp_i16_f16: ["b16 = f16", 0x1da, 0x183],
    v_frexp_exp_i32_f32: ["b32 = f32", 0x1bf, 0x173],
    v_frexp_exp_i32_f64: ["b32 = f64", 0x1bc, 0x170],
    v_trig_preop_f64: ["f64 = f64 b32", 0x32f, 0x292],
  });

const conversionRows = () =>
  rows({
    v_cvt_i32_f64: ["b32 = f64", 0x183, 0x143],
    v_cvt_f64_i32: ["f64 = b32", 0x184, 0x144],
    v_cvt_f32_i32: ["f32 = b32", 0x185, 0x145],
    v_cvt_f32_u32: ["f32 = b32", 0x186, 0x146],
    v_cvt_u32_f32: ["b32 = f32", 0x187, 0x147],
    v_cvt_i32_f32: ["b32 = f32", 0x188, 0x148],
    v_cvt_f16_f32: ["f16 = f32", 0x18a, 0x14a],
    v_cvt_f32_f16: ["f32 = f16", 0x18b, 0x14b],
    v_cvt_nearest_i32_f32: ["b32 = f32", 0x18c, 0x14c, "v_cvt_rpi_i32_f32"],
    v_cvt_floor_i32_f32: ["b32 = f32", 0x18d, 0x14d, "v_cvt_flr_i32_f32"],
    v_cvt_f32_f64: ["f32 = f64", 0x18f, 0x14f],
    v_cvt_f64_f32: ["f64 = f32", 0x190, 0x150],
    ...family([0, 1, 2, 3], (byte) => [[`v_cvt_f32_ubyte${byte}`, ["f32 = b32", 0x191 + byte, 0x151 + byte]]]),
    v_cvt_u32_f64: ["b32 = f64", 0x195, 0x155],
    v_cvt_f64_u32: ["f64 = b32", 0x196, 0x156],
    v_cvt_f16_u16: ["f16 = b16", 0x1d0, 0x179],
    v_cvt_f16_i16: ["f16 = b16", 0x1d1, 0x17a],
    v_cvt_u16_f16: ["b16 = f16", 0x1d2, 0x17b],
    v_cvt_i16_f16: ["b16 = f16", 0x1d3, 0x17c],
    v_cvt_i32_i16: ["b32 = b16", 0x1ea, NONE],
    v_cvt_u32_u16: ["b32 = b16", 0x1eb, NONE],
    v_cvt_pk_rtz_f16_f32: ["b32 = f32 f32", 0x12f, 0x296, "v_cvt_pkrtz_f16_f32"],
    v_pack_b32_f16: ["b32 = f16 f16", 0x311, 0x2a0],
  });

export const vectorRows = () => ({
  valu: { ...compareRows(), ...moveRows(), ...integerRows(), ...floatRows(), ...conversionRows() },

  /** Packed math, which has codes of its own. */
  vop3p: rows({
    ...family(
      ["mul_lo_u16", "add_i16", "sub_i16", "lshlrev_b16", "lshrrev_b16", "ashrrev_i16", "max_i16", "min_i16"],
      (name, i) => [[`v_pk_${name}`, ["b16x2 = b16x2 b16x2", 0x01 + i, 0x01 + i]]],
    ),
    ...family(["add", "sub", "max", "min"], (name, i) => [
      [`v_pk_${name}_u16`, ["b16x2 = b16x2 b16x2", 0x0a + i, 0x0a + i]],
    ]),
    ...family(["add", "mul", "min", "max"], (name, i) => [
      [`v_pk_${name}_f16`, ["f16x2 = f16x2 f16x2 | commutes", 0x0f + i, 0x0f + i]],
    ]),
    v_pk_mad_i16: ["b16x2 = b16x2 b16x2 b16x2", 0x00, 0x00],
    v_pk_mad_u16: ["b16x2 = b16x2 b16x2 b16x2", 0x09, 0x09],
    v_pk_fma_f16: ["f16x2 = f16x2 f16x2 f16x2 | commutes", 0x0e, 0x0e],
    v_dot2_f32_f16: ["f32 = f16x2 f16x2 f32 | dot", 0x13, 0x23],
    v_dot4_i32_i8: ["b32 = b32 b32 b32 | dot", NONE, 0x28],
    v_dot4_i32_iu8: ["b32 = b32 b32 b32 | dot", 0x16, NONE],
    v_dot4_u32_u8: ["b32 = b32 b32 b32 | dot", 0x17, 0x29],
    v_fma_mix_f32: ["f32 = f16 f16 f16 | mixed", 0x20, 0x20],
    v_fma_mixlo_f16: ["f16 = f16 f16 f16 tied:b32 | mixed", 0x21, 0x21],
    v_fma_mixhi_f16: ["f16 = f16 f16 f16 tied:b32 | mixed", 0x22, 0x22],
    v_pk_fma_f32: ["f32x2 = f32x2 f32x2 f32x2 | commutes", NONE, 0x30],
    v_pk_mul_f32: ["f32x2 = f32x2 f32x2 | commutes", NONE, 0x31],
    v_pk_add_f32: ["f32x2 = f32x2 f32x2 | commutes", NONE, 0x32],
    v_pk_mov_b32: ["f32x2 = f32x2 f32x2", NONE, 0x33],
    v_accvgpr_read_b32: ["b32 = a:b32", NONE, 0x58],
    v_accvgpr_write_b32: ["a:b32 = b32", NONE, 0x59],
  }),
});
