/**
 * What a function is given: a kernel's arguments, the ids and sizes of the launch, and addresses. Each is fetched in
 * the prologue when the body first asks for it, so the launch sets up only what is used and all loads share one wait.
 */
import type { Global, IrFunction, Parameter } from "../../../ir/ir.ts";
import { alignUp } from "../../../support/arithmetic.ts";
import {
  constant,
  initialSgprs,
  type KernelResources,
  type MachineBlock,
  OFF,
  type Register,
  sgpr,
  vgpr,
  type Virtual,
} from "../isa/machine.ts";
import { type ArgumentLayout, HIDDEN_OFFSETS, layOutArguments, PASSED_ON, type PassedOn } from "../launch.ts";
import type { ModuleLayout } from "../layout.ts";
import { wordsOf } from "../virtual-code.ts";
import { addLong, bitField, longConstant } from "./words.ts";
import type { Word, Writer } from "./writer.ts";

/** The SGPRs that a launch must set up. */
export type Asked = Pick<KernelResources, "dispatchPointer" | "argumentPointer" | "blockIds">;

const BLOCK_IDS = ["blockX", "blockY", "blockZ"] as const;
const LOADS = { 1: "s_load_b32", 2: "s_load_b64", 4: "s_load_b128", 8: "s_load_b256" } as const;
/** Each address that is computed once holds two SGPRs for as long as it is needed. */
const MAX_KEPT_ADDRESSES = 8;

export class Inputs {
  /** Copies out of the registers that hold something on entry. */
  readonly entry: MachineBlock;
  readonly prologue: MachineBlock;
  readonly arguments: ArgumentLayout | undefined;
  /** The packed ids of the thread. */
  readonly threadIds: Virtual;
  usesHidden = false;
  private readonly fn: IrFunction;
  private readonly layout: ModuleLayout;
  private readonly out: Writer;
  private readonly received = new Map<PassedOn | "arguments", Virtual>();
  private readonly hiddenWords = new Map<number, Word>();
  private readonly offsets = new Map<Parameter, number>();
  private readonly apertures = new Map<number, Word>();
  private readonly addresses = new Map<string, Virtual>();

  constructor(fn: IrFunction, layout: ModuleLayout, out: Writer) {
    this.fn = fn;
    this.layout = layout;
    this.out = out;
    this.entry = out.newBlock();
    this.prologue = out.newBlock();
    this.arguments = fn.kernel && layOutArguments(fn, layout.target);
    this.arguments?.explicit.forEach(({ offset }, index) => this.offsets.set(fn.parameters[index], offset));
    this.threadIds = out.code.create("vgpr");
  }

  offsetOf(parameter: Parameter): number {
    return this.offsets.get(parameter)!;
  }

  argumentPointer(): Word[] {
    return wordsOf(this.receive("arguments", 2));
  }

  /** The words of a kernel's arguments with these ascending indices, in as few loads as will cover them. */
  loadArguments(indices: readonly number[]): Map<number, Word> {
    const words = new Map<number, Word>();
    // The arguments start on a multiple of 16 bytes, so reading on to the next cannot fault.
    const end = alignUp(this.arguments!.explicitBytes, 16) / 4;
    indices.forEach((index, at) => {
      if (words.has(index)) return;
      // An even start keeps 64-bit values in aligned pairs.
      const start = words.has(index & ~1) ? index : index & ~1;
      const last = indices.slice(at, at + 8).findLast((other) => other < start + 8)!;
      let count = (2 ** Math.ceil(Math.log2(last - start + 1))) as keyof typeof LOADS;
      while (start + count > end) count /= 2;
      const loaded = this.load(this.argumentPointer(), 4 * start, count as keyof typeof LOADS);
      loaded.forEach((word, offset) => words.set(start + offset, word));
    });
    return words;
  }

  hiddenPointer(): Word[] {
    const [base, offset] = this.hiddenBase();
    return addLong(this.out, "add", base, longConstant(offset));
  }

