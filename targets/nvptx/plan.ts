/**
 * What must be known about a function before its first line is written: which instructions need no code because
 * every user absorbs them (patterns.ts), and which can put their result straight into a phi's register.
 *
 * A phi is a register that each edge into its block copies a value to. The copy is not needed where the value is
 * computed in the block that the edge leaves, and the phi's old value is dead by then:
 *
 *     add.s32 %r2, %r1, 1;     =>     add.s32 %r1, %r1, 1;
 *     mov.b32 %r1, %r2;
 *
 * Blocks are in reverse postorder, so numbering the instructions gives nearly all the liveness that this takes. On a
 * forward edge the phi is always dead. On a backward edge it is dead once its last use is passed, unless an inner
 * cycle leads back to that use.
 */
import { countUses } from "../../ir/analysis/users.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, successorsOf } from "../../ir/ir.ts";
import { isComposite } from "../../ir/leaves.ts";
import { OPCODES } from "../../ir/opcodes.ts";
import { emptyTable, filled } from "../../ir/tables.ts";
import type { Target } from "../../support/target.ts";
import { absorbedOperands } from "./patterns.ts";
import { classOf } from "./registers.ts";

/** Tables by value id. */
export interface Plan {
  /** A bit for each operand that the instruction absorbs. */
  readonly absorbed: number[];
  /** Whether anything reads the value from a register. */
  readonly isRead: boolean[];
  /** The phi whose register the value is computed into. */
  readonly homes: (Instruction | undefined)[];
}

/** In the numbering of instructions. */
interface Timeline {
  /** By value id. */
  readonly definitions: number[];
  readonly lastUses: number[];
  /** By block id: the number of its terminator, which is also when the copies on its edges are made. */
  readonly ends: number[];
}

export function planFunction(fn: IrFunction, target: Target): Plan {
  const { valueCount } = fn;
  const plan: Plan = {
    absorbed: filled(valueCount, 0),
    isRead: filled(valueCount, false),
    homes: emptyTable(valueCount),
  };
  const timeline = traceUses(fn, plan, target);
  if (fn.blocks.length > 1) chooseHomes(fn, plan, timeline);
  return plan;
}

function traceUses(fn: IrFunction, { absorbed, isRead }: Plan, target: Target): Timeline {
  const useCounts = countUses(fn);
  const definitions = filled(fn.valueCount, 0);
  const lastUses = filled(fn.valueCount, 0);
  const ends = filled(fn.blockCount, 0);
  let now = 0;
  for (const block of fn.blocks) ends[block.id] = now += block.instructions.length;
  const read = (id: number, when: number): void => {
    if (id < 0) return;
    isRead[id] = true;
    if (when > lastUses[id]) lastUses[id] = when;
  };

  now = 0;
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      const { operands, op } = instruction;
      definitions[instruction.id] = ++now;
      const mask = (absorbed[instruction.id] = absorbedOperands(instruction, useCounts));
      const until = mayBorrowRegister(instruction, target) ? Infinity : now;
      for (let index = 0; index < operands.length; index++) {
        if (op === "phi") read(operands[index].id, ends[instruction.targets[index].id]);
        else if (index > 1 || !((mask >> index) & 1)) read(operands[index].id, until);
        else for (const inner of (operands[index] as Instruction).operands) read(inner.id, now);
      }
    }
  }
  return { definitions, lastUses, ends };
}

/** Whether the result may be no more than another name for an operand's register. */
function mayBorrowRegister({ op, type, operands }: Instruction, target: Target): boolean {
  if (op === "insertvalue" || op === "insertelement") return true;
  return OPCODES[op].group === "cast" && classOf(type, target) === classOf(operands[0].type, target);
}

function chooseHomes(fn: IrFunction, { homes }: Plan, { definitions, lastUses, ends }: Timeline): void {
  const innermost = innermostHeaders(fn, ends);
  for (const block of fn.blocks) {
    for (const phi of block.instructions) {
      if (phi.op !== "phi") break;
      if (isComposite(phi.type)) continue;
      // The value on a backward edge may live on after its block, so only one of those can have the register.
      let isTaken = false;
      phi.operands.forEach((value, index) => {
        const from = phi.targets[index];
        // Inline assembly may write an output before it has read every input.
        if (!isInstruction(value) || value.block !== from || value.op === "phi" || value.op === "asm") return;
        if (homes[value.id]) return;
        if (ends[from.id] < ends[block.id]) {
          if (lastUses[value.id] <= ends[from.id]) homes[value.id] = phi;
        } else if (!isTaken && innermost[from.id] === block && lastUses[phi.id] <= definitions[value.id]) {
          homes[value.id] = phi;
          isTaken = true;
        }
      });
    }
  }
}

/** By block id: the nearest block at or before it that a branch from it, or from a later block, goes back to. */
function innermostHeaders(fn: IrFunction, ends: readonly number[]): (Block | undefined)[] {
  const lastBranches = filled(fn.blockCount, 0);
  for (const block of fn.blocks) for (const to of successorsOf(block)) lastBranches[to.id] = ends[block.id];
  const innermost = emptyTable<Block>(fn.blockCount);
  const open: Block[] = [];
  for (const block of fn.blocks) {
    open.push(block);
    while (open.length > 0 && lastBranches[open[open.length - 1].id] < ends[block.id]) open.pop();
    innermost[block.id] = open.at(-1);
  }
  return innermost;
}
