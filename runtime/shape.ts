/** The size of a launch, and its limits. */
import { mistake, quote } from "./errors.ts";

export type Triple = [x: number, y: number, z: number];

export interface Shape {
  grid: Triple;
  block: Triple;
  sharedBytes: number;
}

/** A launch's size as users give it. */
export interface LaunchOptions {
  grid: number | readonly number[];
  block: number | readonly number[];
  /** Dynamic shared memory for each block. */
  sharedBytes?: number;
}

/** The same on every chip that hiplet compiles for. */
const MAX_GRID: Triple = [2 ** 31 - 1, 65535, 65535];
const MAX_BLOCK: Triple = [1024, 1024, 64];
const MAX_BLOCK_THREADS = 1024;

export const volumeOf = ([x, y, z]: Triple): number => x * y * z;

/** Of the thread or block with this index, counting with x fastest. */
export function coordinatesOf(index: number, [width, height]: Triple): Triple {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

export function toCount(value: unknown, key: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < least) {
    mistake(key, `expected a whole number of at least ${least}, found ${quote(value)}`);
  }
  return value <= most ? value : mistake(key, `${value} is more than the limit of ${most}`);
}

function toTriple(value: unknown, key: string, limits: Triple): Triple {
  if (typeof value === "number") return [toCount(value, key, 1, limits[0]), 1, 1];
  if (!Array.isArray(value) || value.length < 1 || value.length > 3) {
    mistake(key, `expected one to three sizes, found ${Array.isArray(value) ? value.length : quote(value)}`);
  }
  return limits.map((most, axis) =>
    axis < value.length ? toCount(value[axis], `${key}[${axis}]`, 1, most) : 1,
  ) as Triple;
}

export function toShape({ grid, block, sharedBytes = 0 }: Partial<Record<keyof LaunchOptions, unknown>>): Shape {
  const shape = {
    grid: toTriple(grid, "grid", MAX_GRID),
    block: toTriple(block, "block", MAX_BLOCK),
    sharedBytes: toCount(sharedBytes, "sharedBytes"),
  };
  checkBlockSize(shape, MAX_BLOCK_THREADS, "a block can have");
  return shape;
}

export function checkBlockSize({ block }: Shape, most: number, because: string): void {
  if (volumeOf(block) > most) mistake("block", `${volumeOf(block)} threads are more than the ${most} that ${because}`);
}

export function checkSharedBytes({ sharedBytes }: Shape, staticBytes: number, most: number, chip: string): void {
  if (sharedBytes + staticBytes <= most) return;
  const asked = staticBytes > 0 ? `${sharedBytes} bytes and the kernel's own ${staticBytes}` : `${sharedBytes} bytes`;
  mistake("sharedBytes", `${asked} are more than the ${most} that a block can have on ${chip}`);
}
