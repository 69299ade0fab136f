import { describe, expect, test } from "vitest";
import { type Chip, chipNamed, CHIPS } from "../../targets/amdgcn/isa/chips.ts";
import { decode } from "../../targets/amdgcn/isa/decode.ts";
import { encode } from "../../targets/amdgcn/isa/encode.ts";
import { whyNotEncodable } from "../../targets/amdgcn/isa/forms.ts";
import { constant, instruction, type MachineInstruction, OFF, sgpr, vgpr } from "../../targets/amdgcn/isa/machine.ts";
import { opcodeOf, Trait } from "../../targets/amdgcn/isa/opcodes.ts";
import { parseAssembly } from "../../targets/amdgcn/isa/parse.ts";
import { printInstruction } from "../../targets/amdgcn/isa/print.ts";
import { testWith } from "../support/tools.ts";
import { assembleLines, hexWords } from "./llvm.ts";
import { sampleInstructions } from "./samples.ts";

function wordsOf(chip: Chip, each: MachineInstruction): string {
  const words: number[] = [];
  encode(chip, each, words);
  return hexWords(words);
}

function decodeHex(chip: Chip, text: string): MachineInstruction {
  const words = Uint32Array.from(text.split(" "), (word) => parseInt(word, 16));
  const decoded = decode(chip, words, 0);
  expect(decoded?.size, text).toBe(words.length);
  return decoded!.instruction;
}

/** Forms that only other compilers use. */
const FOREIGN: Record<string, string[]> = {
  gfx1100: [
    "v_add_f16_e64 v0.h, v1.l, v200.h",
    "v_cmp_lt_f16_e32 vcc_lo, v1.h, v2.l",
    "v_fmac_f16_e32 v3.h, v1.l, v2.h",
    "v_dual_mov_b32 v0, v1 :: v_dual_add_nc_u32 v3, 0x1234, v4",
    "v_dual_fmamk_f32 v1, v1, 0x1234, v7 :: v_dual_cndmask_b32 v2, 1.0, v4",
    "v_dual_fmac_f32 v1, s1, v7 :: v_dual_fmaak_f32 v2, v3, v4, 0x1234",
    "v_mov_b32_dpp v0, v1 row_xmask:1 row_mask:0xf bank_mask:0x3 bound_ctrl:1 fi:1",
    "v_add_f32_e64_dpp v0, v1, v2 clamp quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf",
    "v_permlane16_b32 v0, v1, s0, s1 op_sel:[1,0]",
    "v_mad_u64_u32 v[0:1], null, v2, v3, 0",
    "v_fma_mix_f32 v0, v1, |v2|, -v3 op_sel_hi:[1,0,0]",
    "s_mov_b32 m0, exec_lo",
    "s_mov_b64 s[0:1], src_shared_base",
    "s_waitcnt vmcnt(33) lgkmcnt(17)",
  ],
  gfx942: [
    "v_add_f32_dpp v0, -v1, |v2| row_bcast:15 row_mask:0xa bank_mask:0xf",
    "v_add_f32_sdwa v0, s1, -v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_0 src1_sel:DWORD",
    "v_cvt_f32_u32_sdwa v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1",
    "v_cmp_eq_u32_sdwa s[4:5], sext(v1), 3 src0_sel:BYTE_0 src1_sel:DWORD",
    "v_cmp_eq_u32_sdwa vcc, v1, v2 src0_sel:BYTE_0 src1_sel:DWORD",
    "v_cndmask_b32_sdwa v0, v1, v2, vcc dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1 src1_sel:DWORD",
    "v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,1]",
    "v_pk_add_f32 v[0:1], v[2:3], 1.0 op_sel:[1,0] op_sel_hi:[1,0] neg_lo:[0,1] neg_hi:[0,1]",
    "scratch_load_dword a0, v1, s1",
    "ds_write_b64 v1, a[2:3] offset:8",
    "s_waitcnt vmcnt(33) lgkmcnt(7)",
  ],
};

