/** Loads, stores, atomics, and the waits and cache controls that order them. */
import { type AtomicOperator, Flag, type Instruction, type MemoryScope, spaceOf, type Value } from "../../../ir/ir.ts";
import { peelOffset } from "../../../ir/passes/lowering/share-addresses.ts";
import { sizeOf } from "../../../ir/types.ts";
import type { AddressSpace } from "../../../support/target.ts";
import { Cache, constant, type Modifiers, OFF, Pending, type Virtual } from "../isa/machine.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import { wordsOf } from "../virtual-code.ts";
import { pack, unpack } from "./composites.ts";
import type { Selection } from "./selection.ts";
import { compute } from "./words.ts";
import { type Source, type Word, type Writer, ZERO } from "./writer.ts";

type Family = "flat" | "global" | "scratch" | "ds";

const FAMILIES: Record<AddressSpace, Family> = {
  generic: "flat",
  global: "global",
  constant: "global",
  parameter: "global",
  shared: "ds",
  private: "scratch",
};

const MAX_TRACED = 16;

/** The operands that come before an access's data and after it. */
interface Address {
  family: Family;
  before: Source;
  after: Source[];
  offset: number;
}

/** A pointer without the constants that were added last, as far as the instruction can hold their sum. */
function peel(s: Selection, pointer: Value, [min, max]: readonly [number, number]): { base: Value; offset: number } {
  let result = { base: pointer, offset: 0 };
  for (let steps = 0; steps < 4 && s.peek(result.base); steps++) {
    const { base, offset } = peelOffset(result.base);
    if (base === result.base || result.offset + offset < min || result.offset + offset > max) break;
    result = { base, offset: result.offset + offset };
  }
  return result;
}

/** Whether a pointer may lie before what it points into, as that of an array which counts from 1 does. */
function mayPrecedeObject(s: Selection, pointer: Value): boolean {
  const accessesIt = ({ op, operands, block }: Instruction): boolean =>
    (op === "load" || op === "store") && operands[0] === pointer && s.plan.dominators.dominates(block, s.block);
  if (s.plan.uniformity.users.of(pointer).slice(0, MAX_TRACED).some(accessesIt)) return false;
  const sources = new Set([pointer]);
  for (const source of sources) {
    if (source.op === "alloca" || source.op === "global") continue;
    const ascends = source.op === "gep" && source.detail.stride > 0 && s.facts.isNonNegative(source.operands[1]);
    if (!ascends && source.op !== "phi" && source.op !== "select" && source.op !== "addrspacecast") return true;
    if (sources.size + source.operands.length > MAX_TRACED) return true;
    for (const operand of source.operands) if (operand.type.kind === "pointer") sources.add(operand);
  }
  return false;
}

function addressOf(s: Selection, pointer: Value): Address {
  const { out } = s;
  const family = FAMILIES[spaceOf(pointer)];
  const range = out.chip.offsets[family];
  let { base, offset } = peel(s, pointer, range);
  // The register is judged before the offset is added: it chooses a flat access's space, and is unsigned in scratch.
  if ((family === "scratch" || family === "flat") && offset !== 0 && (offset < 0 || mayPrecedeObject(s, base)))
    [base, offset] = [pointer, 0];
  const words = s.words(base);
  const split = s.peek(base) && s.splitAddresses[base.id];
  if (family === "flat") return { family, before: words, after: [], offset };
  if (family === "global") {
    if (split) return { family, before: [split.offset], after: [split.base], offset };
    if (out.isScalar(words)) return { family, before: [ZERO], after: [out.tuple(words, "sgpr")], offset };
    return { family, before: words, after: [OFF], offset };
  }
  const [start, rest] = split ? [split.base[0], split.offset] : [words[0], undefined];
  const total = start.kind === "constant" ? start.low + offset : Infinity;
  if (family === "ds") {
    if (total <= range[1]) return { family, before: [rest ?? ZERO], after: [], offset: total };
    return { family, before: words, after: [], offset };
  }
  if (!rest && total <= range[1]) return { family, before: OFF, after: [OFF], offset: total };
  if (out.isScalar(words)) return { family, before: OFF, after: [out.tuple(words, "sgpr")], offset };
  return { family, before: words, after: [OFF], offset };
}

function access(
  out: Writer,
  name: string,
  { family, before, after, offset }: Address,
  data: Source[],
  cache = 0,
): Word[] {
  const modifiers: Modifiers = cache ? { offset, cache } : { offset };
  const [result] = out.emit(`${family}_${name}` as Mnemonic, [before, ...data, ...after], modifiers).defs as Virtual[];
  return result ? wordsOf(result) : [];
}

function wait(out: Writer, pending: number): void {
  out.put("p_wait", [], [constant(pending)]);
}

/** Emits nothing, but no access moves across it. The hardware keeps one wave's accesses in order. */
export function keepOrder(out: Writer): void {
  wait(out, 0);
}

/** A volatile access goes past the caches, and is complete before anything else starts. */
function accessAsFlagged(s: Selection, { op, flags, operands }: Instruction, name: string, data: Source[]): Word[] {
  const { out } = s;
  const address = addressOf(s, operands[0]);
  if (!(flags & Flag.Volatile)) return access(out, name, address, data);
  if (address.family === "ds") {
    keepOrder(out);
    const words = access(out, name, address, data);
    keepOrder(out);
    return words;
  }
  const cache = out.chip.family === "gfx9" ? Cache.Glc | Cache.Sc1 : op === "load" ? Cache.Glc | Cache.Dlc : Cache.Dlc;
  const words = access(out, name, address, data, cache);
  wait(out, op === "load" ? Pending.Loads : Pending.Stores);
  return words;
}