  threadId(axis: number): Word {
    if (axis === 0 && this.fn.kernel && this.layout.threadAxesOf(this.fn) === 1) return this.threadIds;
    return bitField(this.out, this.threadIds, 10 * axis, 10, false);
  }

  blockId(axis: number): Word {
    return this.receive(BLOCK_IDS[axis]);
  }

  gridSize(axis: number): Word {
    return this.hiddenWord(HIDDEN_OFFSETS.gridSize + 4 * axis);
  }

  blockSize(axis: number): Word {
    const offset = HIDDEN_OFFSETS.blockSize + 2 * axis;
    return bitField(this.out, this.hiddenWord(offset & ~3), 8 * (offset & 3), 16, false);
  }

  sharedAddress(variable: Global): Word {
    if (variable.linkage === "dynamic" && !this.fn.kernel) return this.receive("dynamicShared");
    return constant(this.layout.sharedAddressOf(variable, this.fn));
  }

  symbolAddress(symbol: string): Virtual {
    const { out, addresses } = this;
    const compute = (): Virtual => out.op("p_address", { kind: "symbol", symbol, addend: 0 });
    if (!addresses.has(symbol) && addresses.size < MAX_KEPT_ADDRESSES)
      addresses.set(symbol, out.within(this.prologue, compute));
    return addresses.get(symbol) ?? compute();
  }

  /** The high word of a special register, which can be read only as a pair. */
  aperture(register: Register): Word {
    const { out, apertures } = this;
    if (!apertures.has(register.index))
      apertures.set(register.index, wordsOf(out.within(this.prologue, () => out.op("s_mov_b64", register)))[1]);
    return apertures.get(register.index)!;
  }

  /** Fills the entry block, now that all that is needed is known. */
  finish(): Asked {
    const { out, received, layout, fn } = this;
    if (fn.kernel && out.code.calls.size > 0) out.within(this.prologue, () => this.passOn());
    const asked = {
      dispatchPointer: false,
      argumentPointer: received.has("arguments"),
      blockIds: BLOCK_IDS.map((name) => received.has(name)) as [boolean, boolean, boolean],
    };
    const initial = initialSgprs(out.chip, asked);
    out.within(this.entry, () => {
      if (fn.kernel) out.move(this.threadIds, vgpr(0));
      for (const [name, register] of received) {
        const inKernel =
          name === "arguments" ? initial.argumentPointer : initial.blockIds[BLOCK_IDS.indexOf(name as "blockX")];
        if (!fn.kernel) layout.passedOn.add(name as PassedOn);
        const from = sgpr(fn.kernel ? inKernel : PASSED_ON[name as PassedOn].index, register.count);
        out.put(register.count === 1 ? "s_mov_b32" : "s_mov_b64", [register], [from]);
      }
    });
    return asked;
  }

  private passOn(): void {
    for (const name of this.layout.passedOn) {
      const words =
        name === "hiddenArguments"
          ? this.hiddenPointer()
          : [name === "dynamicShared" ? constant(this.layout.sharedBytesOf(this.fn)) : this.receive(name)];
      words.forEach((word, index) => this.out.move(sgpr(PASSED_ON[name].index + index), word));
    }
  }

  private receive(name: PassedOn | "arguments", count = 1): Virtual {
    if (!this.received.has(name)) this.received.set(name, this.out.code.create("sgpr", count));
    return this.received.get(name)!;
  }

  private hiddenBase(): [base: Word[], offset: number] {
    this.usesHidden = true;
    return this.arguments
      ? [this.argumentPointer(), this.arguments.hiddenOffset]
      : [wordsOf(this.receive("hiddenArguments", 2)), 0];
  }

  private hiddenWord(offset: number): Word {
    const [base, start] = this.hiddenBase();
    if (!this.hiddenWords.has(offset)) this.hiddenWords.set(offset, this.load(base, start + offset, 1)[0]);
    return this.hiddenWords.get(offset)!;
  }

  private load(base: Word[], offset: number, count: keyof typeof LOADS): Word[] {
    const { out } = this;
    return wordsOf(out.within(this.prologue, () => out.emit(LOADS[count], [base, OFF], { offset }).defs[0] as Virtual));
  }
}
