/**
 * The CPU machine that every executor runs on: it takes the blocks of a grid in turn, counts their steps, and says
 * where a fault happened. An executor only has to turn code into threads that use `memory` and stop where they wait.
 */
import { type Diagnostic, isStackOverflow } from "../../support/diagnostics.ts";
import { type Location, NO_POSITION, type Position } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import { KernelFault } from "../errors.ts";
import { coordinatesOf, type Shape, volumeOf } from "../shape.ts";
import { Block } from "./block.ts";
import { Fault } from "./fault.ts";
import { Memory } from "./memory.ts";
import type { RealSpace, Region, Traffic } from "./region.ts";
import { type Coroutine, formatId } from "./thread.ts";

/** One kernel with its arguments, as an executor hands it over. */
export interface KernelCode {
  readonly target: Target;
  /** The variables in shared memory, in the order of their slots. The dynamic one has no size. */
  readonly shared: { name: string; size: number | undefined }[];
  /** Whether the code still has the shape of its source. See `suspect`. */
  readonly unoptimized: boolean;
  locate(position: Position): Location | undefined;
  /** Starts `memory.thread`. If the kernel never stops, this may run it to its end and return nothing. */
  start(): Coroutine | undefined;
  /** Called when the launch is over, with or without a fault. */
  finish?(): void;
}

export interface MachineOptions {
  /** Whether to look for races, uninitialised values and divergent barriers. Addresses are always checked. */
  checks?: boolean;
  /** How many instructions may run without a block ending. */
  maxSteps?: number;
  /** Takes what kernels print. */
  print?: (text: string) => void;
  /** Takes a line for each AMDGCN instruction that runs. */
  trace?: (line: string) => void;
  /** Called many times a second. */
  onProgress?: (blocksDone: number, blocks: number, instructions: number) => void;
}

/** What one launch ran. */
export interface Counts {
  instructions: number;
  /** Loads and stores that did not name their address space. */
  genericAccesses: number;
  bytes: Record<RealSpace, Traffic>;
}

export const DEFAULT_MAX_STEPS = 500_000_000;

/** As many as the largest cards hold, so that blocks that wait for each other there do not deadlock here. */
const MAX_RESIDENT_THREADS = 2 ** 18;
/** How many instructions run between two looks at the step limit. */
const TANK = 2 ** 20;
/** The part of the step limit for which threads may poll with nothing changing before that counts as a deadlock. */
const DEADLOCK_SHARE = 1 / 20;

export class Machine {
  readonly memory = new Memory();
  readonly options: MachineOptions;
  /** Those of ended threads. */
  readonly spareStacks: Region[][] = [];
  /** Code takes one off for each instruction, and calls `refuel` when it goes below zero. */
  fuel = TANK;
  /** Whether the last launch did something that `suspect` let pass. */
  suspicious = false;

  code!: KernelCode;
  shape!: Shape;
  block!: Block;
  private steps = 0;
  /** `steps` when a block last ended. */
  private stepsAtLastEnd = 0;
  private blocksDone = 0;

  constructor(options: MachineOptions) {
    this.options = options;
    this.memory.checks = options.checks ?? true;
    this.memory.onEscape = (fault) => this.suspect(fault);
  }

  get instructions(): number {
    return this.steps + TANK - this.fuel;
  }

  private get maxSteps(): number {
    return this.options.maxSteps ?? DEFAULT_MAX_STEPS;
  }

  run(code: KernelCode, shape: Shape): Counts {
    const { memory } = this;
    Object.assign(this, { code, shape, fuel: TANK, steps: 0, stepsAtLastEnd: 0, blocksDone: 0, suspicious: false });
    Object.assign(memory, { target: code.target, genericAccesses: 0 });
    for (const traffic of Object.values(memory.traffic)) traffic.read = traffic.written = 0;
    memory.writtenBytes.clear();
    try {
      this.runGrid();
    } catch (thrown) {
      const fault = isStackOverflow(thrown)
        ? new Fault("stack-overflow", NO_POSITION, "stack overflow: the calls go too deep")
        : thrown;
      throw fault instanceof Fault ? this.report(fault) : fault;
    } finally {
      code.finish?.();
    }
    const bytes = Object.fromEntries(Object.entries(memory.traffic).map(([space, each]) => [space, { ...each }]));
    return { instructions: this.steps, genericAccesses: memory.genericAccesses, bytes: bytes as Counts["bytes"] };
  }

