/** `getelementptr`: a `gep` for each index, with runs of constants merged. */
import type { Instruction, Value } from "../../ir.ts";
import { I32, I64, sizeOf, type Type } from "../../types.ts";
import type { FunctionReader, Head } from "./function-reader.ts";
import { acceptOperandComma } from "./annotations.ts";
import { readInteger } from "./arithmetic.ts";
import { firstStep, type Step, stepInto } from "./constants.ts";
import { readPointerType, readType } from "./types.ts";
import { fail } from "./tokens.ts";

type IndexedStep = Step & { index: Value };

export function readGetElementPointer(body: FunctionReader, { opcode, name }: Head): Value {
  const { cursor, reader, subscripts } = body;
  const type = readType(reader);
  cursor.expect(",");
  const pointerType = readPointerType(reader);
  const baseName = cursor.token.text;
  let base = body.value(pointerType);
  const steps = readSteps(body, type);
  const offsets = steps.map(constantOffset);
  const bytes = offsets.reduce((sum: number, offset) => sum + (offset ?? 0), 0);
  if (!Number.isSafeInteger(bytes)) fail(opcode, "this offset is out of range");

  const field = body.launchFields.get(base);
  if (field && !offsets.includes(undefined))
    return body.launchPointer(field.at, base.type, field.offset + bytes, field.table);

  const selectsPart = subscripts !== undefined && steps.length === 2 && offsets[0] === 0;
  if (!selectsPart) return emitSteps(body, base, steps);
  const isPartOfPart = subscripts.parts.get(baseName) === type;
  // An array of one element is the old way to end a struct with one of any length.
  if (isPartOfPart && offsets[1] === undefined && type.kind === "array" && type.length > 1) {
    base = body.builder.offset(base, 0, sizeOf(type, reader.layout));
    subscripts.marks.push(base as Instruction);
    subscripts.selections.add(base);
  }
  const part = emitSteps(body, base, steps);
  if (name && (isPartOfPart || type.kind === "struct")) subscripts.parts.set(name.text, steps[1].type);
  if (isPartOfPart && part !== base) subscripts.selections.add(part);
  return part;
}

function readSteps(body: FunctionReader, type: Type): IndexedStep[] {
  const { cursor, reader } = body;
  const steps: IndexedStep[] = [];
  while (acceptOperandComma(reader)) {
    const at = cursor.token;
    const index = readInteger(body, true);
    const outer = steps.at(-1)?.type;
    const known = index.op === "constant" ? index.value : undefined;
    steps.push({ ...(outer ? stepInto(at, outer, known, reader.layout) : firstStep(type, reader.layout)), index });
  }
  return steps;
}

function constantOffset(step: IndexedStep): number | undefined {
  if ("offset" in step) return step.offset;
  return step.index.op === "constant" ? step.stride * Number(step.index.value) : undefined;
}

/** A lone index stays as it is written, so that the IR's own `gep` reads back to itself. */
function emitSteps({ builder }: FunctionReader, base: Value, steps: IndexedStep[]): Value {
  let pointer = base;
  let bytes = 0;
  for (const step of steps) {
    const offset = constantOffset(step);
    if ("stride" in step && (offset === undefined || steps.length === 1)) {
      const index = step.index.type === I64 ? step.index : builder.cast("sext", step.index, I32);
      pointer = builder.gep(builder.offset(pointer, bytes), index, step.stride);
      bytes = 0;
    } else bytes += offset ?? 0;
  }
  return builder.offset(pointer, bytes);
}
