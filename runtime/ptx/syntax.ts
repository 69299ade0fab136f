/** PTX as it is written. */
import type { Position } from "../../support/source.ts";

export type Operand =
  /** A register, a variable, a function or a label; in brackets or an initialiser, perhaps with an offset. */
  | { kind: "name"; name: string; offset: bigint; negated: boolean }
  | { kind: "integer"; value: bigint }
  | { kind: "float"; width: 32 | 64; bits: bigint }
  /** `[a + 4]`, `{a, b}`, `(a, b)` and `a|b`. */
  | { kind: "address" | "vector" | "arguments" | "pair"; items: Operand[] }
  /** `0xff00(a)`, one byte of an address. */
  | { kind: "byte"; mask: bigint; of: Operand };

export interface Declaration {
  kind: "declaration";
  /** Without its dot: `reg`, `shared`. */
  space: string;
  type: string;
  name: string;
  align: number | undefined;
  /** Undefined for `[]` without an initialiser. */
  elements: number | undefined;
  /** `%r<4>` declares `%r0` to `%r3`. */
  numbered: boolean;
  initializer: Operand[] | undefined;
  position: Position;
}

export interface InstructionSyntax {
  kind: "instruction";
  guard: Operand | undefined;
  /** The opcode and its modifiers, with their dots. */
  name: string;
  operands: Operand[];
  position: Position;
}

export type Statement =
  | Declaration
  | InstructionSyntax
  | { kind: "label"; name: string; targets?: Operand[] }
  | { kind: "scope"; statements: Statement[] };

export interface FunctionSyntax {
  name: string;
  isKernel: boolean;
  results: Declaration[];
  parameters: Declaration[];
  maxThreads: number | undefined;
  /** Undefined for a declaration. */
  body: Statement[] | undefined;
}

export interface SourceLine {
  file: number;
  line: number;
  column: number;
}

export interface ModuleSyntax {
  arch: string | undefined;
  variables: Declaration[];
  functions: FunctionSyntax[];
  /** From `.file`. */
  files: Map<number, string>;
  /** From `.loc`, by an instruction's position: its line, and then that of the call that it was inlined at. */
  lines: Map<Position, SourceLine[]>;
}
