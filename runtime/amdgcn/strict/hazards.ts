/**
 * Pairs of instructions that the hardware does not keep apart by itself. The rules are written here a second time, on
 * purpose: the compiler's pass must not be checked against its own reading of them.
 */
import type { Chip, Family } from "../../../targets/amdgcn/isa/chips.ts";
import { Special } from "../../../targets/amdgcn/isa/machine.ts";
import { Trait } from "../../../targets/amdgcn/isa/opcodes.ts";
import { fail } from "../fail.ts";
import { constantOf } from "../operands.ts";
import { type Footprint, isScalar, isVector, nameOf, numbersOf, REGISTERS } from "./footprint.ts";

/** The registers through which an instruction takes part in a rule, if it does. */
type Side = (instruction: Footprint) => number[] | false | undefined;

interface Rule {
  first: Side;
  second: Side;
  /** What must stand between the two, in words. */
  needs: string;
  isSafe(between: Footprint[]): boolean;
  /** From this many instructions on, whatever they are, it is safe. */
  reach: number;
}

/** How many instructions a wave remembers. */
const MEMORY = 64;
const EXEC = [Special.Exec, Special.Exec + 1];
/** Hardware registers take part under numbers of their own. */
const HARDWARE = 128;

const is = (pattern: RegExp, { opcode }: Footprint): boolean => pattern.test(opcode.mnemonic);
const isValu = ({ opcode }: Footprint): boolean => opcode.unit === "valu";
const isTranscendental = ({ opcode }: Footprint): boolean => (opcode.traits & Trait.transcendental) !== 0;
const source = ({ instruction }: Footprint, index: number): number[] => numbersOf(instruction.uses[index]);
const immediate = ({ instruction }: Footprint): number => constantOf(instruction.uses[0]);
const hardwareRegister = (each: Footprint): number[] => [HARDWARE + (immediate(each) & 63)];

const scalarResults: Side = (each) => isValu(each) && each.writes.filter(isScalar);
const vectorResults: Side = (each) => isValu(each) && each.writes.filter(isVector);
const transcendentalResults: Side = (each) => isTranscendental(each) && each.writes;

function waitStates(count: number, first: Side, second: Side): Rule {
  const isSafe = (between: Footprint[]): boolean =>
    between.reduce((sum, each) => sum + (each.opcode.mnemonic === "s_nop" ? (immediate(each) & 15) + 1 : 1), 0) >=
    count;
  return { first, second, needs: `${count} wait state${count > 1 ? "s" : ""}`, isSafe, reach: count };
}

function writesPart({ instruction: { modifiers }, opcode }: Footprint): boolean {
  const WHOLE = 6;
  if (modifiers.sdwa) return modifiers.sdwa.dst !== WHOLE;
  return opcode.mnemonic === "v_fma_mixhi_f16" || (opcode.format === "valu" && ((modifiers.opSel ?? 0) & 8) !== 0);
}

function wideStoreData(each: Footprint): number[] | false {
  const { unit, traits, uses } = each.opcode;
  return unit === "vmem" && (traits & Trait.stores) !== 0 && uses[1]?.words > 2 && source(each, 1);
}

const GFX9: Rule[] = [
  waitStates(2, scalarResults, (each) => isValu(each) && each.reads),
  waitStates(5, scalarResults, (each) => each.opcode.unit === "vmem" && each.reads),
  waitStates(4, scalarResults, (each) => is(/^v_(read|write)lane/, each) && source(each, 1)),
  waitStates(4, scalarResults, (each) => is(/^v_div_fmas/, each) && [Special.Vcc, Special.Vcc + 1]),
  waitStates(4, scalarResults, (each) => is(/^v_(read|readfirst|write)lane/, each) && EXEC),
  waitStates(5, scalarResults, (each) => each.instruction.modifiers.dpp && EXEC),
  waitStates(1, vectorResults, (each) => is(/^v_read(first)?lane/, each) && source(each, 0)),
  waitStates(2, vectorResults, (each) => each.instruction.modifiers.dpp && each.reads),
  waitStates(1, transcendentalResults, (each) => isValu(each) && !isTranscendental(each) && each.reads),
  waitStates(2, wideStoreData, vectorResults),
  waitStates(
    1,
    (each) => writesPart(each) && vectorResults(each),
    (each) => isValu(each) && [...each.reads, ...each.writes],
  ),
  waitStates(
    2,
    (each) => is(/^s_setreg/, each) && hardwareRegister(each),
    (each) => is(/^s_getreg/, each) && hardwareRegister(each),
  ),
  waitStates(
    1,
    (each) => each.opcode.unit === "salu" && each.writes.filter((register) => register === Special.M0),
    (each) => is(/^s_(movrel|sendmsg)/, each) && [Special.M0],
  ),
];

