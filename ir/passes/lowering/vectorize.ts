/**
 * Merges loads, or stores, of adjacent bytes into one wide access, where the alignment allows it.
 *
 *     %x = load float, ptr %p, align 8          %v = load <2 x float>, ptr %p, align 8
 *     %y = load float, ptr %p + 4         =>    %x = extractelement %v, 0;  %y = extractelement %v, 1
 *
 * A walk down each block gathers the accesses at constant offsets from one base into a group, and closes the group when
 * something comes that its members could not be moved past. Within a group, loads move up to the first of those that
 * they merge with, and stores down to the last. Run it after share-addresses, which gives neighbours one base.
 */
import { alignmentAt } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import { underlyingObject } from "../../analysis/address.ts";
import { AliasAnalysis, isPlainAccess, type Location } from "../../analysis/alias.ts";
import type { Builder } from "../../builder.ts";
import { replace } from "../../edit.ts";
import { Effect } from "../../intrinsics.ts";
import { type Block, type Instruction, type IrFunction, spaceOf, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { emptyTable } from "../../tables.ts";
import { I32, integerType, sizeOf, type Type, vectorType } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { lanesOf, MAX_LANES, readPieces, vectorOf } from "./bytes.ts";
import { expandEach } from "./expand.ts";
import { peelOffset } from "./share-addresses.ts";

export const vectorize: Pass = { name: "vectorize", scope: "function", run: mergeAccesses };

/** A plain load or store of a scalar. */
interface Access {
  readonly instruction: Instruction<"load" | "store">;
  readonly type: Type;
  readonly base: Value;
  readonly offset: number;
  readonly size: number;
  /** Its place among the block's accesses. */
  readonly order: number;
}

interface Group {
  readonly accesses: Access[];
  /** All that the base may reach. */
  readonly location: Location;
  /** The offset of each byte that a member stores to. */
  readonly written: Set<number>;
}

/** Accesses of one kind that become one, of `width` bytes. They are sorted by offset, and the first is aligned. */
interface Merge {
  readonly members: Access[];
  readonly width: number;
  /** The member whose place the wide access takes. */
  readonly leader: Instruction;
}

/** Each access is checked against every open group. */
const MAX_OPEN_GROUPS = 16;

function mergeAccesses(fn: IrFunction, { target }: PassContext): boolean {
  const merges = emptyTable<Merge>(fn.valueCount);
  let aliases: AliasAnalysis | undefined;
  for (const block of fn.blocks) {
    const accesses = candidatesIn(block, target);
    if (accesses.size < 2) continue;
    for (const group of formGroups(block, accesses, (aliases ??= new AliasAnalysis(fn, target)))) {
      for (const merge of planMerges(group, target)) {
        for (const { instruction } of merge.members) merges[instruction.id] = merge;
      }
    }
  }
  return expandEach(
    fn,
    ({ id }) => merges[id] !== undefined,
    (builder, access) => {
      const merge = merges[access.id]!;
      if (access === merge.leader) (access.op === "load" ? emitLoad : emitStore)(builder, merge, target);
    },
  );
}

/** The accesses whose base is known, by one of them, to be aligned for something wider. Most are not. */
function candidatesIn(block: Block, target: Target): Map<Instruction, Access> {
  const accesses: Access[] = [];
  const promising = new Set<Value>();
  for (const instruction of block.instructions) {
    if ((instruction.op !== "load" && instruction.op !== "store") || !isPlainAccess(instruction)) continue;
    const { type } = instruction.op === "load" ? instruction : instruction.operands[1];
    if (type.kind === "vector") continue;
    const { base, offset } = peelOffset(instruction.operands[0]);
    const size = sizeOf(type, target);
    accesses.push({ instruction, type, base, offset, size, order: accesses.length });
    if (instruction.detail.align > size) promising.add(base);
  }
  return new Map(accesses.filter(({ base }) => promising.has(base)).map((access) => [access.instruction, access]));
}

function formGroups(block: Block, accesses: Map<Instruction, Access>, aliases: AliasAnalysis): Access[][] {
  const groups: Access[][] = [];
  const open = new Map<Value, Group>();
  for (const instruction of block.instructions) {
    if (!(effectsOf(instruction) & (Effect.Reads | Effect.Writes | Effect.Observable))) continue;
    const access = accesses.get(instruction);
    for (const [base, group] of open) {
      const closes = base === access?.base ? touchesWritten(access, group) : conflicts(instruction, group, aliases);
      if (closes) open.delete(base);
    }
    if (!access) continue;

    let group = open.get(access.base);
    if (!group) {
      if (open.size === MAX_OPEN_GROUPS) open.delete(open.keys().next().value!);
      group = { accesses: [], location: { ...aliases.locationOf(instruction), size: Infinity }, written: new Set() };
      open.set(access.base, group);
      groups.push(group.accesses);
    }
    group.accesses.push(access);
    if (instruction.op === "store")
      for (let byte = 0; byte < access.size; byte++) group.written.add(access.offset + byte);
  }
  return groups;
}

function touchesWritten({ offset, size }: Access, { written }: Group): boolean {
  for (let byte = 0; byte < size; byte++) if (written.has(offset + byte)) return true;
  return false;
}

function conflicts(instruction: Instruction, { location, written }: Group, aliases: AliasAnalysis): boolean {
  if (!isPlainAccess(instruction)) return true;
  if (instruction.op === "load" && written.size === 0) return false;
  return aliases.mayAlias({ ...aliases.locationOf(instruction), size: Infinity }, location);
}

function planMerges(group: readonly Access[], target: Target): Merge[] {
  const alignOf = ({ instruction }: Access): number => instruction.detail.align;
  const best = group.reduce((most, access) => (alignOf(access) > alignOf(most) ? access : most));
  const merges: Merge[] = [];
  for (const op of ["load", "store"]) {
    const sorted = group.filter(({ instruction }) => instruction.op === op).sort((a, b) => a.offset - b.offset);
    for (let index = 0; index < sorted.length;) {
      const first = sorted[index];
      const align = Math.max(alignOf(first), alignmentAt(alignOf(best), first.offset - best.offset));
      const merge = widestMerge(sorted, index, Math.min(align, target.maxAccessBytes));
      if (merge) merges.push(merge);
      index += merge?.members.length ?? 1;
    }
  }
  return merges;
}

/** The widest access that starts at `sorted[index]` and takes in more than that one. */
function widestMerge(sorted: readonly Access[], index: number, align: number): Merge | undefined {
  const first = sorted[index];
  for (let width = align; width > first.size; width /= 2) {
    const members: Access[] = [];
    let covered = 0;
    let end = first.offset;
    for (
      let next = index;
      next < sorted.length && sorted[next].offset + sorted[next].size <= first.offset + width;
      next++
    ) {
      const access = sorted[next];
      members.push(access);
      covered += Math.max(0, access.offset + access.size - Math.max(end, access.offset));
      end = Math.max(end, access.offset + access.size);
    }
    if (covered < width && !(covered > width / 2 && mayReadGaps(first, width))) continue;
    const byOrder = members.toSorted((a, b) => a.order - b.order);
    return { members, width, leader: byOrder.at(first.instruction.op === "load" ? 0 : -1)!.instruction };
  }
  return undefined;
}

/**
 * One load of a whole `float4` beats two loads of three of its fields. The gaps are surely there if the program's own
 * type gave the alignment, since a type's size is a multiple of that; a variable may be aligned beyond its size.
 */
function mayReadGaps({ instruction, base }: Access, width: number): boolean {
  const isGlobalLoad = instruction.op === "load" && spaceOf(base) === "global";
  return isGlobalLoad && instruction.detail.align >= width && underlyingObject(base).op !== "global";
}

/** The members' own type where they are few and alike, and otherwise words. */
function laneTypeOf({ members, width }: Merge): Type {
  const [{ type, size }] = members;
  if (width / size > MAX_LANES || members.some((member) => member.size !== size))
    return width < 4 ? integerType(8 * width) : I32;
  return members.every((member) => member.type === type) ? type : integerType(8 * size);
}

function emitLoad(builder: Builder, merge: Merge, target: Target): void {
  const { members, width } = merge;
  const [{ base, offset }] = members;
  const lane = laneTypeOf(merge);
  const size = sizeOf(lane, target);
  const flags = members.reduce((common, { instruction }) => common & instruction.flags, -1);
  const wide = builder.load(
    size === width ? lane : vectorType(lane, width / size),
    builder.offset(base, offset),
    width,
    flags,
  );
  const pieces = lanesOf(builder, wide).map((value, index) => ({ value, offset: offset + index * size }));
  for (const member of members)
    replace(member.instruction, readPieces(builder, pieces, member.offset, member.type, target));
}

function emitStore(builder: Builder, merge: Merge, target: Target): void {
  const { members, width } = merge;
  const [{ base, offset }] = members;
  const lane = laneTypeOf(merge);
  const size = sizeOf(lane, target);
  const pieces = members.map((member) => ({ value: member.instruction.operands[1], offset: member.offset }));
  const lanes = Array.from({ length: width / size }, (_, index) =>
    readPieces(builder, pieces, offset + index * size, lane, target),
  );
  builder.store(builder.offset(base, offset), vectorOf(builder, lanes), width);
}
