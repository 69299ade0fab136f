/** Where each encoding keeps its fields. The encoder and the decoder both work from these tables alone. */
import type { Chip, Family } from "./chips.ts";
import { type Dpp, type Sdwa, Special } from "./machine.ts";
import { type Format, type Mnemonic, type Opcode, Trait } from "./opcodes.ts";

export const MODIFIER_FIELDS = [
  "neg",
  "abs",
  "clamp",
  "omod",
  "opSel",
  "opSelHigh",
  "negHigh",
  "offset",
  "offset1",
  "cache",
] as const;

/** An operand whose field an encoding lacks is VCC, or the literal if its slot says so. */
export type OperandField = "def" | "carry" | "source0" | "source1" | "source2" | "data0" | "data1" | "base" | "field";

/** Fields that say how to read an operand's own. */
type Switch = "hasVgpr" | "hasOffset" | "hasBase" | "hasDef" | "accumulator" | "scalars";

export type Field = "code" | OperandField | Switch | (typeof MODIFIER_FIELDS)[number] | keyof Sdwa | keyof Dpp;

/** Pairs of a first bit and a width, from the value's low end. A first bit of -1 skips bits that have no place. */
export type Pieces = readonly number[];

export interface Layout {
  /** Without a literal. */
  words: number;
  /** The bits of the first word that tell this encoding from the others. */
  mask: number;
  match: number;
  fields: Partial<Record<Field, Pieces>>;
}

export type ShortEncoding = "vop1" | "vop2" | "vopc";

export type Encoding =
  | Exclude<Format, "valu" | "pseudo">
  | ShortEncoding
  | `${ShortEncoding}Sdwa`
  | `${ShortEncoding | "vop3"}Dpp`
  | "vop3"
  | "vop3b"
  | "ds2"
  | "dualX"
  | "dualY";

function layout(words: number, prefix: string, fields: Layout["fields"]): Layout {
  const shift = 32 - prefix.length;
  return { words, mask: -1 << shift, match: parseInt(prefix, 2) << shift, fields };
}

function narrowed(base: Layout, [bit, width]: Pieces, value: number, fields: Layout["fields"] = {}): Layout {
  const mask = base.mask | ((2 ** width - 1) << bit);
  return { words: base.words, mask, match: base.match | (value << bit), fields: { ...base.fields, ...fields } };
}

/** These take the place of the first source, which moves to a word of its own with their controls. */
const SDWA = 249;
export const DPP = 250;

function extended(base: Layout, escape: number, fields: Layout["fields"]): Layout {
  return { ...narrowed(base, [0, 9], escape, fields), words: 2 };
}

function dppFields(at: number): Layout["fields"] {
  const masks = { bankMask: [at + 24, 4], rowMask: [at + 28, 4] };
  return { source0: [at, 8], control: [at + 8, 9], fetchInactive: [at + 18, 1], boundControl: [at + 19, 1], ...masks };
}

