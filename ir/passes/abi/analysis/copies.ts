/** Which private objects only ever hold a copy of read-only memory, and so could be read where they came from. */
import { alignmentAt } from "../../../../support/arithmetic.ts";
import { lastAtOrBefore } from "../../../../support/source.ts";
import { type Address, decomposeAddress, haveSameVariablePart, underlyingObject } from "../../../analysis/address.ts";
import { Flag, type Instruction, isInstruction, spaceOf, type Value } from "../../../ir.ts";
import type { Alloca, Group, MemoryObject, Port } from "./objects.ts";
import { constantLength, hull, type Range, Usage } from "./usage.ts";

/** `parameter` is a kernel's argument; `constant` is any other memory that nothing writes while a kernel runs. */
export type Origin = "parameter" | "constant";

/** A write that copies from read-only memory. */
export interface Copy {
  readonly port: Port;
  readonly source: Value;
  readonly origin: Origin;
  /** Where the object's first byte would lie in the source. */
  readonly image: Address;
  readonly align: number;
}

export interface Mirror {
  readonly object: MemoryObject<Alloca>;
  /** The bytes that are read. */
  readonly live: Range;
  /** Runs of copies, each of which fills all the live bytes from one place. */
  readonly fills: Copy[][];
  /** There is one fill, and its source is the same throughout the function. */
  readonly isFixed: boolean;
  /** What the source is known to have, at the object's first byte. */
  readonly align: number;
}

export function originOf(pointer: Value): Origin | undefined {
  const object = underlyingObject(pointer);
  const spaces = [spaceOf(pointer), spaceOf(object)];
  if (spaces.includes("parameter")) return "parameter";
  return spaces.includes("constant") || (object.op === "global" && object.immutable) ? "constant" : undefined;
}

/** What it copies from, if it is a `memcpy` or stores what was just loaded. */
export function sourceOf(write: Instruction): { pointer: Value; align: number } | undefined {
  if (write.flags & Flag.Volatile) return undefined;
  if (write.op === "memcpy") return { pointer: write.operands[1], align: write.detail.sourceAlign };
  const value = write.op === "store" ? write.operands[1] : undefined;
  if (value?.op !== "load" || value.flags & Flag.Volatile) return undefined;
  return { pointer: value.operands[0], align: value.detail.align };
}

/** The copy that the port makes, if it is one from read-only memory. */
export function copyAt(port: Port): Copy | undefined {
  const { user, operand, offset } = port;
  const source = operand === 0 ? sourceOf(user) : undefined;
  const origin = source && originOf(source.pointer);
  if (!origin || (user.op === "memcpy" && constantLength(user) === undefined)) return undefined;
  const address = decomposeAddress(source.pointer, true);
  const image = { ...address, offset: address.offset - offset };
  return { port, source: source.pointer, origin, image, align: alignmentAt(source.align, offset) };
}

/** Whether a struct argument, or a part of one, is copied into the object. */
export function holdsArgument({ ports }: MemoryObject): boolean {
  const storesWhole = ({ op, operands: [, value] }: Instruction): boolean =>
    op === "store" && value.op === "parameter" && value.type.kind === "struct";
  return ports.some(
    (port) => storesWhole(port.user) || (port.user.op === "memcpy" && copyAt(port)?.origin === "parameter"),
  );
}

/** Whether the way in which the group's addresses are used would let its objects give way to their sources. */
export function canBeForwarded({ usage, webs }: Group): boolean {
  if (usage & (Usage.Escapes | Usage.Returned | Usage.Typed)) return false;
  // A copy and its original are two objects, and must not turn out to have one address.
  return webs.every(
    (web) => !(web.usage & Usage.Compared) || (!(web.usage & Usage.Mixed) && areOfOneObject(web.ports)),
  );
}

function areOfOneObject(ports: Port[]): boolean {
  return ports.every(({ object }) => object === ports[0].object);
}

/** `order` gives the instructions' places, as `ObjectAnalysis` has them. */
export function mirrorOf(object: MemoryObject<Alloca>, order: number[]): Mirror | undefined {
  let fills: Copy[][] = [];
  let run: Copy[] = [];
  let live: Range | undefined;
  for (const port of object.ports) {
    if (!(port.web.usage & Usage.Writes)) {
      live = hull(live, port);
      run = [];
      continue;
    }
    const copy = copyAt(port);
    if (!copy) return undefined;
    if (run[0]?.port.user.block !== port.user.block || !haveSameImage(run[0], copy)) fills.push((run = []));
    run.push(copy);
  }
  const copies = fills.flat();
  if (!live || copies.length === 0) return undefined;

  const isFixed = hasFixedSource(copies[0]) && copies.every((copy) => haveSameImage(copies[0], copy));
  if (isFixed) fills = [copies];
  else if (!outlivesNoFill(object, copies, order)) return undefined;
  if (!fills.every((fill) => covers(fill, live, isFixed))) return undefined;
  const aligns = fills.map((fill) => fill.reduce((most, copy) => Math.max(most, copy.align), 1));
  return { object, live, fills, isFixed, align: aligns.reduce((least, align) => Math.min(least, align)) };
}

export function hasFixedSource({ image }: Copy): boolean {
  return !isInstruction(image.base) && image.indices.length === 0;
}

function haveSameImage(first: Copy, second: Copy): boolean {
  return first.image.offset === second.image.offset && haveSameVariablePart(first.image, second.image);
}

/** Gaps do no harm where there is one source, because what they would leave in the object is undefined. */
function covers(fill: Copy[], live: Range, allowsGaps: boolean): boolean {
  const ranges = fill.map(({ port }) => port).sort((first, second) => first.start - second.start);
  let covered = live.start;
  for (const { start, end } of ranges) {
    if (start <= covered || (allowsGaps && ranges[0].start <= live.start)) covered = Math.max(covered, end);
  }
  return covered >= live.end;
}

/**
 * A pointer that was made before a fill and used after it must see the new bytes, which a pointer into the old source
 * would not. None is if it comes after the last fill: to get from a fill to a use, a thread then has to make it anew.
 * Nor is one that is made and used in one block, with no fill in between.
 */
function outlivesNoFill({ ports }: MemoryObject, copies: Copy[], order: number[]): boolean {
  const fillsBefore = ({ id }: Instruction): number =>
    1 + lastAtOrBefore(copies, order[id], ({ port }) => order[port.user.id]);
  return [...new Set(ports.map(({ web }) => web))].every(({ members, uses }) => {
    if (members.every((member) => fillsBefore(member) === copies.length)) return true;
    const [first] = members;
    return uses.every(
      ({ user }) => user.op !== "phi" && user.block === first.block && fillsBefore(user) === fillsBefore(first),
    );
  });
}
