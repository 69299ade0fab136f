/** Machine code for tests, from lines such as `v_add_f32 v0 = v1 s2`. `L1:` starts a block. */
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import * as machine from "../../targets/amdgcn/isa/machine.ts";
import { type Mnemonic, opcodeOf } from "../../targets/amdgcn/isa/opcodes.ts";
import { printInstruction } from "../../targets/amdgcn/isa/print.ts";

export const RESOURCES: machine.KernelResources = {
  sgprs: 20,
  vgprs: 9,
  sgprSpills: 0,
  vgprSpills: 0,
  usesVcc: true,
  sharedBytes: 0,
  scratchBytes: 0,
  dynamicStack: false,
  arguments: [],
  argumentBytes: 0,
  argumentAlign: 4,
  maxThreads: 1024,
  dispatchPointer: false,
  argumentPointer: true,
  blockIds: [true, false, false],
  threadIds: 1,
};

export function functionOf(chip: Chip, symbol: string, text: string, resources?: machine.KernelResources) {
  const labels: machine.MachineBlock[] = [];
  const blockOf = (id: number) => (labels[id] ??= { id, instructions: [] });
  const operandOf = (word: string): machine.Operand => {
    const [, file, first, last = first] = /^([sv])(\d+)(?::(\d+))?$/.exec(word) ?? [];
    if (file) return (file === "s" ? machine.sgpr : machine.vgpr)(+first, +last - +first + 1);
    if (word === "vcc" || word === "exec") return (word === "vcc" ? machine.vcc : machine.exec)(chip);
    if (word[0] === "L") return machine.label(blockOf(+word.slice(1)));
    if (word[0] === "@") return { kind: "symbol", symbol: word.slice(1), addend: 0 };
    return word === "off" ? machine.OFF : machine.constant(+word);
  };
  const blocks = [blockOf(0)];
  for (const line of text.trim().split(/\s*[\n;]\s*/)) {
    const [name, ...words] = line.split(" ");
    if (name.endsWith(":")) blocks.push(blockOf(+name.slice(1, -1)));
    else {
      const [defs, uses] = [words.slice(0, Math.max(words.indexOf("="), 0)), words.slice(words.indexOf("=") + 1)];
      const made = machine.instruction(opcodeOf(chip, name as Mnemonic), defs.map(operandOf), uses.map(operandOf));
      blocks.at(-1)!.instructions.push(made);
    }
  }
  return { symbol, blocks, resources };
}

export function moduleOf(chip: Chip, ...functions: machine.MachineFunction[]): machine.MachineModule {
  return { chip, functions, variables: [], printfFormats: [] };
}

export function linesOf(chip: Chip, { blocks }: machine.MachineFunction): string[] {
  return blocks.flatMap((block) => block.instructions.map((each) => printInstruction(chip, each)));
}
