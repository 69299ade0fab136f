/**
 * Loop-invariant code motion. What gives the same value in every iteration is computed before the loop, and a location
 * that the loop keeps updating lives in a register meanwhile:
 *
 *     do *out += a[i] * (x * y);      =>      t = x * y; r = *out;  do r += a[i] * t;  *out = r;
 *
 * A load moves only if it cannot fault where the loop would not have, and a store only if the loop was sure to make it:
 * another thread may own the location otherwise.
 */
import type { Target } from "../../../support/target.ts";
import { AliasAnalysis, isPlainAccess, isReadOnly, type Location } from "../../analysis/alias.ts";
import { analyzeCfg } from "../../analysis/cfg.ts";
import type { Loop } from "../../analysis/loops.ts";
import { canSpeculate, costOf, costOfBlocks, isAlwaysReadable } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import { createInstruction } from "../../create.ts";
import { splitEdge } from "../../edges.ts";
import { Effect } from "../../intrinsics.ts";
import { type Block, Flag, type Instruction, type IrFunction, spaceOf, successorsOf, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { POINTER, type Type } from "../../types.ts";
import { spareRegisters } from "../abi/arrays/register-budget.ts";
import type { Pass, PassContext } from "../pass.ts";
import { splitAllocas } from "../sroa/sroa.ts";
import { atEndOf, editDisjointLoops, type Loops, preheaderOf, prepareLoops } from "./prepare.ts";

export const hoistInvariants: Pass = { name: "hoist-invariants", scope: "function", run: hoist };

/** In a loop with more writes than this, only loads of memory that is never written move. */
const MAX_WRITERS = 256;
const MAX_PROMOTED_LOCATIONS = 64;
/** What is loaded early holds registers throughout the loop, and too many would rule out a large block. */
const MAX_HOISTED_BYTES = 96;
const FEW_INVARIANTS = 8;
/** A value is kept in a register if that saves one instruction in so many, or as much as a load does. */
const COST_OF_LOOP_FOR_A_REGISTER = 64;
/** That holds where a thread has this many at full occupancy. With more, each is much cheaper. */
const SCARCE_REGISTERS = 32;
const COST_OF_A_LOAD = 8;
const MAX_LOOKED_BACK = 32;
/** Each round promotes out of one more level of loops. */
const MAX_ROUNDS = 4;

export function hoist(fn: IrFunction, context: PassContext): boolean {
  let changed = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const loops = prepareLoops(fn);
    if (!loops) break;
    const aliases = new AliasAnalysis(fn, context.target);
    const motions = new Map(loops.forest.loops.map((loop) => [loop, new Motion(fn, loops, aliases, loop)]));
    const spare = spareRegisters(fn, context.target);
    for (const motion of motions.values()) changed = motion.hoist(context.target, spare) || loops.changed || changed;
    if (!editDisjointLoops(loops.forest, (loop) => motions.get(loop)!.promote())) break;
    analyzeCfg(fn);
    changed = splitAllocas(fn, context);
  }
  return changed;
}

class Motion {
  private readonly fn: IrFunction;
  private readonly loops: Loops;
  private readonly aliases: AliasAnalysis;
  private readonly loop: Loop;
  private readonly writers: Instruction[];
  private readonly exiting: Block[];
  /** The last block that every iteration reaches before it can leave the loop, or the thread can stop. */
  private readonly lastCertain: Block;
  /** What follows, in that block, an instruction that may stop the thread. */
  private readonly doubtful: Set<Instruction>;

  constructor(fn: IrFunction, loops: Loops, aliases: AliasAnalysis, loop: Loop) {
    this.fn = fn;
    this.loops = loops;
    this.aliases = aliases;
    this.loop = loop;
    this.writers = this.withEffect(Effect.Writes);
    this.exiting = loops.forest.exitingBlocks(loop);
    const ends = [...this.exiting, ...loop.blocks.filter(({ instructions }) => instructions.some(mayStop))];
    this.lastCertain = ends.reduceRight((last, end) => loops.dominators.commonDominator(last, end), loop.latches[0]);
    const { instructions } = this.lastCertain;
    const stop = instructions.findIndex(mayStop);
    this.doubtful = new Set(stop < 0 ? [] : instructions.slice(stop));
  }

