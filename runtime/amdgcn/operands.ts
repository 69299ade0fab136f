/** How an instruction reads its scalar operands. columns.ts has the vector ones. */
import { type Operand, Special } from "../../targets/amdgcn/isa/machine.ts";
import { WINDOW_BYTES, WINDOWS } from "../cpu/addresses.ts";
import { joinWords } from "../cpu/words.ts";
import type { Wave } from "./wave.ts";

export const APERTURES = { shared: WINDOWS.shared / WINDOW_BYTES, private: WINDOWS.private / WINDOW_BYTES };

/** The two words of each source that is not a register at all. */
const SOURCES: Record<number, (wave: Wave) => number[]> = {
  [Special.Null]: () => [0, 0],
  [Special.SharedBase]: () => [0, APERTURES.shared],
  [Special.SharedLimit]: () => [-1, APERTURES.shared],
  [Special.PrivateBase]: () => [0, APERTURES.private],
  [Special.PrivateLimit]: () => [-1, APERTURES.private],
  [Special.VccZero]: (wave) => [Number(wave.isVccZero), 0],
  [Special.ExecZero]: (wave) => [Number(wave.active.length === 0), 0],
  [Special.Scc]: (wave) => [Number(wave.scc), 0],
};

/** Reads one word of an SGPR operand or a constant. `off` is zero. */
export function scalarWord(operand: Operand, word = 0): (wave: Wave) => number {
  if (operand.kind === "sgpr") {
    const [special, index] = [SOURCES[operand.index], operand.index + word];
    return special ? (wave) => special(wave)[word] : (wave) => wave.sgprs[index];
  }
  if (operand.kind !== "constant") return () => 0;
  const value = (word === 0 ? operand.low : operand.high) | 0;
  return () => value;
}

export function scalarPair(operand: Operand): (wave: Wave) => bigint {
  const [low, high] = [scalarWord(operand), scalarWord(operand, 1)];
  return (wave) => joinWords(low(wave), high(wave));
}

export const indexOf = (operand: Operand): number => ("index" in operand ? operand.index : Special.Null);

export const constantOf = (operand: Operand): number => (operand.kind === "constant" ? operand.low | 0 : 0);