/** Memory instructions wait for all vector arithmetic, as s_waitcnt_depctr does when its `va_vdst` is 0. */
function drainsArithmetic(each: Footprint): boolean {
  const { unit, mnemonic } = each.opcode;
  return unit === "vmem" || unit === "lds" || (mnemonic === "s_waitcnt_depctr" && (immediate(each) & 0xf000) === 0);
}

const GFX11: Rule[] = [
  {
    first: transcendentalResults,
    second: (each) => isValu(each) && each.reads,
    needs: "s_waitcnt_depctr with va_vdst 0, or 6 vector instructions",
    isSafe: (between) =>
      between.some(drainsArithmetic) ||
      between.filter(isValu).length > 5 ||
      between.filter(isTranscendental).length > 1,
    reach: MEMORY,
  },
  {
    first: (each) => is(/^v_cmpx/, each) && EXEC,
    second: (each) => is(/^v_permlane/, each) && EXEC,
    needs: "a vector instruction",
    isSafe: (between) => between.some((each) => isValu(each) && each.opcode.mnemonic !== "v_nop"),
    reach: MEMORY,
  },
];

const RULES: Record<Family, Rule[]> = { gfx9: GFX9, gfx11: GFX11 };

/** The rules that one instruction opens and closes, each as `rule * REGISTERS + register`. */
export interface Exposure {
  footprint: Footprint;
  opens: number[];
  closes: number[];
}

export function exposureOf(chip: Chip, footprint: Footprint): Exposure {
  const keys = (side: "first" | "second"): number[] =>
    RULES[chip.family].flatMap((rule, index) => (rule[side](footprint) || []).map((each) => index * REGISTERS + each));
  return { footprint, opens: keys("first"), closes: keys("second") };
}

export class HazardChecker {
  private readonly rules: Rule[];
  private readonly replaysMemory: boolean;
  /** By rule and register: when it was last opened. Time counts instructions. */
  private readonly opened: Float64Array;
  private readonly recent: Footprint[] = [];
  private time = MEMORY;
  /** The memory instructions of one unit that have just run, one after another. */
  private run: Footprint[] = [];

  constructor(chip: Chip) {
    this.rules = RULES[chip.family];
    this.replaysMemory = chip.replaysMemory;
    this.opened = new Float64Array(this.rules.length * REGISTERS);
  }

  reset(): void {
    this.time += MEMORY;
    this.run = [];
  }

  pass({ footprint, opens, closes }: Exposure): void {
    const { opened } = this;
    const now = ++this.time;
    for (const key of closes) if (now - opened[key] <= MEMORY) this.check(key);
    for (const key of opens) opened[key] = now;
    this.recent[now % MEMORY] = footprint;
    if (this.replaysMemory) this.extendRun(footprint);
  }

  private check(key: number): void {
    const rule = this.rules[Math.floor(key / REGISTERS)];
    const start = this.opened[key];
    this.opened[key] = 0;
    if (this.time - start > rule.reach) return;
    const between: Footprint[] = [];
    for (let time = start + 1; time < this.time; time++) between.push(this.recent[time % MEMORY]);
    if (rule.isSafe(between)) return;
    const register = key % REGISTERS;
    const name = isScalar(register) && register >= HARDWARE ? "a hardware register" : nameOf(register);
    fail("hazard", `hazard: ${name} needs ${rule.needs} after ${this.recent[start % MEMORY].describe()}`);
  }

  /** After a page fault the whole run is done again, and must find the registers as they were. */
  private extendRun(next: Footprint): void {
    const { unit } = next.opcode;
    if (this.run.length > 0 && this.run[0].opcode.unit !== unit) this.run = [];
    if (unit !== "vmem" && unit !== "smem") return;
    const { run } = this;
    const hasResults = run.some(({ writes }) => writes.length > 0);
    run.push(next);
    // Until an instruction has finished, nothing is overwritten, so one load may replace its own address.
    if (!hasResults) return;
    const written = new Set(run.flatMap(({ writes }) => writes));
    for (const reader of run) {
      const register = reader.reads.find((each) => written.has(each));
      if (register === undefined) continue;
      const problem = `a run of memory instructions overwrites ${nameOf(register)}`;
      fail("hazard", `hazard: ${problem}, which a replay of ${reader.describe()} would need`);
    }
  }
}
