/** The fewest that the allocator takes. */
export const FEW_REGISTERS = { vgprs: 12, sgprs: 16 };

/** A different chip, level and number of registers for each of a series of tests. */
export function buildFor(index: number) {
  return {
    arch: index % 2 ? "gfx942" : "gfx1100",
    optimize: index % 10 < 2 ? 0 : 2,
    registers: index % 6 >= 4 ? FEW_REGISTERS : undefined,
    verify: true,
  } as const;
}
