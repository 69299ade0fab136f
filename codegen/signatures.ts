/** Describes kernels and variables for whoever launches them. */
import { sizeOf, withLayout } from "../frontend/ast/demand.ts";
import type { Record, Routine } from "../frontend/ast/entities.ts";
import { qualifiedName, spell } from "../frontend/ast/spelling.ts";
import { isAggregate, recordOf, representation, type Type } from "../frontend/ast/types.ts";
import type * as ir from "../ir/types.ts";
import { BITS } from "../support/arithmetic.ts";
import { type FieldLayout, type KernelSignature, kernelSignature, type Layout } from "../support/signature.ts";
import type { Target } from "../support/target.ts";
import { argumentAlignment } from "./abi/kernel-arguments.ts";
import { valueType } from "./types.ts";

/** Structs that each hold the next twice would take exponential time. */
const recordLayouts = new WeakMap<Record, Layout>();

export function layoutOf(type: Type, target: Target): Layout {
  const size = sizeOf(type);
  if (type.kind === "array")
    return { kind: "array", element: layoutOf(type.element, target), length: Number(type.length ?? 0), size };
  if (type.kind === "record") {
    const { record } = type;
    if (!recordLayouts.has(record))
      recordLayouts.set(record, { kind: "record", fields: fieldsOf(record, 0, target), size });
    return recordLayouts.get(record)!;
  }
  if (type.kind === "arithmetic" || type.kind === "enum") {
    const { scalar, isSigned } = representation(type);
    return { kind: "scalar", scalar, signed: isSigned, size: Math.ceil(BITS[scalar] / 8) };
  }
  const { space } = valueType(type) as ir.PointerType;
  return { kind: "pointer", space, size: target.spaces[space].pointerBits / 8 };
}

function fieldsOf(record: Record, start: number, target: Target): FieldLayout[] {
  return [...withLayout(record).bases, ...record.fields].flatMap(({ name, type, offset, bits }) => {
    if (!name && type.kind === "record") return fieldsOf(recordOf(type)!, start + offset, target);
    return { name, offset: start + offset, layout: layoutOf(type, target), ...(bits && { bits }) };
  });
}

export function describeKernel(kernel: Routine, symbol: string, target: Target): KernelSignature {
  const parameters = kernel.parameters.map(({ name }, index) => {
    const type = kernel.type.parameters[index];
    const layout = layoutOf(type, target);
    const align = isAggregate(type) ? argumentAlignment(type, target) : layout.size;
    return { name, type: spell(type), align, layout };
  });
  return kernelSignature(qualifiedName(kernel), symbol, parameters);
}
