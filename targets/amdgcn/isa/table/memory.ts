/** Vector memory: LDS, the three kinds of flat access, and the cache controls. */
import { family, NONE, rows } from "./row.ts";

/** Sources are the address, then the data. */
const ldsRows = () =>
  rows({
    ...family(
      [
        ["i8", "b32", 0x39],
        ["u8", "b32", 0x3a],
        ["i16", "b32", 0x3b],
        ["u16", "b32", 0x3c],
        ["b32", "b32", 0x36],
        ["b64", "b64", 0x76],
        ["b96", "b96", 0xfe],
        ["b128", "b128", 0xff],
      ],
      ([name, type, code]) => [[`ds_load_${name}`, [`${type} = b32 | loads`, code, code, `ds_read_${name}`]]],
    ),
    ...family(
      [
        ["b8", "b32", 0x1e],
        ["b16", "b32", 0x1f],
        ["b32", "b32", 0x0d],
        ["b64", "b64", 0x4d],
        ["b96", "b96", 0xde],
        ["b128", "b128", 0xdf],
      ],
      ([name, type, code]) => [[`ds_store_${name}`, [`= b32 ${type} | stores`, code, code, `ds_write_${name}`]]],
    ),
    ...family(["u8_d16", "u8_d16_hi", "i8_d16", "i8_d16_hi", "u16_d16", "u16_d16_hi"], (name, i) => [
      [`ds_load_${name}`, ["b32 = b32 tied:b32 | loads", 0xa2 + i, 0x56 + i, `ds_read_${name}`]],
    ]),
    ...family(["b8_d16_hi", "b16_d16_hi"], (name, i) => [
      [`ds_store_${name}`, ["= b32 b32 | stores", 0xa0 + i, 0x54 + i, `ds_write_${name}`]],
    ]),
    ...family([32, 64], (bits, i) => {
      const at = 0x40 * i;
      const pair = `b${2 * bits} = b32 | loads twoAddresses`;
      const two = `b32 b${bits} b${bits}`;
      const swap = `b${bits} = ${two} | loads stores`;
      return [
        [`ds_load_2addr_b${bits}`, [pair, at + 0x37, at + 0x37, `ds_read2_b${bits}`]],
        [`ds_load_2addr_stride64_b${bits}`, [pair, at + 0x38, at + 0x38, `ds_read2st64_b${bits}`]],
        [`ds_store_2addr_b${bits}`, [`= ${two} | stores twoAddresses`, at + 0x0e, at + 0x0e, `ds_write2_b${bits}`]],
        [
          `ds_store_2addr_stride64_b${bits}`,
          [`= ${two} | stores twoAddresses`, at + 0x0f, at + 0x0f, `ds_write2st64_b${bits}`],
        ],
        [
          `ds_storexchg_rtn_b${bits}`,
          [`b${bits} = b32 b${bits} | loads stores`, at + 0x2d, at + 0x2d, `ds_wrxchg_rtn_b${bits}`],
        ],
        // cmpstore takes the new value first, and cmpst the expected one.
        [`ds_cmpstore_b${bits}`, [`= ${two} | loads stores`, at + 0x10, NONE]],
        [`ds_cmpstore_rtn_b${bits}`, [swap, at + 0x30, NONE]],
        [`ds_cmpst_b${bits}`, [`= ${two} | loads stores`, NONE, at + 0x10]],
        [`ds_cmpst_rtn_b${bits}`, [swap, NONE, at + 0x30]],
      ];
    }),
    ...family(
      [
        ["add", "u", 0x00],
        ["sub", "u", 0x01],
        ["inc", "u", 0x03],
        ["dec", "u", 0x04],
        ["min", "i", 0x05],
        ["max", "i", 0x06],
        ["min", "u", 0x07],
        ["max", "u", 0x08],
        ["and", "b", 0x09],
        ["or", "b", 0x0a],
        ["xor", "b", 0x0b],
        ["min", "f", 0x12],
        ["max", "f", 0x13],
      ],
      ([name, kind, first]) =>
        ([32, 64] as const).flatMap((bits, i) => {
          const [sources, code] = [`= b32 b${bits} | loads stores`, first + 0x40 * i];
          return [
            [`ds_${name}_${kind}${bits}`, [sources, code, code]],
            [`ds_${name}_rtn_${kind}${bits}`, [`b${bits} ${sources}`, code + 0x20, code + 0x20]],
          ];
        }),
    ),
    ds_add_f32: ["= b32 b32 | loads stores", 0x15, 0x15],
    ds_add_rtn_f32: ["b32 = b32 b32 | loads stores", 0x79, 0x35],
    ds_add_f64: ["= b32 b64 | loads stores", NONE, 0x5c],
    ds_add_rtn_f64: ["b64 = b32 b64 | loads stores", NONE, 0x7c],
    ds_swizzle_b32: ["b32 = b32", 0x35, 0x3d],
    ds_permute_b32: ["b32 = b32 b32", 0xb2, 0x3e],
    ds_bpermute_b32: ["b32 = b32 b32", 0xb3, 0x3f],
  });

/**
 * Sources are a VGPR address, any data, and except in `flat` an SGPR address or `off`. A global access with an SGPR
 * base has a 32-bit unsigned VGPR offset; either address of a scratch access may be `off`.
 */
