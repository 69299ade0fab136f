/** Turns a kernel and all that it calls into one script. */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { analyzeCfg } from "../../ir/analysis/cfg.ts";
import { countUses } from "../../ir/analysis/users.ts";
import {
  type Block,
  type Global,
  type Instruction,
  instructionsOf,
  type IrFunction,
  type Module,
} from "../../ir/ir.ts";
import type { Location, Position } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import { type Pointer, SHARED_SLOT_BITS } from "../cpu/addresses.ts";
import { Fault } from "../cpu/fault.ts";
import type { KernelCode, Machine } from "../cpu/machine.ts";
import type { Services } from "../cpu/services.ts";
import type { Coroutine } from "../cpu/thread.ts";
import { stopOf, type StopRow } from "./collectives.ts";
import { translateFunction } from "./function.ts";
import { Operations } from "./operations.ts";
import { Script } from "./script.ts";
import { sourceName } from "./source-name.ts";
import { type Held, signatureOf } from "./values.ts";

/** IR to run. The executor takes the module over, and may change it. */
export interface IrProgram {
  module: Module;
  target: Target;
  locate(position: Position): Location | undefined;
  /** Whether it is as the source was written, which lets every fault be told from a correct kernel. */
  unoptimized: boolean;
  /** How many instructions each block stands for, if the IR was read from machine code. */
  weights?: Map<Block, number>;
}

/** A module whose variables and functions have their places in a machine. */
export interface Image extends IrProgram {
  machine: Machine;
  services: Services;
  addresses: Map<Global | IrFunction, number>;
}

export interface LinkedKernel {
  /** Starts a thread, given the kernel's arguments. */
  start: (...values: Held[]) => Coroutine | undefined;
  shared: KernelCode["shared"];
}

export class Linker {
  readonly image: Image;
  readonly script = new Script();
  readonly operations: Operations;
  readonly stops = new Map<Instruction, StopRow>();
  /** Whether lanes ever need to be brought together. */
  readonly gathers: boolean;
  private readonly shared: KernelCode["shared"] = [];
  private readonly sharedSlots = new Map<Global | "dynamic", number>();
  private readonly functions: IrFunction[];
  private readonly addressTaken: IrFunction[];
  /** The functions that may stop, which become generators. */
  private readonly stopping = new Set<IrFunction>();

  constructor(image: Image, kernel: IrFunction) {
    const graph = new CallGraph(image.module);
    this.image = image;
    this.operations = new Operations(this.script, image.target);
    this.functions = graph.reachableFrom(kernel);
    this.addressTaken = this.functions.filter((fn) => graph.nodeOf(fn).addressTaken);
    for (const fn of this.functions) this.findStops(fn);
    this.gathers = [...this.stops.values()].some(({ kind }) => kind === "gather");
    for (const fn of this.stopping) {
      const { callers, addressTaken } = graph.nodeOf(fn);
      for (const { caller } of callers) this.stopping.add(caller);
      // A call through a pointer cannot know what it calls, so all that it may call must be of one kind.
      if (addressTaken) for (const other of this.functions) this.stopping.add(other);
    }
  }

  link(): LinkedKernel {
    const targets = new Map<Pointer, { callee: unknown; signature: string }>();
    const resolve = (pointer: Pointer, signature: string, position: Position): unknown => {
      const target = targets.get(pointer);
      if (target?.signature === signature) return target.callee;
      if (pointer === 0) throw new Fault("null", position, "call through a null pointer");
      const what = target ? "a function of another type" : "no function";
      throw new Fault("invalid-access", position, `call through a pointer to ${what}`);
    };
    this.script.add(`const resolve = ${this.script.capture(resolve)};`);
    for (const fn of this.functions) this.script.add(translateFunction(fn, this));
    const names = [this.functions[0], ...this.addressTaken].map((fn) => this.nameOf(fn));
    const [start, ...callees] = this.script.evaluate(`[${names.join(", ")}]`, this.image.machine) as unknown[];
    this.addressTaken.forEach((fn, index) => {
      const signature = signatureOf(fn.returnType, fn.parameters);
      targets.set(this.addressOf(fn), { callee: callees[index], signature });
    });
    return { start: start as LinkedKernel["start"], shared: this.shared };
  }

  nameOf(fn: IrFunction): string {
    // The ids of symbols are negative.
    return `f${-fn.id}`;
  }

  /** Without a function: whether one that is called through a pointer may. */
  mayStop(fn: IrFunction | undefined): boolean {
    return this.stopping.has(fn ?? this.addressTaken[0]);
  }

  addressOf(symbol: Global | IrFunction): number {
    if (symbol.op === "function" || symbol.type.space !== "shared") return this.image.addresses.get(symbol)!;
    const key = symbol.linkage === "dynamic" ? "dynamic" : symbol;
    if (!this.sharedSlots.has(key)) {
      this.sharedSlots.set(key, this.shared.length);
      const name = `${key === "dynamic" ? "dynamic " : ""}shared variable '${sourceName(symbol.symbol)}'`;
      this.shared.push({ name, size: key === "dynamic" ? undefined : symbol.size });
    }
    return this.sharedSlots.get(key)! * 2 ** SHARED_SLOT_BITS;
  }

  private findStops(fn: IrFunction): void {
    analyzeCfg(fn);
    const uses = countUses(fn);
    for (const instruction of instructionsOf(fn)) {
      const stop = stopOf(instruction, uses[instruction.id] > 0, this.image.target);
      if (!stop) continue;
      this.stops.set(instruction, stop);
      this.stopping.add(fn);
    }
  }
}
