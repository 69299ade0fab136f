/**
 * Forbids `ptxas` to unroll a loop where that would spill. It unrolls any short loop whose count it knows, and then
 * issues the loads of all the copies first, whether or not there are registers for them.
 *
 *     for (int q = 0; q < 8; q++) sum += a[q] * … * z[q];      =>      #pragma unroll 1
 *                                                                      for (int q = 0; q < 8; q++) …
 */
import type { Target } from "../../../support/target.ts";
import { isPlainGlobalLoad } from "../../analysis/alias.ts";
import { Pressure } from "../../analysis/pressure.ts";
import { type Block, type IrFunction, terminatorOf } from "../../ir.ts";
import { sizeOf } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { prepareLoops } from "./prepare.ts";
import { TripCounter } from "./trip-count.ts";

export const keepRolled: Pass = { name: "keep-rolled", scope: "function", run };

const MAX_TRIPS = 16;
const MAX_REGISTERS = 255;
/** Loads of fewer words in a round are seldom what fills the registers. */
const MIN_WORDS = 12;

function run(fn: IrFunction, { target }: PassContext): boolean {
  const isSuspect = (block: Block): boolean =>
    block.predecessors.includes(block) && block.unroll === undefined && wordsLoadedIn(block, target) >= MIN_WORDS;
  if (target.family !== "nvptx" || !fn.blocks.some(isSuspect)) return false;
  const loops = prepareLoops(fn)!;
  const pressure = new Pressure(fn, target);
  const counter = new TripCounter(fn, target, loops);
  const spilling = loops.forest.loops.filter((loop) => {
    const { header } = loop;
    const repeats = isSuspect(header) ? counter.count(loop, MAX_TRIPS) : undefined;
    const inUse = pressure.words[pressure.placeOf(terminatorOf(header))];
    return repeats !== undefined && inUse + (repeats + 1) * wordsLoadedIn(header, target) > MAX_REGISTERS;
  });
  for (const { header } of spilling) header.unroll = 1;
  return spilling.length > 0 || loops.changed;
}

function wordsLoadedIn({ instructions }: Block, target: Target): number {
  return instructions
    .filter(isPlainGlobalLoad)
    .reduce((words, { type }) => words + Math.ceil(sizeOf(type, target) / 4), 0);
}
