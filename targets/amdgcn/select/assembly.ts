/**
 * Inline assembly becomes ordinary instructions on virtual registers, so it gets its waits and hazards like any other
 * code. It may name no register of its own but VCC, for which it is given a mask.
 */
import type { Instruction } from "../../../ir/ir.ts";
import { SourceError } from "../../../support/diagnostics.ts";
import { whyNotEncodable } from "../isa/forms.ts";
import { constant, isRegister, type MachineInstruction, type Operand, Special, type Virtual } from "../isa/machine.ts";
import { Implicit, Trait } from "../isa/opcodes.ts";
import { AssemblyError, parseAssembly } from "../isa/parse.ts";
import { printRegister } from "../isa/print.ts";
import { type Bank, wordOf, wordsOf } from "../virtual-code.ts";
import type { Selection } from "./selection.ts";
import type { Word, Writer } from "./writer.ts";

const BANKS: Record<string, Bank | undefined> = { v: "vgpr", s: "sgpr" };

function refuse(why: string): never {
  throw new AssemblyError(why);
}

export function selectAssembly(s: Selection, asm: Instruction<"asm">): Word[] {
  try {
    return select(s, asm);
  } catch (thrown) {
    throw thrown instanceof AssemblyError ? new SourceError(asm.position, `in inline asm: ${thrown.message}`) : thrown;
  }
}

function select(s: Selection, { type, operands, detail }: Instruction<"asm">): Word[] {
  const { out } = s;
  const constraints = detail.constraints.split(",").filter((each) => each !== "" && each[0] !== "~");
  const bankOf = (constraint: string): Bank =>
    BANKS[constraint.replace(/^=&?/, "")] ?? refuse(`the constraint '${constraint}' is not supported`);
  const resultTypes = type.kind === "struct" ? type.fields : type.kind === "void" ? [] : [type];
  if (
    [type, ...operands.map((each) => each.type)].some(
      (each) => each.kind !== "void" && s.kindsOf(each).includes("mask"),
    )
  ) {
    refuse("an operand cannot be a bool");
  }

  const outputs = resultTypes.map((each, i) =>
    out.code.create(bankOf(constraints[i]), s.kindsOf(each).length, "variable"),
  );
  const inputs = operands.map((value, i): Operand => {
    const [constraint, words] = [constraints[outputs.length + i], s.words(value)];
    if (constraint === "n" || constraint === "i") {
      const [low, high] = words;
      if (low.kind !== "constant") refuse(`the constraint '${constraint}' needs a constant`);
      return constant(low.low | 0, high?.kind === "constant" ? high.low : undefined);
    }
    const tied = outputs[Number(constraint)];
    if (!tied) return out.tuple(words, bankOf(constraint));
    words.forEach((word, at) => out.move(wordOf(tied, at), word));
    return tied;
  });

  let mask: Virtual | undefined;
  const renamed = (operand: Operand): Operand => {
    if (!isRegister(operand)) return operand;
    const { kind, index, count } = operand;
    if (kind === "sgpr" && index === Special.Vcc && count === out.exec.count) return (mask ??= out.newMask("variable"));
    return kind === "sgpr" && index > Special.M0
      ? operand
      : refuse(`use an operand in place of '${printRegister(operand)}'`);
  };
  const written = new Set<Operand>(inputs);
  for (const each of parseAssembly(out.chip, detail.text, [...outputs, ...inputs])) {
    const instruction = { ...each, defs: each.defs.map(renamed), uses: each.uses.map(renamed), position: out.position };
    check(out, instruction, written);
    if (instruction.defs.some((def) => !outputs.includes(def as Virtual) && def !== mask && !isNull(def))) {
      refuse(`'${each.opcode.name}' writes to something that is not an output`);
    }
    // These may leave some lanes, or a half, as they were.
    const { dpp, opSel } = each.modifiers;
    if ((dpp || opSel) && written.has(instruction.defs[0])) instruction.uses.push(instruction.defs[0]);
    for (const def of instruction.defs) written.add(def);
    out.block.instructions.push(instruction);
  }
  // Other code expects registers that are written once.
  return outputs.flatMap((output) =>
    wordsOf(output).map((word) => {
      const copy = out.code.create(out.code.registers[output.id].bank);
      out.move(copy, written.has(output) ? word : constant(0));
      return copy;
    }),
  );
}

function isNull(operand: Operand): boolean {
  return operand.kind === "sgpr" && operand.index === Special.Null;
}

function check({ chip, code }: Writer, instruction: MachineInstruction, written: ReadonlySet<Operand>): void {
  const { opcode, defs, uses } = instruction;
  if (
    opcode.traits & Trait.ends ||
    opcode.writes & (Implicit.exec | Implicit.m0) ||
    opcode.reads & (Implicit.vcc | Implicit.m0)
  ) {
    refuse(`'${opcode.name}' is not supported, because it uses EXEC, VCC or M0 without naming it`);
  }
  if (uses.some((use) => use.kind === "virtual" && !written.has(use))) {
    refuse(`'${opcode.name}' reads an operand that nothing has written`);
  }
  // Any registers will do for asking the encoder, as long as different operands get different ones.
  const distinct = [...new Set([...defs, ...uses])];
  const placed = (operand: Operand): Operand =>
    operand.kind === "virtual"
      ? { kind: code.registers[operand.id].bank, index: 16 * distinct.indexOf(operand), count: operand.count }
      : operand;
  const why = whyNotEncodable(chip, { ...instruction, defs: defs.map(placed), uses: uses.map(placed) });
  if (why) refuse(`'${opcode.name}': ${why}`);
}
