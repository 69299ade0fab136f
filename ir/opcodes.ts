/** One row for each opcode: what passes, the verifier and the IR text need to know about it. */
import { Effect, INTRINSICS } from "./intrinsics.ts";
import { Flag, type Instruction, type Opcode } from "./ir.ts";

export interface OpcodeRow {
  readonly group: "integer" | "float" | "cast" | "memory" | "terminator" | "other";
  /** Undefined where it varies. */
  readonly operands: number | undefined;
  readonly effects: number;
  readonly commutative: boolean;
}

const { None, Reads, Writes, Convergent, Observable, Partial } = Effect;
const ANYTHING = Reads | Writes | Convergent | Observable;

function row(group: OpcodeRow["group"], operands?: number, effects: number = None, commutative = false): OpcodeRow {
  return { group, operands, effects, commutative };
}

export const OPCODES: Record<Opcode, OpcodeRow> = {
  add: row("integer", 2, None, true),
  sub: row("integer", 2),
  mul: row("integer", 2, None, true),
  udiv: row("integer", 2, Partial),
  sdiv: row("integer", 2, Partial),
  urem: row("integer", 2, Partial),
  srem: row("integer", 2, Partial),
  shl: row("integer", 2),
  lshr: row("integer", 2),
  ashr: row("integer", 2),
  and: row("integer", 2, None, true),
  or: row("integer", 2, None, true),
  xor: row("integer", 2, None, true),
  fadd: row("float", 2, None, true),
  fsub: row("float", 2),
  fmul: row("float", 2, None, true),
  fdiv: row("float", 2),
  fneg: row("float", 1),
  trunc: row("cast", 1),
  zext: row("cast", 1),
  sext: row("cast", 1),
  fptrunc: row("cast", 1),
  fpext: row("cast", 1),
  fptoui: row("cast", 1),
  fptosi: row("cast", 1),
  uitofp: row("cast", 1),
  sitofp: row("cast", 1),
  bitcast: row("cast", 1),
  ptrtoint: row("cast", 1),
  inttoptr: row("cast", 1),
  addrspacecast: row("cast", 1),
  icmp: row("other", 2),
  fcmp: row("other", 2),
  select: row("other", 3),
  phi: row("other"),
  gep: row("other", 2),
  alloca: row("other", 0),
  load: row("memory", 1, Reads),
  store: row("memory", 2, Writes),
  atomicrmw: row("memory", 2, Reads | Writes | Observable),
  cmpxchg: row("memory", 3, Reads | Writes | Observable),
  memcpy: row("memory", 3, Reads | Writes),
  memset: row("memory", 3, Writes),
  lifetime: row("other", 1, Writes),
  fence: row("other", 0, Reads | Writes | Observable),
  call: row("other", undefined, ANYTHING),
  intrinsic: row("other"),
  asm: row("other"),
  extractelement: row("other", 2),
  insertelement: row("other", 3),
  extractvalue: row("other", 1),
  insertvalue: row("other", 2),
  br: row("terminator", 0, Observable),
  condbr: row("terminator", 1, Observable),
  switch: row("terminator", undefined, Observable),
  ret: row("terminator", undefined, Observable),
  unreachable: row("terminator", 0, Observable),
};

/** A set of `Effect` bits. */
export function effectsOf(instruction: Instruction): number {
  if (instruction.op === "intrinsic") return INTRINSICS[instruction.detail.name].effects;
  if (instruction.flags & Flag.Pure) return Partial;
  const { effects } = instruction.row;
  if (!(instruction.flags & Flag.Volatile)) return effects;
  return instruction.op === "asm" ? ANYTHING : effects | Observable;
}

/**
 * Whether the instruction gives a function of its operands and does nothing else, though it may be undefined for some.
 */
export function isPure(instruction: Instruction): boolean {
  return (effectsOf(instruction) & ~Partial) === 0;
}
