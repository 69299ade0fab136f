/** The walk that the lowering passes share: put new code in the place of some instructions. */
import { analyzeCfg } from "../../analysis/cfg.ts";
import { Builder } from "../../builder.ts";
import { createBlock } from "../../create.ts";
import { renamePredecessor } from "../../edges.ts";
import { applyReplacements, replace } from "../../edit.ts";
import { type Block, type Instruction, type IrFunction, successorsOf, type Value } from "../../ir.ts";

/**
 * `expand` emits the new code, and returns the value that stands for the old instruction, if it had one. It may add
 * blocks with `addBlock`: the rest of the old block goes wherever it leaves the builder.
 */
export function expandEach<Matched extends Instruction>(
  fn: IrFunction,
  matches: ((instruction: Instruction) => instruction is Matched) | ((instruction: Instruction) => boolean),
  expand: (builder: Builder, instruction: Matched) => Value | void,
): boolean {
  const blocks = fn.blocks.filter((block) => block.instructions.some(matches));
  if (blocks.length === 0) return false;
  const blockCount = fn.blocks.length;
  const builder = new Builder(fn);
  for (const block of blocks) {
    for (const instruction of builder.rebuild(block)) {
      if (matches(instruction)) {
        builder.position = instruction.position;
        const result = expand(builder, instruction as Matched);
        if (result) replace(instruction, result);
      } else if (instruction.op === "alloca" && builder.block !== block) block.instructions.unshift(instruction);
      else builder.keep(instruction);
    }
    if (builder.block === block) continue;
    for (const successor of new Set(successorsOf(builder.block))) renamePredecessor(successor, block, builder.block);
  }
  applyReplacements(fn);
  if (fn.blocks.length > blockCount) analyzeCfg(fn);
  return true;
}

export function addBlock({ fn }: Builder, name: string): Block {
  const block = createBlock(fn, name);
  fn.blocks.push(block);
  return block;
}

/** Both paths give values of the same types. Returns a phi for each pair, and leaves the builder where the paths meet. */
export function emitIfElse(
  builder: Builder,
  condition: Value,
  names: [ifTrue: string, ifFalse: string, joined: string],
  emitPath: (isTrue: boolean) => Value[],
): Value[] {
  const [ifTrue, ifFalse, joined] = names.map((name) => addBlock(builder, name));
  builder.branch(condition, ifTrue, ifFalse);
  const [first, second] = [ifTrue, ifFalse].map((block) => {
    builder.block = block;
    const values = emitPath(block === ifTrue);
    builder.jump(joined);
    return { values, end: builder.block };
  });
  builder.block = joined;
  return first.values.map((value, at) => builder.phi(value.type, [value, second.values[at]], [first.end, second.end]));
}
