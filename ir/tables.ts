/** Side tables: arrays indexed by the dense ids of values and blocks. */

/** A table whose entries all start out absent. It is a plain array: a typed one costs several times as much to make. */
export function emptyTable<T>(length: number): (T | undefined)[] {
  // oxlint-disable-next-line unicorn/no-new-array -- `Array.from` is ten times slower.
  return new Array(length);
}

export function filled<T>(length: number, value: T): T[] {
  const table = emptyTable<T>(length) as T[];
  // `fill` is a call out of JavaScript, which takes longer than filling most tables.
  for (let index = 0; index < length; index++) table[index] = value;
  return table;
}
