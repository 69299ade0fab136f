/**
 * The IR: a subset of LLVM's, as plain data.
 *
 * Values do not list their users. A pass replaces a value by setting its `replacement`, and one sweep then rewrites
 * every operand (see edit.ts); the few passes that walk forwards from a value build a table of users first.
 */
import type { BinaryOperator, Conversion, FloatPredicate, IntegerPredicate, Scalar } from "../support/arithmetic.ts";
import type { Rounding } from "../support/rounding.ts";
import type { Position } from "../support/source.ts";
import type { AddressSpace } from "../support/target.ts";
import type { IntrinsicName } from "./intrinsics.ts";
import type { OpcodeRow } from "./opcodes.ts";
import type { PointerType, Type } from "./types.ts";

export interface Module {
  globals: Global[];
  functions: IrFunction[];
}

export type Value = Constant | Undefined | Global | IrFunction | Parameter | Instruction;

/** A value that belongs to one function. Its id is below that function's `valueCount`; all other ids are negative. */
export type Local = Parameter | Instruction;

/** Constants are interned, so `===` compares them. Of a pointer type there is only null, whatever its bits. */
export interface Constant {
  readonly op: "constant";
  readonly id: number;
  readonly type: Type;
  readonly value: Scalar;
}

export interface Undefined {
  readonly op: "undef";
  readonly id: number;
  readonly type: Type;
}

/** The address of a variable, in the space where it lives. */
export interface Global {
  readonly op: "global";
  readonly id: number;
  type: PointerType;
  symbol: string;
  size: number;
  align: number;
  /** Absent for shared memory. */
  initializer: Initializer | undefined;
  /** `external` is seen by the host; `dynamic` is the shared memory whose size the launch gives. */
  linkage: "external" | "internal" | "dynamic";
  /** Nothing writes it, not even the host, so loads from it fold. */
  immutable: boolean;
  managed: boolean;
  position: Position;
}

export interface Initializer {
  /** May be shorter than the variable: the rest is zero. */
  bytes: Uint8Array;
  /** Each puts a generic address, 8 bytes wide, over zeros in `bytes`. Sorted by offset. */
  relocations: { offset: number; target: Global | IrFunction; addend: number }[];
}

/** As a value, a function is its address, a generic pointer. */
export interface IrFunction {
  readonly op: "function";
  readonly id: number;
  readonly type: PointerType;
  symbol: string;
  parameters: Parameter[];
  returnType: Type;
  /** The entry is first, and nothing branches to it. */
  blocks: Block[];
  /** Present on kernels, which are the only functions seen from outside. */
  kernel: LaunchBounds | undefined;
  inline: "always" | "never" | "default";
  valueCount: number;
  blockCount: number;
  position: Position;
}

export interface LaunchBounds {
  maxThreads?: number;
  minBlocks?: number;
  maxRegisters?: number;
}

export interface Parameter {
  readonly op: "parameter";
  readonly id: number;
  type: Type;
  name: string;
  replacement: Value | undefined;
  /** `__restrict__`. */
  noAlias: boolean;
  /** A kernel's struct argument: the parameter points at these read-only bytes in parameter space. */
  inPlace: { size: number; align: number } | undefined;
  position: Position;
}

export interface Block {
  /** Below the function's `blockCount`. */
  readonly id: number;
  name: string;
  /** Phis first, and one terminator last. */
  instructions: Instruction[];
  /** Each once. Set by `analyzeCfg`, and stale after any change to a terminator. */
  predecessors: Block[];
  /** `#pragma unroll`, on a loop's header: a count, where 1 forbids unrolling, or `full`. */
  unroll: number | "full" | undefined;
}

export const Flag = {
  NoSignedWrap: 1,
  NoUnsignedWrap: 2,
  /** A division or right shift that drops no bits. */
  Exact: 4,
  Volatile: 8,
  /** A load from memory that nothing writes while the kernel runs. */
  Invariant: 16,
  /** An `addrspacecast` whose operand is not null, or whose result is only used if so. It needs no check. */
  NonNull: 32,
  /** An `fmul`, `fadd` or `fsub` that may fuse with another that has this flag. */
  Contract: 64,
  /** A single-precision operation that may treat denormal operands and results as zero. */
  FlushDenormals: 128,
  /** An `fdiv` that may be off by 2 ulp. */
  Approximate: 256,
  /** A call whose result depends on its arguments alone, and that does nothing else. */
  Pure: 512,
} as const;

