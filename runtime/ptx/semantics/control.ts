import { constant } from "../../../ir/create.ts";
import type { Block, Value } from "../../../ir/ir.ts";
import { I32, VOID } from "../../../ir/types.ts";
import type { Label } from "../function-reader.ts";
import type { Operation, Semantics } from "../operation.ts";
import type { Operand } from "../syntax.ts";
import { U32 } from "../types.ts";
import { call, returnedValues } from "./calls.ts";

function labelOf(op: Operation, place: number | Operand): Label {
  const label = op.named(place);
  return label.op === "label" ? label : op.refuse("its target is not a label");
}

/** What follows, up to the next label, is not reached. */
function terminate(
  op: Operation,
  terminator: "br" | "switch" | "ret",
  operands: Value[] = [],
  targets?: Block[],
): void {
  op.take("uni");
  op.builder.emit(terminator, VOID, operands, undefined, 0, targets);
  op.builder.block = op.reader.addBlock();
}

function branchByIndex(op: Operation): void {
  op.take("idx");
  const blocks = (labelOf(op, 1).targets ?? op.refuse()).map((target) => labelOf(op, target).block);
  terminate(op, "switch", [op.bits(0, U32), ...blocks.map((_, index) => constant(I32, index))], [blocks[0], ...blocks]);
}

export const CONTROL: Semantics = {
  bra: (op) => terminate(op, "br", [], [labelOf(op, 0).block]),
  brx: branchByIndex,
  call,
  ret: (op) => (op.reader.isInline ? op.refuse() : terminate(op, "ret", returnedValues(op.reader))),
  exit: (op) => (op.reader.fn.kernel ? terminate(op, "ret") : void op.native(VOID, [], { kind: "exit", name: "exit" })),
  trap: (op) => void op.builder.intrinsic("trap", VOID, []),
  nanosleep: (op) => void op.builder.intrinsic("sleep", VOID, [op.bits(0)]),
};
