/**
 * Where things lie. Each object has a slot of addresses to itself, far larger than it is, so a division finds the
 * object, and a stray index lands in no other. Shared and private memory have 32-bit addresses of their own that
 * start at 0, as on the hardware, and a window each in the generic space. The other spaces use generic addresses.
 */

/** A signed 64-bit address. Bits that a double cannot hold, such as a tag's, make it a bigint, which names nothing. */
export type Pointer = number | bigint;

export const WINDOW_BYTES = 2 ** 32;
export const WINDOWS = { shared: 2 ** 33, private: 2 ** 34 };

/** Slot 0 holds null and the windows. */
export const OBJECT_SLOT = 2 ** 36;
export const MAX_OBJECTS = 2 ** 17;
/** In mid-slot, aligned to 256 bytes and no more, and just before a carry into the upper word. */
export const OBJECT_START = OBJECT_SLOT / 2 - 256;

export const SHARED_SLOT_BITS = 20;
/** A thread has at most 512 KiB of private memory. */
export const PRIVATE_SLOT_BITS = 19;
/** The last slot holds null. */
export const MAX_PRIVATE_VARIABLES = 2 ** (32 - PRIVATE_SLOT_BITS) - 1;

const wide = new BigInt64Array(1);
const words = new Int32Array(wide.buffer);

export function toPointer(bits: bigint): Pointer {
  wide[0] = bits;
  const high = words[1];
  return high >= -(2 ** 21) && high < 2 ** 21 ? high * 2 ** 32 + (words[0] >>> 0) : wide[0];
}

export function bitsOfPointer(pointer: Pointer): bigint {
  if (typeof pointer === "bigint") return pointer;
  words[0] = pointer;
  words[1] = Math.floor(pointer / 2 ** 32);
  return wide[0];
}

/** `base + index * stride`, wrapping at 64 bits. */
export function offsetPointer(base: Pointer, index: Pointer, stride: number): Pointer {
  if (typeof base === "number" && typeof index === "number") {
    const distance = index * stride;
    if (Math.abs(base) + Math.abs(distance) < 2 ** 53) return base + distance;
  }
  return toPointer(BigInt(base) + BigInt(index) * BigInt(stride));
}

export function isInWindow(space: keyof typeof WINDOWS, pointer: Pointer): boolean {
  return pointer >= WINDOWS[space] && pointer < WINDOWS[space] + WINDOW_BYTES;
}

export const formatAddress = (pointer: Pointer): string => `0x${BigInt.asUintN(64, BigInt(pointer)).toString(16)}`;
