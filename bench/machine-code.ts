/** What NVIDIA's own tools make of PTX: each kernel's resources by `ptxas -v`, and its SASS by `nvdisasm`. */
import { withoutPathHash } from "./ptx-kernels.ts";

export interface Resources {
  registers: number;
  /** In bytes. The frame holds the spills. */
  frame: number;
  spills: number;
}

export interface MachineCode extends Resources {
  /** Opcodes with their modifiers, as `LDG.E.64`. Callees are included. */
  instructions: string[];
  /** The longest of the loops that hold no other; empty if there is none. */
  loop: string[];
}

/** By kernel symbol. */
export function readResources(report: string): Map<string, Resources> {
  const parts = report.split("Compiling entry function").slice(1);
  return new Map(
    parts.map((part) => {
      const figure = (pattern: RegExp): number => Number(pattern.exec(part)?.[1] ?? 0);
      const frame = Math.max(figure(/(\d+) bytes stack frame/), figure(/(\d+) bytes cumulative stack/));
      const resources = { registers: figure(/Used (\d+) reg/), frame, spills: figure(/(\d+) bytes spill stores/) };
      return [withoutPathHash(/'(.*?)'/.exec(part)![1]), resources];
    }),
  );
}

/** By kernel symbol. `listing` is the report of `ptxas`, then the output of `nvdisasm`. */
export function readMachineCode(listing: string): Map<string, MachineCode> {
  const resources = readResources(listing);
  const kernels = new Map<string, MachineCode>();
  for (const section of listing.split(/^\.text\./m).slice(1)) {
    const symbol = withoutPathHash(section.slice(0, section.indexOf(":")));
    if (resources.has(symbol)) kernels.set(symbol, { ...resources.get(symbol)!, ...readSection(section) });
  }
  return kernels;
}

const LABEL_OR_INSTRUCTION = /^(\.L\w+):|^\s+\/\*\w+\*\/\s+(?:@\S+\s+)?([\w.]+)(?:.*`\((\.L\w+)\))?/gm;

function readSection(section: string): Pick<MachineCode, "instructions" | "loop"> {
  const instructions: string[] = [];
  const labels = new Map<string, number>();
  let loop: string[] = [];
  let lastLoopEnd = 0;
  for (const [, label, opcode, target] of section.matchAll(LABEL_OR_INSTRUCTION)) {
    if (label) labels.set(label, instructions.length);
    else if (opcode !== "NOP") instructions.push(opcode);
    const start = opcode?.startsWith("BRA") ? labels.get(target) : undefined;
    if (start === undefined) continue;
    // Code that was moved out of line jumps back too, over the end of the kernel.
    const body = instructions.slice(start);
    if (start >= lastLoopEnd && body.length > Math.max(loop.length, 1) && !body.includes("EXIT")) loop = body;
    lastLoopEnd = instructions.length;
  }
  return { instructions, loop };
}

/** Work that no compiler can share among iterations, surest first. */
const LANDMARKS = [/^MUFU/, /^[FD](FMA|MUL|ADD)/, /^(ATOM|RED)/, /^(LD|ST)G/, /^BAR/, /^(LD|ST)[SL]/, /^IMAD\.HI/];

/** The lengths of two compilers' versions of a loop, scaled to the work of the one that is less unrolled. */
export function loopsForEqualWork(first: string[], second: string[]): [number, number] {
  const counts = LANDMARKS.map((landmark) => [first, second].map((loop) => loop.filter((op) => landmark.test(op))));
  const [ofFirst, ofSecond] = counts.find((both) => both.every(({ length }) => length > 0)) ?? [[""], [""]];
  const ratio = ofFirst.length / ofSecond.length;
  // A loop is unrolled by a power of two. What else differs is in the code, and counts.
  const unrolling = 2 ** Math.round(Math.log2(ratio));
  return [first.length / Math.max(unrolling, 1), second.length * Math.min(unrolling, 1)];
}
