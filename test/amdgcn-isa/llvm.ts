/** LLVM's AMDGPU tools, as oracles. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { runTool, scratchFolder } from "../support/tools.ts";

export function machineOptions(chip: Chip): string[] {
  return ["-triple=amdgcn-amd-amdhsa", `-mcpu=${chip.name}`];
}

/** The words of each line, in hexadecimal. */
export function assembleLines(chip: Chip, lines: string[]): string[] {
  const listing = runTool("llvm-mc-22", [...machineOptions(chip), "-show-encoding"], lines.join("\n"));
  return [...listing.matchAll(/encoding: \[(.*)\]/g)].map(([, bytes]) =>
    hexWords(new Uint32Array(Uint8Array.from(bytes.split(",").map(Number)).buffer)),
  );
}

export function hexWords(words: Iterable<number>): string {
  return [...words].map((word) => (word >>> 0).toString(16).padStart(8, "0")).join(" ");
}

/** The code object that LLVM makes of an assembly file. */
export function assembleAndLink(chip: Chip, assembly: string): Uint8Array {
  const folder = scratchFolder();
  runTool("llvm-mc-22", [...machineOptions(chip), "-filetype=obj", "-o", "code.o"], assembly, folder);
  runTool("ld.lld-22", ["-shared", "--no-undefined", "code.o", "-o", "code.hsaco"], undefined, folder);
  return readFileSync(join(folder, "code.hsaco"));
}
