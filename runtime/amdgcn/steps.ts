/** A kernel's instructions, each decoded, checked and prepared when a wave first comes to it. */
import { type MachineInstruction, type Operand, Special } from "../../targets/amdgcn/isa/machine.ts";
import { type Mnemonic, Trait } from "../../targets/amdgcn/isa/opcodes.ts";
import { printInstruction } from "../../targets/amdgcn/isa/print.ts";
import type { Descriptor } from "../../targets/amdgcn/object/descriptor.ts";
import { Fault } from "../cpu/fault.ts";
import type { Image } from "./image.ts";
import { prepare } from "./semantics/semantics.ts";
import { type Footprint, footprintOf } from "./strict/footprint.ts";
import { type Exposure, exposureOf } from "./strict/hazards.ts";
import { checkOperands } from "./strict/operands.ts";
import { type Counting, countingOf } from "./strict/waits.ts";
import type { Action } from "./table.ts";
import type { Wave } from "./wave.ts";

export interface Step {
  footprint: Footprint;
  bytes: number;
  /** Hints to the scheduler are not counted as instructions. */
  isHint: boolean;
  action: Action;
  counting: Counting;
  exposure: Exposure;
  /** The state of the wave that it was prepared for. */
  variant: number;
}

const HINTS: Mnemonic[] = ["s_delay_alu", "s_clause", "s_set_inst_prefetch_distance"];
const MODES = 2 ** 10;
const RESULT = 8;

/** A bit for each source, and `RESULT`, to whose register number M0 is added. */
function indexedOperands({ opcode }: MachineInstruction, wave: Wave): number {
  if (opcode.traits & Trait.relative) return opcode.mnemonic.includes("movreld") ? RESULT : 1;
  return opcode.unit === "valu" ? wave.indexed : 0;
}

const registerIndex = (wave: Wave): number => wave.sgprs[Special.M0] & (wave.indexed ? 0xff : -1);

/** Float modes and indexed registers are settled when a step is prepared, so that the common case pays nothing. */
function variantOf(instruction: MachineInstruction, wave: Wave): number {
  const operands = indexedOperands(instruction, wave);
  const indexing = operands === 0 ? 0 : operands + 2 * RESULT * registerIndex(wave);
  return (wave.mode & (MODES - 1)) + MODES * indexing;
}

/** With the registers that M0 picks, and a literal's sign extended where the instruction does that. */
function resolved(instruction: MachineInstruction, wave: Wave): MachineInstruction {
  const { opcode, defs, uses } = instruction;
  const operands = indexedOperands(instruction, wave);
  const file = opcode.unit === "valu" ? "vgpr" : "sgpr";
  const resolve = (operand: Operand, bit: number): Operand => {
    if (operand.kind === "constant" && opcode.mnemonic.includes("_i64") && !operand.high && operand.low >= 2 ** 31) {
      return { ...operand, high: 2 ** 32 - 1 };
    }
    return operand.kind === file && operands & bit
      ? { ...operand, index: operand.index + registerIndex(wave) }
      : operand;
  };
  return {
    ...instruction,
    defs: defs.map((operand) => resolve(operand, RESULT)),
    uses: uses.map((operand, index) => resolve(operand, 1 << index)),
  };
}

/** Names the instruction in a fault that it caused. */
export function blame(thrown: unknown, culprit: Pick<Footprint, "describe">): unknown {
  if (!(thrown instanceof Fault)) return thrown;
  return new Fault(thrown.kind, thrown.position, `${thrown.message}, at ${culprit.describe()}`, thrown.notes);
}

export class Steps {
  private readonly image: Image;
  private readonly descriptor: Descriptor;
  /** By offset in the image: the one that ran there last, and all that did. */
  private readonly latest = new Map<number, Step>();
  private readonly variants = new Map<string, Step>();

  constructor(image: Image, descriptor: Descriptor) {
    this.image = image;
    this.descriptor = descriptor;
  }

  /** The step at the wave's program counter. */
  next(wave: Wave): Step {
    const offset = wave.pc - this.image.base;
    const latest = this.latest.get(offset);
    if (latest && latest.variant === variantOf(latest.footprint.instruction, wave)) return latest;
    const known = latest && this.variants.get(`${offset} ${variantOf(latest.footprint.instruction, wave)}`);
    const step = known ?? this.build(wave);
    if (latest) this.variants.set(`${offset} ${latest.variant}`, latest);
    this.latest.set(offset, step);
    return step;
  }

  private build(wave: Wave): Step {
    const { image, descriptor } = this;
    const { chip } = image;
    const { pc } = wave;
    const decoded = image.fetch(pc);
    const describe = (): string => `'${printInstruction(chip, decoded.instruction)}' (${image.nameOf(pc)})`;
    try {
      const instruction = resolved(decoded.instruction, wave);
      checkOperands(chip, descriptor, instruction);
      const footprint = footprintOf(chip, instruction, describe);
      return {
        footprint,
        bytes: 4 * decoded.size,
        isHint: HINTS.includes(instruction.opcode.mnemonic),
        action: prepare(instruction, chip, wave.mode),
        counting: countingOf(chip, footprint),
        exposure: exposureOf(chip, footprint),
        variant: variantOf(instruction, wave),
      };
    } catch (thrown) {
      throw blame(thrown, { describe });
    }
  }
}
