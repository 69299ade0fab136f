/** What differs between one LLVM back end's IR and another's. Each target supplies it as data. */
import type { Target } from "../../support/target.ts";
import type { LaunchBounds, MemoryScope } from "../ir.ts";

export type Table<Row = string> = Readonly<Record<string, Row>>;

/** A few lines of IR text over the operands `%a`, `%b`, `%c` and `%d`. The last line gives the result. */
export type Snippet = string;

/** A snippet, or what picks one by the values of the constant operands. */
export type Import = Snippet | ((constants: (number | undefined)[]) => Snippet | undefined);

export interface Dialect {
  readonly target: Target;
  readonly kernelConvention: string;
  /** Marks a kernel's parameter that points at the bytes of a struct argument. */
  readonly inPlaceAttribute: "byval" | "byref";
  /** The function attribute for each bound, and what its value holds before the number. */
  readonly launchBounds: Record<keyof LaunchBounds, [attribute: string, prefix: string]>;
  /** The names of `syncscope`s. */
  readonly scopes: Record<MemoryScope, string>;
  /** Whether `null` means address 0 even in a space where an object may lie there. */
  readonly nullIsAddressZero: boolean;
  /** Whether to print round the plain forms that the back end gets wrong (see detours.ts). */
  readonly needsDetours: boolean;
  /** By variant (see variants.ts): LLVM's intrinsic with the same operands and meaning. Used in both directions. */
  readonly native: Table;
  /** By variant, for the others: the body of the function `@hiplet.VARIANT`. */
  readonly bodies: Table<Snippet>;
  /** By symbol: whole declarations and definitions of what those bodies refer to. */
  readonly support: Table;
  /**
   * By symbol: what to read in place of a call that another front end wrote. `SYMBOL+12.i16` stands for a load at
   * that offset from the pointer which the call gives.
   */
  readonly imports: Table<Import>;
}

/** Stamps out rows of a table. */
export function forEach<Item, Row>(
  items: readonly Item[],
  rows: (item: Item, index: number) => Table<Row>,
): Table<Row> {
  return Object.assign({}, ...items.map(rows));
}

export function lookUp<Row>(table: Table<Row>, key: string): Row | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

export const AXES = ["x", "y", "z"];
export const WORDS = ["i32", "i64"];

/** Each as it is written in an intrinsic's name, and as a type. */
export const FLOATS = [
  ["f16", "half"],
  ["f32", "float"],
  ["f64", "double"],
] as const;
