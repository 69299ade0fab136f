/** Copies of blocks and of functions, for inlining, unrolling and specialising. */
import { analyzeCfg } from "./analysis/cfg.ts";
import { addFunction, addParameter, createBlock, createInstruction } from "./create.ts";
import { type Block, type Instruction, type IrFunction, isLocal, type Module, type Value } from "./ir.ts";
import { emptyTable } from "./tables.ts";

/** Copies code from one function into another, or the same. Whatever has no copy stands for itself. */
export class Cloner {
  private readonly destination: IrFunction;
  private readonly values: (Value | undefined)[];
  private readonly blocks: (Block | undefined)[];

  constructor(source: IrFunction, destination: IrFunction) {
    this.destination = destination;
    this.values = emptyTable(source.valueCount);
    this.blocks = emptyTable(source.blockCount);
  }

  /** Later copies use `copy` where their originals use `original`, a parameter or an instruction. */
  map(original: Value, copy: Value): void {
    this.values[original.id] = copy;
  }

  mapBlock(original: Block, copy: Block): void {
    this.blocks[original.id] = copy;
  }

  /** From now on these blocks and their values stand for themselves again. */
  forget(originals: readonly Block[]): void {
    for (const block of originals) {
      this.blocks[block.id] = undefined;
      for (const { id } of block.instructions) this.values[id] = undefined;
    }
  }

  copyOf(value: Value): Value {
    return (isLocal(value) && this.values[value.id]) || value;
  }

  copyOfBlock(block: Block): Block {
    return this.blocks[block.id] ?? block;
  }

  /** Makes a copy for `block`, which the caller puts into it. */
  cloneInstruction(original: Instruction, block: Block): Instruction {
    const { op, type, detail, position, flags } = original;
    const operands = original.operands.map((operand) => this.copyOf(operand));
    const targets = original.targets.length > 0 ? original.targets.map((to) => this.copyOfBlock(to)) : undefined;
    const copy = createInstruction(this.destination, block, op, type, operands, detail, position, flags, targets);
    this.values[original.id] = copy as Instruction;
    return copy as Instruction;
  }

  /** `originals` are in reverse postorder. The caller puts the copies into the function, and links them in. */
  cloneBlocks(originals: readonly Block[]): Block[] {
    const copies = originals.map((original) => {
      const copy = createBlock(this.destination, original.name);
      copy.unroll = original.unroll;
      this.mapBlock(original, copy);
      return copy;
    });
    for (const original of originals) {
      const copy = this.copyOfBlock(original);
      copy.instructions = original.instructions.map((instruction) => this.cloneInstruction(instruction, copy));
    }
    // Only a phi can use a value that was copied after it.
    for (const original of originals) {
      for (const phi of original.instructions) {
        if (phi.op !== "phi") break;
        (this.copyOf(phi) as Instruction).operands = phi.operands.map((operand) => this.copyOf(operand));
      }
    }
    return copies;
  }
}

/** Adds to the module a copy of `original`, which is not a kernel whatever the original is. */
export function cloneFunction(module: Module, original: IrFunction, symbol: string): IrFunction {
  const copy = addFunction(module, symbol, original.returnType, original.position);
  copy.inline = original.inline;
  const cloner = new Cloner(original, copy);
  for (const parameter of original.parameters) {
    const { type, name, position, noAlias, inPlace } = parameter;
    cloner.map(parameter, Object.assign(addParameter(copy, type, name, position), { noAlias, inPlace }));
  }
  copy.blocks = cloner.cloneBlocks(original.blocks);
  analyzeCfg(copy);
  return copy;
}
