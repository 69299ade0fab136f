/**
 * Drops a store that a later one in its block overwrites before anything can read it, and every write to a private
 * variable that is never read.
 *
 *     store i32 0, ptr %p
 *     store i32 %x, ptr %p      =>      store i32 %x, ptr %p
 */
import { haveSameVariablePart } from "../../analysis/address.ts";
import { AliasAnalysis, isPlainAccess, type Location } from "../../analysis/alias.ts";
import { Effect } from "../../intrinsics.ts";
import { Flag, type Instruction, type IrFunction, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import type { Pass, PassContext } from "../pass.ts";
import { removeDeadCode } from "./dead-code.ts";

export const deadStores: Pass = { name: "dead-stores", scope: "function", run: removeDeadStores };

/** How many later stores each one is compared with. */
const MAX_PENDING_STORES = 32;

function removeDeadStores(fn: IrFunction, { target }: PassContext): boolean {
  const aliases = new AliasAnalysis(fn, target);
  const read = readOrigins(fn, aliases);
  const dead = new Set<Instruction>();
  for (const block of fn.blocks) {
    const before = dead.size;
    let pending: Location[] = [];
    for (let index = block.instructions.length - 1; index >= 0; index--) {
      const instruction = block.instructions[index];
      const { op, flags } = instruction;
      if ((op === "store" || op === "memset" || op === "memcpy") && !(flags & Flag.Volatile)) {
        const location = aliases.locationOf(instruction);
        const isUnread = aliases.isConfined(location.origin) && !read.has(location.origin);
        if (isUnread || pending.some((later) => covers(later, location))) dead.add(instruction);
        else if (isPlainAccess(instruction) && pending.push(location) > MAX_PENDING_STORES) pending.shift();
      }
      if (pending.length > 0 && effectsOf(instruction) & Effect.Reads) {
        pending = pending.filter((later) => !aliases.mayRead(instruction, later));
      }
    }
    if (dead.size > before) block.instructions = block.instructions.filter((instruction) => !dead.has(instruction));
  }
  if (dead.size > 0) removeDeadCode(fn);
  return dead.size > 0;
}

function readOrigins(fn: IrFunction, aliases: AliasAnalysis): Set<Value | undefined> {
  const read = new Set<Value | undefined>();
  if (!fn.blocks[0].instructions.some(({ op }) => op === "alloca")) return read;
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      if (!(effectsOf(instruction) & Effect.Reads)) continue;
      for (const operand of instruction.operands.slice(instruction.op === "memcpy" ? 1 : 0))
        read.add(aliases.originOf(operand));
    }
  }
  return read;
}

function covers(later: Location, earlier: Location): boolean {
  const start = earlier.address.offset - later.address.offset;
  return start >= 0 && start + earlier.size <= later.size && haveSameVariablePart(later.address, earlier.address);
}
