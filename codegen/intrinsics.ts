/** Calls of library functions that are declared as intrinsics. A few of those are instructions in the IR. */
import { sizeOf } from "../frontend/ast/demand.ts";
import type { Expression, ExpressionOf } from "../frontend/ast/tree.ts";
import { zero } from "../ir/create.ts";
import { type IntrinsicName, INTRINSICS } from "../ir/intrinsics.ts";
import { type AtomicOperator, Flag, type MemoryScope, type Rounding, type Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { bug } from "../support/diagnostics.ts";
import { layOut } from "../support/signature.ts";
import type { Position } from "../support/source.ts";
import type { FunctionEmitter } from "./emitter.ts";
import { loadScalar } from "./memory.ts";
import { flushFlag, pointeeAlignment } from "./operations.ts";
import { memoryType, valueType } from "./types.ts";

const ROUNDINGS: Rounding[] = ["nearest", "zero", "down", "up"];
const SCOPES: MemoryScope[] = ["block", "device", "system"];

export function emitIntrinsic(
  emitter: FunctionEmitter,
  { name, modifiers, type, arguments: list, position }: ExpressionOf<"intrinsic">,
  values: Value[],
): Value {
  const { builder } = emitter;
  const result = valueType(type);
  const [first, second, third] = values;
  const scope = SCOPES.find((each) => modifiers.includes(each)) ?? "device";
  switch (name) {
    case "bitcast":
      return builder.cast("bitcast", first, result);
    case "load.invariant":
      return loadScalar(builder, { pointer: first, align: pointeeAlignment(list[0].type) }, type, Flag.Invariant);
    case "atomic.cmpxchg":
      return builder.emit("cmpxchg", result, values, { scope });
    case "fence":
      return builder.emit("fence", ir.VOID, [], { scope });
    case "memcpy":
      builder.emit("memcpy", ir.VOID, [first, second, third], {
        align: knownAlignment(list[0]),
        sourceAlign: knownAlignment(list[1]),
      });
      return first;
    case "memset":
      builder.emit("memset", ir.VOID, [first, builder.resize(second, ir.I8), third], {
        align: knownAlignment(list[0]),
      });
      return first;
    case "unreachable": {
      const instruction = builder.emit("unreachable", ir.VOID, [], undefined);
      emitter.startUnreachable();
      return instruction;
    }
    case "printf":
      return builder.intrinsic(name, result, [first, packArguments(emitter, list.slice(1), values.slice(1), position)]);
  }
  if (name.startsWith("atomic."))
    return builder.emit("atomicrmw", memoryType(type), values, {
      operator: name.slice("atomic.".length) as AtomicOperator,
      scope,
    });
  if (!Object.hasOwn(INTRINSICS, name)) bug(`the library names an unknown intrinsic, '${name}'`);
  const flags = modifiers.includes("ftz") ? Flag.FlushDenormals : flushFlag(emitter, result);
  const rounding = ROUNDINGS.find((each) => modifiers.includes(each));
  return builder.intrinsic(name as IntrinsicName, result, values, flags, rounding);
}

/** The address of a buffer that holds the values, each aligned to its size, or null if there are none. */
function packArguments(emitter: FunctionEmitter, list: Expression[], values: Value[], position: Position): Value {
  if (list.length === 0) return zero(ir.POINTER.generic);
  const { builder } = emitter;
  const sizes = list.map(({ type }) => sizeOf(type));
  const { offsets, bytes } = layOut(sizes.map((size) => ({ size, align: size })));
  const { pointer } = emitter.beginLife(emitter.allocate(bytes, 8, "arguments of printf", position), true);
  values.forEach((value, index) => builder.store(builder.offset(pointer, offsets[index]), value, sizes[index]));
  return builder.addressIn("generic", pointer);
}

/**
 * `memcpy` is how people read misaligned data, so a pointer's type promises nothing here. Only the address of a whole
 * variable does; the optimiser works out the rest.
 */
function knownAlignment(pointer: Expression): number {
  const value = pointer.kind === "convert" ? pointer.operand : pointer;
  const isVariable = (value.kind === "address" || value.kind === "decay") && value.operand.kind === "variable";
  return isVariable ? pointeeAlignment(value.type) : 1;
}
