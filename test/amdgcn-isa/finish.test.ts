import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { finish } from "../../targets/amdgcn/finish/finish.ts";
import { targetOf } from "../../targets/amdgcn/finish/flow.ts";
import { avoidHazards } from "../../targets/amdgcn/finish/hazards.ts";
import { insertWaits } from "../../targets/amdgcn/finish/waits.ts";
import { type Chip, chipNamed, CHIPS } from "../../targets/amdgcn/isa/chips.ts";
import type { MachineFunction } from "../../targets/amdgcn/isa/machine.ts";
import { writeCodeObject } from "../../targets/amdgcn/object/write.ts";
import { testWith } from "../support/tools.ts";
import { functionOf, linesOf, moduleOf, RESOURCES } from "./build.ts";
import { liftCodeObject } from "./lift.ts";
import { addedByLlvm } from "./mir.ts";

function finished(chip: Chip, text: string): MachineFunction {
  const kernel = functionOf(chip, "k", `${text}; s_endpgm`, RESOURCES);
  finish(moduleOf(chip, kernel));
  return kernel;
}

/** The waits and nops in full, and a dot for each other instruction. */
function pauses(name: string, text: string, forceWaits = false): string {
  const chip = chipNamed(name);
  const kernel = functionOf(chip, "k", text, RESOURCES);
  insertWaits(chip, kernel, forceWaits);
  avoidHazards(chip, kernel);
  const lines = linesOf(chip, kernel);
  return lines.map((line) => (/^s_(nop|wait)/.test(line) ? line.replace(/^s_(waitcnt[ _])?/, "") : ".")).join(" ");
}

const load = (register: number) => `global_load_b32 v${register} = v8:9 off`;
const use = (register: number) => `v_not_b32 v7 = v${register}`;
const STORE = "global_store_b32 v8:9 v6 off";

test.each([
  ["counts younger loads", "gfx1100", [load(0), load(1), use(0), use(1), use(0)], ". . vmcnt(1) . vmcnt(0) . ."],
  ["waits before overwriting", "gfx1100", [load(7), use(0)], ". vmcnt(0) ."],
  ["counts stores apart", "gfx1100", [load(0), STORE, use(0), "p_wait 7"], ". . vmcnt(0) . vscnt null, 0"],
  ["counts stores with loads", "gfx942", [load(0), "s_nop 0", STORE, use(0)], ". nop 0 . vmcnt(1) ."],
  ["drops a needless p_wait", "gfx942", [use(0), "p_wait 7"], "."],
  [
    "takes the least count of two paths",
    "gfx1100",
    [load(0), "s_cbranch_scc0 L1", load(1), "L1:", use(0)],
    ". . . vmcnt(0) .",
  ],
  [
    "follows a back edge",
    "gfx1100",
    ["L1:", use(0), load(0), load(1), "s_cbranch_scc0 L1"],
    "vmcnt(1) . . vmcnt(1) . .",
  ],
  ["waits before a loop", "gfx1100", [load(0), "L1:", "s_nop 0", use(0), "s_cbranch_scc0 L1"], ". vmcnt(0) nop 0 . ."],
  ["orders LDS loads", "gfx942", ["ds_load_b32 v0 = v8", "ds_load_b32 v1 = v8", use(0)], ". . lgkmcnt(1) ."],
  [
    "does not order scalar loads",
    "gfx942",
    ["s_load_b32 s0 = s8:9 off", "ds_load_b32 v1 = v8", "s_not_b32 s0 = s0"],
    ". . lgkmcnt(0) .",
  ],
  ["waits twice for a flat load", "gfx1100", ["flat_load_b32 v0 = v8:9", load(1), use(0)], ". . vmcnt(0) lgkmcnt(0) ."],
  [
    "leaves no load to a callee",
    "gfx1100",
    [load(0), "s_swappc_b64 s30:31 = s4:5", "p_wait 2"],
    ". vmcnt(0) . vscnt null, 0",
  ],
  [
    "spaces a compare from its use",
    "gfx942",
    ["v_cmp_eq_u32 vcc = v0 v1", use(0), "v_cndmask_b32 v0 = v0 v1 vcc"],
    ". . nop 0 .",
  ],
  [
    "spaces across a branch",
    "gfx942",
    ["v_readfirstlane_b32 s0 = v0", "s_cbranch_scc0 L1", use(0), "L1:", "scratch_load_b32 v0 = off s0"],
    ". . . nop 3 .",
  ],
  [
    "leaves no hazard to a callee",
    "gfx942",
    ["v_readfirstlane_b32 s0 = v0", "s_swappc_b64 s30:31 = s4:5"],
    ". nop 3 .",
  ],
  ["breaks a run that cannot be replayed", "gfx942", [load(0), load(8)], ". nop 0 ."],
  ["waits for a transcendental", "gfx1100", ["v_rcp_f32 v0 = v1", use(1), use(0), use(0)], ". . depctr 0xfff . ."],
])("%s", (_, chip, lines, expected) => {
  expect(pauses(chip, lines.join(";"))).toBe(expected);
});

