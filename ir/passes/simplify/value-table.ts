import type { Block, Instruction } from "../../ir.ts";
import { emptyTable } from "../../tables.ts";

interface Entry {
  readonly instruction: Instruction;
  readonly older: Entry | undefined;
}

/**
 * The instructions that have been computed on the way to a point, for a walk down the dominator tree. Once the walk has
 * left an entry's block it never comes back, so entries are dropped when they are next met instead of being undone.
 */
export class ValueTable {
  private readonly buckets: (Entry | undefined)[];
  private readonly isAvailable: (block: Block) => boolean;

  constructor(expectedSize: number, isAvailable: (block: Block) => boolean) {
    this.buckets = emptyTable(1 << (32 - Math.clz32(expectedSize + 15)));
    this.isAvailable = isAvailable;
  }

  /** An earlier instruction that computes the same; failing that, this one is entered and returned. */
  intern(instruction: Instruction): Instruction {
    const bucket = hash(instruction) & (this.buckets.length - 1);
    let newest = this.buckets[bucket];
    while (newest && !this.isAvailable(newest.instruction.block)) newest = newest.older;
    for (let entry = newest; entry; entry = entry.older)
      if (areSame(entry.instruction, instruction)) return entry.instruction;
    this.buckets[bucket] = { instruction, older: newest };
    return instruction;
  }
}

function hash({ op, operands, block }: Instruction): number {
  let mixed = op === "phi" ? block.id : op.length;
  // A sum, so that `a + b` meets `b + a`.
  for (const { id } of operands) mixed = (mixed + scramble(id)) | 0;
  return scramble(mixed);
}

function scramble(number: number): number {
  const product = Math.imul(number, 0x9e3779b1);
  return (product ^ (product >>> 15)) >> 1;
}

/** Flags must agree too: facts that were derived from one's promise not to overflow need not hold of the other. */
export function areSame(first: Instruction, second: Instruction): boolean {
  if (first.op !== second.op || first.type !== second.type || first.flags !== second.flags) return false;
  if (!haveSameItems(first.operands, second.operands)) {
    const { operands } = first;
    return first.row.commutative && operands[0] === second.operands[1] && operands[1] === second.operands[0];
  }
  if (first.op === "phi") return first.block === second.block && haveSameItems(first.targets, second.targets);
  if (first.detail === second.detail) return true;
  if (first.op === "gep" && second.op === "gep") {
    return first.detail.stride === second.detail.stride && first.detail.extent === second.detail.extent;
  }
  if (first.op !== "intrinsic" || second.op !== "intrinsic") return false;
  return first.detail.name === second.detail.name && first.detail.rounding === second.detail.rounding;
}

function haveSameItems<T>(first: T[], second: T[]): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return true;
}
