/**
 * Arguments and results too large for the registers go through private memory. The choice depends on types alone, so
 * that both sides of a call through a pointer agree: such a function takes just the address of its caller's record,
 * which holds every argument and then the result.
 */
import { Builder } from "../../../ir/builder.ts";
import { addParameter, createInstruction, undef } from "../../../ir/create.ts";
import { applyReplacements, replace } from "../../../ir/edit.ts";
import type { Instruction, IrFunction, Value } from "../../../ir/ir.ts";
import { leavesOf } from "../../../ir/leaves.ts";
import { expandEach } from "../../../ir/passes/lowering/expand.ts";
import { alignOf, fieldOffsets, POINTER, sizeOf, structType, type Type, VOID } from "../../../ir/types.ts";
import type { Target } from "../../../support/target.ts";
import { MAX_REGISTER_WORDS } from "../launch.ts";

/** Returns whether anything changed. The loads and stores that it adds are still to be legalised. */
export function passInMemory(fn: IrFunction, target: Target): boolean {
  const wordsIn = (types: Type[]): number =>
    types
      .flatMap((type) => leavesOf(type, target))
      .reduce((sum, { type }) => sum + Math.ceil(sizeOf(type, target) / 4), 0);
  const isLarge = (values: readonly Value[], result: Type): boolean =>
    Math.max(wordsIn(values.map(({ type }) => type)), wordsIn([result])) > MAX_REGISTER_WORDS;
  const recordOf = (values: readonly Value[], result: Type): CallRecord =>
    new CallRecord([...values.map(({ type }) => type), result], target);

  const isLargeCall = ({ op, operands, type }: Instruction): boolean =>
    op === "call" && isLarge(operands.slice(1), type);
  const slots: Instruction[] = [];
  const changed = expandEach(fn, isLargeCall, (builder, { operands: [callee, ...values], type, position }) => {
    const record = recordOf(values, type);
    const detail = { size: sizeOf(record.type, target), align: alignOf(record.type, target), name: "arguments" };
    const slot = createInstruction(fn, fn.blocks[0], "alloca", POINTER.private, [], detail, position);
    slots.push(slot);
    values.forEach((value, index) => record.store(builder, slot, index, value));
    builder.emit("call", VOID, [callee, slot], undefined);
    return type === VOID ? undef(VOID) : record.load(builder, slot, values.length);
  });
  fn.blocks[0].instructions.unshift(...slots);
  if (fn.kernel || !isLarge(fn.parameters, fn.returnType)) return changed;

  const [parameters, record] = [fn.parameters, recordOf(fn.parameters, fn.returnType)];
  [fn.parameters, fn.returnType] = [[], VOID];
  const slot = addParameter(fn, POINTER.private, "arguments");
  const builder = new Builder(fn);
  const body = builder.rebuild(fn.blocks[0]);
  parameters.forEach((parameter, index) => replace(parameter, record.load(builder, slot, index)));
  for (const instruction of body) builder.keep(instruction);
  applyReplacements(fn);
  const givesResult = ({ op, operands }: Instruction): boolean => op === "ret" && operands.length > 0;
  expandEach(fn, givesResult, (atReturn, { operands: [result] }) => {
    record.store(atReturn, slot, parameters.length, result);
    atReturn.emit("ret", VOID, [], undefined);
  });
  return true;
}

class CallRecord {
  readonly type: ReturnType<typeof structType>;
  private readonly offsets: number[];
  private readonly target: Target;

  constructor(fields: Type[], target: Target) {
    this.type = structType(fields);
    this.offsets = fieldOffsets(this.type, target);
    this.target = target;
  }

  load(builder: Builder, address: Value, field: number): Value {
    const type = this.type.fields[field];
    return builder.load(type, builder.offset(address, this.offsets[field]), alignOf(type, this.target));
  }

  store(builder: Builder, address: Value, field: number, value: Value): void {
    builder.store(builder.offset(address, this.offsets[field]), value, alignOf(value.type, this.target));
  }
}
