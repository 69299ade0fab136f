/** What lanes and waves do together, over ballots, `ds_bpermute` and the plain barrier. */
import { constant, TRUE, undef } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import { Flag, type Global, type Instruction, type Value } from "../../../ir/ir.ts";
import { addBlock } from "../../../ir/passes/lowering/expand.ts";
import { isNumber } from "../../../ir/patterns.ts";
import { I32, I64, VOID } from "../../../ir/types.ts";
import type { Expansion, Formula } from "./formula.ts";

export const ALL_LANES = constant(I64, -1);

/** The one form of ballot that selection takes. */
function ballot(f: Formula, vote: Value): Value {
  return f.builder.intrinsic("warp.ballot", I64, [ALL_LANES, vote]);
}

function votesOf(f: Formula, mask: Value, vote: Value): Value {
  return f.op("and", ballot(f, vote), mask);
}

function laneId(f: Formula, lanes: number): Value {
  const low = f.native("v_mbcnt_lo_u32_b32", I32, -1, 0);
  return lanes === 32 ? low : f.native("v_mbcnt_hi_u32_b32", I32, -1, low);
}

/** Runs `body` once for each different `value` (an integer) in the wave, with just the lanes that hold it. */
export function forEachDistinct(f: Formula, value: Value, body: (uniform: Value) => Value): Value | undefined {
  const { builder } = f;
  const [pick, run, next, done] = ["pick", "run", "next", "done"].map((name) => addBlock(builder, name));
  builder.jump(pick);
  builder.block = pick;
  const first = (word: Value): Value => f.pinned("v_readfirstlane_b32", I32, word);
  const picked = value.type === I32 ? first(value) : f.join(first(f.low(value)), first(f.high(value)));
  const holdsIt = f.icmp("eq", value, picked);
  builder.branch(holdsIt, run, next);
  builder.block = run;
  const result = body(picked);
  builder.jump(next);
  builder.block = next;
  const merged = result.type === VOID ? undefined : builder.phi(result.type, [result, undef(result.type)], [run, pick]);
  builder.branch(holdsIt, done, pick);
  builder.block = done;
  return merged;
}

/** A lane whose source lies outside its group of `width` lanes keeps its own value. */
function shuffle(
  f: Formula,
  [, value, where, width]: Value[],
  { detail }: Instruction<"intrinsic">,
  lanes: number,
): Value {
  const lane = laneId(f, lanes);
  const isWhole = isNumber(width, lanes);
  const first = isWhole ? constant(I32, 0) : f.op("and", lane, f.op("sub", 0, width));
  // Unlike on NVIDIA, a distance past the wave does not wrap.
  const isNear = where.op === "constant" && Number(where.value) >>> 0 < lanes;
  const distance = isNear ? where : f.select(f.icmp("ult", where, lanes), where, 0);
  const orOwn = (isInside: Value, source: Value): Value => f.select(isInside, source, lane);
  const ifBeforeEnd = (source: Value): Value => orOwn(f.icmp("slt", source, f.op("add", first, width)), source);
  let source: Value;
  if (detail.name === "shuffle.index") source = f.op("or", first, f.op("and", where, f.op("sub", width, 1)));
  else if (detail.name === "shuffle.down") source = ifBeforeEnd(f.op("add", lane, distance));
  else if (detail.name === "shuffle.xor") {
    source = f.op("xor", lane, distance);
    if (!isWhole) source = ifBeforeEnd(source);
  } else {
    const below = f.op("sub", lane, distance);
    source = orOwn(f.icmp("sge", below, first), below);
  }
  return f.pinned("ds_bpermute_b32", I32, f.op("shl", source, 2), value);
}

/** The first barrier lets every thread finish reading the last count. */
function countVotes(f: Formula, vote: Value, counter: Global): Value {
  const { builder } = f;
  const barrier = (): Value => builder.intrinsic("barrier", VOID, []);
  barrier();
  builder.emit("atomicrmw", I32, [counter, constant(I32, 0)], { operator: "and", scope: "block" });
  barrier();
  builder.emit("atomicrmw", I32, [counter, f.cast("zext", vote, I32)], { operator: "add", scope: "block" });
  barrier();
  return builder.load(I32, counter, 4, Flag.Volatile);
}

/** `counter` gives a word of shared memory. */
export function warpExpansions(lanes: number, counter: () => Global): Partial<Record<IntrinsicName, Expansion>> {
  const shuffled: Expansion = (f, operands, call) => shuffle(f, operands, call as Instruction<"intrinsic">, lanes);
  return {
    "lane.id": (f) => laneId(f, lanes),
    "warp.active": (f) => ballot(f, TRUE),
    "warp.ballot": (f, [mask, vote]) => votesOf(f, mask, vote),
    "warp.any": (f, [mask, vote]) => f.icmp("ne", votesOf(f, mask, vote), 0),
    "warp.all": (f, [mask, vote]) => f.icmp("eq", votesOf(f, mask, f.op("xor", vote, TRUE)), 0),
    "warp.match": (f, [mask, value]) =>
      f.op(
        "and",
        forEachDistinct(f, value, () => ballot(f, TRUE))!,
        mask,
      ),
    "shuffle.index": shuffled,
    "shuffle.up": shuffled,
    "shuffle.down": shuffled,
    "shuffle.xor": shuffled,
    "barrier.count": (f, [vote]) => countVotes(f, vote, counter()),
    "barrier.or": (f, [vote]) => f.icmp("ne", countVotes(f, vote, counter()), 0),
    "barrier.and": (f, [vote]) => f.icmp("eq", countVotes(f, f.op("xor", vote, TRUE), counter()), 0),
  };
}
