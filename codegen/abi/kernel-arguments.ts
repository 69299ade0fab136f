/** How a kernel receives its arguments, under each `--coerce` and `--struct-args`. The bytes are the same in all. */
import { alignOf, sizeOf } from "../../frontend/ast/demand.ts";
import type { Variable } from "../../frontend/ast/entities.ts";
import { recordOf, type Type } from "../../frontend/ast/types.ts";
import { addParameter } from "../../ir/create.ts";
import * as ir from "../../ir/types.ts";
import type { Target } from "../../support/target.ts";
import type { FunctionEmitter } from "../emitter.ts";
import { memoryType } from "../types.ts";

/** On AMD, clang passes a struct that is one scalar as that scalar, and so aligns it even if the struct is packed. */
export function argumentAlignment(type: Type, target: Target): number {
  const isWhole = (part: Type): boolean => sizeOf(part) === sizeOf(type);
  let inner: Type | undefined = type;
  while (inner?.kind === "record" || inner?.kind === "array") {
    const parts: Type[] =
      inner.kind === "array"
        ? [inner.element]
        : [...inner.record.bases, ...inner.record.fields].map((field) => field.type);
    const filled = parts.filter((part) => !recordOf(part)?.traits.isEmpty);
    inner = filled.length === 1 && isWhole(filled[0]) ? filled[0] : undefined;
  }
  return alignOf(inner && target.family === "amdgcn" ? inner : type);
}

export function receiveKernelArgument(emitter: FunctionEmitter, variable: Variable): void {
  const { name, type, position } = variable;
  const { builder, options, target } = emitter;
  if (type.kind !== "record") {
    const declared = memoryType(type);
    // A host can pass only global pointers. The body still sees a generic one, until inference removes the cast.
    const isCoerced =
      options.coerce === "frontend" &&
      declared === ir.POINTER.generic &&
      "target" in type &&
      type.target.kind !== "function";
    const parameter = addParameter(builder.fn, isCoerced ? ir.POINTER.global : declared, name, position);
    parameter.noAlias = variable.isRestrict;
    const { pointer, align } = emitter.placeOf(variable);
    return builder.store(pointer, builder.cast("addrspacecast", parameter, declared), align);
  }

  const [size, align] = [sizeOf(type), alignOf(type)];
  const passedAlign = argumentAlignment(type, target);
  if (options.structArgs === "direct" && !variable.isGridConstant) {
    const parameter = addParameter(builder.fn, aggregateType(type, target, passedAlign), name, position);
    return builder.store(emitter.placeOf(variable).pointer, parameter, align);
  }
  const parameter = addParameter(builder.fn, ir.POINTER.parameter, name, position);
  parameter.inPlace = { size, align: passedAlign };
  if (variable.isGridConstant) emitter.bind(variable, { pointer: parameter, align });
  else builder.memcpy(emitter.placeOf(variable).pointer, align, parameter, align, size);
}

/** A type with the same size and alignment: the fields themselves if they have no gaps that matter, or else words. */
function aggregateType(type: Type, target: Target, align = alignOf(type)): ir.Type {
  if (type.kind === "array") return ir.arrayType(aggregateType(type.element, target), Number(type.length ?? 0));
  if (type.kind !== "record") return memoryType(type);
  const size = sizeOf(type);
  const fields = [...type.record.bases, ...type.record.fields];
  const natural = ir.structType(fields.map((field) => aggregateType(field.type, target)));
  const offsets = ir.fieldOffsets(natural, target);
  const fits =
    ir.sizeOf(natural, target) === size &&
    ir.alignOf(natural, target) === align &&
    fields.every((field, index) => !field.bits && field.offset === offsets[index]);
  if (fits && !type.record.isUnion) return natural;
  return ir.arrayType(align > 8 ? ir.vectorType(ir.I32, align / 4) : ir.integerType(8 * align), size / align);
}
