/**
 * A kernel that needs more registers allows smaller blocks, and a launch that worked with nvcc's code must still work.
 * Only `ptxas` knows the count, so the new PTX is assembled on trial, which also shows that `ptxas` accepts it.
 */
import { alignUp } from "../../../support/arithmetic.ts";
import type { Measurements } from "../../compare/verdict.ts";
import { runPtxas } from "../ptxas.ts";
import { directivesOf, kernelsOf, printPtx, readPtx } from "./ptx-text.ts";
import { Refusal } from "./refusal.ts";

/** Each quarter of a multiprocessor has this many registers for each lane, and hands them to warps in eights. */
const REGISTERS_PER_LANE = 512;
const GRANULE = 8;
/** A quarter of the warps of the largest block. */
const MOST_WARPS = 8;

/** The most registers that allow as large a block as `registers` do. */
export function registerCeiling(registers: number): number {
  const warps = Math.min(Math.floor(REGISTERS_PER_LANE / alignUp(registers, GRANULE)), MOST_WARPS);
  return Math.floor(REGISTERS_PER_LANE / warps / GRANULE) * GRANULE;
}

export function keepingLaunchable(ptx: string, original: string): string {
  const statements = readPtx(ptx);
  const used = assemble(ptx);
  let usedBefore: Record<string, Measurements> | undefined;
  for (const [symbol, kernel] of kernelsOf(statements)) {
    const registers = used[symbol].registers!;
    const isBounded = directivesOf(kernel).some((directive) => directive.startsWith(".maxntid"));
    if (isBounded || registers <= registerCeiling(1)) continue;
    const ceiling = registerCeiling((usedBefore ??= assemble(original))[symbol].registers!);
    if (registers <= ceiling) continue;
    const head = `${kernel.head.replace(/\s*\.maxnreg \d+/, "")}\n.maxnreg ${ceiling}`;
    kernel.text = kernel.text.replace(kernel.head, () => head);
  }
  return printPtx(statements);
}

function assemble(ptx: string): Record<string, Measurements> {
  const report = runPtxas(ptx);
  if (typeof report === "string") throw new Refusal(report);
  return report;
}
