/** Machine code as plain data: what selection makes, allocation rewrites, the encoder takes and the decoder gives. */
import type { Position } from "../../../support/source.ts";
import type { Chip } from "./chips.ts";
import type { Opcode } from "./opcodes.ts";

export type RegisterFile = "sgpr" | "vgpr" | "agpr";

/** `count` consecutive 32-bit registers. Special registers are SGPRs with the indices of `Special`. */
export interface Register {
  readonly kind: RegisterFile;
  readonly index: number;
  readonly count: number;
}

/** `count` words of a value that has no registers yet, from its word `offset`. */
export interface Virtual {
  readonly kind: "virtual";
  readonly id: number;
  readonly offset: number;
  readonly count: number;
}

/** The unsigned bits that the instruction sees; `high` counts only in a 64-bit operand. Inline when it can be. */
export interface Constant {
  readonly kind: "constant";
  readonly low: number;
  readonly high: number;
}

/** A branch's target. A decoded branch has a constant instead: signed words from the next instruction. */
export interface Label {
  readonly kind: "label";
  readonly block: MachineBlock;
}

/** The address of a function or variable, for `p_address`. */
export interface SymbolAddress {
  readonly kind: "symbol";
  readonly symbol: string;
  readonly addend: number;
}

/** A literal that layout fills in: half of the distance from the literal itself to `symbol`, plus `addend`. */
export interface Distance {
  readonly kind: "distance";
  readonly symbol: string;
  readonly half: "lo" | "hi";
  readonly addend: number;
}

/** `off` is an address register that an access does without. */
export type Operand = Register | Virtual | Constant | Label | SymbolAddress | Distance | { readonly kind: "off" };

/** The same on every chip; the encoder knows where they differ. */
export const Special = {
  FlatScratch: 102,
  Vcc: 106,
  M0: 124,
  Null: 125,
  Exec: 126,
  SharedBase: 235,
  SharedLimit: 236,
  PrivateBase: 237,
  PrivateLimit: 238,
  VccZero: 251,
  ExecZero: 252,
  Scc: 253,
} as const;

/** gfx942 calls Glc `sc0` and Slc `nt`. Dlc is gfx1100's alone, and Sc1 gfx942's. */
export const Cache = { Glc: 1, Slc: 2, Dlc: 4, Sc1: 8 } as const;

/** What `p_wait` can wait for: vector loads, vector stores, and LDS with scalar loads. */
export const Pending = { Loads: 1, Stores: 2, Lgkm: 4, All: 7 } as const;

/** Selectors are 0-3 for a byte, 4-5 for a word and 6 for all; `unused` is 0 pad, 1 sign-extend, 2 preserve. */
export interface Sdwa {
  dst: number;
  unused: number;
  src0: number;
  src1: number;
  /** A bit for each source to sign-extend. */
  sext: number;
}

export interface Dpp {
  control: number;
  rowMask: number;
  bankMask: number;
  boundControl: number;
  fetchInactive: number;
}

/** Absent means 0. In `neg`, `abs` and the selectors, bit N is for source N. */
export interface Modifiers {
  readonly neg?: number;
  readonly abs?: number;
  readonly clamp?: number;
  /** 1 doubles the result, 2 quadruples it and 3 halves it. */
  readonly omod?: number;
  /** The high halves of 16-bit operands; bit 3 is for the result. In packed math, what the low half reads. */
  readonly opSel?: number;
  /** In packed math, what the high half reads (absent is 7, plain pairs), and its signs. */
  readonly opSelHigh?: number;
  readonly negHigh?: number;
  /** In bytes, except that two-address LDS accesses count elements in `offset` and `offset1`. */
  readonly offset?: number;
  readonly offset1?: number;
  /** Bits of `Cache`. An atomic that returns gets its Glc from its opcode. */
  readonly cache?: number;
  /** Asks for the 64-bit form of a VALU instruction. Otherwise the encoder takes the shortest that fits. */
  readonly wide?: boolean;
  readonly sdwa?: Sdwa;
  readonly dpp?: Dpp;
  /** The second half of a dual-issue pair. Both halves read before either writes. */
  readonly dual?: MachineInstruction;
}

/**
 * `defs` and `uses` follow the opcode's slots, in the order of the assembly, and lane masks are always spelled out.
 * Operands past the slots are implicit, such as a call's arguments: they are neither printed nor encoded.
 */
export interface MachineInstruction {
  opcode: Opcode;
  defs: Operand[];
  uses: Operand[];
  modifiers: Modifiers;
  position?: Position;
}

