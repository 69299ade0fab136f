import type { Target } from "../../../support/target.ts";
import type { DominatorTree } from "../../analysis/dominators.ts";
import { Facts } from "../../analysis/facts.ts";
import { Builder } from "../../builder.ts";
import { constant, createInstruction, TRUE, undef, zero } from "../../create.ts";
import type { Block, Details, Instruction, IrFunction, Opcode, Value } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import type { Type } from "../../types.ts";
import { simplifyAddress, simplifySpaceCast } from "./addresses.ts";
import { simplifyExtension, simplifyExtraction, simplifyReinterpretation, simplifyTruncation } from "./casts.ts";
import { Choices } from "./choices.ts";
import { simplifyComparison, simplifyIntrinsic, simplifySelect } from "./conditions.ts";
import { simplifyFloat, simplifyFloatComparison, simplifyFloatConversion, simplifyFloatTruncation } from "./floats.ts";
import { foldConstants, foldLoad } from "./fold.ts";
import {
  simplifyAdd,
  simplifyAnd,
  simplifyDivide,
  simplifyMultiply,
  simplifyOr,
  simplifyShift,
  simplifySubtract,
  simplifyXor,
} from "./integers.ts";
import { ValueTable } from "./value-table.ts";

/** A rule may apply again to what it builds, once for each link of a chain such as `a | b | c | …`. */
const MAX_RULE_DEPTH = 32;

/**
 * A builder that emits an instruction only if it can neither simplify it nor find it computed already. Rules build
 * their results with it too, so what they return is as simple as it gets. Its blocks must be visited in dominator
 * preorder.
 */
export class Simplifier extends Builder {
  readonly target: Target;
  readonly facts: Facts;
  private readonly computed: ValueTable;
  private readonly choices = new Choices(this);
  private readonly dominators: DominatorTree | undefined;
  private depth = 0;

  /** Without `dominators`, values are reused only within a block. */
  constructor(fn: IrFunction, target: Target, dominators?: DominatorTree) {
    super(fn);
    this.target = target;
    this.facts = new Facts(fn, target);
    this.dominators = dominators;
    this.computed = new ValueTable(fn.valueCount, (block) => this.comesAfter(block));
  }

  /** Whether every path to the block being built goes through this one. */
  comesAfter(block: Block): boolean {
    return block === this.block || (this.dominators?.dominates(block, this.block) ?? false);
  }

  /** Unlike a plain builder's, the result may be any value. */
  override emit<Op extends Opcode>(
    op: Op,
    type: Type,
    operands: Value[],
    detail: Details[Op],
    flags = 0,
  ): Instruction<Op> {
    const instruction = createInstruction(this.fn, this.block, op, type, operands, detail, this.position, flags);
    return this.add(instruction as Instruction) as Instruction<Op>;
  }

  not(condition: Value): Value {
    return this.binary("xor", condition, TRUE);
  }

  /** Appends an instruction whose operands are resolved, or returns what stands for it. */
  add(instruction: Instruction): Value {
    const simpler = ++this.depth > MAX_RULE_DEPTH ? undefined : this.simplify(instruction);
    this.depth--;
    if (simpler) return simpler;
    instruction.block = this.block;
    const same = isPure(instruction) && instruction.op !== "alloca" ? this.computed.intern(instruction) : instruction;
    if (same === instruction) this.block.instructions.push(instruction);
    return same;
  }

  private simplify(instruction: Instruction): Value | undefined {
    const { op, type, operands } = instruction;
    if (op === "phi") return undefined;
    const { group, commutative } = instruction.row;
    if (group === "cast" && operands[0].op === "undef")
      return op === "zext" || op === "sext" ? zero(type) : undef(type);
    if (group === "integer" || op === "icmp") {
      // An undefined value may be anything, so let it be zero.
      if (operands[0].op === "undef") operands[0] = zero(operands[0].type);
      if (operands[1].op === "undef") operands[1] = zero(operands[1].type);
    }
    if (commutative && operands[0].op === "constant" && operands[1].op !== "constant") operands.reverse();
    const result = foldConstants(instruction) ?? this.applyRules(instruction);
    if (result || type.kind !== "integer" || (group !== "integer" && op !== "trunc")) return result;
    const { min, max } = this.facts.of(instruction);
    return min === max ? constant(type, min) : undefined;
  }

  private applyRules(instruction: Instruction): Value | undefined {
    switch (instruction.op) {
      case "add":
        return simplifyAdd(this, instruction);
      case "sub":
        return simplifySubtract(this, instruction);
      case "mul":
        return simplifyMultiply(this, instruction);
      case "udiv":
      case "sdiv":
      case "urem":
      case "srem":
        return simplifyDivide(this, instruction);
      case "shl":
      case "lshr":
      case "ashr":
        return simplifyShift(this, instruction);
      case "and":
        return simplifyAnd(this, instruction);
      case "or":
        return simplifyOr(this, instruction);
      case "xor":
        return simplifyXor(this, instruction);
      case "fadd":
      case "fsub":
      case "fmul":
      case "fdiv":
        return simplifyFloat(this, instruction);
      case "fneg":
        return instruction.operands[0].op === "fneg" ? instruction.operands[0].operands[0] : undefined;
      case "fptrunc":
        return simplifyFloatTruncation(this, instruction);
      case "sitofp":
      case "uitofp":
        return simplifyFloatConversion(this, instruction);
      case "fcmp":
        return simplifyFloatComparison(this, instruction);
      case "zext":
      case "sext":
        return simplifyExtension(this, instruction);
      case "trunc":
        return simplifyTruncation(this, instruction);
      case "bitcast":
      case "ptrtoint":
      case "inttoptr":
        return simplifyReinterpretation(this, instruction);
      case "addrspacecast":
        return simplifySpaceCast(instruction);
      case "gep":
        return simplifyAddress(this, instruction);
      case "icmp":
        return simplifyComparison(this, instruction);
      case "select":
        return simplifySelect(this, instruction);
      case "extractvalue":
      case "extractelement":
        return simplifyExtraction(instruction);
      case "intrinsic":
        return simplifyIntrinsic(this, instruction);
      case "load":
        return foldLoad(this, instruction) ?? this.choices.load(instruction);
      case "store":
        return this.choices.store(instruction);
      default:
        return undefined;
    }
  }
}
