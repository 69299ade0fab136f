import type { Position } from "../../support/source.ts";
import type { AddressSpace } from "../../support/target.ts";
import type { History } from "./races.ts";
import { type MaybeTaint, type Taint, withBits } from "./taint.ts";

export type RealSpace = Exclude<AddressSpace, "generic">;

/** The bytes that a launch moved in one space. */
export interface Traffic {
  read: number;
  written: number;
}

export function littleEndian(bytes: Uint8Array): bigint {
  return bytes.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
}

/** One object in memory: a buffer, a variable, or a function, which has an address and no bytes. */
export class Region {
  readonly space: RealSpace;
  readonly traffic: Traffic;
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** For messages: `buffer 'x'`. */
  name = "";
  /** Regions are used again, so there may be more `bytes` than this. */
  size: number;
  freed = false;
  /** Who has touched it, where races are looked for. */
  history: History | undefined;
  /** How many bytes have an unknown bit. */
  unknownBytes = 0;
  private unknownBits: Uint8Array | undefined;
  /** By offset, for unknown bytes that were stored here. The others were never written. */
  private taints: Map<number, Taint> | undefined;

  constructor(space: RealSpace, traffic: Traffic, size: number) {
    this.space = space;
    this.traffic = traffic;
    this.size = size;
    this.bytes = new Uint8Array(size);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Makes every byte uninitialised. */
  forget(): void {
    const unknown = (this.unknownBits ??= new Uint8Array(this.bytes.length));
    // Most are scalars, for which a call to `fill` costs more than the loop.
    for (let offset = 0; offset < this.size; offset++) unknown[offset] = 0xff;
    this.unknownBytes = this.size;
    this.taints = undefined;
  }

  taintAt(offset: number, size: number, position: Position): MaybeTaint {
    if (this.unknownBytes === 0) return undefined;
    const unknown = this.unknownBits!;
    let first = offset;
    while (first < offset + size && unknown[first] === 0) first++;
    if (first === offset + size) return undefined;
    const bits = littleEndian(unknown.subarray(offset, offset + size));
    const fresh = { bits, what: `an uninitialised value from ${this.name}`, readAt: position, usedAt: undefined };
    return withBits(this.taints?.get(first) ?? fresh, bits);
  }

  /** Records which bits of the bytes just written are unknown. */
  setTaint(offset: number, size: number, taint: MaybeTaint): void {
    if (!taint && this.unknownBytes === 0) return;
    const unknown = (this.unknownBits ??= new Uint8Array(this.bytes.length));
    for (let at = offset; at < offset + size; at++) {
      if (unknown[at] !== 0) this.unknownBytes--;
      unknown[at] = taint ? Number((taint.bits >> BigInt(8 * (at - offset))) & 0xffn) : 0;
      if (unknown[at] === 0) continue;
      this.unknownBytes++;
      (this.taints ??= new Map()).set(at, taint!);
    }
  }
}