  /** Inner loops have been done, so only this loop's own blocks can hold anything invariant. */
  hoist(target: Target, spare: number): boolean {
    const { forest } = this.loops;
    const preheader = preheaderOf(this.loop);
    const blocks = this.loop.blocks.filter((block) => forest.loopOf(block) === this.loop);
    const invariants = new Set<Instruction>();
    const isInvariant = (value: Value): boolean =>
      forest.isInvariant(this.loop, value) || invariants.has(value as Instruction);
    let bytes = 0;
    for (const { instructions } of blocks) {
      for (const instruction of instructions) {
        if (!instruction.operands.every(isInvariant) || !this.canHoist(instruction)) continue;
        if (holdsRegisters(instruction)) bytes += this.aliases.locationOf(instruction).size;
        if (!holdsRegisters(instruction) || bytes <= MAX_HOISTED_BYTES) invariants.add(instruction);
      }
    }
    const hoisted = this.worthHoisting([...invariants], target, spare);
    if (hoisted.length === 0) return false;
    for (const instruction of hoisted) instruction.block = preheader;
    for (const block of blocks) block.instructions = block.instructions.filter((kept) => kept.block === block);
    const terminator = preheader.instructions.pop()!;
    preheader.instructions = preheader.instructions.concat(hoisted, terminator);
    return true;
  }

  /**
   * In a long loop with many invariants, a register is worth more than the few instructions that it would save. Where
   * there are not `spare` ones for them all, it is worth the load that a spill would take.
   */
  private worthHoisting(invariants: Instruction[], { occupancy }: Target, spare: number): Instruction[] {
    if (invariants.length <= Math.min(FEW_INVARIANTS, spare)) return invariants;
    const plenty = occupancy.registers / occupancy.threads / SCARCE_REGISTERS;
    const price = costOfBlocks(this.loop.blocks) / (COST_OF_LOOP_FOR_A_REGISTER * plenty ** 2);
    const least = invariants.length > spare ? COST_OF_A_LOAD : Math.min(price, COST_OF_A_LOAD);
    const savings = new Map<Value, number>();
    for (const instruction of invariants) {
      const own = holdsRegisters(instruction) ? COST_OF_A_LOAD : costOf(instruction);
      savings.set(
        instruction,
        instruction.operands.reduce((sum, operand) => sum + (savings.get(operand) ?? 0), own),
      );
    }
    // A location is promoted only once its address is outside.
    const wanted = new Set(this.writers.map(({ operands }) => operands[0]));
    for (const instruction of invariants.toReversed()) {
      if (!wanted.has(instruction) && savings.get(instruction)! < least && least > 1) continue;
      for (const value of [instruction, ...instruction.operands]) wanted.add(value);
    }
    return invariants.filter((instruction) => wanted.has(instruction));
  }

  /** Gives each promoted location an alloca, which SROA then turns into phis. */
  promote(): boolean {
    if (this.writers.length > MAX_WRITERS) return false;
    const stores = this.writers.filter(
      (writer) => isPlainAccess(writer) && this.loops.forest.isInvariant(this.loop, writer.operands[0]),
    );
    if (stores.length === 0) return false;
    const readers = this.withEffect(Effect.Reads);
    const firstStores = [...new Map(stores.map((store) => [store.operands[0], store])).values()];
    const plans = firstStores.slice(0, MAX_PROMOTED_LOCATIONS).flatMap((store) => this.plan(store, readers) ?? []);
    if (plans.length === 0) return false;

    const exits = plans.some(({ sinks }) => sinks) ? this.splitExits() : [];
    const slots = new Map<Instruction, { slot: Value; keepsStore: boolean }>();
    for (const { location, type, accesses, sinks } of plans) {
      const align = Math.min(...accesses.map(({ detail }) => detail.align));
      const slot = this.allocate(location.size, align);
      this.copyAtEnd(preheaderOf(this.loop), slot, location.pointer, type, align);
      if (sinks) for (const exit of exits) this.copyAtEnd(exit, location.pointer, slot, type, align);
      for (const access of accesses) slots.set(access, { slot, keepsStore: !sinks && access.op === "store" });
    }
    const builder = new Builder(this.fn);
    for (const block of this.loop.blocks) {
      for (const instruction of builder.rebuild(block)) {
        builder.keep(instruction);
        const promoted = slots.get(instruction);
        if (promoted?.keepsStore) builder.store(promoted.slot, instruction.operands[1], 1);
        else if (promoted) instruction.operands[0] = promoted.slot;
      }
    }
    return true;
  }