/** In the order that the decoder must try them: the longer prefix first. */
function describe(family: Family): Partial<Record<Encoding, Layout>> {
  const gfx11 = family === "gfx11";
  const vop1 = layout(1, "0111111", { source0: [0, 9], code: [9, 8], def: [17, 8] });
  const vopc = layout(1, "0111110", { source0: [0, 9], source1: [9, 8], code: [17, 8] });
  const vop2 = layout(1, "0", { source0: [0, 9], source1: [9, 8], def: [17, 8], code: [25, 6] });
  const dpp = { ...dppFields(32), neg: [52, 1, 54, 1], abs: [53, 1, 55, 1] };
  const sdwaSources = { source0: [32, 8], src0: [48, 3], src1: [56, 3], scalars: [55, 1, 63, 1] };
  const sdwaSigns = { ...sdwaSources, sext: [51, 1, 59, 1], neg: [52, 1, 60, 1], abs: [53, 1, 61, 1] };
  const sdwa = { ...sdwaSigns, dst: [40, 3], unused: [43, 2], clamp: [45, 1], omod: [46, 2] };
  const wide = { def: [0, 8], clamp: [15, 1], source0: [32, 9], source1: [41, 9], source2: [50, 9], neg: [61, 3] };
  const vop3Prefix = gfx11 ? "110101" : "110100";
  const vop3 = layout(2, vop3Prefix, { ...wide, abs: [8, 3], opSel: [11, 4], code: [16, 10], omod: [59, 2] });
  const ds = {
    ...(gfx11 ? { code: [18, 8] } : { code: [17, 8], accumulator: [25, 1] }),
    source0: [32, 8],
    data0: [40, 8],
    data1: [48, 8],
    def: [56, 8],
  };
  const flat = layout(2, "110111", {
    offset: [0, 13],
    code: [18, 7],
    source0: [32, 8],
    data0: [40, 8],
    base: [48, 7],
    def: [56, 8],
    ...(gfx11
      ? { cache: [14, 2, 13, 1], hasVgpr: [55, 1] }
      : { cache: [16, 2, -1, 1, 25, 1], hasVgpr: [13, 1], accumulator: [55, 1] }),
  });
  const segment = gfx11 ? [16, 2] : [14, 2];
  // The base is an even SGPR, without its low bit.
  const smem = { source0: [-1, 1, 0, 6], def: [6, 7], code: [18, 8], offset: [32, 21], base: [57, 7] };
  return {
    sopp: layout(1, "101111111", { field: [0, 16], code: [16, 7] }),
    sopc: layout(1, "101111110", { source0: [0, 8], source1: [8, 8], code: [16, 7] }),
    sop1: layout(1, "101111101", { source0: [0, 8], code: [8, 8], def: [16, 7] }),
    sopk: layout(1, "1011", { field: [0, 16], def: [16, 7], code: [23, 5] }),
    sop2: layout(1, "10", { source0: [0, 8], source1: [8, 8], def: [16, 7], code: [23, 7] }),
    smem: gfx11
      ? layout(2, "111101", { ...smem, cache: [14, 1, -1, 1, 13, 1] })
      : layout(2, "110000", { ...smem, hasBase: [14, 1], cache: [16, 1], hasOffset: [17, 1] }),
    vop1Dpp: extended(vop1, DPP, dpp),
    vop1Sdwa: gfx11 ? undefined : extended(vop1, SDWA, sdwa),
    vop1,
    vopcDpp: extended(vopc, DPP, dpp),
    vopcSdwa: gfx11 ? undefined : extended(vopc, SDWA, { ...sdwaSigns, def: [40, 7], hasDef: [47, 1] }),
    vopc,
    vop2Dpp: extended(vop2, DPP, dpp),
    vop2Sdwa: gfx11 ? undefined : extended(vop2, SDWA, sdwa),
    vop2,
    vop3p: layout(2, gfx11 ? "110011000" : "110100111", {
      ...wide,
      negHigh: [8, 3],
      opSel: [11, 3],
      opSelHigh: [59, 2, 14, 1],
      code: [16, 7],
    }),
    vop3,
    vop3b: layout(2, vop3Prefix, { ...wide, carry: [8, 7], code: [16, 10], omod: [59, 2] }),
    vop3Dpp: gfx11 ? { ...vop3, words: 3, fields: { ...vop3.fields, ...dppFields(64) } } : undefined,
    ds: layout(2, "110110", { ...ds, offset: [0, 16] }),
    ds2: layout(2, "110110", { ...ds, offset: [0, 8], offset1: [8, 8] }),
    flat: narrowed(flat, segment, 0),
    scratch: narrowed(flat, segment, 1),
    global: narrowed(flat, segment, 2),
    mubuf: layout(2, "111000", gfx11 ? { code: [18, 8] } : { code: [18, 7], cache: [14, 1, 17, 1, -1, 1, 15, 1] }),
    dualX: gfx11 ? layout(2, "110010", { source0: [0, 9], source1: [9, 8], code: [22, 4], def: [56, 8] }) : undefined,
    // The low bit of the second result is the opposite of the first's.
    dualY: gfx11
      ? layout(2, "110010", { source0: [32, 9], source1: [41, 8], code: [17, 5], def: [-1, 1, 49, 7] })
      : undefined,
  };
}