  refuel(position: Position): void {
    this.steps = this.instructions;
    this.fuel = TANK;
    this.options.onProgress?.(this.blocksDone, volumeOf(this.shape.grid), this.steps);
    if (this.steps - this.stepsAtLastEnd <= this.maxSteps) return;
    const message = `the block is still running after ${this.maxSteps} instructions; if it does end, raise --max-steps`;
    throw new Fault("step-limit", position, message);
  }

  /**
   * For what is a fault in the source, but what an optimiser can also make of a correct kernel: it turns the copy of
   * a struct's padding into a plain store, and merges the ends of two paths. Only unoptimised code can tell.
   */
  suspect(fault: Fault): void {
    if (this.code.unoptimized) throw fault;
    this.suspicious = true;
  }

  /** Blocks run one after another, but while those that are resident keep polling, their number is doubled. */
  private runGrid(): void {
    const { memory } = this;

    const total = volumeOf(this.shape.grid);
    const capacity = Math.floor(MAX_RESIDENT_THREADS / volumeOf(this.shape.block));
    const spare: Block[] = [];
    let resident: Block[] = [];
    let started = 0;
    let lastProgress = { polledOffsets: 0, steps: 0 };
    let wanted = 1;
    while (this.blocksDone < total) {
      const admitted = Math.min(wanted, capacity - resident.length, total - started);
      for (const end = started + admitted; started < end; started++) {
        const block = spare.pop() ?? new Block(this);
        block.begin(coordinatesOf(started, this.shape.grid));
        resident.push(block);
      }
      memory.changes = memory.globalPolls = memory.polledOffsets = 0;
      const running: Block[] = [];
      for (const block of resident) (this.takeTurn(block) ? spare : running).push(block);
      const ended = running.length < resident.length;
      resident = running;
      if (ended) wanted = 1;
      else wanted = memory.globalPolls > 0 ? resident.length : 0;
      const moved = ended || admitted > 0 || memory.changes > 0 || memory.polledOffsets !== lastProgress.polledOffsets;
      if (moved) lastProgress = { polledOffsets: memory.polledOffsets, steps: this.steps };
      else if (this.steps - lastProgress.steps > this.maxSteps * DEADLOCK_SHARE) this.deadlock(resident[0]);
    }
  }

  private takeTurn(block: Block): boolean {
    this.block = block;
    const ended = block.takeTurn();
    if (ended) {
      this.blocksDone++;
      this.stepsAtLastEnd = this.instructions;
    }
    this.refuel(block.threads.find((thread) => thread.stop)?.stop?.site.position ?? NO_POSITION);
    return ended;
  }

  private deadlock(block: Block): never {
    const thread = block.threads.find(({ stop }) => stop?.kind === "poll")!;
    const message = "deadlock: the thread keeps reading this, and no thread that can run changes anything";
    this.block = block;
    return block.fail(thread, new Fault("deadlock", thread.stop!.site.position, message));
  }

  private report({ kind, position, message, notes }: Fault): KernelFault {
    const { thread } = this.memory;
    const location = this.code.locate(position) ?? this.code.locate(thread.lastCall);
    const located = notes.map((note): Diagnostic => ({
      severity: "note",
      message: note.message,
      location: this.code.locate(note.position),
      notes: [],
    }));
    const diagnostic: Diagnostic = {
      severity: "error",
      message: `${message}, in thread ${formatId(thread.id)} of block ${formatId(this.block.id)}`,
      location,
      notes: located.filter((note) => note.location),
    };
    return new KernelFault(kind, diagnostic, this.block.id, thread.id);
  }
}
