/** All that a launcher needs to know about compiled code. */
import type { ScalarKind } from "./arithmetic.ts";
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
