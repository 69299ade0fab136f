/**
 * Arrays in registers, under an index that is known only at run time. The hardware can add an index to a register's
 * number, if it is the same in all lanes. Otherwise each lane chooses for itself, under words of all ones or all zeros:
 * those take one instruction to make where a mask of lanes takes two, and no wait before they are used.
 */
import type { Value } from "../../../ir/ir.ts";
import { hasConstant } from "../../../ir/patterns.ts";
import { constant } from "../isa/machine.ts";
import { wordOf, wordsOf } from "../virtual-code.ts";
import { asMask, chooseWord, compareWords, isSameWord } from "./conditions.ts";
import type { Selection } from "./selection.ts";
import { bitField, compute } from "./words.ts";
import { isConstant, ONES, type Word, type Writer, ZERO } from "./writer.ts";

const MIN_INDEXED_LENGTH = 4;

/** Members have `size` words. Lanes choose by a tree with one level for each bit of the index. */
export function extractByIndex(s: Selection, whole: readonly Word[], size: number, index: Value): readonly Word[] {
  const { out } = s;
  const numbers = registerNumbers(s, whole.length, size, index);
  if (numbers) {
    const array = out.tuple(whole, "vgpr");
    return numbers.map((number) => out.op("p_extract", number, array));
  }
  let words = whole;
  for (let bit = 0; words.length > size; bit++) {
    const [choices, source] = [words, sourceOfBit(s, index, bit)];
    const chooser =
      typeof source === "boolean"
        ? source
          ? ONES
          : ZERO
        : s.once(`${source.id} bit ${bit}`, () => bitField(out, s.word(source), bit, 1, true));
    words = choices.flatMap((word, at) =>
      Math.floor(at / size) % 2 ? [] : [blend(out, chooser, choices[at + size] ?? word, word)],
    );
  }
  return words;
}

export function insertByIndex(s: Selection, whole: readonly Word[], part: readonly Word[], index: Value): Word[] {
  const { out } = s;
  const size = part.length;
  const numbers = registerNumbers(s, whole.length, size, index);
  if (numbers) {
    // The copies before and after cost nothing unless the old array is needed again.
    const array = out.code.create("vgpr", whole.length, "variable");
    whole.forEach((word, at) => out.move(wordOf(array, at), word));
    part.forEach((word, at) => out.emit("p_insert", [numbers[at], word, array], undefined, [array]));
    return wordsOf(out.gather(wordsOf(array), "vgpr"));
  }
  const length = whole.length / size;
  const bits = Array.from({ length: 32 - Math.clz32(length - 1) }, (_, bit) => sourceOfBit(s, index, bit));
  let flags: Word;
  return whole.map((word, at) => {
    const member = Math.floor(at / size);
    if (at % (32 * size) === 0) flags = flagsOf(s, s.word(index), member, length);
    if (bits.some((known, bit) => known === !((member >> bit) & 1))) return word;
    // A short array's flags wrap round, which would be wrong for a long one.
    const key = `${index.id} is ${member} of ${Math.ceil(length / 32)} words`;
    const chooser = s.once(key, () => bitField(out, flags, member % 32, 1, true));
    return blend(out, chooser, part[at % size], word);
  });
}

/**
 * The SGPRs that number the words of one member, if the hardware can use them. A wild index, of an access whose result
 * is not used, is kept inside the array. Its known range does not help: that assumes that nothing overflows.
 */
function registerNumbers(s: Selection, words: number, size: number, index: Value): Word[] | undefined {
  const { out } = s;
  const length = words / size;
  if (!s.isUniform(index) || length < MIN_INDEXED_LENGTH || words > s.maxArrayWords) return undefined;
  const isMasked = hasConstant(index, "and") && s.fits(index.operands[1], 0, length - 1);
  const given = out.tuple([s.word(index)], "sgpr");
  const first = compute(out, "mul", isMasked ? given : compute(out, "umin", given, length - 1), size);
  return Array.from({ length: size }, (_, word) => compute(out, "add", first, word));
}

/** A bit of an index if that is known, or the value to take it from: the columns of one row share the row's. */
function sourceOfBit(s: Selection, index: Value, bit: number): boolean | Value {
  if (!((s.facts.of(index).bits >> bit) & 1)) return false;
  const sum = s.peek(index);
  if (!sum || !(hasConstant(sum, "add") || hasConstant(sum, "or"))) return index;
  const [rest, fixed] = [sum.operands[0], Number(sum.operands[1].value)];
  return s.facts.of(rest).bits & fixed ? index : ((fixed >> bit) & 1) === 1 || sourceOfBit(s, rest, bit);
}

/** A bit for each of 32 members from `first`, set for the one that the index names. */
function flagsOf(s: Selection, index: Word, first: number, length: number): Word {
  const { out } = s;
  const flags = compute(out, "shl", constant(1), index);
  if (length <= 32) return flags;
  const isAmong = compareWords(s, "eq", [compute(out, "and", index, -32)], [constant(first)]);
  return chooseWord(out, asMask(s, isAmong), flags, ZERO);
}

function blend(out: Writer, chooser: Word, ifSet: Word, ifClear: Word): Word {
  if (isConstant(chooser, 0)) return ifClear;
  return chooser.kind === "constant" || isSameWord(ifSet, ifClear)
    ? ifSet
    : out.op("v_bfi_b32", chooser, ifSet, ifClear);
}
