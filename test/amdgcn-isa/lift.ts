/** The functions of any code object as machine code again. */
import { decode } from "../../targets/amdgcn/isa/decode.ts";
import {
  label,
  type MachineBlock,
  type MachineInstruction,
  type MachineModule,
} from "../../targets/amdgcn/isa/machine.ts";
import { Trait } from "../../targets/amdgcn/isa/opcodes.ts";
import { readCodeObject } from "../../targets/amdgcn/object/read.ts";
import { moduleOf, RESOURCES } from "./build.ts";

export function liftCodeObject(bytes: Uint8Array): MachineModule {
  const { chip, segments, symbols, kernels } = readCodeObject(bytes);
  const text = segments.find((each) => each.executable)!;
  const words = new Uint32Array(text.bytes.buffer);
  const functions = [...symbols].flatMap(([symbol, { address, size, isFunction }]) => {
    if (!isFunction) return [];
    const start = (address - text.address) / 4;
    const starts = new Map<number, MachineBlock>();
    const blockAt = (at: number) => starts.get(at) ?? starts.set(at, { id: at - start, instructions: [] }).get(at)!;
    const code = new Map<number, MachineInstruction>();
    for (let at = start; at < start + size / 4;) {
      const decoded = decode(chip, words, at);
      if (!decoded) throw new Error(`${symbol} has the unknown instruction ${words[at].toString(16)}`);
      const { opcode, uses } = decoded.instruction;
      code.set(at, decoded.instruction);
      at += decoded.size;
      if (opcode.traits & Trait.branches && uses[0].kind === "constant")
        uses[0] = label(blockAt(at + (uses[0].low | 0)));
    }
    blockAt(start);
    const blocks: MachineBlock[] = [];
    for (const [at, instruction] of code) {
      if (starts.has(at)) blocks.push(blockAt(at));
      blocks.at(-1)!.instructions.push(instruction);
    }
    return { symbol, blocks, resources: kernels.has(symbol) ? RESOURCES : undefined };
  });
  return moduleOf(chip, ...functions);
}
