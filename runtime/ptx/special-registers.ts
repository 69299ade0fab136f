import type { Builder } from "../../ir/builder.ts";
import { constant } from "../../ir/create.ts";
import type { IntrinsicName } from "../../ir/intrinsics.ts";
import type { Value } from "../../ir/ir.ts";
import { I32, I64 } from "../../ir/types.ts";

const GEOMETRY: Record<string, string> = {
  tid: "thread.id",
  ntid: "block.size",
  ctaid: "block.id",
  nctaid: "grid.size",
};

/** Each mask is `(a << lane) + b`. */
const LANE_MASKS: Record<string, [a: number, b: number]> = {
  eq: [1, 0],
  lt: [1, -1],
  le: [2, -1],
  ge: [-1, 0],
  gt: [-2, 0],
};

/** The machine is one multiprocessor. */
const CONSTANTS = new Map([
  ["WARP_SZ", 32],
  ["%smid", 0],
  ["%nsmid", 1],
  ["%nwarpid", 64],
]);

export function specialRegister(name: string, builder: Builder): Value | undefined {
  const read = (intrinsic: string): Value => builder.intrinsic(intrinsic as IntrinsicName, I32, []);
  const [, vector, axis] = /^%(n?tid|n?ctaid)\.([xyz])$/.exec(name) ?? [];
  if (vector) return read(`${GEOMETRY[vector]}.${axis}`);
  if (CONSTANTS.has(name)) return constant(I32, CONSTANTS.get(name)!);
  if (name === "%laneid") return read("lane.id");
  if (/^%(clock|clock64|globaltimer|globaltimer_lo)$/.test(name)) return builder.intrinsic("clock", I64, []);
  if (name === "%warpid") {
    const within = (outer: Value, inner: string): Value =>
      builder.binary("add", builder.binary("mul", outer, read(`block.size.${inner}`)), read(`thread.id.${inner}`));
    return builder.binary("lshr", within(within(read("thread.id.z"), "y"), "x"), constant(I32, 5));
  }
  const relation = /^%lanemask_(eq|lt|le|ge|gt)$/.exec(name)?.[1];
  if (!relation) return undefined;
  const [a, b] = LANE_MASKS[relation].map((value) => constant(I32, value));
  return builder.binary("add", builder.binary("shl", a, read("lane.id")), b);
}
