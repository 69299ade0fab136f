/** Operations on values that have been emitted already: arithmetic, conversions and intrinsics. */
import { alignOf, isComplete, sizeOf } from "../frontend/ast/demand.ts";
import type { Expression, ExpressionOf } from "../frontend/ast/tree.ts";
import { isFloating, type PointerType, representation, type Type } from "../frontend/ast/types.ts";
import { constant, zero } from "../ir/create.ts";
import { INTRINSICS, type IntrinsicName } from "../ir/intrinsics.ts";
import { type AtomicOperator, Flag, type MemoryScope, type Rounding, type Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import { alignUp, type BinaryOperator, type FloatPredicate, type IntegerPredicate } from "../support/arithmetic.ts";
import { bug } from "../support/diagnostics.ts";
import type { FunctionEmitter } from "./emitter.ts";
import { loadScalar, resize } from "./memory.ts";
import { memoryType, valueType } from "./types.ts";

/** What `--fast-math` allows an operation that involves these types. */
function flushFlag({ options }: FunctionEmitter, ...types: ir.Type[]): number {
  return options.fastMath && types.includes(ir.F32) ? Flag.FlushDenormals : 0;
}

export function emitBinary(
  emitter: FunctionEmitter,
  operator: BinaryOperator,
  type: Type,
  left: Value,
  right: Value,
): Value {
  const { builder, options } = emitter;
  if (!isFloating(type)) {
    const mayOverflow = operator === "add" || operator === "sub" || operator === "mul";
    return builder.binary(operator, left, right, mayOverflow && representation(type).isSigned ? Flag.NoSignedWrap : 0);
  }
  const flush = flushFlag(emitter, left.type);
  return builder.binary(
    operator,
    left,
    right,
    flush | (operator === "fdiv" ? flush && Flag.Approximate : options.contract ? Flag.Contract : 0),
  );
}

export function emitCompare(
  { builder }: FunctionEmitter,
  predicate: IntegerPredicate | FloatPredicate,
  left: Value,
  right: Value,
): Value {
  return left.type.kind === "float"
    ? builder.fcmp(predicate as FloatPredicate, left, right)
    : builder.icmp(predicate as IntegerPredicate, left, right);
}

export function emitConversion(
  { builder }: FunctionEmitter,
  { conversion, type, operand }: ExpressionOf<"convert">,
  value: Value,
): Value {
  const wanted = valueType(type);
  switch (conversion) {
    case "retype":
      return builder.cast("addrspacecast", value, wanted);
    case "ptrtoint":
      return resize(builder, builder.cast("ptrtoint", value, ir.I64), wanted as ir.IntegerType);
    case "inttoptr":
      return builder.cast("inttoptr", resize(builder, value, ir.I64, representation(operand.type).isSigned), wanted);
    default:
      return builder.cast(conversion, value, wanted);
  }
}

export function strideOf(pointer: Type): number {
  return sizeOf((pointer as PointerType).target);
}

export function emitDifference({ builder }: FunctionEmitter, pointer: Type, left: Value, right: Value): Value {
  const bytes = builder.binary("sub", builder.cast("ptrtoint", left, ir.I64), builder.cast("ptrtoint", right, ir.I64));
  return builder.binary("sdiv", bytes, constant(ir.I64, strideOf(pointer) || 1), Flag.Exact);
}

/** What can be assumed of the address in a pointer of this type. */
export function pointeeAlignment(pointer: Type): number {
  const { target } = pointer as PointerType;
  return target.kind !== "function" && isComplete(target.kind === "array" ? target.element : target)
    ? alignOf(target)
    : 1;
}

const ROUNDINGS = ["nearest", "zero", "down", "up"];
const SCOPES = ["block", "device", "system"];

/** A call of a library function that is declared as an intrinsic. A few of those are instructions in the IR. */
export function emitIntrinsic(
  emitter: FunctionEmitter,
  { name, modifiers, type, arguments: list, position }: ExpressionOf<"intrinsic">,
  values: Value[],
): Value {
  const { builder } = emitter;
  const result = valueType(type);
  const [first, second, third] = values;
  const scope = (modifiers.find((modifier) => SCOPES.includes(modifier)) ?? "device") as MemoryScope;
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
      builder.emit("memset", ir.VOID, [first, resize(builder, second, ir.I8), third], {
        align: knownAlignment(list[0]),
      });
      return first;
    case "unreachable": {
      const instruction = builder.emit("unreachable", ir.VOID, [], undefined);
      emitter.startUnreachable();
      return instruction;
    }
    case "printf": {
      const offsets: number[] = [];
      const size = list.slice(1).reduce((end, argument) => {
        const bytes = sizeOf(argument.type);
        offsets.push(alignUp(end, bytes));
        return offsets.at(-1)! + bytes;
      }, 0);
      const buffer = size > 0 && emitter.allocate(size, 8, "arguments of printf", position).pointer;
      if (buffer)
        offsets.forEach((offset, index) =>
          builder.store(builder.offset(buffer, offset), values[index + 1], sizeOf(list[index + 1].type)),
        );
      return builder.intrinsic(name, result, [
        first,
        buffer ? builder.addressIn("generic", buffer) : zero(ir.POINTER.generic),
      ]);
    }
  }
  if (name.startsWith("atomic."))
    return builder.emit("atomicrmw", memoryType(type), values, {
      operator: name.slice("atomic.".length) as AtomicOperator,
      scope,
    });
  if (!Object.hasOwn(INTRINSICS, name)) bug(`the library names an unknown intrinsic, '${name}'`);
  const flags = modifiers.includes("ftz") ? Flag.FlushDenormals : flushFlag(emitter, result);
  return builder.intrinsic(
    name as IntrinsicName,
    result,
    values,
    flags,
    modifiers.find((modifier) => ROUNDINGS.includes(modifier)) as Rounding | undefined,
  );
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
