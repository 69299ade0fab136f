/**
 * Joins accesses that differ only in their offsets. The IR's vectoriser needs a vector's whole alignment, but global
 * and scalar accesses need only a word's, and LDS can reach two unrelated words at once.
 *
 * Loads move up to the first of them, and stores down to the last. So a run is made of one kind of access to one
 * address, with nothing in between that could touch the same memory.
 */
import { type MachineInstruction, type Modifiers, type Operand, type Virtual } from "../isa/machine.ts";
import { type Mnemonic, Trait } from "../isa/opcodes.ts";
import { type VirtualCode, wordOf, wordsOf } from "../virtual-code.ts";
import type { Writer } from "./writer.ts";

const MERGEABLE = /^(s|global|scratch|ds)_(load|store)_b(32|64|128)$/;
const MAX_RUN = 32;
/** Stores that wait for a later one keep their data in registers for at most so many instructions. */
const MAX_DISTANCE = 48;
/** The widths that scalar and vector memory take, in words. */
const SCALAR_WIDTHS = [2, 4, 8];
const VECTOR_WIDTHS = [2, 3, 4];
/** An LDS access with two addresses has a byte for each offset, counted in elements or in 64 of them. */
const MAX_PAIR_OFFSET = 255;

interface Access {
  readonly instruction: MachineInstruction;
  readonly index: number;
  readonly offset: number;
  readonly data: Virtual;
}

export function mergeAccesses(out: Writer): void {
  for (const block of out.code.blocks()) {
    const replacements = new Map<MachineInstruction, MachineInstruction[]>();
    for (const run of runsIn(out.code, block.instructions)) {
      run.sort((a, b) => a.offset - b.offset);
      for (let at = 0; at < run.length;) {
        const group = run[at].instruction.opcode.format === "ds" ? pairFrom(run, at) : adjacentFrom(run, at);
        at += group.length;
        if (group.length === 1) continue;
        const isLoad = group[0].instruction.defs.length > 0;
        const { instruction: kept } = group.reduce((a, b) => (a.index < b.index === isLoad ? a : b));
        const merged = out.newBlock();
        out.position = kept.position;
        out.within(merged, () => emitMerged(out, group, isLoad));
        for (const { instruction } of group)
          replacements.set(instruction, instruction === kept ? merged.instructions : []);
      }
    }
    if (replacements.size > 0)
      block.instructions = block.instructions.flatMap((each) => replacements.get(each) ?? each);
  }
}

function keyOf(operand: Operand): string {
  return operand.kind === "virtual" ? `${operand.id}.${operand.offset}` : operand.kind;
}

function runsIn({ registers }: VirtualCode, instructions: MachineInstruction[]): Access[][] {
  // Inline assembly may change a register between two accesses.
  const isSteady = (operand: Operand): boolean =>
    operand.kind === "virtual" ? registers[operand.id].role === "value" : operand.kind === "off";
  const runs: Access[][] = [];
  const open = new Map<string, Access[]>();
  instructions.forEach((instruction, index) => {
    const { opcode, defs, uses, modifiers } = instruction;
    if (!(opcode.traits & (Trait.loads | Trait.stores | Trait.effects | Trait.calls))) return;
    const isLoad = defs.length > 0;
    const isPlain = MERGEABLE.test(opcode.mnemonic) && !modifiers.cache && [...defs, ...uses].every(isSteady);
    if (!isPlain) return open.clear();
    const address = uses.filter((_, at) => isLoad || at !== 1).map(keyOf);
    const key = `${opcode.format} ${isLoad} ${address.join()}`;
    const access = { instruction, index, offset: modifiers.offset ?? 0, data: (isLoad ? defs[0] : uses[1]) as Virtual };
    for (const [other, [{ instruction: first }]] of open)
      if (other !== key && mayAlias(opcode.format, first.opcode.format) && !(isLoad && first.defs.length > 0))
        open.delete(other);

    let run = open.get(key);
    const overlaps = ({ offset, data }: Access): boolean =>
      offset < access.offset + 4 * access.data.count && access.offset < offset + 4 * data.count;
    if (!run || run.length === MAX_RUN || index - run[0].index > MAX_DISTANCE || run.some(overlaps)) {
      open.delete(key);
      if (open.size === MAX_RUN) open.clear();
      open.set(key, (run = []));
      runs.push(run);
    }
    run.push(access);
  });
  return runs.filter((run) => run.length > 1);
}

function mayAlias(first: string, second: string): boolean {
  const memoryOf = (format: string): string => (format === "smem" ? "global" : format);
  return memoryOf(first) === memoryOf(second);
}

/** The longest stretch from `start` that one access can cover. */
function adjacentFrom(run: Access[], start: number): Access[] {
  const widths = run[start].instruction.opcode.unit === "smem" ? SCALAR_WIDTHS : VECTOR_WIDTHS;
  let [words, count] = [0, 1];
  for (let at = start; at < run.length && run[at].offset === run[start].offset + 4 * words; at++) {
    words += run[at].data.count;
    if (widths.includes(words)) count = at - start + 1;
  }
  return run.slice(start, start + count);
}

/** In bytes: what the offsets of a pair count, if they fit. */
function strideOf(pair: Access[]): number | undefined {
  const size = 4 * pair[0].data.count;
  if (pair.length < 2 || size > 8 || pair[1].data.count !== pair[0].data.count) return undefined;
  return [size, 64 * size].find((stride) =>
    pair.every(({ offset }) => offset % stride === 0 && offset / stride <= MAX_PAIR_OFFSET),
  );
}

function pairFrom(run: Access[], start: number): Access[] {
  const pair = run.slice(start, start + 2);
  return strideOf(pair) ? pair : [run[start]];
}

function emitMerged(out: Writer, group: Access[], isLoad: boolean): void {
  const [{ instruction, offset, data }] = group;
  const [address, ...rest] = instruction.uses;
  const words = group.flatMap((access) => wordsOf(access.data));
  let name = instruction.opcode.mnemonic.replace(/\d+$/, String(32 * words.length));
  let modifiers: Modifiers = { offset };
  let sources = isLoad ? rest : [words, ...rest.slice(1)];
  if (instruction.opcode.format === "ds") {
    const stride = strideOf(group)!;
    name = instruction.opcode.mnemonic.replace("_b", stride === 4 * data.count ? "_2addr_b" : "_2addr_stride64_b");
    modifiers = { offset: offset / stride, offset1: group[1].offset / stride };
    sources = isLoad ? [] : group.map((access) => access.data);
  }
  const [result] = out.emit(name as Mnemonic, [address, ...sources], modifiers).defs as Virtual[];
  if (isLoad) words.forEach((word, index) => out.move(word, wordOf(result, index)));
}
