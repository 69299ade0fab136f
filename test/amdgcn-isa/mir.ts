/**
 * Asks LLVM's own wait and hazard passes what they would add to finished code. They read MIR, whose opcodes and operand
 * lists are LLVM's business, so its assembler is asked for those first.
 */
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { targetOf } from "../../targets/amdgcn/finish/flow.ts";
import type { MachineFunction, MachineInstruction, MachineModule } from "../../targets/amdgcn/isa/machine.ts";
import { Implicit, Trait } from "../../targets/amdgcn/isa/opcodes.ts";
import { printInstruction } from "../../targets/amdgcn/isa/print.ts";
import { runTool } from "../support/tools.ts";
import { machineOptions } from "./llvm.ts";

interface Parsed {
  name: string;
  operands: string[];
}

function parseWithLlvm(chip: Chip, instructions: MachineInstruction[]): Map<MachineInstruction, Parsed> {
  const lines = instructions.map((each) => printInstruction(chip, each).replace(/\.LBB_\d+|\S+@rel32\S+/, "999"));
  const distinct = [...new Set(lines)];
  const listing = runTool("llvm-mc-22", [...machineOptions(chip), "-show-inst"], distinct.join("\n"));
  const parsed = listing
    .split("<MCInst #")
    .slice(1)
    .map((text) => ({
      name: /^\d+ (\w+)/.exec(text)![1],
      operands: [...text.matchAll(/<MCOperand (Reg|Imm):([\w-]*)>/g)].map(([, kind, value]) =>
        kind === "Imm" ? value : `$${value.toLowerCase().replace(/_(vi|gfx11plus|gfxpre11)$/, "")}`,
      ),
    }));
  const byLine = new Map(distinct.map((line, i) => [line, parsed[i]]));
  return new Map(instructions.map((each, i) => [each, byLine.get(lines[i])!]));
}

/** The passes know most instructions by their flags, and these by their chip-independent opcodes. */
function opcodeName({ opcode }: MachineInstruction, name: string): string {
  if (opcode.mnemonic === "s_setpc_b64") return "S_SETPC_B64_return";
  if (opcode.mnemonic.startsWith("v_div_fmas")) return `${opcode.mnemonic.toUpperCase()}_e64`;
  if (opcode.traits & Trait.permutes) return `${opcode.mnemonic.toUpperCase()}_e64`;
  if (/_sdwa|DS_B?PERMUTE/.test(name)) return name.replace(/_(vi|gfx\d+)$/, "");
  const isKnown =
    /^s_(nop|waitcnt|c?branch|endpgm|barrier|sendmsg$|.etreg|trap)/.test(opcode.name) ||
    opcode.format === "mubuf" ||
    opcode.traits & Trait.lanes;
  return isKnown ? opcode.mnemonic.toUpperCase() : name;
}

function printMir(chip: Chip, instruction: MachineInstruction, { name, operands }: Parsed, target?: number): string {
  const {
    opcode,
    modifiers: { dual },
  } = instruction;
  const isShort = /_(e32|dpp|sdwa)/.test(name) && !/e64|CMP.*sdwa/.test(name);
  const has = (slots: typeof opcode.defs) => isShort && slots.some((slot) => slot.type === "mask");
  // LLVM takes the register that M0 is added to for a source, even where it is written.
  const isIndexed = opcode.mnemonic === "v_movreld_b32";
  const results = dual ? 2 : isIndexed ? 0 : opcode.defs.filter((slot) => !isShort || slot.type !== "mask").length;
  const selects = dual && name.includes("CNDMASK");
  const names = (bits: number) => Object.entries(Implicit).flatMap(([register, bit]) => (bits & bit ? register : []));
  const isVector = ["valu", "vmem", "lds"].includes(opcode.unit);
  const reads = names(opcode.reads | (isVector ? Implicit.exec : 0) | (has(opcode.uses) ? Implicit.vcc : 0));
  if (selects) reads.push("vcc", "vcc_lo");
  // LLVM insists on these, although they have no bearing on waits or hazards.
  const setsMode = opcode.traits & Trait.hardware || opcode.mnemonic.startsWith("s_set_gpr_idx");
  if (opcode.unit === "valu" || setsMode) reads.push("mode");
  if (opcode.mnemonic === "s_set_gpr_idx_on") reads.push("m0");
  if (opcode.unit === "lds" && chip.family === "gfx9") reads.push("m0");
  if (opcode.traits & Trait.message) reads.push("exec");
  if (opcode.format === "flat" || opcode.format === "scratch") reads.push("flat_scr");
  const writes = names(opcode.writes | (has(opcode.defs) ? Implicit.vcc : 0));
  if (setsMode) writes.push("mode");
  // The assembler leaves some tied sources out.
  if (opcode.uses.at(-1)?.tied && (opcode.traits & Trait.loads || opcode.mnemonic.startsWith("s_bitset")))
    operands = operands.with(-1, operands[0]);
  const rest = [
    ...(target === undefined ? operands.slice(results) : [`%bb.${target}`]),
    ...writes.map((register) => `implicit-def $${register}`),
    ...reads.map((register) => `implicit $${register}`),
  ];
  return `${results ? `${operands.slice(0, results).join(", ")} = ` : ""}${opcodeName(instruction, name)} ${rest.join(", ")}`;
}

