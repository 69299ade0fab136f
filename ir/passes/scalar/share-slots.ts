/**
 * Lets private variables that are never in use at the same time lie in the same bytes, as the locals of inlined calls
 * would have on a stack.
 *
 *     int a[64]; use(a); double b[64]; use(b);      =>      double slot[64]; use((int*)slot); use(slot);
 *
 * The marks of lifetimes go, since they would not be true of a shared slot, and nothing later has a use for them.
 */
import { type Lifetime, lifetimesOf, type Span } from "../../analysis/lifetimes.ts";
import { applyReplacements, replace } from "../../edit.ts";
import type { Instruction, IrFunction } from "../../ir.ts";
import { expandEach } from "../lowering/expand.ts";
import type { Pass, PassContext } from "../pass.ts";

export const shareSlots: Pass = {
  name: "share-slots",
  scope: "function",
  run: (fn, context) => [share(fn, context), dropMarks(fn)].includes(true),
};

/** For a build that shares nothing. */
export const dropLifetimes: Pass = { name: "drop-lifetimes", scope: "function", run: dropMarks };

interface Slot {
  readonly alloca: Instruction<"alloca">;
  /** When it is taken. Those that are over are dropped. */
  spans: Span[];
}

/** Each variable is tried against this many others. */
const MAX_OPEN_SLOTS = 64;
/** A variable with more spans counts as in use between them too. */
const MAX_SPANS = 16;

function share(fn: IrFunction, { target }: PassContext): boolean {
  const [entry] = fn.blocks;
  const allocas = entry.instructions.filter(({ op }) => op === "alloca");
  if (allocas.length < 2) return false;
  const slots: Slot[] = [];
  let changed = false;
  for (const { alloca, spans } of lifetimesOf(fn, target).map(coarsen)) {
    const { size, align } = alloca.detail;
    for (const slot of slots) slot.spans = slot.spans.filter(({ last }) => last >= spans[0].first);
    const misfit = (slot: Slot): number => Math.abs(slot.alloca.detail.size - size);
    const [slot] = slots.filter((each) => !overlap(each.spans, spans)).sort((a, b) => misfit(a) - misfit(b));
    if (!slot) {
      if (slots.length < MAX_OPEN_SLOTS) slots.push({ alloca, spans });
      continue;
    }
    const { detail } = slot.alloca;
    slot.alloca.detail = { ...detail, size: Math.max(detail.size, size), align: Math.max(detail.align, align) };
    slot.spans.push(...spans);
    replace(alloca, slot.alloca);
    changed = true;
  }
  if (!changed) return false;
  entry.instructions = allocas.concat(entry.instructions.filter(({ op }) => op !== "alloca"));
  applyReplacements(fn);
  return true;
}

function dropMarks(fn: IrFunction): boolean {
  const isMark = ({ op }: Instruction): boolean => op === "lifetime";
  return fn.blocks[0].instructions.some(({ op }) => op === "alloca") && expandEach(fn, isMark, () => undefined);
}

function coarsen(lifetime: Lifetime): Lifetime {
  const { alloca, spans } = lifetime;
  if (spans.length <= MAX_SPANS) return lifetime;
  const last = spans.reduce((latest, span) => Math.max(latest, span.last), 0);
  return { alloca, spans: [{ first: spans[0].first, last }] };
}

function overlap(some: Span[], others: Span[]): boolean {
  return some.some((one) => others.some((other) => one.first <= other.last && other.first <= one.last));
}
