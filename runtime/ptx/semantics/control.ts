/** Branches and calls. A function's arguments and results are all places in its caller's private memory. */
import { constant } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import type { Block, Value } from "../../../ir/ir.ts";
import { I32, I64, POINTER, type Type, VOID } from "../../../ir/types.ts";
import type { Label } from "../function-reader.ts";
import type { Operation, Semantics } from "../operation.ts";
import type { Operand } from "../syntax.ts";
import { B64, U32 } from "../types.ts";

const ADDRESS = POINTER.generic;

/** What the driver provides: the intrinsic, its result, and its operands. */
const SYSTEM_CALLS = new Map<string, [IntrinsicName, Type, ...Type[]]>([
  ["vprintf", ["printf", I32, ADDRESS, ADDRESS]],
  ["__assertfail", ["assert.fail", VOID, ADDRESS, ADDRESS, I32, ADDRESS]],
  ["malloc", ["malloc", ADDRESS, I64]],
  ["free", ["free", VOID, ADDRESS]],
]);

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
  op.has("uni");
  op.builder.emit(terminator, VOID, operands, undefined, 0, targets);
  op.builder.block = op.reader.addBlock();
}

function branchByIndex(op: Operation): void {
  op.has("idx");
  const blocks = (labelOf(op, 1).targets ?? op.refuse()).map((target) => labelOf(op, target).block);
  terminate(op, "switch", [op.bits(0, U32), ...blocks.map((_, index) => constant(I32, index))], [blocks[0], ...blocks]);
}

function call(op: Operation): void {
  const { builder } = op;
  op.has("uni");
  const calleePlace = op.operand(0).kind === "arguments" ? 1 : 0;
  const placesIn = (place: number): Value[] =>
    (op.operands[place]?.kind === "arguments" ? op.parts(place) : []).map((operand) => {
      const named = op.named(operand);
      return named.op === "alloca" ? named : op.refuse("its arguments must be .param variables");
    });
  const [results, places] = [placesIn(calleePlace - 1), placesIn(calleePlace + 1)];
  const operand = op.operand(calleePlace);
  const system = operand.kind === "name" && SYSTEM_CALLS.get(operand.name);
  if (system) {
    const [name, result, ...types] = system;
    const values = types.map((type, index) =>
      builder.load(type, places[index] ?? op.refuse("an argument is missing"), 4),
    );
    const value = builder.intrinsic(name, result, values);
    return results.forEach((place) => builder.store(place, value, 4));
  }
  const named = op.named(operand);
  const callee = named.op === "function" ? named : op.toPointer(op.bits(operand, B64), "generic");
  builder.emit("call", VOID, [callee, ...results, ...places], undefined);
}

export const CONTROL: Semantics = {
  bra: (op) => terminate(op, "br", [], [labelOf(op, 0).block]),
  brx: branchByIndex,
  call,
  ret: (op) => (op.reader.fn.returnType === VOID ? terminate(op, "ret") : op.refuse()),
  exit: (op) => (op.reader.fn.kernel ? terminate(op, "ret") : void op.native(VOID, [], { kind: "exit", name: "exit" })),
  trap: (op) => void op.builder.intrinsic("trap", VOID, []),
  nanosleep: (op) => void op.builder.intrinsic("sleep", VOID, [op.bits(0)]),
};
