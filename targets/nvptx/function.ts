/** One function: its declaration, its parameters and variables, then each instruction in turn. */
import type { Instruction, IrFunction, LaunchBounds } from "../../ir/ir.ts";
import { effectsOf } from "../../ir/opcodes.ts";
import { bug, unreachable } from "../../support/diagnostics.ts";
import { NO_POSITION } from "../../support/source.ts";
import type { ModuleContext } from "./context.ts";
import { registerHint } from "./register-hint.ts";
import { selectAssembly } from "./select/assembly.ts";
import { receiveParameters, selectCall, selectReturn } from "./select/calls.ts";
import { selectCast } from "./select/casts.ts";
import { selectElement, selectMember, selectSelect } from "./select/composites.ts";
import { ControlFlow } from "./select/control-flow.ts";
import { selectFloatArithmetic, selectFloatComparison } from "./select/floats.ts";
import { selectIntegerArithmetic, selectIntegerComparison } from "./select/integers.ts";
import { selectIntrinsic } from "./select/intrinsics.ts";
import { selectAtomic, selectFence, selectLoad, selectOffset, selectStore } from "./select/memory.ts";
import { signatureOf } from "./signature.ts";
import { Writer } from "./writer.ts";

export function emitFunction(fn: IrFunction, context: ModuleContext): string {
  const writer = new Writer(fn, context);
  context.defined.add(fn);
  const signature = signatureOf(fn, context, writer.scope);
  const variables = declareVariables(writer);
  const flow = new ControlFlow(writer);
  let position = NO_POSITION;
  const markLine = ({ position: next }: { position: number }): void => {
    writer.position = next;
    const directive = next === position ? undefined : context.lineTable?.locate(next);
    if (directive === undefined) return;
    writer.line(directive);
    position = next;
  };

  markLine(fn);
  receiveParameters(writer, signature);
  fn.blocks.forEach((block, index) => {
    flow.enter(block, fn.blocks[index + 1]);
    for (const instruction of block.instructions) {
      if (instruction.op === "phi" || instruction.op === "alloca") continue;
      if (!writer.isRead(instruction) && effectsOf(instruction) === 0) continue;
      markLine(instruction);
      select(writer, flow, instruction);
    }
  });

  const declarations = writer.declareRegisters() + variables;
  const bounds = fn.kernel ? declareBounds(fn.kernel, registerHint(fn, context.target)) : "";
  return `${signature.text}\n${bounds}{\n${declarations}${declarations && "\n"}${writer.prologue}${writer.body}}\n`;
}

function declareBounds(bounds: LaunchBounds, hint: number | undefined): string {
  const { maxThreads, minBlocks, maxRegisters = hint } = bounds;
  return (
    (maxThreads ? `.maxntid ${maxThreads}\n` : "") +
    (minBlocks ? `.minnctapersm ${minBlocks}\n` : "") +
    (maxRegisters ? `.maxnreg ${maxRegisters}\n` : "")
  );
}

function declareVariables(writer: Writer): string {
  let text = "";
  for (const instruction of writer.fn.blocks[0].instructions) {
    if (instruction.op !== "alloca") continue;
    const { name, size, align } = instruction.detail;
    const symbol = writer.scope.claimLike("$local_", name);
    writer.bindSymbol(instruction, symbol);
    text += `  .local .align ${align} .b8 ${symbol}[${Math.max(size, 1)}];\n`;
  }
  return text;
}

function select(writer: Writer, flow: ControlFlow, instruction: Instruction): void {
  switch (instruction.op) {
    case "add":
    case "sub":
    case "mul":
    case "udiv":
    case "sdiv":
    case "urem":
    case "srem":
    case "shl":
    case "lshr":
    case "ashr":
    case "and":
    case "or":
    case "xor":
      return selectIntegerArithmetic(writer, instruction);
    case "fadd":
    case "fsub":
    case "fmul":
    case "fdiv":
    case "fneg":
      return selectFloatArithmetic(writer, instruction);
    case "trunc":
    case "zext":
    case "sext":
    case "fptrunc":
    case "fpext":
    case "fptoui":
    case "fptosi":
    case "uitofp":
    case "sitofp":
    case "bitcast":
    case "ptrtoint":
    case "inttoptr":
    case "addrspacecast":
      return selectCast(writer, instruction);
    case "icmp":
      return selectIntegerComparison(writer, instruction);
    case "fcmp":
      return selectFloatComparison(writer, instruction);
    case "select":
      return selectSelect(writer, instruction);
    case "gep":
      return selectOffset(writer, instruction);
    case "load":
      return selectLoad(writer, instruction);
    case "store":
      return selectStore(writer, instruction);
    case "atomicrmw":
    case "cmpxchg":
      return selectAtomic(writer, instruction);
    case "fence":
      return selectFence(writer, instruction);
    case "call":
      return selectCall(writer, instruction);
    case "intrinsic":
      return selectIntrinsic(writer, instruction);
    case "asm":
      return selectAssembly(writer, instruction);
    case "extractelement":
    case "insertelement":
      return selectElement(writer, instruction);
    case "extractvalue":
    case "insertvalue":
      return selectMember(writer, instruction);
    case "br":
      return flow.jump(instruction.targets[0]);
    case "condbr":
      return flow.branch(instruction);
    case "switch":
      return flow.switchOn(instruction);
    case "ret":
      return selectReturn(writer, instruction);
    case "unreachable":
      // With nothing here, `ptxas` would see an edge to the next block, and might make threads converge too late.
      return writer.emit("exit");
    case "phi":
    case "alloca":
    case "memcpy":
    case "memset":
    case "lifetime":
      return bug(`'${instruction.op}' has no PTX instruction`);
    default:
      return unreachable(instruction);
  }
}