export type { Rounding };
export type MemoryScope = "block" | "device" | "system";
export type AtomicOperator =
  "xchg" | "add" | "sub" | "and" | "or" | "xor" | "min" | "max" | "umin" | "umax" | "fadd" | "uinc_wrap" | "udec_wrap";
export type CastOperator = Conversion | "ptrtoint" | "inttoptr" | "addrspacecast";

/** Every instruction has the same fields, which keeps the engine's access to them fast. `detail` is what differs. */
interface InstructionOf<Op extends string, Detail> {
  readonly op: Op;
  /** `OPCODES[op]`, which would take too long to look up every time. */
  readonly row: OpcodeRow;
  readonly id: number;
  type: Type;
  operands: Value[];
  /** A terminator's successors; for a phi, the predecessor that each operand comes from, each once. */
  targets: Block[];
  flags: number;
  /** Shared between copies of an instruction: replace it, never change it. */
  detail: Readonly<Detail>;
  block: Block;
  replacement: Value | undefined;
  position: Position;
}

/** What `detail` holds for each opcode. The comments list the operands. */
export type Details = Record<BinaryOperator | CastOperator | "fneg", undefined> & {
  icmp: IntegerPredicate;
  fcmp: FloatPredicate;
  /** condition, if true, if false */
  select: undefined;
  phi: undefined;
  /**
   * base, index: `base + index * stride`, which stays inside base's object. The index is an i32 or an i64, and signed.
   * An `extent` says that the result is the start of an array member of that many bytes, and that no pointer derived
   * from the result reaches outside it. Without one, derived pointers may reach the whole object.
   */
  gep: { stride: number; extent: number | undefined };
  /** Only in the entry block. Gives a private pointer. `name` is the variable's, for remarks. */
  alloca: { size: number; align: number; name: string };
  /** pointer */
  load: { align: number };
  /** pointer, value */
  store: { align: number };
  /** pointer, value. Relaxed; gives the old value. */
  atomicrmw: { operator: AtomicOperator; scope: MemoryScope };
  /** pointer, expected, desired. Relaxed; gives the old value alone. */
  cmpxchg: { scope: MemoryScope };
  fence: { scope: MemoryScope };
  /** destination, source, length (i64). The two ranges are the same or apart. */
  memcpy: { align: number; sourceAlign: number };
  /** destination, byte, length (i64) */
  memset: { align: number };
  /**
   * An `alloca`, which holds nothing just after this mark. One that has marks of both kinds is accessed only on the way
   * from a start to an end. A mark is no use of its variable, and goes when that does.
   */
  lifetime: "start" | "end";
  /** callee, then the arguments */
  call: undefined;
  intrinsic: { name: IntrinsicName; rounding: Rounding | undefined };
  /**
   * The inputs. Text and constraints are in LLVM's form (`$0`, `=r,r`); several outputs come as a struct. With
   * `Flag.Volatile` it has effects, is convergent and may touch any memory; without, it is a function of its inputs.
   */
  asm: { text: string; constraints: string };
  /** vector, index (i32) */
  extractelement: undefined;
  /** vector, element, index (i32) */
  insertelement: undefined;
  /** aggregate; the detail is the index */
  extractvalue: number;
  /** aggregate, element; the detail is the index */
  insertvalue: number;
  br: undefined;
  /** condition. Targets: if true, if false. */
  condbr: undefined;
  /** value, then a constant for each case. Targets: the default, then one for each case. */
  switch: undefined;
  /** the value, if any */
  ret: undefined;
  unreachable: undefined;
};

export type Opcode = keyof Details;

/** `Instruction` is any instruction, `Instruction<"load" | "store">` one of those. Testing `op` narrows it. */
export type Instruction<Op extends Opcode = Opcode> = { [Each in Op]: InstructionOf<Each, Details[Each]> }[Op];

export function isLocal(value: Value): value is Local {
  return value.id >= 0;
}

export function isInstruction(value: Value): value is Instruction {
  return value.id >= 0 && value.op !== "parameter";
}

export function terminatorOf(block: Block): Instruction {
  return block.instructions[block.instructions.length - 1];
}

/** Of a function or a loop, in order. `flatMap` would take five times as long. */
export function instructionsOf({ blocks }: { blocks: readonly Block[] }): Instruction[] {
  const all: Instruction[] = [];
  for (const { instructions } of blocks) for (const instruction of instructions) all.push(instruction);
  return all;
}

/** May list a block more than once. */
export function successorsOf(block: Block): Block[] {
  return terminatorOf(block).targets;
}

/** `pointer` has a pointer type. */
export function spaceOf(pointer: Value): AddressSpace {
  return (pointer.type as PointerType).space;
}
