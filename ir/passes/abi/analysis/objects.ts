/**
 * Everything that a function does with its private objects.
 *
 * A pointer into an object is *fixed* while only casts and constant offsets lie between it and the object's address.
 * Any other use of a fixed pointer is a *port*: a load, a dynamic index, a phi, a call. Beyond a port a pointer
 * *roams*, and the roaming pointers that meet in phis, selects and comparisons form a *web*.
 *
 *     %s ── +4, extent 192 ──┬─ port ── phi ⇄ gep ── load        one web: it reads bytes 4 to 196
 *      │                     └─ port ── gep ── icmp ─┘
 *      └─ port ── store                                          another: it writes bytes 0 to 4
 *
 * Ports are what makes objects easy to move. To put some bytes elsewhere, a pass gives a new operand to each port that
 * reaches them, and the webs follow. Objects that share a web form a *group*, and move together or not at all.
 */
import type { Target } from "../../../../support/target.ts";
import { Facts } from "../../../analysis/facts.ts";
import { Users } from "../../../analysis/users.ts";
import {
  Flag,
  type Instruction,
  instructionsOf,
  type IrFunction,
  type Parameter,
  successorsOf,
  terminatorOf,
  type Value,
} from "../../../ir.ts";
import { emptyTable, filled } from "../../../tables.ts";
import {
  addTreatment,
  clamp,
  confine,
  constantLength,
  constantStep,
  holdsPointer,
  hull,
  type Range,
  relatesAddresses,
  shift,
  type Summaries,
  summarizeUse,
  type Summary,
  type Treatment,
  UNBOUNDED,
  Usage,
  wholeOf,
} from "./usage.ts";

const MAX_OBJECT_BYTES = 2 ** 24;

export type Alloca = Instruction<"alloca">;

/** A variable, or whatever a pointer parameter points at. */
export interface MemoryObject<Root extends Alloca | Parameter = Alloca | Parameter> {
  readonly root: Root;
  readonly ports: Port[];
  /** Of its lifetime. They are no ports, since they neither read nor write it. */
  readonly marks: Instruction<"lifetime">[];
}

export interface Use {
  readonly user: Instruction;
  readonly operand: number;
  /** Of this one instruction. */
  readonly summary: Summary;
}

interface Place {
  readonly object: MemoryObject;
  readonly offset: number;
  /** The object, or the array member that the pointer cannot leave. */
  readonly bounds: Range;
}

/** The range is the bytes of the object that may be touched through the port. */
export interface Port extends Use, Place, Range {
  readonly web: Web;
}

export interface Web extends Treatment {
  readonly ports: Port[];
  /** The roaming pointers, and the instructions that compare them. */
  readonly members: Instruction[];
  /** Of fixed and roaming pointers alike. */
  readonly uses: Use[];
}

export interface Group extends Treatment {
  readonly objects: MemoryObject<Alloca>[];
  readonly webs: Web[];
}

export function allocasOf(fn: IrFunction): Alloca[] {
  return fn.blocks[0].instructions.filter((instruction) => instruction.op === "alloca");
}

export function hasAlloca(fn: IrFunction): boolean {
  return fn.blocks[0].instructions.some(({ op }) => op === "alloca");
}

const MAX_ALTERNATIVES = 8;

/** Whether it chooses among a few pointers. */
export function isChoice({ op, type, operands }: Instruction): boolean {
  return (op === "phi" || op === "select") && type.kind === "pointer" && operands.length <= MAX_ALTERNATIVES;
}

export function mayChooseObject(fn: IrFunction): boolean {
  return hasAlloca(fn) && fn.blocks.some((block) => block.instructions.some(isChoice));
}

/** A quick test that errs towards yes. */
export function passesPrivateMemory(fn: IrFunction): boolean {
  const passesPointer = ({ op, operands }: Instruction): boolean =>
    op === "call" && operands.some(({ type }, index) => index > 0 && type.kind === "pointer");
  return hasAlloca(fn) && fn.blocks.some((block) => block.instructions.some(passesPointer));
}

/** Whether it is a `memcpy` or `memset` that can be cut anywhere. */
export function isDivisible({ user, offset, start, end }: Port): boolean {
  return start === offset && constantLength(user) === end - start && !(user.flags & Flag.Volatile);
}

/** Whether some branch goes back across it, as one in every cycle through it must. */
export function mayRunAgain({ id }: Instruction, fn: IrFunction, order: number[]): boolean {
  return fn.blocks.some(
    (block) =>
      order[terminatorOf(block).id] > order[id] &&
      successorsOf(block).some(({ instructions: [first] }) => order[first.id] <= order[id]),
  );
}