/** A branch may stand anywhere in a block, and control that reaches the end falls into the next. */
export interface MachineBlock {
  /** Unique in its function. */
  id: number;
  instructions: MachineInstruction[];
}

export interface KernelArgument {
  /** The metadata's `.value_kind`: `by_value`, `global_buffer`, `hidden_block_count_x`, `hidden_printf_buffer`... */
  valueKind: string;
  offset: number;
  size: number;
  addressSpace?: "global" | "constant" | "generic" | "local";
}

/** What a kernel, with all that it calls, needs from a launch. */
export interface KernelResources {
  /** One more than the highest register used, not counting VCC and other special ones. */
  sgprs: number;
  vgprs: number;
  sgprSpills: number;
  vgprSpills: number;
  usesVcc: boolean;
  sharedBytes: number;
  /** For each lane. */
  scratchBytes: number;
  dynamicStack: boolean;
  /** Hidden arguments are listed too, and count in `argumentBytes`. */
  arguments: KernelArgument[];
  argumentBytes: number;
  argumentAlign: number;
  maxThreads: number;
  /** The SGPRs that the launch sets up, densely in this order. `initialSgprs` gives their numbers. */
  dispatchPointer: boolean;
  argumentPointer: boolean;
  blockIds: readonly [x: boolean, y: boolean, z: boolean];
  /** How many of the thread's ids are packed into v0. */
  threadIds: 1 | 2 | 3;
}

export interface MachineFunction {
  symbol: string;
  /** In layout order. */
  blocks: MachineBlock[];
  /** Only a kernel has them. */
  resources?: KernelResources;
}

export interface MachineVariable {
  symbol: string;
  size: number;
  align: number;
  /** Whether the host can look it up. */
  exported: boolean;
  writable: boolean;
  /** Without the zeros at the end, and absent when all are zero. */
  bytes?: Uint8Array;
  /** 64-bit addresses inside it, which the loader fills in. */
  addresses: { offset: number; symbol: string; addend: number }[];
}

export interface MachineModule {
  chip: Chip;
  functions: MachineFunction[];
  variables: MachineVariable[];
  /** The entries of the metadata's `amdhsa.printf`, as they stand there. */
  printfFormats: string[];
}

export const NO_MODIFIERS: Modifiers = {};
export const OFF: Operand = { kind: "off" };

export function sgpr(index: number, count = 1): Register {
  return { kind: "sgpr", index, count };
}

export function vgpr(index: number, count = 1): Register {
  return { kind: "vgpr", index, count };
}

export function vcc(chip: Chip): Register {
  return sgpr(Special.Vcc, chip.lanes / 32);
}

export function exec(chip: Chip): Register {
  return sgpr(Special.Exec, chip.lanes / 32);
}

/** Without `high`, a negative number is sign-extended. */
export function constant(low: number, high = low < 0 ? -1 : 0): Constant {
  return { kind: "constant", low: low >>> 0, high: high >>> 0 };
}

export function label(block: MachineBlock): Label {
  return { kind: "label", block };
}

export function instruction(
  opcode: Opcode,
  defs: Operand[] = [],
  uses: Operand[] = [],
  modifiers = NO_MODIFIERS,
): MachineInstruction {
  return { opcode, defs, uses, modifiers };
}

export function isRegister(operand: Operand): operand is Register {
  return operand.kind === "sgpr" || operand.kind === "vgpr" || operand.kind === "agpr";
}

export function overlap(first: Register, second: Operand): boolean {
  return (
    second.kind === first.kind && first.index < second.index + second.count && second.index < first.index + first.count
  );
}

export interface InitialSgprs {
  dispatchPointer: number;
  argumentPointer: number;
  /** How many SGPRs come before the block ids, with any padding that the chip needs. */
  user: number;
  blockIds: [x: number, y: number, z: number];
  count: number;
}

/** Where a kernel finds each value on entry. The number of one that it did not ask for means nothing. */
export function initialSgprs(
  chip: Chip,
  asked: Pick<KernelResources, "dispatchPointer" | "argumentPointer" | "blockIds">,
): InitialSgprs {
  const [x, y, z] = asked.blockIds.map(Number);
  const argumentPointer = asked.dispatchPointer ? 2 : 0;
  const user = Math.max(argumentPointer + (asked.argumentPointer ? 2 : 0), chip.minimumInitialSgprs - (x + y + z));
  return {
    dispatchPointer: 0,
    argumentPointer,
    user,
    blockIds: [user, user + x, user + x + y],
    count: user + x + y + z,
  };
}
