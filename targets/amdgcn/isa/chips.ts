/** What machine code must know of a chip. Code asks for a property, never for a chip's name. */
import { bug } from "../../../support/diagnostics.ts";

/** A generation of instruction encodings. */
export type Family = "gfx11" | "gfx9";

export interface Chip {
  name: string;
  /** As the assembler and the metadata spell the target. */
  targetId: string;
  family: Family;
  elfFlags: number;
  lanes: 32 | 64;
  /** The general registers that code can name, without VCC and the like. */
  sgprs: number;
  vgprs: number;
  /** Registers that the hardware takes from each wave's SGPRs, for VCC and others. */
  reservedSgprs: number;
  /** One SIMD's VGPRs, which its waves share in multiples of the granule. */
  simd: { vgprs: number; vgprGranule: number; sgprs: number; waves: number };
  /** A tuple of VGPRs starts on a multiple of this. */
  vgprAlignment: 1 | 2;
  /** How many different SGPRs and literals one VALU instruction may read. */
  scalarReads: 1 | 2;
  /** Whether the 64-bit form of a VALU instruction takes a literal. */
  wideLiterals: boolean;
  /** Whether the halves of a VGPR have names, so that a 16-bit result leaves the other half alone. */
  halfRegisters: boolean;
  hasAccumulators: boolean;
  /** Whether stores count in `vscnt` instead of `vmcnt`. */
  countsStoresApart: boolean;
  /** Whether a run of memory instructions can be replayed after a page fault. */
  replaysMemory: boolean;
  /** Whether `s_trap` does nothing in a wave that the driver has started as privileged. */
  mayIgnoreTraps: boolean;
  /** The least number of SGPRs that a launch must set up. */
  minimumInitialSgprs: number;
  /** The inclusive range of each kind of access's constant offset. */
  offsets: Record<"smem" | "ds" | "flat" | "global" | "scratch", readonly [number, number]>;
  /** The prefetcher reads past the last instruction, so the code ends in these words. */
  padding: { word: number; align: number; bytes: number };
}

export const CHIPS: readonly Chip[] = [
  {
    name: "gfx1100",
    targetId: "amdgcn-amd-amdhsa--gfx1100",
    family: "gfx11",
    elfFlags: 0x41,
    lanes: 32,
    sgprs: 106,
    vgprs: 256,
    reservedSgprs: 2,
    simd: { vgprs: 1536, vgprGranule: 24, sgprs: Infinity, waves: 16 },
    vgprAlignment: 1,
    scalarReads: 2,
    wideLiterals: true,
    halfRegisters: true,
    hasAccumulators: false,
    countsStoresApart: true,
    replaysMemory: false,
    mayIgnoreTraps: true,
    minimumInitialSgprs: 16,
    offsets: { smem: [0, 0xfffff], ds: [0, 0xffff], flat: [0, 4095], global: [-4096, 4095], scratch: [-4096, 4095] },
    padding: { word: 0xbf9f0000, align: 128, bytes: 384 },
  },
  {
    name: "gfx942",
    targetId: "amdgcn-amd-amdhsa--gfx942",
    family: "gfx9",
    elfFlags: 0x54c,
    lanes: 64,
    sgprs: 102,
    vgprs: 256,
    reservedSgprs: 6,
    simd: { vgprs: 512, vgprGranule: 8, sgprs: 800, waves: 8 },
    vgprAlignment: 2,
    scalarReads: 1,
    wideLiterals: false,
    halfRegisters: false,
    hasAccumulators: true,
    countsStoresApart: false,
    replaysMemory: true,
    mayIgnoreTraps: false,
    minimumInitialSgprs: 0,
    offsets: { smem: [0, 0xfffff], ds: [0, 0xffff], flat: [0, 4095], global: [-4096, 4095], scratch: [0, 4095] },
    padding: { word: 0xbf800000, align: 64, bytes: 1024 },
  },
];

export function chipNamed(name: string): Chip {
  return CHIPS.find((chip) => chip.name === name) ?? bug(`no chip '${name}'`);
}

/** How many waves with these registers one SIMD holds. `sgprs` is without the reserved ones. */
export function wavesPerSimd(chip: Chip, vgprs: number, sgprs: number): number {
  const { simd } = chip;
  const allocated = Math.ceil(Math.max(vgprs, 1) / simd.vgprGranule) * simd.vgprGranule;
  return Math.min(
    simd.waves,
    Math.floor(simd.vgprs / allocated),
    Math.floor(simd.sgprs / (sgprs + chip.reservedSgprs)),
  );
}
