/**
 * Keeps the few elements that are written in an argument's array beside the array, which can then be read in place.
 *
 *     memcpy %table, %argument, 400                  memcpy %table, %argument, 400
 *     store %x, (%table + 4 * %i)            =>      %where = 4 * %i
 *     load (%table + 4 * %j)                         select (4 * %j == %where), %x, (load (%table + 4 * %j))
 *
 * Each write gets two variables, for where it fell and what it left, and each read asks them in the order of the
 * writes. So a write must run at most once, unless every write keeps to one place for the whole run, and no two places
 * can meet: then there is a pair for each place. One pair also serves a loop that takes the elements in turn, and is
 * done with each before the next.
 */
import { alignmentAt, greatestCommonDivisor, modulo } from "../../../support/arithmetic.ts";
import { type Address, decomposeAddress, haveSameVariablePart, isAlignedElement } from "../../analysis/address.ts";
import { isPlainAccess } from "../../analysis/alias.ts";
import { canSpeculate } from "../../analysis/speculation.ts";
import type { Builder } from "../../builder.ts";
import { constant } from "../../create.ts";
import { incomingValue } from "../../edges.ts";
import { replace } from "../../edit.ts";
import { Flag, type IrFunction, isInstruction, terminatorOf, type Value } from "../../ir.ts";
import { hasConstant } from "../../patterns.ts";
import { I32, I64, integerType, POINTER } from "../../types.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { copyAt } from "./analysis/copies.ts";
import { type Alloca, type Group, groupsOf, hasAlloca, mayRunAgain, type Port, type Use } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { hull, type Range, scalarTypeOf, Usage } from "./analysis/usage.ts";
import { type Patch, patchEach } from "./patch.ts";

export const overlayWrites: Pass = { name: "overlay-writes", scope: "module", run };

const MAX_WRITES = 8;
const MAX_INDEX_DEPTH = 4;
/** A write costs every read a comparison and a select. With fewer elements for each, registers are as good. */
const ELEMENTS_FOR_A_WRITE = 4;
const OUT_OF_SIGHT = Usage.Escapes | Usage.Passed | Usage.Returned | Usage.Mixed | Usage.Volatile;
const NOWHERE = constant(I32, -1);

/** With the bytes of the object that it may touch. */
interface Access extends Use, Range {
  /** Its offset, if that is a constant. */
  readonly place: number | undefined;
  readonly address: Address;
}

interface Overlay {
  /** The copy of the argument into the object. */
  readonly fill: Port;
  /** The writes that share each pair of variables. */
  readonly slots: Access[][];
  readonly reads: Access[];
}

function run({ module, target, options }: PassContext): boolean {
  if (options.structArgs !== "split") return false;
  const summaries = new ParameterSummaries(module, target);
  return changeEach(module.functions, (fn) => {
    if (!fn.parameters.some(({ inPlace }) => inPlace) || !hasAlloca(fn)) return false;
    const { objects, order } = summaries.analyzeAllocas(fn);
    const overlays = groupsOf(objects).flatMap((group) => overlayFor(group, fn, order) ?? []);
    return patchEach(fn, overlays, apply);
  });
}

function overlayFor(group: Group, fn: IrFunction, order: number[]): Overlay | undefined {
  if (group.objects.length > 1 || group.usage & OUT_OF_SIGHT) return undefined;
  const fill = group.objects[0].ports.find(isFill);
  if (!fill) return undefined;
  const accesses = accessesOf(group).filter(({ user }) => user !== fill.user);
  const writes = accesses.filter(({ summary }) => summary.usage & Usage.Writes);
  const reads = accesses.filter(
    (read) => read.summary.usage & Usage.Reads && writes.some((each) => overlap(each, read)),
  );
  if (writes.length === 0 || writes.length > MAX_WRITES) return undefined;
  if (fill.end - fill.start < ELEMENTS_FOR_A_WRITE * writes.reduce((sum, { summary }) => sum + summary.end, 0))
    return undefined;
  if (accesses.some(({ start, end }) => start < fill.start || end > fill.end)) return undefined;
  // Places count from the start of the copy.
  const align = alignmentAt((fill.object.root as Alloca).detail.align, fill.start);
  const canMeet = (access: Access, write: Access): boolean =>
    areAlike(write, access) || (readsPart(access, write) && write.summary.end <= align);
  const meetsNeatly = (access: Access): boolean =>
    isWholeElement(access) && writes.every((write) => !overlap(write, access) || canMeet(access, write));
  if (![...writes, ...reads].every(meetsNeatly)) return undefined;

  const slots = slotsFor(writes, reads, fn, order);
  return slots && { fill, reads, slots };
}

function slotsFor(writes: Access[], reads: Access[], fn: IrFunction, order: number[]): Access[][] | undefined {
  const neverChanges = (value: Value, depth = 0): boolean =>
    !isInstruction(value) ||
    !mayRunAgain(value, fn, order) ||
    (depth < MAX_INDEX_DEPTH && canSpeculate(value) && value.operands.every((each) => neverChanges(each, depth + 1)));
  const keepsToItself = (write: Access): boolean =>
    neverChanges(write.address.base) &&
    write.address.indices.every(({ index }) => neverChanges(index)) &&
    writes.every((other) => haveSameVariablePart(write.address, other.address) || !overlap(write, other));
  const neverComesBack = (write: Access): boolean => {
    const [moving, another] = write.address.indices.filter(({ index }) => !neverChanges(index));
    return (
      neverChanges(write.address.base) &&
      moving !== undefined &&
      !another &&
      countsOnce(moving.index, fn, order) &&
      [...writes, ...reads].every((other) => coincide(write, other) || !overlap(write, other))
    );
  };
  if (writes.every((write) => keepsToItself(write) || neverComesBack(write))) {
    const firsts = writes.filter((write) => write === writes.find((other) => coincide(write, other)));
    return firsts.map((first) => writes.filter((write) => coincide(first, write)));
  }
  if (writes.some(({ user }) => mayRunAgain(user, fn, order))) return undefined;
  return writes.sort((first, second) => order[first.user.id] - order[second.user.id]).map((write) => [write]);
}

