/** The description of a chip that the driver hands to every stage. Passes read this and never a target's name. */

export type AddressSpace = "generic" | "global" | "shared" | "constant" | "private" | "parameter";

export interface SpaceDescription {
  /** Its number in IR text. Two spaces may share one. */
  number: number;
  pointerBits: 32 | 64;
  /** The bits of a null pointer: -1 where address 0 is valid. */
  nullValue: 0 | -1;
}

/** What one multiprocessor has to share among its resident blocks. */
export interface Occupancy {
  sharedBytes: number;
  /** Shared memory that the hardware takes from each block for itself. */
  reservedSharedBytes: number;
  registers: number;
  threads: number;
  blocks: number;
}

export interface Target {
  family: "nvptx" | "amdgcn";
  /** `sm_90`, `gfx1100`. */
  arch: string;
  /** `__CUDA_ARCH__` on NVIDIA (900); the chip's number on AMD (1100, 942). */
  generation: number;
  triple: string;
  dataLayout: string;
  warpSize: 32 | 64;
  spaces: Record<AddressSpace, SpaceDescription>;
  /** The widest single load or store, in bytes. */
  maxAccessBytes: number;
  maxBlockThreads: number;
  maxParameterBytes: number;
  maxStaticSharedBytes: number;
  maxConstantBytes: number;
  occupancy: Occupancy;
}