/** MIR's blocks end at their branches. */
function splitAtBranches({ blocks }: MachineFunction) {
  const pieces: MachineInstruction[][] = [[]];
  const numbers = new Map(
    blocks.map((block) => {
      if (pieces.at(-1)!.length > 0 || pieces.length === 1) pieces.push([]);
      const number = pieces.length - 1;
      for (const instruction of block.instructions) {
        pieces.at(-1)!.push(instruction);
        if (instruction.opcode.traits & (Trait.branches | Trait.ends)) pieces.push([]);
      }
      return [block, number];
    }),
  );
  return { pieces: pieces.slice(0, -1), numbers };
}

/** Each wait or nop that LLVM adds or tightens, with its function and the instruction that it protects. */
export function addedByLlvm(chip: Chip, functions: MachineModule["functions"]): string[] {
  const parsed = parseWithLlvm(
    chip,
    functions.flatMap(({ blocks }) => blocks.flatMap((block) => block.instructions)),
  );
  const bodies = functions.map((routine) => {
    const { pieces, numbers } = splitAtBranches(routine);
    return pieces.flatMap((piece, number) => [
      `  bb.${number}:`,
      ...piece.map((each) => `    ${printMir(chip, each, parsed.get(each)!, numbers.get(targetOf(each)!))}`),
    ]);
  });
  const mir = [
    "--- |",
    ...functions.map((_, i) => `  define amdgpu_kernel void @f${i}() { ret void }`),
    ...bodies.flatMap((body, i) => [
      "---",
      `name: f${i}`,
      "machineFunctionInfo: { isEntryFunction: true }",
      "body: |",
      ...body,
    ]),
  ];
  const options = ["-mtriple=amdgcn-amd-amdhsa", `-mcpu=${chip.name}`, "-O0", "-x=mir", "-simplify-mir", "-o", "-"];
  const output = runTool("llc-22", [...options, "-run-pass=si-insert-waitcnts,post-RA-hazard-rec"], mir.join("\n"));

  const instructionsIn = (lines: string[]) =>
    lines.map((line) => line.trim()).filter((line) => /\b[A-Z]+_\w+/.test(line));
  const keyOf = (line = ""): string => /S_(NOP|WAITCNT\w*) [^,]*|[A-Z]+_\w+/.exec(line)?.[0] ?? "";
  return output
    .split(/^body:.*/m)
    .slice(1)
    .flatMap((text, i) => {
      const [before, after] = [instructionsIn(bodies[i]), instructionsIn(text.split("\n...")[0].split("\n"))];
      const isPause = (line = "") => /^S_(NOP|WAITCNT)/.test(line);
      let at = 0;
      return after.flatMap((line) => {
        if (!isPause(line)) while (isPause(before[at])) at++;
        if (keyOf(line) !== keyOf(before[at]))
          return `${functions[i].symbol}: ${line} before ${before.slice(at, at + 2).join("; ")}`;
        at++;
        return [];
      });
    });
}