/** Whether it is the counter of a loop that is entered once, and so has no value twice. */
function countsOnce(counter: Value, fn: IrFunction, order: number[]): boolean {
  if (counter.op !== "phi" || counter.operands.length !== 2) return false;
  const [entry, latch] = counter.block.predecessors;
  const next = incomingValue(counter, latch);
  const isStep = hasConstant(next, "add") && next.operands[0] === counter && (next.flags & Flag.NoSignedWrap) !== 0;
  return isStep && !mayRunAgain(terminatorOf(entry), fn, order);
}

function coincide({ address: first }: Access, { address: second }: Access): boolean {
  return first.offset === second.offset && haveSameVariablePart(first, second);
}

function isFill(port: Port): boolean {
  const copy = port.user.op === "memcpy" && port.start === port.offset ? copyAt(port) : undefined;
  return copy?.origin === "parameter" && copy.image.base.op === "parameter" && copy.image.indices.length === 0;
}

function accessesOf({ webs }: Group): Access[] {
  return webs.flatMap(({ ports, uses, members }) => {
    const { start, end } = ports.reduce<Range>(hull, ports[0]);
    const place = members.length === 0 ? ports[0].offset : undefined;
    return uses
      .filter(({ summary }) => summary.usage & (Usage.Reads | Usage.Writes))
      .map((use) => ({ ...use, start, end, place, address: decomposeAddress(use.user.operands[use.operand], true) }));
  });
}

function overlap(first: Access, second: Access): boolean {
  if (first.start >= second.end || second.start >= first.end) return false;
  // Two members of an array's elements are apart, whichever the elements.
  const [one, other] = [first.address, second.address];
  if (one.base !== other.base || !isPlainAccess(first.user) || !isPlainAccess(second.user)) return true;
  const period = [...one.indices, ...other.indices].map(({ stride }) => stride).reduce(greatestCommonDivisor, 0);
  const phase = modulo(other.offset - one.offset, period);
  return period === 0 || phase < first.summary.end || period - phase < second.summary.end;
}

/** Of two such accesses, the smaller either lies within the other or misses it. */
function isWholeElement({ user, summary }: Access): boolean {
  if (!scalarTypeOf(summary)) return false;
  const { align, end: size } = summary;
  // What was a `memcpy` claims no alignment.
  return align >= size || isAlignedElement(user.operands[0], size);
}

function areAlike({ summary: first }: Access, { summary: second }: Access): boolean {
  const areNumbers = [first, second].every(({ type }) => typeof type === "object" && type.kind !== "pointer");
  return first.type === second.type || (first.end === second.end && areNumbers);
}

/** As where a struct is gone through word by word, or byte by byte. */
function readsPart({ user, summary }: Access, write: Access): boolean {
  return user.op === "load" && user.type.kind !== "pointer" && summary.end < write.summary.end;
}

function apply({ fill, slots, reads }: Overlay, patch: Patch): void {
  const root = fill.object.root as Alloca;
  const variable = (size: number): Value =>
    patch.before(root).emit("alloca", POINTER.private, [], { size, align: size, name: root.detail.name });
  const placeOf = ({ user, place }: Access, builder: Builder): Value => {
    if (place !== undefined) return constant(I32, place - fill.start);
    const [address, origin] = [user.operands[0], builder.offset(root, fill.start, fill.end - fill.start)].map(
      (pointer) => builder.cast("ptrtoint", builder.addressIn("generic", pointer), I64),
    );
    return builder.cast("trunc", builder.binary("sub", address, origin), I32);
  };

  const pairs = slots.map((writes) => {
    const [where, what] = [variable(4), variable(writes[0].summary.end)];
    for (const start of [root, fill.user]) patch.after(start).store(where, NOWHERE, 4);
    for (const write of writes) {
      const builder = patch.before(write.user);
      builder.store(where, placeOf(write, builder), 4);
      builder.store(what, write.user.operands[1], write.summary.end);
      patch.remove(write.user);
    }
    return { where, what, writes };
  });
  for (const read of reads) {
    const { user, summary } = read;
    const builder = patch.before(user);
    const place = placeOf(read, builder);
    let value = builder.load(user.type, user.operands[0], summary.align);
    for (const { where, what, writes } of pairs.filter((pair) => pair.writes.some((write) => overlap(write, read)))) {
      const size = writes[0].summary.end;
      const start = summary.end < size ? builder.binary("and", place, constant(I32, -size)) : place;
      const written =
        summary.end < size ? partOf(builder, what, size, place, read) : builder.load(user.type, what, size);
      value = builder.select(builder.icmp("eq", start, builder.load(I32, where, 4)), written, value);
    }
    replace(user, value);
  }
}

/** What the read finds in a variable of `size` bytes, if that stands for the element that holds `place`. */
function partOf(builder: Builder, variable: Value, size: number, place: Value, { user, summary }: Access): Value {
  const whole = builder.load(integerType(8 * size), variable, size);
  const bits = builder.binary("shl", builder.binary("and", place, constant(I32, size - 1)), constant(I32, 3));
  const shifted = builder.binary("lshr", whole, builder.resize(bits, whole.type));
  return builder.cast("bitcast", builder.resize(shifted, integerType(8 * summary.end)), user.type);
}
