/** Barriers, and the instructions in which the lanes of a warp act together. */
import { constant } from "../../../ir/create.ts";
import type { Value } from "../../../ir/ir.ts";
import { I1, I32, I64, VOID } from "../../../ir/types.ts";
import type { Collective } from "../../cpu/thread.ts";
import { toAll } from "../../executor/collectives.ts";
import type { Operation, Semantics } from "../operation.ts";
import { B32, PRED } from "../types.ts";

export const ALL_LANES = constant(I64, -1);

/** The mask is the last operand. */
function maskOf(op: Operation): Value {
  if (!op.take("sync")) op.refuse();
  return op.resize(op.bits(op.operands.length - 1, B32), I64);
}

function barrier(op: Operation): void {
  const { builder } = op;
  if (op.take("warp")) return void builder.intrinsic("warp.barrier", VOID, [maskOf(op)]);
  op.take("cta");
  const isAligned = op.take("aligned") || op.opcode === "bar";
  if (op.take("red")) {
    const name = op.pick({ popc: "barrier.count", and: "barrier.and", or: "barrier.or" } as const);
    if (!name || op.operands.length !== 3) op.refuse();
    return op.result(builder.intrinsic(name, name === "barrier.count" ? I32 : I1, [op.bits(2, PRED)]));
  }
  const name = op.pick({ sync: "sync", arrive: "arrive" }) ?? op.refuse();
  if (op.operands.length > 1) op.native(VOID, [op.bits(0, B32), op.bits(1, B32)], { kind: "counted", name });
  else if (isAligned) builder.intrinsic("barrier", VOID, []);
  else op.native(VOID, [], { kind: "barrier", name, anywhere: true });
}

/** The lane to read is worked out as the ISA says, so that the IR's own reading of a width is not relied on. */
function shuffle(op: Operation): void {
  const lane = op.builder.intrinsic("lane.id", I32, []);
  const operand = op.binary("and", op.bits(2), 31);
  const segment = op.binary("and", op.binary("lshr", op.bits(3), 8), 31);
  const inSegment = (place: Value): Value =>
    op.binary("or", op.binary("and", lane, segment), op.binary("and", place, op.binary("xor", segment, 31)));
  const mode = op.pick({ up: "sub", down: "add", bfly: "xor", idx: "index" } as const) ?? op.refuse();
  const source = mode === "index" ? inSegment(operand) : op.binary(mode, lane, operand);
  const inRange = op.compare(mode === "sub" ? "sge" : "sle", source, inSegment(op.bits(3)));
  const operands = [maskOf(op), op.bits(1), op.select(inRange, source, lane), constant(I32, 32)];
  const results = [op.builder.intrinsic("shuffle.index", I32, operands), inRange];
  op.parts(0).forEach((destination, index) => op.result(results[index], destination));
}

function vote(op: Operation): void {
  const operands = [maskOf(op), op.bits(1, PRED)];
  if (op.take("ballot")) return op.result(op.builder.intrinsic("warp.ballot", I64, operands));
  const ask = (name: "warp.all" | "warp.any"): Value => op.builder.intrinsic(name, I1, operands);
  if (op.take("uni")) return op.result(op.compare("eq", ask("warp.all"), ask("warp.any")));
  op.result(ask(op.pick({ all: "warp.all", any: "warp.any" } as const) ?? op.refuse()));
}

function match(op: Operation): void {
  const mask = maskOf(op);
  const peers = op.builder.intrinsic("warp.match", I64, [mask, op.bits(1)]);
  if (op.pick({ any: true, all: false })) return op.result(peers);
  const agree = op.compare("eq", peers, op.builder.intrinsic("warp.ballot", I64, [mask, constant(I1, 1)]));
  const results = [op.select(agree, peers, constant(I64, 0)), agree];
  op.parts(0).forEach((destination, index) => op.result(results[index], destination));
}

const REDUCTIONS: Record<string, (a: number, b: number) => number> = {
  add: (a, b) => a + b,
  min: Math.min,
  max: Math.max,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

function reduce(op: Operation): void {
  const { kind } = op.type;
  const step = (kind !== "f" && op.pick(REDUCTIONS)) || op.refuse();
  const combine: Collective = toAll((threads) => {
    const values = threads.map(({ operands: [value] }) => (kind === "u" ? (value as number) >>> 0 : (value as number)));
    return values.reduce((total, value) => step(total, value)) | 0;
  });
  op.result(op.native(I32, [maskOf(op), op.bits(1)], { kind: "sync", name: "redux", masked: true, combine }));
}

export const COLLECTIVES: Semantics = {
  bar: barrier,
  barrier,
  shfl: shuffle,
  vote,
  match,
  redux: reduce,
  activemask: (op) => op.result(op.builder.intrinsic("warp.active", I64, [])),
};
