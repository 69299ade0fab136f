/** All that a launcher needs to know about compiled code. */
import { alignUp, type ScalarKind } from "./arithmetic.ts";
import type { AddressSpace } from "./target.ts";

/** How a C++ value lies in memory. */
export type Layout =
  | { kind: "scalar"; scalar: ScalarKind; signed: boolean; size: number }
  /** `space` is generic, except for OpenCL's pointers. */
  | { kind: "pointer"; space: AddressSpace; size: number }
  | { kind: "array"; element: Layout; length: number; size: number }
  /** The fields of bases and of anonymous members are listed with the record's own. */
  | { kind: "record"; fields: FieldLayout[]; size: number };

export interface FieldLayout {
  name: string;
  offset: number;
  layout: Layout;
  /** For a bit-field: where it starts, counted from `offset`, and its width. */
  bits?: { offset: number; width: number };
}

export interface ParameterSignature {
  name: string;
  /** As C++ spells it. */
  type: string;
  offset: number;
  size: number;
  align: number;
  layout: Layout;
}

export interface KernelSignature {
  /** As C++ names it, with namespaces and template arguments. */
  name: string;
  symbol: string;
  parameters: ParameterSignature[];
  parameterBytes: number;
}

export interface VariableSignature {
  name: string;
  symbol: string;
  space: "global" | "constant";
  layout: Layout;
}

/** Puts objects one after another, each at its alignment, with no padding after the last. */
export function layOut(objects: readonly { size: number; align: number }[]): { offsets: number[]; bytes: number } {
  let bytes = 0;
  const offsets = objects.map(({ size, align }) => {
    const offset = alignUp(bytes, align);
    bytes = offset + size;
    return offset;
  });
  return { offsets, bytes };
}

export function kernelSignature(
  name: string,
  symbol: string,
  declared: Omit<ParameterSignature, "offset" | "size">[],
): KernelSignature {
  const { offsets, bytes } = layOut(declared.map(({ layout, align }) => ({ size: layout.size, align })));
  const parameters = declared.map(({ name, type, align, layout }, index) => {
    return { name, type, offset: offsets[index], size: layout.size, align, layout };
  });
  return { name, symbol, parameters, parameterBytes: bytes };
}
