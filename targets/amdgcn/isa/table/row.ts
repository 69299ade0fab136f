/**
 * How the instruction table is written. A row's key is its gfx11 name, and its signature reads
 *
 *     results = sources | traits
 *
 * Each operand is an `OperandType`, in the order of the assembly. Its format says which registers it takes, unless a
 * prefix does: `s:` an SGPR or constant, `v:` a VGPR, `a:` an accumulator, `k:` always a literal, `tied:` the
 * register of the first result. Traits are the keys of `Trait`, or `<scc` and `>exec` for an implicit read and write.
 */
export type Row = readonly [signature: string, gfx11: number, gfx9: number, gfx9Name?: string];

/** In place of the code of an instruction that a family lacks. */
export const NONE = -1;

/** The rows that `make` gives for each item, with their names kept as a type. */
export function family<const Item, Name extends string>(
  items: readonly Item[],
  make: (item: Item, index: number) => (readonly [Name, Row])[],
): Record<Name, Row> {
  return Object.fromEntries(items.flatMap(make)) as Record<Name, Row>;
}

export function rows<Name extends string>(table: Record<Name, Row>): Record<Name, Row> {
  return table;
}
