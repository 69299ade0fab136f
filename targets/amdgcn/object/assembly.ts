/** A module as an assembly file, from which LLVM's assembler and linker make the code object that `write.ts` does. */
import { alignUp } from "../../../support/arithmetic.ts";
import { markOrigin } from "../../../support/origins.ts";
import { NO_POSITION } from "../../../support/source.ts";
import type { AddressSpace } from "../../../support/target.ts";
import type { Chip } from "../isa/chips.ts";
import type { MachineBlock, MachineFunction, MachineModule, MachineVariable } from "../isa/machine.ts";
import type { Format, Opcode } from "../isa/opcodes.ts";
import { printAddend, printInstruction, printSymbol } from "../isa/print.ts";
import { DESCRIPTOR_BYTES, descriptorDirectives, descriptorOf } from "./descriptor.ts";
import { metadataOf } from "./metadata.ts";
import { alignmentOf, sectionOf } from "./placement.ts";

const BYTES_PER_LINE = 16;

/** A scalar load goes through the constant cache, whatever it reads. */
const SPACES: Partial<Record<Format, AddressSpace>> = {
  flat: "generic",
  global: "global",
  ds: "shared",
  smem: "constant",
  scratch: "private",
};

export function printAssembly(module: MachineModule, marksOrigins = false): string {
  const { chip, functions, variables } = module;
  const { word, align, bytes } = chip.padding;
  const parts = [
    [`\t.amdgcn_target "${chip.targetId}"`, "\t.amdhsa_code_object_version 6", "\t.text"],
    ...functions.map((routine, index) => printFunction(chip, routine, `.LBB${index}_`, marksOrigins)),
    [`\t.p2alignl ${Math.log2(align)}, 0x${word.toString(16)}`, `\t.fill ${bytes / 4}, 4, 0x${word.toString(16)}`],
    ...functions.map((routine) => printDescriptor(chip, routine)),
    ...variables.map(printVariable),
    ["\t.amdgpu_metadata", "---", ...yamlLines(metadataOf(module)), "...", "\t.end_amdgpu_metadata"],
  ];
  return parts.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}

function declare(name: string, type: string, align: number, isExported: boolean): string[] {
  const visibility = isExported ? [`\t.protected ${name}`, `\t.globl ${name}`] : [];
  return [...visibility, `\t.p2align ${Math.log2(align)}`, `\t.type ${name},@${type}`, `${name}:`];
}

function printFunction(chip: Chip, routine: MachineFunction, labels: string, marksOrigins: boolean): string[] {
  const name = printSymbol(routine.symbol);
  const lines = declare(name, "function", alignmentOf(routine), routine.resources !== undefined);
  const targets = new Set<MachineBlock>();
  for (const block of routine.blocks) {
    for (const { uses } of block.instructions) if (uses[0]?.kind === "label") targets.add(uses[0].block);
  }
  for (const block of routine.blocks) {
    if (targets.has(block)) lines.push(`${labels}${block.id}:`);
    for (const instruction of block.instructions) {
      const mark = marksOrigins
        ? markOrigin(instruction.position ?? NO_POSITION, spaceAccessedBy(instruction.opcode))
        : "";
      lines.push(`${mark}\t${printInstruction(chip, instruction, labels)}`);
    }
  }
  lines.push(`\t.size ${name}, .-${name}`);
  return lines;
}

/** The same formats hold instructions that touch no memory, such as `ds_bpermute_b32`. */
function spaceAccessedBy({ format, mnemonic }: Opcode): AddressSpace | undefined {
  return /permute|swizzle|_inv|_wb|time/.test(mnemonic) ? undefined : SPACES[format];
}

function printDescriptor(chip: Chip, { symbol, resources }: MachineFunction): string[] {
  if (!resources) return [];
  return [
    "\t.section .rodata",
    `\t.p2align ${Math.log2(DESCRIPTOR_BYTES)}`,
    `\t.amdhsa_kernel ${printSymbol(symbol)}`,
    ...descriptorDirectives(chip, descriptorOf(chip, resources)).map((line) => `\t\t${line}`),
    `\t\t.amdhsa_reserve_vcc ${Number(resources.usesVcc)}`,
    "\t.end_amdhsa_kernel",
  ];
}

function printVariable(variable: MachineVariable): string[] {
  const { size, bytes } = variable;
  const name = printSymbol(variable.symbol);
  const lines = [`\t.section ${sectionOf(variable)}`, ...declare(name, "object", variable.align, variable.exported)];
  let at = 0;
  const filled = alignUp((bytes?.findLastIndex(Boolean) ?? -1) + 1, BYTES_PER_LINE);
  const fillTo = (end: number): void => {
    for (const stop = Math.min(end, filled, bytes?.length ?? 0); at < stop; at = Math.min(at + BYTES_PER_LINE, stop)) {
      lines.push(`\t.byte ${bytes!.subarray(at, Math.min(at + BYTES_PER_LINE, stop)).join(", ")}`);
    }
    if (at < end) lines.push(`\t.zero ${end - at}`);
  };
  for (const { offset, symbol, addend } of variable.addresses.toSorted((a, b) => a.offset - b.offset)) {
    fillTo(offset);
    lines.push(`\t.quad ${printSymbol(symbol)}${printAddend(addend)}`);
    at = offset + 8;
  }
  fillTo(size);
  lines.push(`\t.size ${name}, ${size}`);
  return lines;
}

/** Just enough YAML for the metadata: maps, lists and scalars. */
function yamlLines(value: object): string[] {
  const isNested = (each: unknown): each is object => typeof each === "object" && Object.keys(each!).length > 0;
  if (Array.isArray(value)) {
    return value.flatMap((item) =>
      isNested(item) ? yamlLines(item).map((line, i) => (i === 0 ? "- " : "  ") + line) : `- ${yamlScalar(item)}`,
    );
  }
  return Object.entries(value).flatMap(([key, item]) =>
    isNested(item) ? [`${key}:`, ...yamlLines(item).map((line) => `  ${line}`)] : `${key}: ${yamlScalar(item)}`,
  );
}

/**
 * LLVM takes even a quoted `on` or `inf` for a truth value or a number unless it has a tag, and its assembler looks for
 * comments in the text before YAML does.
 */
function yamlScalar(value: unknown): string {
  if (typeof value !== "string") return JSON.stringify(value);
  if (/^[A-Za-z_][\w.-]*$/.test(value))
    return /^(y|yes|no?|on|off|true|false|null|inf|infinity|nan)$/i.test(value) ? `!str ${value}` : value;
  return JSON.stringify(value).replace(/[;/#\x7f-\x9f]/g, (mark) => `\\x${mark.charCodeAt(0).toString(16)}`);
}
