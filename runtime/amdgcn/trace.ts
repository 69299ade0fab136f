/** A line for each instruction that runs, with what it wrote. */
import { Implicit } from "../../targets/amdgcn/isa/opcodes.ts";
import { formatId } from "../cpu/thread.ts";
import { type Footprint, isScalar, nameOf } from "./strict/footprint.ts";
import type { Wave } from "./wave.ts";

const hex = (word: number): string => (word >>> 0).toString(16);

/** Equal neighbours are shown as `value*count`, and a lane that is off as `-`. */
function formatLanes(wave: Wave, words: Int32Array): string {
  const runs: { text: string; count: number }[] = [];
  words.forEach((word, lane) => {
    const text = wave.isActive(lane) ? hex(word) : "-";
    if (runs.at(-1)?.text === text) runs.at(-1)!.count++;
    else runs.push({ text, count: 1 });
  });
  return `[${runs.map(({ text, count }) => (count > 1 ? `${text}*${count}` : text)).join(" ")}]`;
}

export function traceLine(wave: Wave, { opcode, writes, describe }: Footprint): string {
  const results = writes.map((register) => {
    const name = nameOf(register);
    const file = name.startsWith("a") ? wave.agprs : wave.vgprs;
    return `${name}=${isScalar(register) ? hex(wave.sgprs[register]) : formatLanes(wave, file[register & 255])}`;
  });
  if (opcode.writes & Implicit.scc) results.push(`scc=${Number(wave.scc)}`);
  const who = `${formatId(wave.machine.block.id)} wave ${wave.threads[0].index / wave.lanes}:`;
  return [who, describe(), ...results].join(" ");
}
