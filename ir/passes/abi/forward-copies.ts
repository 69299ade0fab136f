/**
 * Reads a struct argument, or other read-only memory, in place of its private copy.
 *
 *     %table = alloca [48 x i32]
 *     memcpy %table, (%parameter + 4), 192      =>      load (%parameter + 4 + 4 * %i)
 *     load (%table + 4 * %i)
 *
 * `--struct-args in-place` does this for a whole argument that is only ever loaded from, through chains of offsets.
 * `split` does it for any object that holds nothing but such copies, wherever its pointers go. Where the source is not
 * the same throughout, the object becomes a variable that holds the source's address, and SROA makes that a register.
 */
import type { CodeOptions } from "../../../support/options.ts";
import type { Builder } from "../../builder.ts";
import type { Instruction, IrFunction, Value } from "../../ir.ts";
import { POINTER } from "../../types.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { canBeForwarded, type Mirror, mirrorOf, type Origin, originOf, sourceOf } from "./analysis/copies.ts";
import { type Group, groupsOf, hasAlloca, type MemoryObject } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { Usage } from "./analysis/usage.ts";
import { Patch } from "./patch.ts";
import { relocate } from "./relocate.ts";

export const forwardCopies: Pass = { name: "forward-copies", scope: "module", run };

function run({ module, target, options }: PassContext): boolean {
  const summaries = new ParameterSummaries(module, target);
  return changeEach(module.functions, (fn) => {
    if (!hasAlloca(fn) || !copiesReadOnlyMemory(fn)) return false;
    const { objects, order } = summaries.analyzeAllocas(fn);
    const patch = new Patch(fn);
    let forwarded = false;
    // In the order of their last writes, so that a copy of a copy finds its source forwarded already.
    const groups = groupsOf(objects).map((group) => ({ group, place: lastWrite(group, order) }));
    for (const { group } of groups.sort((first, second) => first.place - second.place)) {
      if (!canBeForwarded(group)) continue;
      // The callee would be cloned for the new space, and then its own copy forwarded, one level after another.
      if (!fn.kernel && group.webs.some((web) => summaries.entersRecursion(web))) continue;
      const mirrors = group.objects.map((object) => mirrorOf(object, order));
      if (!mirrors.every((mirror) => mirror !== undefined)) continue;
      if (!mirrors.every((mirror) => isWanted(mirror, group, options))) continue;
      if (!fitAlignment(group, mirrors)) continue;
      forward(group, mirrors, patch);
      forwarded = true;
    }
    if (forwarded) patch.apply();
    return forwarded;
  });
}

function copiesReadOnlyMemory(fn: IrFunction): boolean {
  const copies = (instruction: Instruction): boolean => {
    const source = sourceOf(instruction);
    return source !== undefined && originOf(source.pointer) !== undefined;
  };
  return fn.blocks.some((block) => block.instructions.some(copies));
}

function lastWrite({ webs }: Group, order: number[]): number {
  return webs.reduce((last, web) => (web.usage & Usage.Writes ? Math.max(last, order[web.uses[0].user.id]) : last), 0);
}

function isWanted(mirror: Mirror, group: Group, { structArgs, arrays }: CodeOptions): boolean {
  const wanted: Record<Origin, boolean> = {
    parameter: structArgs === "split" || (structArgs === "in-place" && isLoadedWhole(mirror, group)),
    constant: arrays === "auto",
  };
  return mirror.fills.every((fill) => fill.every(({ origin }) => wanted[origin]));
}

/** Whether it is the copy of a whole argument, and every use is a chain of offsets that ends in a load. */
function isLoadedWhole({ fills: [[{ image, port }]] }: Mirror, { webs }: Group): boolean {
  if (image.base.op !== "parameter" || image.base.inPlace?.size !== port.end - port.start) return false;
  const isChain = (user: Instruction): boolean => ["gep", "addrspacecast", "load"].includes(user.op);
  return webs.every(({ uses }) => uses.every(({ user }) => user === port.user || isChain(user)));
}

/** A source may be less aligned than its copy. Reads here can be told so; those in a callee cannot. */
function fitAlignment({ webs }: Group, mirrors: Mirror[]): boolean {
  const align = mirrors.reduce((least, mirror) => Math.min(least, mirror.align), Infinity);
  const reads = webs.filter((web) => !(web.usage & Usage.Writes)).flatMap(({ uses }) => uses);
  const stricter = reads.filter(({ summary }) => summary.align > align).map(({ user }) => user);
  if (stricter.some(({ op }) => op === "call")) return false;
  for (const read of stricter) {
    if (read.op === "load") read.detail = { align };
    else if (read.op === "memcpy") read.detail = { align: read.detail.align, sourceAlign: align };
  }
  return true;
}

/** Builds a generic pointer to what stands for the byte at `offset` in an object. */
type Locator = (offset: number, builder: Builder) => Value;

function forward(group: Group, mirrors: Mirror[], patch: Patch): void {
  const locators = new Map<MemoryObject, Locator>();
  for (const mirror of mirrors) {
    locators.set(mirror.object, mirror.isFixed ? fixedSource(mirror) : varyingSource(mirror, patch));
    for (const { port } of mirror.fills.flat()) patch.remove(port.user);
  }
  relocate(group, patch, ({ object, offset, web }, builder) =>
    web.usage & Usage.Writes ? undefined : locators.get(object)!(offset, builder),
  );
}

function fixedSource({ fills: [[{ image }]] }: Mirror): Locator {
  return (offset, builder) => builder.addressIn("generic", builder.offset(image.base, image.offset + offset));
}

function varyingSource({ object, fills, live }: Mirror, patch: Patch): Locator {
  const detail = { size: 8, align: 8, name: object.root.detail.name };
  const variable = patch.before(object.root).emit("alloca", POINTER.private, [], detail);
  for (const [{ port, source }] of fills) {
    const builder = patch.before(port.user);
    builder.store(variable, builder.addressIn("generic", builder.offset(source, live.start - port.offset)), 8);
  }
  return (offset, builder) => builder.offset(builder.load(POINTER.generic, variable, 8), offset - live.start);
}
