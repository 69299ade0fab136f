/** Conversions between integers, floats and pointers. */
import { type CastOperator, type Instruction, type Rounding, spaceOf } from "../../../ir/ir.ts";
import { type FloatType, I1, I64, type IntegerType } from "../../../ir/types.ts";
import { VERSION_FOR } from "../version.ts";
import type { Writer } from "../writer.ts";
import { extended, inClass, isNarrow, isZeroExtended, transfer } from "./extension.ts";
import { floatOperand, flushing, ROUNDINGS } from "./floats.ts";
import { STATE_SPACES } from "./memory.ts";

export function selectCast(writer: Writer, instruction: Instruction<CastOperator>): void {
  switch (instruction.op) {
    case "fptrunc":
    case "fpext":
    case "sitofp":
    case "uitofp":
      return selectConversion(writer, instruction, instruction.op === "sitofp", "nearest");
    case "fptosi":
    case "fptoui":
      return selectConversion(writer, instruction, instruction.op === "fptosi", "zero");
    case "addrspacecast":
      return selectSpaceCast(writer, instruction);
    default:
      return selectResize(writer, instruction);
  }
}

/** A cast that keeps bits, and may drop or add high ones. */
function selectResize(writer: Writer, instruction: Instruction): void {
  const [source] = instruction.operands;
  const [from, to] = [writer.classOf(source.type), writer.classOf(instruction.type)];
  const operand = writer.register(source);
  const signed = instruction.op === "sext";
  const widens = signed || instruction.op === "zext" || (instruction.op === "inttoptr" && isNarrow(source));
  if (widens && source.type === I1)
    return writer.define(instruction, `selp.${to}`, `${signed ? -1 : 1}, 0, ${operand}`);
  if (widens && (from !== to || !(signed ? writer.isSignedLoad(source) : isZeroExtended(source)))) {
    const sign = signed ? "s" : "u";
    return writer.define(instruction, `cvt.${sign}${to.slice(1)}.${sign}${(source.type as IntegerType).bits}`, operand);
  }
  if (from === to) writer.bind(instruction, [operand]);
  else transfer(writer, writer.resultOf(instruction), to, operand, from);
}

/** From or to a float. An integer result saturates at 32 or 64 bits. */
export function selectConversion(writer: Writer, instruction: Instruction, signed: boolean, rounding: Rounding): void {
  const { type } = instruction;
  const [source] = instruction.operands;
  const integerName = (bits: number): string => (signed ? "s" : "u") + bits;
  const mode = ROUNDINGS[rounding];
  if (source.type.kind === "integer") {
    const from = integerName(source.type === I64 ? 64 : 32);
    return writer.define(instruction, `cvt.${mode}.${type.name}.${from}`, extended(writer, source, signed));
  }
  const operand = floatOperand(writer, source);
  if (type.kind === "float") {
    const inexact = type.bits < (source.type as FloatType).bits ? `.${mode}` : "";
    return writer.define(
      instruction,
      `cvt${inexact}${flushing(instruction)}.${type.name}.${source.type.name}`,
      operand,
    );
  }
  const opcode = `cvt.${mode}i${flushing(instruction)}.${integerName(type === I64 ? 64 : 32)}.${source.type.name}`;
  if (type !== I1) return writer.define(instruction, opcode, operand);
  transfer(writer, writer.resultOf(instruction), "pred", writer.compute("b32", opcode, operand), "b32");
}

/** `cvta` does not check for null: lowering has added the check where one is needed. */
function selectSpaceCast(writer: Writer, instruction: Instruction): void {
  const [source] = instruction.operands;
  const [from, to] = [spaceOf(source), spaceOf(instruction)];
  if (from === "parameter" || to === "parameter") writer.context.needVersion(VERSION_FOR.genericParameterAddress);
  if (to === "generic") {
    const address =
      writer.symbolOf(source) ?? inClass(writer, "b64", writer.operand(source), writer.classOf(source.type));
    return writer.define(instruction, `cvta${STATE_SPACES[from]}.u64`, address);
  }
  const opcode = `cvta.to${STATE_SPACES[to]}.u64`;
  if (writer.classOf(instruction.type) === "b64") return writer.define(instruction, opcode, writer.register(source));
  writer.define(instruction, "cvt.u32.u64", writer.compute("b64", opcode, writer.register(source)));
}
