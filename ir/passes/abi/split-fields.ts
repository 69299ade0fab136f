/**
 * Divides each private object into fields, so that one written member or one dynamic index does not decide for the
 * whole. Each range that needs an address becomes an object of its own, and SROA puts the rest in registers.
 *
 *     %s = alloca { i32, [48 x i32] }                 %table = alloca [48 x i32]
 *     memcpy %s, %argument, 196                       memcpy %table, (%argument + 4), 192
 *     store %n, %s                             =>     load (%table + 4 * %i)
 *     load ((%s + 4, extent 192) + 4 * %i)
 *
 * An index stays inside a member only where an extent says so. Otherwise it may reach the whole object.
 */
import { alignmentAt } from "../../../support/arithmetic.ts";
import { lastAtOrBefore } from "../../../support/source.ts";
import type { Builder } from "../../builder.ts";
import { constant } from "../../create.ts";
import type { Instruction, Value } from "../../ir.ts";
import { I64, POINTER, VOID } from "../../types.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { splitAllocas } from "../sroa/sroa.ts";
import { holdsArgument } from "./analysis/copies.ts";
import { fieldsOf } from "./analysis/fields.ts";
import { type Alloca, hasAlloca, isDivisible, type MemoryObject, type Port } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { constantLength, type Range, Usage } from "./analysis/usage.ts";
import { Patch } from "./patch.ts";
import { rebase } from "./relocate.ts";

export const splitFields: Pass = { name: "split-fields", scope: "module", run };

/** Bytes of an object, and the object that is to hold them, whose first byte stands for the one at `origin`. */
interface Piece extends Range {
  readonly home: Alloca;
  readonly origin: number;
}

/** One of the two pointers of a `memcpy`, or the one of a `memset`, that leads into a divided object. */
interface Side {
  readonly offset: number;
  /** In order, and covering the object. */
  readonly pieces: Piece[];
}

function run(context: PassContext): boolean {
  const { module, target, options } = context;
  const summaries = new ParameterSummaries(module, target);
  return changeEach(module.functions.filter(hasAlloca), (fn) => {
    // What other passes have left for SROA may hold pointers that would otherwise seem to escape.
    const wasSplit = splitAllocas(fn, context);
    const patch = new Patch(fn);
    const bulkAccesses = new Map<Instruction, (Side | undefined)[]>();
    let divided = false;
    for (const object of summaries.analyzeAllocas(fn).objects) {
      const pieces = options.structArgs !== "split" && holdsArgument(object) ? undefined : carve(object, patch);
      if (!pieces) continue;
      divided = true;
      for (const { user, operand, offset } of object.ports.filter(isDivisible)) {
        if (!bulkAccesses.has(user)) bulkAccesses.set(user, []);
        bulkAccesses.get(user)![operand] = { offset, pieces };
      }
    }
    if (!divided) return wasSplit;
    for (const [access, sides] of bulkAccesses) divide(access as Instruction<"memcpy" | "memset">, sides, patch);
    patch.apply();
    splitAllocas(fn, context);
    return true;
  });
}

function needsAddress({ user, web }: Port): boolean {
  return (user.op !== "load" && user.op !== "store") || (web.usage & (Usage.Escapes | Usage.Volatile)) !== 0;
}

/** Gives each field that needs an address an object of its own, unless that would be the whole object again. */
function carve({ root, ports, marks }: MemoryObject<Alloca>, patch: Patch): Piece[] | undefined {
  const { size, align, name } = root.detail;
  const fields = fieldsOf(ports.filter((port) => !isDivisible(port))).filter((field) => field.ports.some(needsAddress));
  const pieces: Piece[] = [];
  const leave = (end: number): void => {
    const start = pieces.at(-1)?.end ?? 0;
    if (start < end) pieces.push({ start, end, home: root, origin: 0 });
  };
  for (const field of fields) {
    const { start, end } = field.range;
    // Accesses count on their alignment, so a field may have to start part of the way into its object.
    const needed = field.ports.reduce((most, { web }) => Math.max(most, web.align), 1);
    const origin = start - (start % Math.min(needed, align));
    if (origin === 0 && end === size && ports.every((port) => port.start >= start)) return undefined;
    const detail = { size: end - origin, align: alignmentAt(align, origin), name };
    const home = patch.before(root).emit("alloca", POINTER.private, [], detail);
    for (const port of field.ports) rebase(port, home, origin, patch);
    for (const mark of marks) patch.before(mark).mark(mark.detail, home);
    leave(start);
    pieces.push({ start, end, home, origin });
  }
  leave(size);
  return fields.length > 0 ? pieces : undefined;
}

function divide(access: Instruction<"memcpy" | "memset">, sides: (Side | undefined)[], patch: Patch): void {
  const builder = patch.before(access);
  const length = constantLength(access)!;
  const aligns = access.op === "memcpy" ? [access.detail.align, access.detail.sourceAlign] : [access.detail.align];
  for (let at = 0, size = 0; at < length; at += size) {
    const parts = aligns.map((align, operand) => partAt(builder, access.operands[operand], align, sides[operand], at));
    size = Math.min(length - at, ...parts.map(({ room }) => room));
    const [to, from] = parts;
    if (from) builder.memcpy(to.address, to.align, from.address, from.align, size);
    else builder.emit("memset", VOID, [to.address, access.operands[1], constant(I64, size)], { align: to.align });
  }
  patch.remove(access);
}

/** Where the byte `at` from `pointer` now lies, and how many follow it there. */
function partAt(
  builder: Builder,
  pointer: Value,
  align: number,
  side: Side | undefined,
  at: number,
): { address: Value; align: number; room: number } {
  if (!side) return { address: builder.offset(pointer, at), align: alignmentAt(align, at), room: Infinity };
  const offset = side.offset + at;
  const { home, origin, end } = side.pieces[lastAtOrBefore(side.pieces, offset, ({ start }) => start)];
  const known = alignmentAt(home.detail.align, offset - origin);
  return { address: builder.offset(home, offset - origin), align: known, room: end - offset };
}
