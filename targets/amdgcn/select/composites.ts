/** Vectors and aggregates. Each member has its own words, so only memory, bitcasts and run-time indices take code. */
import type { Instruction, Value } from "../../../ir/ir.ts";
import { I1, type SequenceType, sizeOf, type Type } from "../../../ir/types.ts";
import { SourceError } from "../../../support/diagnostics.ts";
import { constant } from "../isa/machine.ts";
import { extractByIndex, insertByIndex } from "./indexing.ts";
import type { Selection } from "./selection.ts";
import { compute } from "./words.ts";
import { type Word, type Writer, ZERO } from "./writer.ts";

function elementBytes(s: Selection, type: Type): number {
  return type.kind === "vector" ? sizeOf(type.element, s.target) : 4;
}

function joinHalves(out: Writer, bits: 8 | 16, low: Word, high: Word = ZERO): Word {
  if (!out.isScalar([low, high]))
    return out.op("v_perm_b32", high, low, constant(bits === 8 ? 0x0c0c0400 : 0x05040100));
  return compute(out, "or", compute(out, "and", low, 2 ** bits - 1), compute(out, "shl", high, bits));
}

/** The words of a scalar or a vector as they lie in memory. */
export function pack(s: Selection, value: Value): readonly Word[] {
  let words = s.words(value);
  for (let bytes = elementBytes(s, value.type); bytes < 4; bytes *= 2) {
    const narrow = words;
    words = narrow.flatMap((word, at) =>
      at % 2 ? [] : [joinHalves(s.out, bytes === 1 ? 8 : 16, word, narrow[at + 1])],
    );
  }
  return words;
}

export function unpack(s: Selection, type: Type, words: readonly Word[]): readonly Word[] {
  const bytes = elementBytes(s, type);
  if (bytes >= 4) return words;
  return s
    .kindsOf(type)
    .map((_, index) => compute(s.out, "lshr", words[(index * bytes) >> 2], (8 * index * bytes) & 31));
}

export function selectBitcast(s: Selection, { type, operands: [value], position }: Instruction): readonly Word[] {
  if ([type, value.type].some((each) => each.kind === "vector" && each.element === I1))
    throw new SourceError(position, "reinterpreting a vector of booleans is not supported on AMD");
  return unpack(s, type, pack(s, value));
}

/** Where a member's words start among those of the whole, and where they end. */
function spanOf(s: Selection, type: Type, member: number): [start: number, end: number] {
  if (type.kind !== "struct") {
    const size = s.kindsOf((type as SequenceType).element).length;
    return [member * size, (member + 1) * size];
  }
  const start = type.fields.slice(0, member).reduce((sum, field) => sum + s.kindsOf(field).length, 0);
  return [start, start + s.kindsOf(type.fields[member]).length];
}

/** An index outside the vector names no member. */
function fixedMemberOf(instruction: Instruction): number | undefined {
  if (instruction.op === "extractvalue" || instruction.op === "insertvalue") return instruction.detail;
  const index = instruction.operands.at(-1)!;
  const { length } = instruction.operands[0].type as SequenceType;
  return index.op === "constant" && Number(index.value) >= 0 && Number(index.value) < length
    ? Number(index.value)
    : undefined;
}

export function selectExtract(s: Selection, instruction: Instruction): readonly Word[] {
  const [whole, index] = instruction.operands;
  const member = fixedMemberOf(instruction);
  if (member !== undefined) return s.words(whole).slice(...spanOf(s, whole.type, member));
  const words = s.withoutMasks(whole.type, s.words(whole));
  return s.withMasks(instruction.type, extractByIndex(s, words, s.kindsOf(instruction.type).length, index));
}

export function selectInsert(s: Selection, instruction: Instruction): readonly Word[] {
  const { type } = instruction;
  const [whole, part, index] = instruction.operands;
  const member = fixedMemberOf(instruction);
  if (member !== undefined) {
    const [start, end] = spanOf(s, type, member);
    return s.words(whole).toSpliced(start, end - start, ...s.words(part));
  }
  const [words, inserted] = [whole, part].map((value) => s.withoutMasks(value.type, s.words(value)));
  return s.withMasks(type, insertByIndex(s, words, inserted, index));
}
