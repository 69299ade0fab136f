/**
 * One launch of a kernel. To the machine, a wave is the thread in its first lane: that one runs the code for all, and
 * the others end at once.
 */
import { NO_POSITION } from "../../support/source.ts";
import { Special } from "../../targets/amdgcn/isa/machine.ts";
import type { Descriptor } from "../../targets/amdgcn/object/descriptor.ts";
import type { LoadedKernel } from "../../targets/amdgcn/object/read.ts";
import { WINDOW_BYTES } from "../cpu/addresses.ts";
import type { Machine } from "../cpu/machine.ts";
import type { Coroutine, Stop, Thread } from "../cpu/thread.ts";
import type { Image } from "./image.ts";
import { JUNK } from "./scratch.ts";
import { blame, type Step, type Steps } from "./steps.ts";
import { HazardChecker } from "./strict/hazards.ts";
import { stampOf, StoreLog } from "./strict/stores.ts";
import { WaitChecker } from "./strict/waits.ts";
import { traceLine } from "./trace.ts";
import { Wave } from "./wave.ts";

/** The addresses of what the runtime sets up for a launch. */
export interface LaunchData {
  packet: number;
  arguments: number;
}

/** A wave with what watches it. They are used again for later waves. */
interface Slot {
  wave: Wave;
  waits: WaitChecker;
  hazards: HazardChecker;
}

function initialMode(descriptor: Descriptor): number {
  const rounding = descriptor.float_round_mode_32 | (descriptor.float_round_mode_16_64 << 2);
  const denormals = descriptor.float_denorm_mode_32 | (descriptor.float_denorm_mode_16_64 << 2);
  return rounding | (denormals << 4) | (descriptor.dx10_clamp << 8) | (descriptor.ieee_mode << 9);
}

export class Dispatch {
  /** Those that waves have issued. */
  instructions = 0;
  private readonly machine: Machine;
  private readonly image: Image;
  private readonly kernel: LoadedKernel;
  private readonly steps: Steps;
  private readonly userSgprs: number[];
  private readonly stores = new StoreLog();
  private readonly spare: Slot[] = [];
  private blocksBegun = 0;

  constructor(machine: Machine, image: Image, kernel: LoadedKernel, steps: Steps, data: LaunchData) {
    const { descriptor } = kernel;
    const pair = (address: number): number[] => [address % WINDOW_BYTES, Math.floor(address / WINDOW_BYTES)];
    const { buffer } = machine.memory.bytesAt(data.arguments);
    this.machine = machine;
    this.image = image;
    this.kernel = kernel;
    this.steps = steps;
    this.userSgprs = [
      ...(descriptor.user_sgpr_dispatch_ptr ? pair(data.packet) : []),
      ...(descriptor.user_sgpr_queue_ptr ? pair(0) : []),
      ...(descriptor.user_sgpr_kernarg_segment_ptr ? pair(data.arguments) : []),
      ...(descriptor.user_sgpr_dispatch_id ? pair(0) : []),
      ...(descriptor.user_sgpr_private_segment_size ? [descriptor.private_segment_fixed_size] : []),
      ...new Int32Array(buffer).subarray(0, descriptor.user_sgpr_kernarg_preload_length),
    ].slice(0, descriptor.user_sgpr_count);
  }

  /** Starts the wave of `memory.thread`, if that is its first. */
  start(): Coroutine | undefined {
    const { machine, image, kernel } = this;
    const { chip } = image;
    const { thread, shared } = machine.memory;
    if (thread.lane !== 0) return undefined;
    if (thread.index === 0) {
      this.blocksBegun++;
      for (const { bytes } of shared) new Int32Array(bytes.buffer, 0, bytes.length >> 2).fill(JUNK);
    }
    const slot = this.spare.pop() ?? {
      wave: new Wave(machine, chip, kernel.descriptor, this.stores),
      waits: new WaitChecker(),
      hazards: new HazardChecker(chip),
    };
    this.initialize(slot.wave, machine.block.threads.slice(thread.index, thread.index + chip.lanes));
    slot.waits.reset();
    slot.hazards.reset();
    return this.run(slot, this.blocksBegun);
  }

  private initialize(wave: Wave, threads: Thread[]): void {
    const { descriptor, entry } = this.kernel;
    const { system_sgpr_workgroup_id_x: x, system_sgpr_workgroup_id_y: y, system_sgpr_workgroup_id_z: z } = descriptor;
    wave.reset(threads);
    wave.pc = this.image.base + entry;
    wave.mode = initialMode(descriptor);
    wave.setScalar64(Special.Exec, (1n << BigInt(threads.length)) - 1n);
    wave.sgprs.set(this.userSgprs);
    const blockIds = this.machine.block.id.filter((_, axis) => [x, y, z][axis]);
    wave.sgprs.set(blockIds, descriptor.user_sgpr_count);
    // v0 holds the thread's coordinates in ten bits each, as many as the descriptor asks for.
    const axes = (1 << (10 * (descriptor.system_vgpr_workitem_id + 1))) - 1;
    for (const { lane, id } of threads) wave.vgprs[0][lane] = (id[0] | (id[1] << 10) | (id[2] << 20)) & axes;
  }

  private *run(slot: Slot, block: number): Generator<Stop, void> {
    const { wave } = slot;
    for (let barriers = 0; ;) {
      wave.stamp = stampOf(block, barriers, wave.threads[0].index / wave.lanes);
      const stop = this.runToStop(slot);
      if (stop.kind === "exit") break;
      if (stop.kind === "barrier") barriers++;
      yield stop;
    }
    this.spare.push(slot);
  }

  private runToStop({ wave, waits, hazards }: Slot): Stop {
    const { machine, steps } = this;
    const { trace } = machine.options;
    let step: Step | undefined;
    try {
      for (;;) {
        step = steps.next(wave);
        machine.memory.thread = wave.threads[wave.active[0]] ?? wave.threads[0];
        wave.pc += step.bytes;
        waits.pass(step.counting);
        hazards.pass(step.exposure);
        const stop = step.action(wave);
        trace?.(traceLine(wave, step.footprint));
        if (!step.isHint) this.instructions++;
        // Fuel is for each thread, so that the limit on steps means what it does elsewhere.
        if ((machine.fuel -= wave.threads.length) < 0) machine.refuel(NO_POSITION);
        if (stop?.kind === "barrier") waits.passBarrier();
        if (stop) return stop;
        step = undefined;
      }
    } catch (thrown) {
      throw step ? blame(thrown, step.footprint) : thrown;
    }
  }
}
