/**
 * Takes a copy of a struct argument from the argument itself, while nothing can have changed the private one. So a
 * saved original, and both sides of a swap, hold only read-only memory, and `forward-copies` can read them in place.
 *
 *     memcpy %a, %argument, 100                       memcpy %a, %argument, 100
 *     memcpy %saved, %a, 100                  =>      memcpy %saved, %argument, 100
 *     memcpy %a, %b, 100                              memcpy %a, %b, 100
 */
import { alignmentAt } from "../../../support/arithmetic.ts";
import type { Instruction, IrFunction } from "../../ir.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { type Copy, copyAt, hasFixedSource } from "./analysis/copies.ts";
import { hasAlloca, isDivisible, mayRunAgain, type MemoryObject, type Port } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { Usage } from "./analysis/usage.ts";
import { type Patch, patchEach } from "./patch.ts";

export const copyFromArguments: Pass = { name: "copy-from-arguments", scope: "module", run };

interface EarlyRead {
  readonly read: Port;
  readonly fill: Copy;
}

function run({ module, target, options }: PassContext): boolean {
  if (options.structArgs !== "split") return false;
  const summaries = new ParameterSummaries(module, target);
  return changeEach(module.functions, (fn) => {
    if (!fn.parameters.some(({ inPlace }) => inPlace) || !hasAlloca(fn)) return false;
    const { objects, order } = summaries.analyzeAllocas(fn);
    const reads = objects.flatMap((object) => earlyReadsOf(object, fn, order));
    return patchEach(fn, reads, redirect);
  });
}

/** The copies out of the object that run before its second write can. */
function earlyReadsOf({ ports }: MemoryObject, fn: IrFunction, order: number[]): EarlyRead[] {
  const [first, second] = ports.filter(({ web }) => web.usage & (Usage.Writes | Usage.Escapes));
  const fill = second && isDivisible(first) ? copyAt(first) : undefined;
  if (fill?.origin !== "parameter" || !hasFixedSource(fill)) return [];
  return ports
    .filter((port) => isDivisible(port) && port.operand === 1 && port.start >= first.start && port.end <= first.end)
    .filter(({ user }) => order[user.id] < order[second.user.id] && !mayRunAgain(user, fn, order))
    .map((read) => ({ read, fill }));
}

function redirect({ read, fill: { image, align } }: EarlyRead, patch: Patch): void {
  const copy = read.user as Instruction<"memcpy">;
  copy.operands[1] = patch.before(copy).offset(image.base, image.offset + read.offset);
  copy.detail = { align: copy.detail.align, sourceAlign: alignmentAt(align, read.offset) };
}
