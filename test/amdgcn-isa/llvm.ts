/** LLVM's AMDGPU tools, as oracles. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { decode } from "../../targets/amdgcn/isa/decode.ts";
import { printInstruction } from "../../targets/amdgcn/isa/print.ts";
import { type ObjectSymbol, readCodeObject } from "../../targets/amdgcn/object/read.ts";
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

/** What a code object holds, with every address put as a symbol and an offset, so that layouts need not agree. */
export function contentsOf(bytes: Uint8Array) {
  const { chip, segments, symbols, relocations, kernels, metadata } = readCodeObject(bytes);
  const named = [...symbols].filter(([name]) => name !== "_DYNAMIC");
  const segmentAt = (address: number) => segments.findLast((each) => each.address <= address)!;
  const bytesAt = (address: number, size: number) =>
    segmentAt(address).bytes.slice(address - segmentAt(address).address, address - segmentAt(address).address + size);
  const nameOf = (address: number): string => {
    const inside = named.filter(([, each]) => each.address <= address && address <= each.address + each.size);
    const [name, symbol] = inside.sort(([, a], [, b]) => b.address - a.address || b.size - a.size)[0];
    return `${name}+${address - symbol.address}`;
  };
  const disassemble = (address: number, size: number): string[] => {
    const words = new Uint32Array(bytesAt(address, size).buffer);
    const lines: string[] = [];
    for (let at = 0; at < words.length;) {
      const { instruction, size } = decode(chip, words, at)!;
      const code = [...words.subarray(at, (at += size))];
      // The literal after s_getpc_b64 is a distance.
      if (!lines.at(-1)?.startsWith("s_getpc_b64"))
        lines.push(`${printInstruction(chip, instruction)} ; ${hexWords(code)}`);
      else lines.push(`${nameOf(address + (at - size) * 4 + (code[1] | 0))} ; ${hexWords([code[0]])}`);
    }
    return lines;
  };
  const describe = (name: string, { address, size, isFunction }: ObjectSymbol) => {
    if (isFunction) return disassemble(address, size);
    const data = bytesAt(address, size);
    // A descriptor holds the distance to its code.
    if (name.endsWith(".kd")) data.fill(0, 16, 24);
    return { data: Buffer.from(data).toString("hex"), writable: segmentAt(address).writable };
  };
  const code = segments.find((each) => each.executable)!.bytes;
  return {
    chip: chip.name,
    symbols: Object.fromEntries(named.map(([name, symbol]) => [name, describe(name, symbol)])),
    entries: [...kernels].map(([name, { entry }]) => [name, nameOf(entry), entry % 256]),
    relocations: relocations.map(({ address, target }) => `${nameOf(address)} = ${nameOf(target)}`).sort(),
    end: [code.length, hexWords(new Uint32Array(code.slice(-chip.padding.bytes).buffer))],
    metadata,
  };
}
