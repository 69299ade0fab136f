/**
 * Instruction selection: one walk over the blocks in the plan's order. Every IR instruction gets its own code. A user
 * that can do an operand's work as well just does, and a last sweep removes the code that nothing reads.
 */
import type { Loop } from "../../../ir/analysis/loops.ts";
import { Effect } from "../../../ir/intrinsics.ts";
import { type Instruction, spaceOf } from "../../../ir/ir.ts";
import { effectsOf } from "../../../ir/opcodes.ts";
import { alignUp } from "../../../support/arithmetic.ts";
import { bug } from "../../../support/diagnostics.ts";
import { constant, type MachineBlock } from "../isa/machine.ts";
import { FRAME_POINTER } from "../launch.ts";
import { nativeOf } from "../legalize/formula.ts";
import type { LoopSpan } from "../virtual-code.ts";
import { selectAssembly } from "./assembly.ts";
import { receiveArguments, receiveKernelArguments, selectCall, selectReturn } from "./calls.ts";
import { selectBitcast, selectExtract, selectInsert } from "./composites.ts";
import { selectChoice, selectComparison } from "./conditions.ts";
import { ControlFlow } from "./control-flow.ts";
import { CrowdedFlow } from "./crowded-flow.ts";
import { changeSign, emitFloat, selectConversion, selectFloatArithmetic } from "./floats.ts";
import { selectAddress, selectArithmetic, selectResize, selectSpaceCast } from "./integers.ts";
import { selectIntrinsic } from "./intrinsics.ts";
import { selectAtomic, selectFence, selectLoad, selectStore } from "./memory.ts";
import type { Selection } from "./selection.ts";
import type { ConstantPool, Word } from "./writer.ts";

/** How many words of constants are loaded before an innermost loop, not in it. */
const POOL_ROOM = { sgpr: 24, vgpr: 4 };

export function selectFunction(s: Selection): void {
  const { out, plan, fn, inputs } = s;
  const flow = plan.isCrowded ? new CrowdedFlow(s) : new ControlFlow(s);
  const pools = new Map<Loop, ConstantPool>();
  const spans = new Map<Loop, LoopSpan>();
  let returnAddress;
  let lastBody!: MachineBlock;
  for (const [place, block] of plan.order.entries()) {
    const loop = plan.forest.loopOf(block);
    if (loop?.header === block) {
      spans.set(loop, {
        first: place,
        last: plan.placeOf(loop.latches[0]),
        outer: loop.parent && spans.get(loop.parent),
      });
      if (loop.children.length === 0) pools.set(loop, { block: lastBody, loaded: new Map(), room: { ...POOL_ROOM } });
      s.mayHaveWritten ||= loop.blocks.some(({ instructions }) => instructions.some(mayWriteGlobal));
    }
    out.code.regions.push({
      blocks: place ? [] : [inputs.entry, inputs.prologue],
      predecessors: block.predecessors.map((predecessor) => plan.placeOf(predecessor)),
      loop: loop && spans.get(loop),
      loopDepth: loop?.depth ?? 0,
    });
    out.pool = loop && pools.get(loop);
    s.enter(block);
    flow.enter(block, place);
    if (place === 0) returnAddress = fn.kernel ? receiveKernelArguments(s) : receiveArguments(s);

    for (const instruction of block.instructions) {
      out.position = instruction.position;
      if (instruction.op === "ret") selectReturn(s, instruction, returnAddress || undefined);
      else if (instruction.op === "br" || instruction.op === "condbr") {
        lastBody = out.block;
        flow.leave(block, place);
      } else if (instruction.op !== "phi") s.define(instruction, selectInstruction(s, instruction) ?? []);
      s.mayHaveWritten ||= mayWriteGlobal(instruction);
    }
  }
}

/** Barriers and fences count, since they let the writes of others show. */
function mayWriteGlobal(instruction: Instruction): boolean {
  if (instruction.op !== "store") return (effectsOf(instruction) & Effect.Writes) !== 0;
  const space = spaceOf(instruction.operands[0]);
  return space === "global" || space === "generic";
}

function selectInstruction(s: Selection, instruction: Instruction): readonly Word[] | void {
  switch (instruction.op) {
    case "add":
    case "sub":
    case "mul":
    case "and":
    case "or":
    case "xor":
    case "shl":
    case "lshr":
    case "ashr":
      return selectArithmetic(s, instruction);
    case "fadd":
    case "fsub":
    case "fmul":
    case "fdiv":
      return selectFloatArithmetic(s, instruction);
    case "fneg":
      return changeSign(s, "flip", instruction.operands);
    case "trunc":
    case "zext":
    case "sext":
    case "ptrtoint":
    case "inttoptr":
      return selectResize(s, instruction);
    case "fptrunc":
    case "fpext":
    case "fptoui":
    case "fptosi":
    case "uitofp":
    case "sitofp":
      return selectConversion(s, instruction);
    case "bitcast":
      return selectBitcast(s, instruction);
    case "addrspacecast":
      return selectSpaceCast(s, instruction);
    case "icmp":
    case "fcmp":
      return selectComparison(s, instruction);
    case "select":
      return selectChoice(s, instruction);
    case "gep":
      return selectAddress(s, instruction);
    case "alloca":
      return [allocate(s, instruction)];
    case "load":
      return selectLoad(s, instruction);
    case "store":
      return selectStore(s, instruction);
    case "atomicrmw":
    case "cmpxchg":
      return selectAtomic(s, instruction);
    case "fence":
      return selectFence(s.out, instruction.detail.scope);
    case "call":
      return selectCall(s, instruction);
    case "intrinsic":
      return selectIntrinsic(s, instruction);
    case "asm": {
      const native = nativeOf(instruction);
      if (!native) return selectAssembly(s, instruction);
      if (native === "v_readfirstlane_b32" && s.out.isScalar(s.words(instruction.operands[0])))
        return s.words(instruction.operands[0]);
      return native === "hidden_arguments" ? s.inputs.hiddenPointer() : emitFloat(s, native, instruction.operands);
    }
    case "extractelement":
    case "extractvalue":
      return selectExtract(s, instruction);
    case "insertelement":
    case "insertvalue":
      return selectInsert(s, instruction);
    default:
      bug(`'${instruction.op}' should have been lowered`);
  }
}

/** A frame starts on a multiple of 16. A variable that needs more has its address rounded up when the function runs. */
function allocate({ out, fn }: Selection, { detail: { size, align } }: Instruction<"alloca">): Word {
  const slack = fn.kernel ? 0 : Math.max(align - 16, 0);
  const offset = alignUp(out.code.frameBytes, slack ? 16 : align) + slack;
  out.code.frameBytes = offset + size;
  if (fn.kernel) return constant(offset);
  const address = out.op("s_add_i32", FRAME_POINTER, constant(offset));
  return slack ? out.op("s_and_b32", address, constant(-align)) : address;
}