const described: Partial<Record<Family, Partial<Record<Encoding, Layout>>>> = {};

export function layoutsOf(chip: Chip): Partial<Record<Encoding, Layout>> {
  return (described[chip.family] ??= describe(chip.family));
}

/** The halves of a dual-issue pair, by their codes there. */
export const DUAL_CODES: Partial<Record<Mnemonic, number>> = {
  v_fmac_f32: 0,
  v_fmaak_f32: 1,
  v_fmamk_f32: 2,
  v_mul_f32: 3,
  v_add_f32: 4,
  v_sub_f32: 5,
  v_subrev_f32: 6,
  v_mov_b32: 8,
  v_cndmask_b32: 9,
  v_max_f32: 10,
  v_min_f32: 11,
  v_add_nc_u32: 16,
  v_lshlrev_b32: 17,
  v_and_b32: 18,
};

/** What to add to the code of a short form to get that of the 64-bit one. */
export function firstCodeOf(chip: Chip, encoding: ShortEncoding): number {
  return encoding === "vopc" ? 0 : encoding === "vop2" ? 0x100 : chip.family === "gfx11" ? 0x180 : 0x140;
}

export function shortEncodingOf(chip: Chip, { format, code }: Opcode): ShortEncoding | undefined {
  const vop1 = firstCodeOf(chip, "vop1");
  if (format !== "valu" || code >= vop1 + 0x80) return undefined;
  return code < 0x100 ? "vopc" : code < vop1 ? "vop2" : "vop1";
}

/** The encoding that holds every form of an opcode. */
export function fullEncodingOf({ format, defs, traits }: Opcode): Encoding {
  if (format === "valu") return defs.length === 2 ? "vop3b" : "vop3";
  return traits & Trait.twoAddresses ? "ds2" : (format as Encoding);
}

/** The field of a source. Tied sources have none, and results are `def` and `carry`. */
export function fieldOfUse({ format, unit, uses }: Opcode, index: number): OperandField | undefined {
  const { accepts, tied } = uses[index];
  if (tied || accepts === "literal") return undefined;
  if (format === "sopk" || format === "sopp") return accepts === "field" ? "field" : "def";
  if (index === 0) return "source0";
  if (unit === "salu" || unit === "valu") return index === 1 || uses[1].accepts === "literal" ? "source1" : "source2";
  return accepts === "scalar" ? "base" : index === 1 ? "data0" : "data1";
}

/** gfx11 has M0 and the null register the other way round. The exchange is its own inverse. */
export function exchangeSpecials(chip: Chip, index: number): number {
  const exchanged = chip.family === "gfx11" && (index === Special.M0 || index === Special.Null);
  return exchanged ? Special.M0 + Special.Null - index : index;
}

/** The base of an access that has none. */
export function codeOfOff(chip: Chip): number {
  return chip.family === "gfx11" ? 0x7c : 0x7f;
}

export function readField(words: ArrayLike<number>, at: number, pieces: Pieces = []): number {
  let value = 0;
  for (let i = 0, shift = 0; i < pieces.length; shift += pieces[i + 1], i += 2) {
    const bit = pieces[i];
    if (bit >= 0) value |= ((words[at + (bit >> 5)] >>> bit) & ((1 << pieces[i + 1]) - 1)) << shift;
  }
  return value;
}

/** Bits that the field has no room for are dropped. */
export function writeField(words: number[], at: number, pieces: Pieces | undefined, value: number): void {
  if (!pieces) return;
  for (let i = 0, shift = 0; i < pieces.length; shift += pieces[i + 1], i += 2) {
    const bit = pieces[i];
    if (bit >= 0) words[at + (bit >> 5)] |= ((value >> shift) & ((1 << pieces[i + 1]) - 1)) << bit;
  }
}