export class ObjectAnalysis<Root extends Alloca | Parameter> {
  readonly objects: MemoryObject<Root>[];
  /** By id, an instruction's place in the function. No value dominates one with a lower place. */
  readonly order: number[];
  private readonly fn: IrFunction;
  private readonly target: Target;
  private facts: Facts | undefined;
  private readonly summaries: Summaries | undefined;
  private readonly users: Users;
  private readonly places: (Place | undefined)[];
  private readonly roaming: boolean[];
  private readonly webs: (Web | undefined)[];

  /** Without `summaries`, a pointer that goes to a callee escapes. */
  constructor(fn: IrFunction, roots: Root[], target: Target, summaries?: Summaries) {
    this.fn = fn;
    this.target = target;
    this.summaries = summaries;
    this.users = new Users(fn);
    this.places = emptyTable(fn.valueCount);
    this.roaming = filled(fn.valueCount, false);
    this.webs = emptyTable(fn.valueCount);
    this.order = filled(fn.valueCount, -1);
    const instructions = instructionsOf(fn);
    instructions.forEach(({ id }, index) => (this.order[id] = index));
    this.objects = roots.map((root) => ({ root, ports: [], marks: [] }));
    this.findUses(instructions, this.findPointers());
  }

  /** Marks every pointer into an object as fixed or roaming, and returns them all. */
  private findPointers(): Value[] {
    const pointers: Value[] = [];
    for (const object of this.objects) {
      const { root } = object;
      this.places[root.id] = { object, offset: 0, bounds: wholeOf(root) };
      pointers.push(root);
    }
    for (const pointer of pointers) {
      const place = this.places[pointer.id];
      for (const user of this.users.of(pointer)) {
        if (this.roaming[user.id] || !this.passesOn(user, pointer)) continue;
        this.places[user.id] = place && advance(place, user);
        this.roaming[user.id] = !this.places[user.id];
        pointers.push(user);
      }
    }
    return pointers;
  }

  /** Whether the result of `user` may be, or hold, a pointer derived from `pointer`. */
  private passesOn(user: Instruction, pointer: Value): boolean {
    if (pointer.op === "ptrtoint") return false;
    if (user.op === "ptrtoint") return true;
    if (user.op === "icmp" || !holdsPointer(user.type)) return false;
    return user.operands.some((value, operand) => value === pointer && this.joins(user, operand));
  }

  /** Whether a pointer in this operand belongs to one web with `user`. */
  private joins(user: Instruction, operand: number): boolean {
    const value = user.operands[operand];
    if (!holdsPointer(value.type)) return relatesAddresses(user);
    if (user.op !== "call") return JOINING.has(user.op);
    return (summarizeUse(user, operand, this.target, this.summaries).usage & (Usage.Compared | Usage.Returned)) !== 0;
  }

  /** Walks backwards, so that what a pointer can reach is known by the time its source is met. */
  private findUses(instructions: Instruction[], pointers: Value[]): void {
    const reaches = emptyTable<Range>(this.order.length);
    for (const phi of pointers) {
      if (phi.op !== "phi") continue;
      for (const { id } of phi.operands) if (this.order[id] >= this.order[phi.id]) reaches[id] = UNBOUNDED;
    }
    for (const user of instructions.toReversed()) {
      if (user.op === "lifetime") this.places[user.operands[0].id]?.object.marks.push(user);
      if (user.op === "lifetime" || this.places[user.id]) continue;
      for (let operand = user.operands.length - 1; operand >= 0; operand--) {
        const pointer = user.operands[operand];
        if (!this.isTracked(pointer)) continue;
        const summary = summarizeUse(user, operand, this.target, this.summaries);
        const reach = reachThrough(user, reaches[user.id]) ?? summary;
        const place = this.places[pointer.id];
        const member = this.joins(user, operand) ? user : place ? undefined : (pointer as Instruction);
        const web = member ? this.webOf(member) : createWeb();
        // A callee that hands a pointer back has not returned it from this function.
        addTreatment(web, user.op === "call" ? { ...summary, usage: summary.usage & ~Usage.Returned } : summary);
        web.uses.push({ user, operand, summary });
        if (!place) {
          reaches[pointer.id] = hull(reaches[pointer.id], reach);
          continue;
        }
        const { object, offset, bounds } = place;
        const whole = wholeOf(object.root);
        const isUnmarked = user.op === "gep" && bounds.start === whole.start && bounds.end === whole.end;
        const known = isUnmarked ? this.reachOfIndex(user, reaches[user.id]) : reach;
        const { start, end } = clamp(confine(shift(known, offset), bounds), whole);
        const port: Port = { user, operand, summary, object, offset, bounds, start, end, web };
        object.ports.push(port);
        web.ports.push(port);
      }
    }
    for (const { ports } of this.objects) ports.reverse();
  }