describe.each(CHIPS)("$name", (chip) => {
  testWith("llvm-mc-22")("encodes every row, in each form that it allows, as LLVM does", () => {
    const samples = sampleInstructions(chip);
    const lines = samples.map((each) => printInstruction(chip, each));
    const theirs = assembleLines(chip, lines);
    const different = lines.flatMap((line, i) => {
      const ours = wordsOf(chip, samples[i]);
      return ours === theirs[i] ? [] : [`${line}: ${ours}, not ${theirs[i]}`];
    });
    expect(different).toEqual([]);
  });

  test("decodes what it encodes", () => {
    const samples = sampleInstructions(chip);
    const print = (each: MachineInstruction): string => printInstruction(chip, each);
    const changed = samples.filter((each) => print(decodeHex(chip, wordsOf(chip, each))) !== print(each));
    expect(changed.map(print)).toEqual([]);
  });

  testWith("llvm-mc-22")("reads and writes halves, pairs and selections of lanes and bytes", () => {
    const theirs = assembleLines(chip, FOREIGN[chip.name]);
    const decoded = theirs.map((words) => decodeHex(chip, words));
    expect(decoded.map((each) => printInstruction(chip, each))).toEqual(FOREIGN[chip.name]);
    expect(decoded.map((each) => wordsOf(chip, each))).toEqual(theirs);
  });

  test("parses what it prints", () => {
    const control = Trait.branches | Trait.ends | Trait.calls | Trait.relative;
    const samples = sampleInstructions(chip).filter(({ opcode }, i) => !(opcode.traits & control) && i % 7 === 0);
    const foreign = FOREIGN[chip.name].filter((line) => !/dual|sdwa/.test(line));
    const lines = [...samples.map((each) => printInstruction(chip, each)), ...foreign];
    expect(parseAssembly(chip, lines.join("\n")).map((each) => printInstruction(chip, each))).toEqual(lines);
  });

  test.each([
    ["v_frob v0", `the instruction 'v_frob' is not supported on ${chip.name}`],
    ["again: s_nop 0", "labels and directives such as 'again:' are not supported"],
    ["s_branch 4", "'s_branch' is not supported in inline assembly"],
    ["v_mov_b32 $0", "too few operands for 'v_mov_b32'"],
    ["v_mov_b32 $0, 1+1", "the operand '1+1' is not supported"],
    ["v_mov_b32 $0, $0 row_shl:16", "'row_shl:16' is not supported after 'v_mov_b32'"],
    ["s_waitcnt vmcnt(64)", "'vmcnt(64)' is no count to wait for"],
  ])("refuses '%s'", (text, message) => {
    expect(() => parseAssembly(chip, text, [vgpr(0)])).toThrow(message);
  });

  test("does not decode an unknown or cut instruction", () => {
    expect(decode(chip, Uint32Array.of(0xffffffff, 0), 0)).toBeUndefined();
    expect(decode(chip, Uint32Array.of(0x7e0002ff), 0)).toBeUndefined();
  });
});

test.each([
  ["gfx942", "v_add_f32", [vgpr(0)], [sgpr(0), sgpr(1)], {}, "reads too many SGPRs and literals"],
  ["gfx942", "v_mul_lo_u32", [vgpr(0)], [constant(99), vgpr(1)], {}, "cannot take a literal in this form"],
  ["gfx942", "v_rcp_f64", [vgpr(1, 2)], [vgpr(2, 2)], {}, "result 0 is not aligned to 2"],
  ["gfx942", "global_load_b32", [vgpr(0)], [vgpr(2, 2), OFF], { cache: 4 }, "cannot take cache 4"],
  ["gfx1100", "global_load_b32", [vgpr(0)], [vgpr(2, 2), OFF], { offset: 4096 }, "the offset 4096 is out of range"],
  ["gfx1100", "global_load_b32", [vgpr(0)], [vgpr(2, 2), sgpr(0, 2)], {}, "source 0 has 2 registers, not 1"],
  ["gfx1100", "s_add_u32", [sgpr(0)], [constant(99), constant(98)], {}, "has two different literals"],
  ["gfx1100", "s_mov_b32", [sgpr(0)], [vgpr(0)], {}, "source 0 cannot be in the vgpr file"],
  ["gfx1100", "s_mov_b64", [sgpr(0, 2)], [constant(1, 1)], {}, "source 0 needs 64 bits"],
  ["gfx1100", "v_not_b32", [vgpr(0)], [vgpr(0)], { neg: 1 }, "only floats have signs"],
  ["gfx1100", "v_fmac_f32", [vgpr(0)], [vgpr(1), vgpr(2), vgpr(3)], {}, "source 2 must be the result's register"],
  [
    "gfx1100",
    "v_mad_u64_u32",
    [vgpr(0, 2), sgpr(0)],
    [vgpr(1), vgpr(2), constant(0)],
    {},
    "the result overlaps a source",
  ],
] as const)("%s refuses a bad %s", (name, mnemonic, defs, uses, modifiers, why) => {
  const chip = chipNamed(name);
  expect(whyNotEncodable(chip, instruction(opcodeOf(chip, mnemonic), [...defs], [...uses], modifiers))).toBe(why);
});
