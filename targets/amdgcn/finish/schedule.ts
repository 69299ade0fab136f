/**
 * Reorders a block so that less of it stalls. Instructions go in their own order until the next one needs a result that
 * is not ready. Then the first of the following few that is ready, and depends on none that it would pass, goes instead.
 * That starts later loads before the first is waited for, and puts work where `s_nop` would be. The same search finds
 * the other half of a dual-issue pair.
 *
 * Registers are already chosen, so this never adds to their number.
 */
import type { Chip } from "../isa/chips.ts";
import { layoutsOf } from "../isa/layouts.ts";
import { type MachineInstruction, NO_MODIFIERS, type Operand, type Register, Special } from "../isa/machine.ts";
import { Implicit, opcodeOf, Trait } from "../isa/opcodes.ts";
import { asHalf, pair } from "./dual-issue.ts";

const WINDOW = 24;
const PAIRING_WINDOW = 16;
const FIXED = Trait.effects | Trait.branches | Trait.ends | Trait.calls | Trait.relative;

/** Everything that orders instructions has a number: SGPRs their own, then VGPRs, then these. */
const FIRST_VGPR = 256;
/** Vector accesses keep their order, and a scalar load keeps its place among stores. */
const [ACCESSES, STORES, RESOURCES] = [512, 513, 514];

interface Node {
  instruction: MachineInstruction;
  reads: number[];
  writes: number[];
}

function resourcesOf(operands: Operand[], implicit: number): number[] {
  const resources: number[] = [];
  for (const operand of operands) {
    if (operand.kind !== "vgpr" && (operand.kind !== "sgpr" || operand.index === Special.Null)) continue;
    const first = operand.index + (operand.kind === "vgpr" ? FIRST_VGPR : 0);
    for (let i = 0; i < operand.count; i++) resources.push(first + i);
  }
  if (implicit & Implicit.scc) resources.push(Special.Scc);
  if (implicit & Implicit.vcc) resources.push(Special.Vcc, Special.Vcc + 1);
  if (implicit & Implicit.exec) resources.push(Special.Exec, Special.Exec + 1);
  if (implicit & Implicit.m0) resources.push(Special.M0);
  return resources;
}

function nodeOf(instruction: MachineInstruction): Node {
  const { opcode, defs, uses } = instruction;
  const isAccess = opcode.unit === "vmem" || opcode.unit === "lds";
  const reads = resourcesOf(uses, opcode.reads | (isAccess || opcode.unit === "valu" ? Implicit.exec : 0));
  const writes = resourcesOf(defs, opcode.writes);
  if (isAccess) writes.push(ACCESSES);
  if (opcode.traits & Trait.stores) writes.push(STORES);
  if (opcode.unit === "smem") reads.push(STORES);
  return { instruction, reads, writes };
}

/** In instructions, and rough: all that matters is what is worth waiting for last. */
function latencyOf(chip: Chip, { opcode, defs }: MachineInstruction): number {
  if (opcode.unit === "vmem") return 100;
  if (opcode.unit === "lds" || opcode.unit === "smem") return 25;
  if (opcode.traits & Trait.transcendental) return chip.family === "gfx11" ? 7 : 2;
  return chip.family === "gfx9" && opcode.unit === "valu" && defs.at(-1)?.kind === "sgpr" ? 3 : 1;
}

/** A multiply-add into its own addend has a short form, which can also be half of a pair. */
function accumulating(chip: Chip, instruction: MachineInstruction): MachineInstruction {
  const { opcode, defs, uses, modifiers } = instruction;
  if (opcode.mnemonic !== "v_fma_f32" || modifiers !== NO_MODIFIERS) return instruction;
  const isInPlace = uses[2].kind === "vgpr" && uses[2].index === (defs[0] as Register).index;
  return isInPlace ? { ...instruction, opcode: opcodeOf(chip, "v_fmac_f32") } : instruction;
}

export class Scheduler {
  private readonly chip: Chip;
  private readonly pairs: boolean;
  private clock = 0;
  private readonly readyAt = new Int32Array(RESOURCES);
  /** A resource has the number of the present search if an instruction that it has passed reads or writes it. */
  private search = 0;
  private readonly readIn = new Int32Array(RESOURCES);
  private readonly writtenIn = new Int32Array(RESOURCES);

  constructor(chip: Chip) {
    this.chip = chip;
    this.pairs = layoutsOf(chip).dualX !== undefined;
  }

  /** Blocks come in layout order, which guesses well enough what is under way at the start of each. */
  schedule(instructions: MachineInstruction[]): MachineInstruction[] {
    const out: MachineInstruction[] = [];
    const window: Node[] = [];
    for (const instruction of instructions) {
      if (instruction.opcode.traits & FIXED || instruction.opcode.format === "mubuf") {
        while (window.length > 0) out.push(this.issue(window));
        out.push(instruction);
      } else if (window.push(nodeOf(accumulating(this.chip, instruction))) === WINDOW) out.push(this.issue(window));
    }
    while (window.length > 0) out.push(this.issue(window));
    return out;
  }

  private issue(window: Node[]): MachineInstruction {
    const isNext = this.earliest(window[0]) <= this.clock;
    const [node] = window.splice(isNext ? 0 : Math.max(this.findReady(window, WINDOW), 0), 1);
    this.clock = Math.max(this.clock, this.earliest(node));
    // Its results are not ready in this cycle, so no partner can depend on it.
    this.start(node);
    const half = this.pairs ? asHalf(this.chip, node.instruction) : undefined;
    let paired: MachineInstruction | undefined;
    if (half) {
      const at = this.findReady(window, PAIRING_WINDOW, ({ instruction }) => {
        const other = asHalf(this.chip, instruction);
        return (paired = other && pair(this.chip, half, other)) !== undefined;
      });
      if (at >= 0) this.start(window.splice(at, 1)[0]);
    }
    this.clock++;
    return paired ?? node.instruction;
  }

  private start({ instruction, writes }: Node): void {
    const ready = this.clock + latencyOf(this.chip, instruction);
    for (const resource of writes) if (resource < ACCESSES) this.readyAt[resource] = ready;
  }

  private earliest({ reads, writes }: Node): number {
    let time = 0;
    for (const resource of reads) time = Math.max(time, this.readyAt[resource]);
    for (const resource of writes) time = Math.max(time, this.readyAt[resource]);
    return time;
  }

  /** The index of the first that could go now, or -1. */
  private findReady(window: Node[], limit: number, suits?: (node: Node) => boolean): number {
    const { readIn, writtenIn } = this;
    const search = ++this.search;
    for (let at = 0; at < window.length && at < limit; at++) {
      const node = window[at];
      let isFree = true;
      for (const resource of node.reads) if (writtenIn[resource] === search) isFree = false;
      for (const resource of node.writes)
        if (writtenIn[resource] === search || readIn[resource] === search) isFree = false;
      if (isFree && this.earliest(node) <= this.clock && (!suits || suits(node))) return at;
      for (const resource of node.reads) readIn[resource] = search;
      for (const resource of node.writes) writtenIn[resource] = search;
    }
    return -1;
  }
}
