/**
 * What holds of all IR, between any two passes:
 *
 * 1. Symbols are unique, and every variable or function that is referred to belongs to the module.
 * 2. Shared variables, and no others, lack an initialiser. An initialiser fits its variable.
 * 3. A kernel returns nothing. Only a kernel's parameter is `inPlace`, and it points into parameter space.
 * 4. The blocks are in reverse postorder and know their predecessors, as `analyzeCfg` leaves them. So all are
 *    reachable, and nothing branches to the entry.
 * 5. A block is phis, then other instructions, then one terminator. Allocas are in the entry block.
 * 6. Ids are unique and below the function's counts. An instruction knows its block, and has no pending replacement.
 * 7. A phi has one operand for each predecessor of its block.
 * 8. A definition dominates its uses, where a phi uses its operand at the end of the predecessor.
 * 9. Operands, results, flags and details suit the opcode (verify-types.ts).
 */
import { InternalError } from "../support/diagnostics.ts";
import type { Position } from "../support/source.ts";
import { DominatorTree } from "./analysis/dominators.ts";
import {
  type Block,
  type Global,
  type Instruction,
  instructionsOf,
  type IrFunction,
  isLocal,
  type Local,
  type Module,
  successorsOf,
  type Value,
} from "./ir.ts";
import { OPCODES } from "./opcodes.ts";
import { POINTER, VOID } from "./types.ts";
import { isAlignment, typeFault } from "./verify-types.ts";

/** A bug in a pass, unless the IR has just been read from a user's text. */
export class InvalidIr extends InternalError {
  readonly position: Position;

  constructor(position: Position, message: string) {
    super(message);
    this.position = position;
  }
}

export function verifyModule(module: Module): void {
  const members = new Set<Value>([...module.globals, ...module.functions]);
  const symbols = new Set<string>();
  for (const { symbol, position } of [...module.globals, ...module.functions]) {
    if (symbols.has(symbol)) throw new InvalidIr(position, `'${symbol}' is defined twice`);
    symbols.add(symbol);
  }
  for (const global of module.globals) {
    const fault = globalFault(global, members);
    if (fault) throw new InvalidIr(global.position, `'${global.symbol}' ${fault}`);
  }
  for (const fn of module.functions) new FunctionVerifier(fn, members).verify();
}

function globalFault({ type, initializer, linkage, size, align }: Global, members: Set<Value>): string | undefined {
  if (!isAlignment(align)) return "has an alignment that is not a power of two";
  if (type === POINTER.shared) return initializer && "is in shared memory, which cannot be initialised";
  if (type !== POINTER.global && type !== POINTER.constant) return `cannot be in ${type.space} space`;
  if (linkage === "dynamic") return "is dynamic, but not in shared memory";
  if (!initializer) return "has no initialiser";
  if (initializer.bytes.length > size) return "is smaller than its initialiser";
  let end = 0;
  for (const { offset, target } of initializer.relocations) {
    if (offset < end || offset + 8 > size) return "holds addresses that overlap or lie outside it";
    if (!members.has(target)) return `holds the address of '${target.symbol}', which is not in the module`;
    if (target.type === POINTER.shared) return `holds the address of '${target.symbol}', which differs for each block`;
    end = offset + 8;
  }
  return undefined;
}

class FunctionVerifier {
  private readonly fn: IrFunction;
  private readonly members: Set<Value>;
  /** Each block's and each value's place in the function. */
  private readonly places = new Map<Block | Local, number>();

  constructor(fn: IrFunction, members: Set<Value>) {
    this.fn = fn;
    this.members = members;
  }

  verify(): void {
    this.checkSignature();
    this.checkIdentities();
    for (const block of this.fn.blocks) this.checkShape(block);
    this.checkEdges();
    const dominators = new DominatorTree(this.fn);
    for (const { instructions } of this.fn.blocks) {
      for (const instruction of instructions) {
        this.checkOperands(instruction, dominators);
        const fault = typeFault(instruction, this.fn);
        if (fault) this.fail(fault, instruction);
      }
    }
  }

