/** From a vector memory instruction's operands to the bytes that one lane touches. */
import { NO_POSITION } from "../../support/source.ts";
import type { MachineInstruction } from "../../targets/amdgcn/isa/machine.ts";
import type { Access } from "../cpu/access.ts";
import { WINDOW_BYTES } from "../cpu/addresses.ts";
import { fail } from "./fail.ts";
import { APERTURES, indexOf, scalarWord } from "./operands.ts";
import type { Wave } from "./wave.ts";

/** Good until the next call. */
export interface Place {
  view: DataView;
  at: number;
}

type Direction = "read" | "write";

/** Checks and counts one lane's access. */
export type Locate = (wave: Wave, lane: number, direction: Direction) => Place;

export interface Transfer {
  size: number;
  offset: number;
  align?: number;
  /** Whether the wave may be waiting for what it reads to change. */
  polls: boolean;
}

const place: Place = { view: new DataView(new ArrayBuffer(0)), at: 0 };

function inMemory(wave: Wave, lane: number, direction: Direction, access: Access, address: number): Place {
  const { memory } = wave.machine;
  memory.thread = wave.threads[lane] ?? memory.thread;
  const region = direction === "read" ? memory.read(access, address) : memory.write(access, address);
  if (direction === "write" && access.space === "global")
    wave.stores.record(wave.stamp, region, memory.offset, access.size);
  place.view = region.view;
  place.at = memory.offset;
  return place;
}

function inScratch(wave: Wave, lane: number, direction: Direction, size: number, offset: number): Place {
  const { memory } = wave.machine;
  memory.thread = wave.threads[lane] ?? memory.thread;
  if (direction === "read") memory.traffic.private.read += size;
  else memory.traffic.private.written += size;
  place.view = wave.scratch.reach(lane, offset, size, direction);
  place.at = offset;
  return place;
}

export function locator({ opcode, uses }: MachineInstruction, { size, offset, align = 1, polls }: Transfer): Locate {
  const global: Access = { space: "global", size, align, relaxed: polls, position: NO_POSITION };
  // Machine code does not say which accesses to LDS are volatile, so none counts as a race.
  const shared: Access = { ...global, space: "shared", relaxed: true };
  const vector = indexOf(uses[0]);
  const base = uses[opcode.uses.findIndex(({ accepts }) => accepts === "scalar")] ?? { kind: "off" };
  const [baseLow, baseHigh] = [scalarWord(base), scalarWord(base, 1)];

  if (opcode.format === "ds") {
    return (wave, lane, direction) =>
      inMemory(wave, lane, direction, shared, (wave.vgprs[vector][lane] + offset) >>> 0);
  }
  if (opcode.format === "scratch") {
    const hasVector = uses[0].kind !== "off";
    return (wave, lane, direction) => {
      // Both registers are unsigned, and the sum does not wrap.
      const [index, start] = [hasVector ? wave.vgprs[vector][lane] >>> 0 : 0, (baseLow(wave) >>> 0) + offset];
      if (base.kind !== "off" && wave.chip.family === "gfx11" && (index & 3) + (start & 3) > 3) {
        fail("hazard", "hazard: the two offsets of a scratch access carry out of their low two bits");
      }
      return inScratch(wave, lane, direction, size, index + start);
    };
  }
  return (wave, lane, direction) => {
    let low = (wave.vgprs[vector][lane] >>> 0) + offset;
    if (base.kind !== "off") low += baseLow(wave) >>> 0;
    const high = base.kind === "off" ? wave.vgprs[vector + 1][lane] : baseHigh(wave);
    if (opcode.format === "flat") {
      wave.machine.memory.genericAccesses++;
      // The register alone decides the space, before the offset is added.
      if (high === APERTURES.shared) return inMemory(wave, lane, direction, shared, low);
      if (high === APERTURES.private) return inScratch(wave, lane, direction, size, low);
    }
    return inMemory(wave, lane, direction, global, high * WINDOW_BYTES + low);
  };
}
