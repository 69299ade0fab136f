/** The machine's memory, and every check on an access to it. addresses.ts has the map. */
import type { Position } from "../../support/source.ts";
import type { AddressSpace, Target } from "../../support/target.ts";
import { LaunchError } from "../errors.ts";
import { type Access, explainAccess } from "./access.ts";
import {
  isInWindow,
  MAX_OBJECTS,
  MAX_PRIVATE_VARIABLES,
  OBJECT_SLOT,
  OBJECT_START,
  type Pointer,
  PRIVATE_SLOT_BITS,
  SHARED_SLOT_BITS,
  WINDOW_BYTES,
} from "./addresses.ts";
import { Fault } from "./fault.ts";
import type { RaceDetector } from "./races.ts";
import { type RealSpace, Region, type Traffic } from "./region.ts";
import { type MaybeTaint, useOf } from "./taint.ts";
import { Thread } from "./thread.ts";

/** So many freed addresses are not used again, so that a stale pointer is caught. */
const QUARANTINED_SLOTS = 1024;

/** Memory as it was at some moment. */
export interface Checkpoint {
  readonly objects: readonly (Region | undefined)[];
  /** The bytes of those that have been written since. */
  readonly overwritten: Map<Region, Uint8Array>;
}

export class Memory {
  readonly traffic: Record<RealSpace, Traffic> = {
    global: { read: 0, written: 0 },
    shared: { read: 0, written: 0 },
    constant: { read: 0, written: 0 },
    private: { read: 0, written: 0 },
    parameter: { read: 0, written: 0 },
  };
  genericAccesses = 0;
  /** Counts writes that another thread could see. */
  changes = 0;
  /** Counts atomic and volatile reads of global memory, by which one block can wait for another. */
  globalPolls = 0;
  /** The sum of the offsets of all such reads, in any space. Threads that spin add the same to it again and again. */
  polledOffsets = 0;
  /** Where in its region the last access fell. */
  offset = 0;

  // What is running, which the machine sets.
  target!: Target;
  thread = new Thread(0, [1, 1, 1], 32);
  shared: Region[] = [];
  races: RaceDetector | undefined;
  /** Decides about an uninitialised value that was copied, unchanged, to global memory. */
  onEscape: (fault: Fault) => void = () => {};
  checks = true;

  /** By region of global memory: a 1 for each byte that this launch has written, while `checks` is on. */
  readonly writtenBytes = new Map<Region, Uint8Array>();

  private overwritten: Checkpoint["overwritten"] | undefined;
  private readonly objects: (Region | undefined)[] = [undefined];
  private readonly freedSlots: number[] = [];
  /** A write that races unless it leaves these bytes as they were. */
  private contested: { race: Fault; before: Uint8Array } | undefined;

  /** Adds a zeroed object to global, constant or parameter memory. */
  create(space: RealSpace, size: number, name: string): number {
    const slot = this.freedSlots.length > QUARANTINED_SLOTS ? this.freedSlots.shift()! : this.objects.length;
    if (slot >= MAX_OBJECTS) throw new LaunchError(`out of memory: the CPU machine holds ${MAX_OBJECTS} objects`);
    try {
      this.objects[slot] = Object.assign(new Region(space, this.traffic[space], size), { name });
    } catch {
      throw new LaunchError(`out of memory: cannot allocate ${size} bytes for ${name}`);
    }
    return slot * OBJECT_SLOT + OBJECT_START;
  }

  destroy(address: number): void {
    const slot = Math.floor(address / OBJECT_SLOT);
    const { space, traffic, name } = this.objects[slot]!;
    this.objects[slot] = Object.assign(new Region(space, traffic, 0), { name, freed: true });
    this.freedSlots.push(slot);
  }

  /** The checkpoint holds for as long as `action` runs. */
  withCheckpoint(action: (checkpoint: Checkpoint) => void): void {
    this.overwritten = new Map();
    try {
      action({ objects: [...this.objects], overwritten: this.overwritten });
    } finally {
      this.overwritten = undefined;
    }
  }

  /** Fills a new memory from another's checkpoint, at the same addresses. */
  restore({ objects, overwritten }: Checkpoint): void {
    objects.forEach((original, slot) => {
      if (!original) return;
      const { space, size, name, freed, bytes } = original;
      const region = Object.assign(new Region(space, this.traffic[space], size), { name, freed });
      region.bytes.set(overwritten.get(original) ?? bytes);
      this.objects[slot] = region;
    });
  }

  /** The bytes of an object from `address` on, for the host, which is not checked or counted. */
  bytesAt(address: number): Uint8Array {
    return this.objects[Math.floor(address / OBJECT_SLOT)]!.bytes.subarray((address % OBJECT_SLOT) - OBJECT_START);
  }

  /** Adds a private variable to the running thread, until its `depth` is set back. */
  push(size: number, name: string, position: Position): number {
    const { stack } = this.thread;
    const slot = this.thread.depth++;
    if (slot >= MAX_PRIVATE_VARIABLES || size > 1 << PRIVATE_SLOT_BITS) {
      throw new Fault("stack-overflow", position, "stack overflow: the thread has run out of private memory");
    }
    if (slot === stack.length || stack[slot].bytes.length < size) {
      stack[slot] = new Region("private", this.traffic.private, size);
    }
    const region = stack[slot];
    region.name = name;
    region.size = size;
    if (this.checks) region.forget();
    return (slot << PRIVATE_SLOT_BITS) >>> 0;
  }