  /** Where something else may read the location, its loads can go but its stores must stay. */
  private plan(store: Instruction, readers: Instruction[]): Promotion | undefined {
    const location = this.aliases.locationOf(store);
    const { type } = store.operands[1];
    const isOurs = (other: Instruction): other is Instruction<"load" | "store"> =>
      isAccessOf(other, location.pointer, type);
    if (this.writers.some((writer) => !isOurs(writer) && this.aliases.mayWrite(writer, location))) return undefined;
    const [loads, stores] = [readers.filter(isOurs), this.writers.filter(isOurs)];
    const sinks =
      stores.some((own) => this.isCertain(own)) &&
      !readers.some((reader) => !isOurs(reader) && this.aliases.mayRead(reader, location));
    if (!sinks && !loads.some((load) => this.canLoadEarly(load))) return undefined;
    return { location, type, accesses: [...loads, ...stores], sinks };
  }

  private canHoist(instruction: Instruction): boolean {
    if (canSpeculate(instruction)) return true;
    if (effectsOf(instruction) === Effect.Partial) return this.isCertain(instruction);
    if (instruction.op !== "load" || !isPlainAccess(instruction) || !this.canLoadEarly(instruction)) return false;
    const location = this.aliases.locationOf(instruction);
    if (instruction.flags & Flag.Invariant || isReadOnly(location)) return true;
    return (
      this.writers.length <= MAX_WRITERS && !this.writers.some((writer) => this.aliases.mayWrite(writer, location))
    );
  }

  private canLoadEarly(load: Instruction<"load" | "store">): boolean {
    const { pointer, size, space } = this.aliases.locationOf(load);
    return (
      this.isCertain(load) ||
      isAlwaysReadable(pointer, size, load.detail.align) ||
      (space === "global" && this.wasJustAccessed(load))
    );
  }

  /** Whether the way into the loop accesses the same bytes, as aligned, after anything that could free them. */
  private wasJustAccessed({ type, detail, operands: [pointer] }: Instruction<"load" | "store">): boolean {
    const preheader = preheaderOf(this.loop);
    const guard = this.loops.dominators.parentOf(preheader);
    const way = guard && preheader.predecessors.length === 1 ? [preheader, guard] : [preheader];
    for (const { instructions } of way) {
      for (const other of instructions.slice(-MAX_LOOKED_BACK, -1).reverse()) {
        if (effectsOf(other) & Effect.Observable) return false;
        if (isAccessOf(other, pointer, type) && other.detail.align >= detail.align) return true;
      }
      if (instructions.length > MAX_LOOKED_BACK) return false;
    }
    return false;
  }

  private isCertain(instruction: Instruction): boolean {
    return this.loops.dominators.dominates(instruction.block, this.lastCertain) && !this.doubtful.has(instruction);
  }

  private withEffect(effect: number): Instruction[] {
    const found: Instruction[] = [];
    for (const { instructions } of this.loop.blocks) {
      for (const instruction of instructions) if (effectsOf(instruction) & effect) found.push(instruction);
    }
    return found;
  }

  private splitExits(): Block[] {
    const isOutside = (block: Block): boolean => !this.loops.forest.contains(this.loop, block);
    return this.exiting.flatMap((from) =>
      [...new Set(successorsOf(from).filter(isOutside))].map((to) => splitEdge(this.fn, from, to)),
    );
  }

  private allocate(size: number, align: number): Value {
    const [entry] = this.fn.blocks;
    const detail = { size, align, name: "promoted" };
    const slot = createInstruction(this.fn, entry, "alloca", POINTER.private, [], detail, this.fn.position);
    entry.instructions.unshift(slot);
    return slot;
  }

  private copyAtEnd(block: Block, to: Value, from: Value, type: Type, align: number): void {
    const builder = new Builder(this.fn);
    atEndOf(builder, block, () => builder.store(to, builder.load(type, from, align), align));
  }
}

/** Whether the thread may never get past it, so that it guards what follows as a branch would. */
function mayStop(instruction: Instruction): boolean {
  if (instruction.op === "intrinsic") return ["assert.fail", "trap"].includes(instruction.detail.name);
  return (instruction.op === "call" || instruction.op === "asm") && (effectsOf(instruction) & Effect.Observable) !== 0;
}

/** An argument or a constant can be read again for nothing. */
function holdsRegisters({ op, operands }: Instruction): boolean {
  return op === "load" && spaceOf(operands[0]) !== "parameter" && spaceOf(operands[0]) !== "constant";
}

function isAccessOf(access: Instruction, pointer: Value, type: Type): access is Instruction<"load" | "store"> {
  return isPlainAccess(access) && access.operands[0] === pointer && (access.operands[1] ?? access).type === type;
}

interface Promotion {
  readonly location: Location;
  readonly type: Type;
  readonly accesses: Instruction<"load" | "store">[];
  /** The stores move out of the loop too. */
  readonly sinks: boolean;
}
