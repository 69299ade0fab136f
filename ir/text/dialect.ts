/** What differs between one LLVM back end's IR and another's. Each target supplies it as data. */
import type { Target } from "../../support/target.ts";
import type { LaunchBounds, MemoryScope } from "../ir.ts";

export type Table = Readonly<Record<string, string>>;

export interface Dialect {
  readonly target: Target;
  readonly kernelConvention: string;
  /** Marks a kernel's parameter that points at the bytes of a struct argument. */
  readonly inPlaceAttribute: "byval" | "byref";
  /** The function attribute for each bound, and what its value holds before the number. */
  readonly launchBounds: Record<keyof LaunchBounds, [attribute: string, prefix: string]>;
  /** The names of `syncscope`s. */
  readonly scopes: Record<MemoryScope, string>;
  /** By variant (see variants.ts): LLVM's intrinsic with the same operands and meaning. Used in both directions. */
  readonly native: Table;
  /** By variant, for the others: the body of `@hiplet.VARIANT`, whose parameters are `%a`, `%b`, `%c` and `%d`. */
  readonly bodies: Table;
  /** By symbol: the declarations of the runtime's functions that those bodies call. */
  readonly externals: Table;
  /** By symbol: a definition over hiplet's intrinsics, for each function that other front ends only declare. */
  readonly imports: Table;
}

/** Stamps out rows of a table. */
export function forEach<Item>(items: readonly Item[], rows: (item: Item) => Table): Table {
  return Object.assign({}, ...items.map(rows));
}

const sameName = (names: string[], types: string[]): Table =>
  forEach(names, (name) => forEach(types, (type) => ({ [`${name}.${type}`]: `llvm.${name}.${type}` })));

export const INTEGERS = ["i32", "i64"];
export const FLOATS = ["f16", "f32", "f64"];

/** The rows of `native` that hold for every back end. */
export const COMMON_INTRINSICS: Table = {
  ...sameName(["smin", "smax", "umin", "umax", "ctpop", "bitreverse"], INTEGERS),
  ...sameName(["fshl", "fshr"], ["i32"]),
  ...sameName(["fabs", "copysign", "minnum", "maxnum", "floor", "ceil", "trunc", "rint", "fma", "sqrt"], FLOATS),
  trap: "llvm.trap",
};