  /** Checks and counts a load. The caller takes the bytes from the region, at `this.offset`. */
  read(access: Access, pointer: Pointer): Region {
    const region = this.locate(access, pointer, "read");
    region.traffic.read += access.size;
    if (access.relaxed) {
      this.polledOffsets += this.offset;
      if (region.space === "global") this.globalPolls++;
    }
    if (access.invariant) this.checkUnwritten(region, access);
    if (region.history) this.races!.read(region, this.offset, access.size, access.position, access.relaxed);
    return region;
  }

  /** Checks and counts a store. The caller puts the bytes in the region, at `this.offset`, and calls `wrote`. */
  write(access: Access, pointer: Pointer): Region {
    const { size, position } = access;
    const region = this.locate(access, pointer, "write");
    region.traffic.written += size;
    if (region.space === "private") return region;
    if (region.space !== "global" && region.space !== "shared") {
      throw new Fault("invalid-access", position, `write to ${region.name}, which is read-only`);
    }
    this.changes++;
    if (region.space === "global" && this.overwritten?.has(region) === false) {
      this.overwritten.set(region, region.bytes.slice());
    }
    if (region.space === "global" && this.checks) this.recordWrite(region, size);
    const race = region.history && this.races!.write(region, this.offset, size, position, access.relaxed);
    if (race) {
      if (region.taintAt(this.offset, size, position)) throw race;
      this.contested = { race, before: region.bytes.slice(this.offset, this.offset + size) };
    }
    return region;
  }

  wrote(access: Access, region: Region, taint: MaybeTaint): void {
    if (this.contested) this.settle(region);
    if (region.space !== "global") region.setTaint(this.offset, access.size, taint);
    else if (taint && this.checks) {
      if (taint.usedAt !== undefined) throw useOf(taint, access.position);
      this.onEscape(useOf(taint, access.position));
    }
  }

  /** Uninitialised bytes stay so in the copy, and are no fault wherever they go. */
  copy(store: Access, destination: Pointer, load: Access, source: Pointer): void {
    const from = this.read(load, source);
    const start = this.offset;
    const to = this.write(store, destination);
    to.bytes.set(from.bytes.subarray(start, start + load.size), this.offset);
    if (from.unknownBytes === 0 || to.space === "global") return this.wrote(store, to, undefined);
    if (this.contested) this.settle(to);
    for (let byte = 0; byte < load.size; byte++) {
      to.setTaint(this.offset + byte, 1, from.taintAt(start + byte, 1, load.position));
    }
  }

  fill(store: Access, destination: Pointer, byte: number): void {
    const region = this.write(store, destination);
    region.bytes.fill(byte, this.offset, this.offset + store.size);
    this.wrote(store, region, undefined);
  }

  /** Makes a private variable uninitialised again. */
  forget(variable: Pointer): void {
    if (this.checks) this.find("private", variable)?.forget();
  }

  private recordWrite(region: Region, size: number): void {
    let written = this.writtenBytes.get(region);
    if (!written) this.writtenBytes.set(region, (written = new Uint8Array(region.size)));
    for (let at = this.offset; at < this.offset + size; at++) written[at] = 1;
  }

  /**
   * The read-only cache does not see writes. A load that comes before them, as in an update in place, is safe. Only the
   * first byte counts, since a load that was widened may take in others that nothing uses.
   */
  private checkUnwritten(region: Region, { position }: Access): void {
    if (!this.writtenBytes.get(region)?.[this.offset]) return;
    const read = `this read at offset ${this.offset} of ${region.name}`;
    throw new Fault("race", position, `race: ${read} goes through the read-only cache, and may miss an earlier write`);
  }

  private settle({ bytes }: Region): void {
    const { race, before } = this.contested!;
    this.contested = undefined;
    if (before.some((byte, index) => byte !== bytes[this.offset + index])) throw race;
  }

  private locate(access: Access, pointer: Pointer, action: string): Region {
    const region = this.find(access.space, pointer);
    const { offset } = this;
    if (
      region === undefined ||
      offset < 0 ||
      offset + access.size > region.size ||
      (offset & (access.align - 1)) !== 0
    ) {
      throw this.explain(access, pointer, action);
    }
    if (access.space === "generic") this.genericAccesses++;
    else if (access.space !== region.space && !this.overlaps(access.space, region.space))
      throw this.explain(access, pointer, action);
    return region;
  }

  /** Parameter memory is a part of global memory, and on AMD's chips so is constant memory. */
  private overlaps(space: AddressSpace, actual: RealSpace): boolean {
    return this.target.family === "amdgcn" || (space === "global" && actual === "parameter");
  }

  /** The region whose slot holds the address. Sets `offset`. */
  private find(space: AddressSpace, pointer: Pointer): Region | undefined {
    if (typeof pointer !== "number") return undefined;
    if (space === "shared" || (space === "generic" && isInWindow("shared", pointer))) {
      this.offset = pointer & ((1 << SHARED_SLOT_BITS) - 1);
      return this.shared[pointer >>> SHARED_SLOT_BITS];
    }
    if (space === "private" ? pointer < WINDOW_BYTES : space === "generic" && isInWindow("private", pointer)) {
      const slot = pointer >>> PRIVATE_SLOT_BITS;
      this.offset = pointer & ((1 << PRIVATE_SLOT_BITS) - 1);
      return slot < this.thread.depth ? this.thread.stack[slot] : undefined;
    }
    const slot = Math.floor(pointer / OBJECT_SLOT);
    this.offset = pointer - slot * OBJECT_SLOT - OBJECT_START;
    return this.objects[slot];
  }

  private explain(access: Access, pointer: Pointer, action: string): Fault {
    return explainAccess(access, pointer, action, (space, address) => {
      const region = this.find(space, address);
      return region && { region, offset: this.offset };
    });
  }
}
