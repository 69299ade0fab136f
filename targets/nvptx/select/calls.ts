/** Parameters, calls and returns, by the conventions of signature.ts. */
import type { Instruction, Parameter, Value } from "../../../ir/ir.ts";
import { leavesOf } from "../../../ir/leaves.ts";
import { parameterBytesOf } from "../../../ir/analysis/memory-use.ts";
import { alignOf, I1, sizeOf, type Type } from "../../../ir/types.ts";
import { alignmentAt } from "../../../support/arithmetic.ts";
import { memoryTypeOf } from "../registers.ts";
import {
  callPrototypeOf,
  declareResultArray,
  passingClassOf,
  RESULT_ARRAY,
  RESULT_REGISTER,
  resultSlotsOf,
  returnsInArray,
  type Signature,
} from "../signature.ts";
import type { SystemCall } from "../system-calls.ts";
import { SMALL_PARAMETER_BYTES, VERSION_FOR } from "../version.ts";
import type { Writer } from "../writer.ts";
import { inClass } from "./extension.ts";
import { addressText } from "./memory.ts";

export function receiveParameters(writer: Writer, signature: Signature): void {
  const { fn, target } = writer;
  if (fn.kernel && parameterBytesOf(fn, target) > SMALL_PARAMETER_BYTES) {
    writer.context.needVersion(VERSION_FOR.largeParameters);
  }
  fn.parameters.forEach((parameter, index) => {
    const names = signature.parameters[index];
    if (!writer.isRead(parameter)) return;
    if (!fn.kernel) receive(writer, parameter, names);
    else if (parameter.inPlace) writer.bindSymbol(parameter, names[0]);
    else loadKernelParameter(writer, parameter, names[0]);
  });
}

function loadKernelParameter(writer: Writer, parameter: Parameter, symbol: string): void {
  const { target } = writer;
  const align = alignOf(parameter.type, target);
  const leaves = leavesOf(parameter.type, target).map(({ type, offset }) => {
    const kind = writer.classOf(type);
    const size = sizeOf(type, target);
    if (type !== I1 && alignmentAt(align, offset) >= size) {
      return writer.compute(kind, `ld.param.${memoryTypeOf(type, target)}`, addressText(symbol, offset));
    }
    // A `bool`, or a field of a packed struct.
    const word = size === 8 ? "b64" : "b32";
    const loadByte = (byte: number): string => writer.compute(word, "ld.param.u8", addressText(symbol, offset + byte));
    let bits = loadByte(0);
    for (let byte = 1; byte < size; byte++) {
      bits = writer.compute(word, `bfi.${word}`, `${loadByte(byte)}, ${bits}, ${8 * byte}, 8`);
    }
    return inClass(writer, kind, bits, word);
  });
  writer.bind(parameter, leaves);
}

/** Takes a value from the registers that it was passed in. */
function receive(writer: Writer, value: Parameter | Instruction, registers: readonly string[]): void {
  const take = (type: Type, leaf: number): string =>
    inClass(writer, writer.classOf(type), registers[leaf], passingClassOf(type, writer.target));
  writer.bind(value, writer.leafTypes(value.type).map(take));
}

/** The operands that a value is passed as. */
function pass(writer: Writer, value: Value): string[] {
  const leaves = writer.leaves(value);
  const give = (type: Type, leaf: number): string =>
    inClass(writer, passingClassOf(type, writer.target), leaves[leaf], writer.classOf(type));
  return writer.leafTypes(value.type).map(give);
}

export function selectCall(writer: Writer, call: Instruction<"call">): void {
  const [callee, ...values] = call.operands;
  const operands = values.flatMap((value) => pass(writer, value));
  if (callee.op === "function") return emitCall(writer, call, writer.context.nameOf(callee), operands);
  const prototype = writer.scope.claim("$prototype");
  const types = values.map((value) => value.type);
  writer.line(`${prototype}: ${callPrototypeOf(call.type, types, writer.target)};`);
  emitCall(writer, call, writer.register(callee), operands, prototype);
}

export function selectSystemCall(writer: Writer, call: Instruction, name: SystemCall, ...more: string[]): void {
  writer.context.systemCalls.add(name);
  emitCall(writer, call, name, [...call.operands.map((value) => writer.operand(value)), ...more]);
}

function emitCall(writer: Writer, call: Instruction, callee: string, operands: string[], prototype?: string): void {
  const classes = writer.leafTypes(call.type).map((type) => passingClassOf(type, writer.target));
  const registers = classes.map((kind) => writer.newRegister(kind));
  const opcode = prototype ? "call" : "call.uni";
  const rest = `${callee}, (${operands.join(", ")})${prototype ? `, ${prototype}` : ""}`;
  if (returnsInArray(call.type)) {
    const array = writer.scope.claim("$returned");
    writer.line(`${declareResultArray(call.type, array, writer.target)};`);
    const { offsets } = resultSlotsOf(call.type, writer.target);
    writer.emit(opcode, `(${array}), ${rest}`);
    classes.forEach((kind, leaf) => {
      writer.emit(`ld.param.${kind}`, `${registers[leaf]}, ${addressText(array, offsets[leaf])}`);
    });
  } else writer.emit(opcode, registers.length > 0 ? `(${registers[0]}), ${rest}` : rest);
  receive(writer, call, registers);
}

export function selectReturn(writer: Writer, { operands }: Instruction<"ret">): void {
  for (const value of operands) {
    const leaves = pass(writer, value);
    const { offsets } = resultSlotsOf(value.type, writer.target);
    writer.leafTypes(value.type).forEach((type, leaf) => {
      const kind = passingClassOf(type, writer.target);
      if (!returnsInArray(value.type)) writer.emit(`mov.${kind}`, `${RESULT_REGISTER}, ${leaves[leaf]}`);
      else writer.emit(`st.param.${kind}`, `${addressText(RESULT_ARRAY, offsets[leaf])}, ${leaves[leaf]}`);
    });
  }
  writer.emit("ret");
}
