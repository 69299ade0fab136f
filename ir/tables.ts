/** Side tables: arrays indexed by the dense ids of values and blocks. */

/** A plain array, because a typed one costs several times as much to allocate. */
export function filled<T>(length: number, value: T): T[] {
  // oxlint-disable-next-line unicorn/no-new-array -- `Array.from` is ten times slower.
  return new Array<T>(length).fill(value);
}

/** A table whose entries all start out absent. */
export function emptyTable<T>(length: number): (T | undefined)[] {
  return filled<T | undefined>(length, undefined);
}