test.each([
  [
    "starts both loads first",
    "gfx1100",
    [load(0), use(0), load(1), use(1)],
    "global_load global_load s_waitcnt v_not s_waitcnt v_not",
  ],
  [
    "keeps a load behind a store",
    "gfx1100",
    [load(6), STORE, load(1)],
    "global_load s_waitcnt global_store global_load",
  ],
  [
    "keeps a write behind a read",
    "gfx1100",
    [load(0), "v_or_b32 v2 = v0 v1", load(1)],
    "global_load s_waitcnt v_or global_load",
  ],
  [
    "keeps vector work under its mask",
    "gfx942",
    [load(0), use(0), "s_not_b64 exec = exec"],
    "global_load s_waitcnt v_not s_not",
  ],
  ["fills a hazard", "gfx942", ["v_rcp_f32 v0 = v1", use(0), "s_not_b32 s0 = s0"], "v_rcp s_not v_not"],
  ["pairs across banks", "gfx1100", ["v_mov_b32 v0 = v4", use(2), "v_add_f32 v1 = v8 v5"], "v_dual v_not"],
  ["does not pair within a bank", "gfx1100", ["v_mov_b32 v0 = v4", "v_mov_b32 v1 = v8"], "v_mov v_mov"],
  ["does not pair a result with its use", "gfx1100", ["v_mov_b32 v0 = v5", "v_mov_b32 v1 = v0"], "v_mov v_mov"],
])("the scheduler %s", (_, name, lines, expected) => {
  const chip = chipNamed(name);
  const stems = linesOf(chip, finished(chip, lines.join(";"))).map((line) => /^[a-z]+_[a-z]+/.exec(line)![0]);
  expect(stems.slice(0, -1).join(" ")).toBe(expected);
});

test("follows a trap that gfx1100 may ignore with an interrupt and a halt", () => {
  const names = (name: string) => {
    const { blocks } = finished(chipNamed(name), "s_cbranch_scc0 L1; s_trap 2; L1:");
    return blocks.flatMap((block) => block.instructions.map(({ opcode }) => opcode.name)).join(" ");
  };
  expect(names("gfx942")).toBe("s_cbranch_scc0 s_trap s_endpgm");
  expect(names("gfx1100")).toMatch(
    /s_trap s_branch s_endpgm s_sendmsg_rtn_b32 s_waitcnt .* s_sendmsg s_sethalt s_branch$/,
  );
});

test("can force every wait", () => {
  expect(pauses("gfx1100", `${load(0)}; ${STORE}`, true)).toBe(". vmcnt(0) . vscnt null, 0");
});