  private checkSignature(): void {
    const { kernel, returnType, parameters, blocks } = this.fn;
    if (blocks.length === 0) this.fail("there is no body");
    if (kernel && returnType !== VOID) this.fail("a kernel cannot return a value");
    for (const { inPlace, type } of parameters) {
      if (inPlace && (!kernel || type !== POINTER.parameter))
        this.fail("only a kernel's pointer into parameter space can be in place");
    }
  }

  private checkIdentities(): void {
    const { blocks, parameters, valueCount, blockCount } = this.fn;
    const values = [...parameters, ...instructionsOf({ blocks })];
    for (const [items, count] of [
      [blocks, blockCount],
      [values, valueCount],
    ] as const) {
      const ids = new Set<number>();
      for (const item of items) {
        if (item.id >= count || ids.has(item.id)) this.fail(`the id ${item.id} is used twice, or is out of range`);
        this.places.set(item, ids.size);
        ids.add(item.id);
      }
    }
    if (values.some((value) => value.replacement)) this.fail("a replacement has not been applied");
  }

  private checkShape(block: Block): void {
    const { instructions, name } = block;
    if (instructions.length === 0) this.fail(`the block '${name}' is empty`);
    for (const [index, instruction] of instructions.entries()) {
      const { op } = instruction;
      if (instruction.block !== block) this.fail("is not in the block that it names", instruction);
      if (instruction.row !== OPCODES[op]) this.fail("has the row of another opcode", instruction);
      if ((instruction.row.group === "terminator") !== (index === instructions.length - 1)) {
        this.fail(`the block '${name}' must have one terminator, at its end`);
      }
      if (op === "phi" && index > 0 && instructions[index - 1].op !== "phi")
        this.fail("must come first in its block", instruction);
      if (op === "alloca" && block !== this.fn.blocks[0]) this.fail("must be in the entry block", instruction);
      if (!instruction.targets.every((target) => this.places.has(target)))
        this.fail("names a block that is not in the function", instruction);
    }
  }

  private checkEdges(): void {
    const { blocks } = this.fn;
    const actual = new Map(blocks.map((block) => [block, new Set<Block>()]));
    for (const block of blocks) for (const successor of successorsOf(block)) actual.get(successor)?.add(block);
    for (const [block, predecessors] of actual) {
      const areThePredecessors = (listed: Block[]): boolean =>
        listed.length === predecessors.size &&
        new Set(listed).size === listed.length &&
        listed.every((each) => predecessors.has(each));
      if (block === blocks[0] && predecessors.size > 0) this.fail("the entry block is the target of a branch");
      if (!areThePredecessors(block.predecessors)) this.fail(`the predecessors of '${block.name}' are out of date`);
      if (block !== blocks[0] && !block.predecessors.some((each) => this.precedes(each, block))) {
        this.fail(`the block '${block.name}' is unreachable, or out of order`);
      }
      for (const phi of block.instructions) {
        if (phi.op !== "phi") break;
        if (phi.operands.length === phi.targets.length && areThePredecessors(phi.targets)) continue;
        this.fail("must have one value for each predecessor", phi);
      }
    }
  }

  private checkOperands(user: Instruction, dominators: DominatorTree): void {
    for (const [index, operand] of user.operands.entries()) {
      if (operand.op === "global" || operand.op === "function") {
        if (!this.members.has(operand)) this.fail(`uses '${operand.symbol}', which is not in the module`, user);
      }
      if (!isLocal(operand)) continue;
      if (!this.places.has(operand))
        this.fail(`uses the result of '${operand.op}', which is not in the function`, user);
      if (operand.op === "parameter") continue;
      const inOrder = user.op === "phi" || this.precedes(operand, user);
      if (inOrder && dominators.dominates(operand.block, user.op === "phi" ? user.targets[index] : user.block))
        continue;
      this.fail(`uses the result of '${operand.op}', which does not dominate it`, user);
    }
  }

  private precedes<Item extends Block | Local>(first: Item, second: Item): boolean {
    return (this.places.get(first) ?? 0) < (this.places.get(second) ?? 0);
  }

  private fail(fault: string, instruction?: Instruction): never {
    const subject = instruction ? `'${instruction.op}' ` : "";
    throw new InvalidIr((instruction ?? this.fn).position, `in '${this.fn.symbol}', ${subject}${fault}`);
  }
}
