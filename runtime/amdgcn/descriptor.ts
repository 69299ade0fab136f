/** A kernel descriptor, read as the hardware reads it. The bit positions are those of LLVM's AMDGPUUsage. */
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";

/** What a launch can put in the first SGPRs, in order, with the words that each takes. */
export const USER_SGPRS = {
  scratchResource: 4,
  dispatchPacket: 2,
  queue: 2,
  arguments: 2,
  dispatchId: 2,
  flatScratch: 2,
  scratchBytes: 1,
};

export type UserSgpr = keyof typeof USER_SGPRS;

export interface Descriptor {
  sharedBytes: number;
  /** For each lane. */
  scratchBytes: number;
  hasScratch: boolean;
  dynamicStack: boolean;
  argumentBytes: number;
  /** From the descriptor to the first instruction. */
  entryOffset: number;
  lanes: number;
  /** How many of each the code may name. */
  sgprs: number;
  vgprs: number;
  agprs: number;
  /** The MODE register. */
  mode: number;
  userSgprs: UserSgpr[];
  /** The words of the arguments that follow those in SGPRs. */
  preloaded: { first: number; count: number };
  /** The block's ids start here, on these axes. */
  userSgprCount: number;
  blockAxes: number[];
  /** How many of the thread's ids are packed into v0. */
  threadAxes: number;
}

export function readDescriptor(chip: Chip, view: DataView): Descriptor {
  const word = (offset: number): number => view.getUint32(offset, true);
  const field = (offset: number, first: number, width = 1): number => (word(offset) >>> first) & ((1 << width) - 1);
  const [RSRC3, RSRC1, RSRC2, PROPERTIES] = [44, 48, 52, 56];
  const vectorRegisters = (field(RSRC1, 0, 6) + 1) * 8;
  const vgprs = chip.hasAccumulators ? Math.min((field(RSRC3, 0, 6) + 1) * 4, vectorRegisters) : vectorRegisters;
  const allocatedSgprs = chip.simd.sgprs === Infinity ? Infinity : (field(RSRC1, 6, 4) + 1) * 8;
  return {
    sharedBytes: word(0),
    scratchBytes: word(4),
    hasScratch: field(RSRC2, 0) === 1,
    dynamicStack: field(PROPERTIES, 11) === 1,
    argumentBytes: word(8),
    entryOffset: Number(view.getBigInt64(16, true)),
    lanes: field(PROPERTIES, 10) ? 32 : 64,
    sgprs: Math.min(allocatedSgprs - chip.reservedSgprs, chip.sgprs),
    vgprs,
    agprs: vectorRegisters - vgprs,
    mode: field(RSRC1, 12, 8) | (field(RSRC1, 21) << 8) | (field(RSRC1, 23) << 9),
    userSgprs: (Object.keys(USER_SGPRS) as UserSgpr[]).filter((_, bit) => field(PROPERTIES, bit)),
    preloaded: { first: field(PROPERTIES, 23, 9), count: field(PROPERTIES, 16, 7) },
    userSgprCount: field(RSRC2, 1, 5),
    blockAxes: [0, 1, 2].filter((axis) => field(RSRC2, 7 + axis)),
    threadAxes: field(RSRC2, 11, 2) + 1,
  };
}