const ADDRESSES = { flat: ["b64", ""], global: ["address", "s:b64"], scratch: ["b32", "s:b32"] };

const accessRows = <const Space extends keyof typeof ADDRESSES>(space: Space) => {
  const [vector, scalar] = ADDRESSES[space];
  return {
    ...family(
      [
        ["u8", "b32", "ubyte"],
        ["i8", "b32", "sbyte"],
        ["u16", "b32", "ushort"],
        ["i16", "b32", "sshort"],
        ["b32", "b32", "dword"],
        ["b64", "b64", "dwordx2"],
        ["b96", "b96", "dwordx3"],
        ["b128", "b128", "dwordx4"],
      ],
      ([name, type, old], i) => [
        [
          `${space}_load_${name}`,
          [`${type} = ${vector} ${scalar} | loads`, 0x10 + i, 0x10 + i, `${space}_load_${old}`],
        ],
      ],
    ),
    ...family(
      [
        ["d16_u8", 0x20, "ubyte_d16"],
        ["d16_i8", 0x22, "sbyte_d16"],
        ["d16_b16", 0x24, "short_d16"],
        ["d16_hi_u8", 0x21, "ubyte_d16_hi"],
        ["d16_hi_i8", 0x23, "sbyte_d16_hi"],
        ["d16_hi_b16", 0x25, "short_d16_hi"],
      ],
      ([name, gfx9, old], i) => [
        [
          `${space}_load_${name}`,
          [`b32 = ${vector} ${scalar} tied:b32 | loads`, 0x1e + i, gfx9, `${space}_load_${old}`],
        ],
      ],
    ),
    ...family(
      [
        ["b8", "b32", 0x18, 0x18, "byte"],
        ["b16", "b32", 0x19, 0x1a, "short"],
        ["b32", "b32", 0x1a, 0x1c, "dword"],
        ["b64", "b64", 0x1b, 0x1d, "dwordx2"],
        ["b96", "b96", 0x1c, 0x1e, "dwordx3"],
        ["b128", "b128", 0x1d, 0x1f, "dwordx4"],
        ["d16_hi_b8", "b32", 0x24, 0x19, "byte_d16_hi"],
        ["d16_hi_b16", "b32", 0x25, 0x1b, "short_d16_hi"],
      ],
      ([name, type, gfx11, gfx9, old]) => [
        [`${space}_store_${name}`, [`= ${vector} ${type} ${scalar} | stores`, gfx11, gfx9, `${space}_store_${old}`]],
      ],
    ),
  };
};

/** A key that ends in `_rtn` is the same instruction with Glc set. cmpswap's data is the new value, then the expected. */
const atomicRows = <const Space extends "flat" | "global">(space: Space) => {
  const [vector, scalar] = ADDRESSES[space];
  const both = <Name extends string>(name: Name, bits: number, gfx11: number, gfx9: number, old: string) => {
    const sources = `= ${vector} b${name.startsWith("cmpswap") ? 2 * bits : bits} ${scalar} | loads stores`;
    return [
      [`${space}_atomic_${name}`, [sources, gfx11, gfx9, `${space}_atomic_${old}`]] as const,
      [`${space}_atomic_${name}_rtn`, [`b${bits} ${sources}`, gfx11, gfx9, `${space}_atomic_${old}`]] as const,
    ];
  };
  return {
    ...family(
      [
        ["swap_b", 0x33, "swap"],
        ["cmpswap_b", 0x34, "cmpswap"],
        ["add_u", 0x35, "add"],
        ["sub_u", 0x36, "sub"],
        ["min_i", 0x38, "smin"],
        ["min_u", 0x39, "umin"],
        ["max_i", 0x3a, "smax"],
        ["max_u", 0x3b, "umax"],
        ["and_b", 0x3c, "and"],
        ["or_b", 0x3d, "or"],
        ["xor_b", 0x3e, "xor"],
        ["inc_u", 0x3f, "inc"],
        ["dec_u", 0x40, "dec"],
      ],
      ([name, gfx11, old], i) => [
        ...both(`${name}32`, 32, gfx11, 0x40 + i, old),
        ...both(`${name}64`, 64, 0x41 + i, 0x60 + i, `${old}_x2`),
      ],
    ),
    ...family(
      [
        ["add_f32", 32, 0x56, 0x4d],
        ["min_f32", 32, 0x51, NONE],
        ["max_f32", 32, 0x52, NONE],
        ["pk_add_f16", 32, NONE, 0x4e],
        ["add_f64", 64, NONE, 0x4f],
        ["min_f64", 64, NONE, 0x50],
        ["max_f64", 64, NONE, 0x51],
      ],
      ([name, bits, gfx11, gfx9]) => both(name, bits, gfx11, gfx9, name),
    ),
  };
};

export const memoryRows = () => ({
  ds: ldsRows(),
  flat: { ...accessRows("flat"), ...atomicRows("flat") },
  global: { ...accessRows("global"), ...atomicRows("global") },
  scratch: accessRows("scratch"),
  mubuf: rows({
    buffer_gl0_inv: ["= | effects", 0x2b, NONE],
    buffer_gl1_inv: ["= | effects", 0x2c, NONE],
    buffer_wbl2: ["= | stores", NONE, 0x28],
    buffer_inv: ["= | effects", NONE, 0x29],
  }),
});