export function selectLoad(s: Selection, load: Instruction<"load">): readonly Word[] {
  const bytes = sizeOf(load.type, s.target);
  const scalar = isUnchanging(s, load) && loadScalar(s, load, bytes);
  if (scalar) return unpack(s, load.type, scalar);
  if (bytes >= 4) return unpack(s, load.type, accessAsFlagged(s, load, `load_b${8 * bytes}`, []));
  const isSigned = s.plan.uniformity.users.of(load).some(({ op }) => op === "sext");
  s.extensions.set(load, isSigned);
  return unpack(s, load.type, accessAsFlagged(s, load, `load_${isSigned ? "i" : "u"}${8 * bytes}`, []));
}

/** The scalar cache does not see vector stores. */
function isUnchanging(s: Selection, { flags, operands: [pointer] }: Instruction): boolean {
  const space = spaceOf(pointer);
  if (flags & Flag.Volatile) return false;
  return (
    space === "constant" ||
    space === "parameter" ||
    (space === "global" && (!s.mayHaveWritten || (flags & Flag.Invariant) !== 0))
  );
}

/** Scalar loads take whole, aligned words. */
function loadScalar(
  s: Selection,
  { operands: [pointer], detail }: Instruction<"load">,
  bytes: number,
): Word[] | undefined {
  const { out } = s;
  const { base, offset: inBase } = peel(s, pointer, out.chip.offsets.smem);
  const isArgument = base.op === "parameter" && base.inPlace !== undefined;
  const words = isArgument ? s.inputs.argumentPointer() : s.words(base);
  const offset = isArgument ? inBase + s.inputs.offsetOf(base) : inBase;
  if (!out.isScalar(words) || (!isArgument && (detail.align < 4 || offset % 4 !== 0))) return undefined;
  // The hardware drops the low two bits of each part.
  const split = base.op === "gep" && base.detail.stride % 4 === 0 && s.peek(base) && s.splitAddresses[base.id];
  const sources = split
    ? [out.tuple(split.base, "sgpr"), out.tuple([split.offset], "sgpr")]
    : [out.tuple(words, "sgpr"), OFF];
  const load = (bits: number): Word[] =>
    wordsOf(out.emit(`s_load_b${bits}` as Mnemonic, sources, { offset: offset & ~3 }).defs[0] as Virtual);
  if (bytes >= 4) return load(8 * bytes);
  const word = s.once(`${base.id} at ${offset >> 2}`, () => load(32)[0]);
  return [compute(out, "lshr", word, 8 * (offset & 3))];
}

export function selectStore(s: Selection, store: Instruction<"store">): void {
  const value = store.operands[1];
  accessAsFlagged(s, store, `store_b${8 * sizeOf(value.type, s.target)}`, [pack(s, value)]);
}

// prettier-ignore
const ATOMICS: Record<AtomicOperator, [name: string, kind: string]> = {
  xchg: ["swap", "b"], add: ["add", "u"], sub: ["sub", "u"], and: ["and", "b"], or: ["or", "b"], xor: ["xor", "b"],
  min: ["min", "i"], max: ["max", "i"], umin: ["min", "u"], umax: ["max", "u"], fadd: ["add", "f"],
  uinc_wrap: ["inc", "u"], udec_wrap: ["dec", "u"],
};

export function selectAtomic(s: Selection, atomic: Instruction<"atomicrmw" | "cmpxchg">): Word[] {
  const { out } = s;
  const address = addressOf(s, atomic.operands[0]);
  const [operand, desired] = atomic.operands.slice(1).map((value) => s.words(value));
  const [name, kind] = atomic.op === "cmpxchg" ? ["cmpswap", "b"] : ATOMICS[atomic.detail.operator];
  const type = `${kind}${32 * operand.length}`;
  const returns = s.plan.uniformity.users.of(atomic).length > 0 ? "_rtn" : "";
  if (address.family !== "ds") {
    const cache = atomic.detail.scope === "system" && out.chip.family === "gfx9" ? Cache.Sc1 : 0;
    return access(
      out,
      `atomic_${name}_${type}${returns}`,
      address,
      [desired ? [...desired, ...operand] : operand],
      cache,
    );
  }
  if (!desired)
    return access(out, name === "swap" ? `storexchg_rtn_${type}` : `${name}${returns}_${type}`, address, [operand]);
  return out.has("ds_cmpstore_b32")
    ? access(out, `cmpstore${returns}_${type}`, address, [desired, operand])
    : access(out, `cmpst${returns}_${type}`, address, [operand, desired]);
}

/** On gfx9 a block's waves share their cache, and on gfx11 they may not. */
export function selectFence(out: Writer, scope: MemoryScope, isBarrier = false): void {
  const sharesCache = out.chip.family === "gfx9";
  const cache = scope === "system" ? Cache.Glc | Cache.Sc1 : Cache.Sc1;
  if (sharesCache && scope !== "block") out.put("buffer_wbl2", [], [], { cache });
  wait(out, sharesCache && scope === "block" ? Pending.Lgkm : Pending.All);
  if (isBarrier) out.put("s_barrier");
  if (scope !== "block")
    out.put(sharesCache ? "buffer_inv" : "buffer_gl1_inv", [], [], sharesCache ? { cache } : undefined);
  if (!sharesCache) out.put("buffer_gl0_inv");
}
