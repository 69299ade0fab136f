/**
 * A phi is a register that each edge into its block copies a value to. No copy is needed where the two can be one
 * register, because they are never live together:
 *
 *     add.s32 %r2, %r1, 1;     =>     add.s32 %r1, %r1, 1;
 *     mov.b32 %r1, %r2;
 *
 * `ptxas` removes most such copies itself, but not all of those between nested loops, and those cost it registers.
 *
 * Each phi and each of its operands starts as a web of its own, with the stretches of blocks where it is live. Webs
 * that a phi joins are merged unless their stretches overlap, those on backward edges first, since they run most often.
 */
import { Users } from "../../ir/analysis/users.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, successorsOf } from "../../ir/ir.ts";
import { isComposite } from "../../ir/leaves.ts";
import { emptyTable, filled } from "../../ir/tables.ts";
import type { Target } from "../../support/target.ts";
import { absorbs } from "./patterns.ts";
import { classOf } from "./registers.ts";

/** Between two places in a block. A register that is last read by an instruction is free for its result. */
interface Stretch {
  readonly from: number;
  to: number;
}

export interface Web {
  readonly members: Instruction[];
  readonly stretches: Map<Block, Stretch[]>;
  /** Given when it is first named. */
  register: string | undefined;
}

const BLOCK_START = -1;
const BLOCK_END = Infinity;
/** A value that takes more steps than this to follow keeps its own register, so that the whole stays linear. */
const MAX_STEPS = 400;

/** By value id: the web that it shares a register with. */
export function coalescePhis(fn: IrFunction, absorbed: readonly number[], target: Target): (Web | undefined)[] {
  const webs = emptyTable<Web>(fn.valueCount);
  const backward: [Instruction, Instruction][] = [];
  const forward: [Instruction, Instruction][] = [];
  const isPassed = filled(fn.blockCount, false);
  for (const block of fn.blocks) {
    const isHeader = block.predecessors.some(({ id }) => !isPassed[id]);
    for (const phi of block.instructions) {
      if (phi.op !== "phi") break;
      phi.operands.forEach((value, index) => {
        const from = phi.targets[index];
        if (!isInstruction(value) || isComposite(value.type)) return;
        if (!isPassed[from.id]) backward.push([phi, value]);
        else if (!(isHeader && phi === block.instructions[0] && isBareEdge(from))) forward.push([phi, value]);
      });
    }
    isPassed[block.id] = true;
  }
  if (backward.length + forward.length === 0) return webs;

  const liveness = new Liveness(fn, absorbed, target);
  const isTraced = filled(fn.valueCount, false);
  const webOf = (value: Instruction): Web | undefined => {
    if (!isTraced[value.id]) webs[value.id] = liveness.webOf(value);
    isTraced[value.id] = true;
    return webs[value.id];
  };
  for (const [phi, value] of [...backward, ...forward]) {
    const [first, second] = [webOf(phi), webOf(value)];
    if (!first || !second || first === second) continue;
    const [small, large] = first.members.length < second.members.length ? [first, second] : [second, first];
    if (overlap(small, large)) continue;
    for (const [block, stretches] of small.stretches) {
      large.stretches.set(block, [...stretches, ...(large.stretches.get(block) ?? [])]);
    }
    for (const member of small.members) (webs[member.id] = large).members.push(member);
  }
  return webs;
}

/**
 * Whether the edge out of a block has no code of its own. One copy stays on such a way into a loop: given none, `ptxas`
 * finds no place to load uniform registers, and moves values to them in every iteration.
 */
function isBareEdge(from: Block): boolean {
  return from.instructions.length === 1 || successorsOf(from).length > 1;
}

function overlap(first: Web, second: Web): boolean {
  for (const [block, stretches] of first.stretches) {
    for (const other of second.stretches.get(block) ?? []) {
      if (stretches.some(({ from, to }) => from < other.to && other.from < to)) return true;
    }
  }
  return false;
}

class Liveness {
  private readonly users: Users;
  private readonly absorbed: readonly number[];
  private readonly target: Target;
  /** By value id: its place in its block. */
  private readonly places: number[];

  constructor(fn: IrFunction, absorbed: readonly number[], target: Target) {
    this.users = new Users(fn);
    this.absorbed = absorbed;
    this.target = target;
    this.places = filled(fn.valueCount, BLOCK_START);
    for (const { instructions } of fn.blocks) {
      instructions.forEach(({ op, id }, place) => op !== "phi" && (this.places[id] = place));
    }
  }

  /** Walks up from each use to the definition. */
  webOf(value: Instruction): Web | undefined {
    const reads = this.readsOf(value);
    if (!reads) return undefined;
    const defined = this.places[value.id];
    // Even a value that nothing reads overwrites its register.
    const stretches = new Map<Block, Stretch[]>([[value.block, [{ from: defined, to: defined + 0.5 }]]]);
    for (const [block, place] of reads) {
      if (reads.length > MAX_STEPS) return undefined;
      const known = stretches.get(block)?.[0];
      if (known) known.to = Math.max(known.to, place);
      else if (block.predecessors.length > MAX_STEPS) return undefined;
      else {
        stretches.set(block, [{ from: BLOCK_START, to: place }]);
        for (const predecessor of block.predecessors) reads.push([predecessor, BLOCK_END]);
      }
    }
    return { members: [value], stretches, register: undefined };
  }

  /** Where the value's register is read: by its users, and on behalf of those that have no code of their own. */
  private readsOf(value: Instruction): [Block, number][] | undefined {
    const reads: [Block, number][] = [];
    const holders = new Set([value]);
    for (const holder of holders) {
      for (const user of this.users.of(holder)) {
        if (reads.length > MAX_STEPS || user.operands.length > MAX_STEPS) return undefined;
        if (user.op === "phi") {
          user.operands.forEach((each, index) => each === holder && reads.push([user.targets[index], BLOCK_END]));
          continue;
        }
        reads.push([user.block, this.places[user.id]]);
        if (this.mayBorrowRegister(user)) holders.add(user);
        for (const next of this.users.of(user)) {
          if (absorbs(next, user, this.absorbed)) reads.push([next.block, this.places[next.id]]);
        }
      }
    }
    return reads;
  }

  /** Whether the result, or a leaf of it, may be no more than another name for an operand's register. */
  private mayBorrowRegister({ op, row, type, operands }: Instruction): boolean {
    if (row.group === "cast") return classOf(type, this.target) === classOf(operands[0].type, this.target);
    return isComposite(type) ? op !== "load" && op !== "call" : op === "extractvalue" || op === "extractelement";
  }
}