/** `V`, `S` and `L` stand for a VGPR, an SGPR and a label; doubled, for a pair; `M` for a mask and `Q` for four VGPRs. */
const TEMPLATES = `v_add_f32 V = S V; v_rcp_f32 V = V; v_sqrt_f64 VV = VV; v_cmp_lt_f32 M = V V; v_cndmask_b32 V = V V M
  v_add_co_u32 V M = V V; v_add_co_ci_u32 V M = V V M; v_div_scale_f32 V vcc = V V V; v_div_fmas_f32 V = V V V
  v_readfirstlane_b32 S = V; v_readlane_b32 S = V S; v_pk_add_f16 V = V V; v_dot4_u32_u8 V = V V V; v_mov_b32 V = 1
  v_fma_f32 v3 = V V v3; v_mul_f32 V = 1000 V; v_and_b32 V = 2000 V; v_fmamk_f32 V = V 1000 V; v_fmaak_f32 V = V V 1000
  v_cndmask_b32 V = V V vcc; v_add_nc_u32 V = V V; v_sub_f32 V = V V; v_mov_b32 V = S; v_mov_b32 V = V
  s_add_u32 S = S S; s_load_b32 S = SS off; s_load_b64 SS = SS S; ds_load_b64 VV = V; ds_store_b32 V V
  ds_bpermute_b32 V = V V; global_load_b32 V = V SS; global_load_b128 Q = VV off; global_store_b128 VV Q off
  global_atomic_add_u32 VV V off; global_atomic_add_u32_rtn V = VV V off; flat_load_b32 V = VV; flat_store_b32 VV V
  scratch_load_b32 V = off S; scratch_store_b96 V v0:2 off; s_cbranch_scc0 L; s_cbranch_vccz L; s_cbranch_execz L`;

function randomProgram(chip: Chip): fc.Arbitrary<string> {
  const line = fc.tuple(
    fc.constantFrom(...TEMPLATES.split(/\s*[;\n]\s*/)),
    fc.array(fc.nat(11), { minLength: 5, maxLength: 5 }),
  );
  const fill = ([template, numbers]: [string, number[]]): string =>
    template.replace(/\b[A-Z]+\b/g, (kind) => {
      const number = numbers.pop()!;
      const [even, file] = [number & 6, kind[0] === "V" || kind === "Q" ? "v" : "s"];
      if (kind === "L") return `L${1 + (number % 3)}`;
      if (kind === "M" && number > 7) return "vcc";
      const count = kind === "Q" ? 4 : kind === "M" ? chip.lanes / 32 : kind.length;
      return count === 1 ? file + number : `${file}${even}:${even + count - 1}`;
    });
  return fc
    .array(line, { minLength: 40, maxLength: 40 })
    .map((lines) => lines.map((each, i) => (i % 10 === 0 && i > 0 ? `L${i / 10}:; ` : "") + fill(each)).join("; "));
}

describe.each(CHIPS)("$name", (chip) => {
  testWith("llvm-mc-22", "llc-22")("LLVM adds to random code, and nothing once it is finished", () => {
    const programs = fc.sample(randomProgram(chip), { numRuns: 150, seed: 1 });
    const bare = addedByLlvm(chip, [
      functionOf(
        chip,
        "k",
        `${programs
          .join("; ")
          .replace(/L\d:; /g, "")
          .replace(/s_cbranch\w+ L\d/g, "s_nop 0")}; s_endpgm`,
      ),
    ]).join("\n");
    expect(bare).toMatch(/: S_WAITCNT \d/);
    expect(bare).toMatch(chip.family === "gfx9" ? /: S_NOP/ : /: S_WAITCNT_DEPCTR/);
    const functions = programs.map((text, i) => ({ ...finished(chip, text), symbol: `k${i}` }));
    expect(addedByLlvm(chip, functions)).toEqual([]);
  });

  test("reaches far labels, forwards and backwards", () => {
    const filler = "v_mov_b32 v0 = 1000; ".repeat(20_000);
    const text = `L1:; s_sleep 1; s_cbranch_scc0 L2; ${filler} s_cbranch_scc1 L1; ${filler} L2:; s_sleep 2; s_cbranch_execz L1`;
    const [{ blocks }] = liftCodeObject(writeCodeObject(moduleOf(chip, finished(chip, text)))).functions;
    const all = blocks.flatMap((block) => block.instructions);
    const follow = (at: number): number => {
      while (all[at].opcode.mnemonic === "s_branch") at = all.indexOf(targetOf(all[at])!.instructions[0]);
      return at;
    };
    const path = [];
    for (let at = 0; at < all.length; at = follow(at) + 1) path.push(all[follow(at)]);
    const landings = path.filter(targetOf).map((each) => all[follow(all.indexOf(targetOf(each)!.instructions[0]))]);
    expect(path.length).toBe(40_006);
    expect(landings.map(({ opcode, uses }) => [opcode.name, uses[0]])).toMatchObject(
      [2, 1, 1].map((low) => ["s_sleep", { low }]),
    );
  });
});
