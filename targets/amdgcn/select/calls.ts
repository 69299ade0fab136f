/** How a kernel gets its arguments, and both sides of a call by the convention in launch.ts. */
import type { Instruction, Parameter } from "../../../ir/ir.ts";
import { leavesOf } from "../../../ir/leaves.ts";
import { sizeOf } from "../../../ir/types.ts";
import { type Operand, type Register, vgpr } from "../isa/machine.ts";
import { RETURN_ADDRESS } from "../launch.ts";
import type { Selection } from "./selection.ts";
import { addLong, compute, longConstant } from "./words.ts";
import type { Word } from "./writer.ts";

export function receiveKernelArguments(s: Selection): void {
  const { out, inputs, target } = s;
  const used = s.fn.parameters.filter((parameter) => s.plan.uniformity.users.of(parameter).length > 0);
  /** The place and size of each word's bytes. */
  const piecesOf = (parameter: Parameter): { offset: number; size: number }[] =>
    leavesOf(parameter.type, target, inputs.offsetOf(parameter)).flatMap(({ type, offset }) => {
      const size = sizeOf(type, target);
      return size === 8 ? [offset, offset + 4].map((start) => ({ offset: start, size: 4 })) : [{ offset, size }];
    });
  const pieces = used.map((parameter) => (parameter.inPlace ? [] : piecesOf(parameter)));
  const loaded = inputs.loadArguments([
    ...new Set(pieces.flat().flatMap(({ offset, size }) => [offset >> 2, (offset + size - 1) >> 2])),
  ]);
  const read = ({ offset, size }: { offset: number; size: number }): Word => {
    const shift = 8 * (offset & 3);
    const low = compute(out, "lshr", loaded.get(offset >> 2)!, shift);
    return shift + 8 * size <= 32
      ? low
      : compute(out, "or", low, compute(out, "shl", loaded.get((offset >> 2) + 1)!, 32 - shift));
  };
  used.forEach((parameter, index) => {
    if (parameter.inPlace)
      return s.define(
        parameter,
        addLong(out, "add", inputs.argumentPointer(), longConstant(inputs.offsetOf(parameter))),
      );
    const kinds = s.kindsOf(parameter.type);
    const words = pieces[index].map((piece, at) =>
      kinds[at] === "mask" ? compute(out, "and", read(piece), 1) : read(piece),
    );
    s.define(parameter, s.withMasks(parameter.type, words));
  });
}

/** Returns the return address. */
export function receiveArguments(s: Selection): Operand {
  const { out, inputs, fn } = s;
  const counts = fn.parameters.map(({ type }) => s.kindsOf(type).length);
  const total = counts.reduce((sum, count) => sum + count, 0);
  const [words, returnAddress] = out.within(inputs.entry, () => {
    if (s.layout.passesThreadIds) out.move(inputs.threadIds, vgpr(total));
    return [receive(s, total), out.op("s_mov_b64", RETURN_ADDRESS)] as const;
  });
  fn.parameters.forEach((parameter, index) =>
    s.define(parameter, s.withMasks(parameter.type, words.splice(0, counts[index]))),
  );
  return returnAddress;
}

function receive({ out }: Selection, count: number): Word[] {
  return Array.from({ length: count }, (_, index) => out.op("v_mov_b32", vgpr(index)));
}

function send({ out }: Selection, words: readonly Word[]): Register[] {
  return words.map((word, index) => {
    out.move(vgpr(index), word);
    return vgpr(index);
  });
}

export function selectCall(s: Selection, call: Instruction<"call">): Word[] {
  const { out } = s;
  const [callee, ...operands] = call.operands;
  const words = operands.flatMap((operand) => s.withoutMasks(operand.type, s.words(operand)));
  if (s.layout.passesThreadIds) words.push(s.inputs.threadIds);
  const results = s.kindsOf(call.type).map((_, index) => vgpr(index));
  const isDirect = callee.op === "function";
  const address = isDirect
    ? out.op("p_address", { kind: "symbol", symbol: callee.symbol, addend: 0 })
    : out.tuple(s.words(callee), "sgpr");
  const instruction = out.put("s_swappc_b64", [RETURN_ADDRESS, ...results], [address, ...send(s, words)]);
  out.code.calls.set(instruction, { callee: isDirect ? callee : undefined });
  const returned = receive(s, results.length);
  out.begin();
  return s.withMasks(call.type, returned);
}

export function selectReturn(
  s: Selection,
  { operands: [value] }: Instruction,
  returnAddress: Operand | undefined,
): void {
  if (!returnAddress) return void s.out.put("s_endpgm");
  const results = send(s, value ? s.withoutMasks(value.type, s.words(value)) : []);
  s.out.put("s_mov_b64", [RETURN_ADDRESS], [returnAddress]);
  s.out.put("s_setpc_b64", [], [RETURN_ADDRESS, ...results]);
}