  /** With no extent to go by, the values that the index can have bound the bytes. */
  private reachOfIndex({ operands, detail }: Instruction<"gep">, reach = UNBOUNDED): Range {
    const { min, max } = (this.facts ??= new Facts(this.fn, this.target)).of(operands[1]);
    if (min < 0 || detail.stride === 0) return UNBOUNDED;
    const { start, end } = detail.extent ? confine(reach, { start: 0, end: detail.extent }) : reach;
    const furthest = end + max * detail.stride;
    return { start: Math.min(start, 0), end: furthest < MAX_OBJECT_BYTES ? furthest : Infinity };
  }

  private isTracked({ id }: Value): boolean {
    return id >= 0 && (this.roaming[id] || this.places[id] !== undefined);
  }

  private webOf(seed: Instruction): Web {
    const known = this.webs[seed.id];
    if (known) return known;
    const web = createWeb();
    const join = (member: Instruction): void => {
      if (this.webs[member.id]) return;
      this.webs[member.id] = web;
      web.members.push(member);
    };
    join(seed);
    for (const member of web.members) {
      member.operands.forEach((value, operand) => {
        if (value.op === "undef" || !this.joins(member, operand)) return;
        if (value.op === "constant") web.usage |= Usage.Nullable;
        else if (!this.isTracked(value)) web.usage |= Usage.Mixed | (isSpecific(value) ? Usage.Typed : 0);
        else if (this.roaming[value.id]) join(value as Instruction);
      });
      if (hasFixedSpace(member)) web.usage |= Usage.Typed;
      if (!this.roaming[member.id]) continue;
      for (const user of this.users.of(member)) {
        if (this.webs[user.id]) continue;
        if (user.operands.some((value, operand) => value === member && this.joins(user, operand))) join(user);
      }
    }
    return web;
  }
}

const JOINING = new Set(["gep", "addrspacecast", "phi", "select", "ptrtoint", "icmp", "insertvalue", "extractvalue"]);

function isSpecific({ type }: Value): boolean {
  return type.kind === "pointer" && type.space !== "generic";
}

/** Whether a signature or a struct's type dictates the space of a pointer that it takes or gives. */
function hasFixedSpace(member: Instruction): boolean {
  if (member.op === "insertvalue") return isSpecific(member.operands[1]);
  return (member.op === "call" || member.op === "extractvalue") && isSpecific(member);
}

function createWeb(): Web {
  return { usage: 0, align: 1, type: undefined, ports: [], members: [], uses: [] };
}

/** Where the result of `user` points, if that is still fixed. */
function advance(place: Place, user: Instruction): Place | undefined {
  if (user.op === "addrspacecast") return place;
  if (user.op !== "gep") return undefined;
  const step = constantStep(user);
  if (step === undefined) return undefined;
  const offset = place.offset + step;
  const { extent } = user.detail;
  const { object, bounds } = place;
  if (extent) return { object, offset, bounds: clamp({ start: offset, end: offset + extent }, wholeOf(object.root)) };
  return { object, offset, bounds: offset < bounds.start || offset > bounds.end ? wholeOf(object.root) : bounds };
}

/** What an operand of `user` can reach by way of the result, where the two are a known distance apart. */
function reachThrough(user: Instruction, reach = UNBOUNDED): Range | undefined {
  if (user.op === "addrspacecast" || user.op === "phi" || user.op === "select") return reach;
  if (user.op !== "gep") return undefined;
  const step = constantStep(user);
  const { extent } = user.detail;
  return step === undefined ? undefined : shift(extent ? confine(reach, { start: 0, end: extent }) : reach, step);
}

export function groupsOf(objects: MemoryObject<Alloca>[]): Group[] {
  const seen = new Set<MemoryObject | Web>();
  const groups: Group[] = [];
  for (const first of objects) {
    if (seen.has(first)) continue;
    const group: Group = { usage: 0, align: 1, type: undefined, objects: [first], webs: [] };
    seen.add(first);
    for (const { ports } of group.objects) {
      for (const { web } of ports) {
        if (seen.has(web)) continue;
        seen.add(web);
        group.webs.push(web);
        addTreatment(group, web);
        for (const { object } of web.ports) {
          if (!seen.has(object)) group.objects.push(object as MemoryObject<Alloca>);
          seen.add(object);
        }
      }
    }
    groups.push(group);
  }
  return groups;
}
