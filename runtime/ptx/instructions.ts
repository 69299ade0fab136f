import type { FunctionReader } from "./function-reader.ts";
import { Operation } from "./operation.ts";
import { BIT_OPERATIONS } from "./semantics/bits.ts";
import { COLLECTIVES } from "./semantics/collectives.ts";
import { COMPARISONS } from "./semantics/comparisons.ts";
import { CONTROL } from "./semantics/control.ts";
import { CONVERSIONS } from "./semantics/conversions.ts";
import { FLOATS } from "./semantics/floats.ts";
import { INTEGERS } from "./semantics/integers.ts";
import { MATRICES } from "./semantics/matrices.ts";
import { MEMORY } from "./semantics/memory.ts";
import type { InstructionSyntax } from "./syntax.ts";
import { isFloat } from "./types.ts";

const ANY_TYPE = {
  ...BIT_OPERATIONS,
  ...COMPARISONS,
  ...CONVERSIONS,
  ...MEMORY,
  ...CONTROL,
  ...COLLECTIVES,
  ...MATRICES,
};
const ON_FLOATS = new Map(Object.entries({ ...ANY_TYPE, ...FLOATS }));
const ON_INTEGERS = new Map(Object.entries({ ...ANY_TYPE, ...INTEGERS }));

/** Throws a `SourceError` for anything in the instruction that it does not understand. */
export function readInstruction(syntax: InstructionSyntax, reader: FunctionReader): void {
  const op: Operation = new Operation(syntax, reader);
  const semantics = (op.types.length > 0 && isFloat(op.type) ? ON_FLOATS : ON_INTEGERS).get(op.opcode);
  if (!semantics) op.refuse("the emulator does not have this instruction");
  semantics(op);
  const [modifier] = op.modifiers;
  if (modifier !== undefined) op.refuse(`the emulator does not have its modifier .${modifier}`);
}
