/**
 * Selects, and the parts of vectors and aggregates. A part at a constant index is another name for the same
 * registers. Registers cannot be indexed, so a part at a variable index is chosen by comparisons.
 */
import { FALSE, TRUE } from "../../../ir/create.ts";
import type { Instruction } from "../../../ir/ir.ts";
import { countLeaves, isComposite, leavesBefore } from "../../../ir/leaves.ts";
import type { SequenceType } from "../../../ir/types.ts";
import type { RegisterClass } from "../registers.ts";
import type { Writer } from "../writer.ts";

export function selectSelect(writer: Writer, select: Instruction<"select">): void {
  const [condition, ifTrue, ifFalse] = select.operands;
  const test = writer.operand(condition);
  if (ifFalse === FALSE) return writer.define(select, "and.pred", `${test}, ${writer.operand(ifTrue)}`);
  if (ifTrue === TRUE) return writer.define(select, "or.pred", `${test}, ${writer.operand(ifFalse)}`);
  const [firsts, seconds] = [writer.leaves(ifTrue), writer.leaves(ifFalse)];
  if (!isComposite(select.type)) {
    return void choose(writer, writer.classOf(select.type), test, firsts[0], seconds[0], writer.resultOf(select));
  }
  const chosen = writer.leafTypes(select.type).map((type, leaf) => {
    const [first, second] = [firsts[leaf], seconds[leaf]];
    return first === second ? first : choose(writer, writer.classOf(type), test, first, second);
  });
  writer.bind(select, chosen);
}

function choose(
  writer: Writer,
  kind: RegisterClass,
  test: string,
  ifTrue: string,
  ifFalse: string,
  result = writer.newRegister(kind),
): string {
  if (kind === "pred") {
    const first = writer.compute(kind, "and.pred", `${test}, ${ifTrue}`);
    const second = writer.compute(kind, "and.pred", `${writer.compute(kind, "not.pred", test)}, ${ifFalse}`);
    writer.emit("or.pred", `${result}, ${first}, ${second}`);
  } else writer.emit(`selp.${kind}`, `${result}, ${ifTrue}, ${ifFalse}, ${test}`);
  return result;
}

export function selectMember(writer: Writer, instruction: Instruction<"extractvalue" | "insertvalue">): void {
  bindPart(writer, instruction, instruction.detail);
}

function bindPart(writer: Writer, instruction: Instruction, index: number): void {
  const [whole, part] = instruction.operands;
  const leaves = writer.leaves(whole);
  const start = leavesBefore(whole.type, index);
  if (instruction.op === "extractvalue" || instruction.op === "extractelement") {
    return writer.bind(instruction, leaves.slice(start, start + countLeaves(instruction.type)));
  }
  writer.bind(
    instruction,
    leaves.slice(0, start).concat(writer.leaves(part), leaves.slice(start + countLeaves(part.type))),
  );
}

export function selectElement(writer: Writer, instruction: Instruction<"extractelement" | "insertelement">): void {
  const [vector, element] = instruction.operands;
  const index = instruction.operands.at(-1)!;
  const type = vector.type as SequenceType;
  // An index out of range may stand in code that never runs, and any element will do for it.
  if (index.op === "constant") return bindPart(writer, instruction, (Number(index.value) >>> 0) % type.length);

  const kind = writer.classOf(type.element);
  const place = writer.operand(index);
  let leaves = writer.leaves(vector);
  if (instruction.op === "insertelement") {
    const inserted = writer.operand(element);
    const isAt = (lane: number): string => writer.compute("pred", "setp.eq.s32", `${place}, ${lane}`);
    leaves = leaves.map((old, lane) => choose(writer, kind, isAt(lane), inserted, old));
  } else {
    // Each bit of the index halves the candidates, so `n` elements take `log n` tests.
    for (let bit = 1; leaves.length > 1; bit *= 2) {
      const isSet = writer.compute("pred", "setp.ne.b32", `${writer.compute("b32", "and.b32", `${place}, ${bit}`)}, 0`);
      const odd = leaves.filter((_, lane) => lane % 2 === 1);
      const even = leaves.filter((_, lane) => lane % 2 === 0);
      leaves = even.map((low, pair) => (pair < odd.length ? choose(writer, kind, isSet, odd[pair], low) : low));
    }
  }
  writer.bind(instruction, leaves);
}
