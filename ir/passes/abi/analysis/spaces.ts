/**
 * Which spaces each generic pointer of a module may point into.
 *
 * Every fact is a set of spaces in a *cell*. Cells start empty and only grow, and an instruction is evaluated again
 * when a cell that it read has grown. So a pointer that goes round a loop or a recursion keeps its space, and the work
 * is linear: a cell can grow just ten times.
 *
 * A function is analysed once for each combination of spaces that it is called with. Each of these is an *instance*.
 *
 * Memory is seen in two ways. A private or shared object whose every use is in sight has a cell of its own. All other
 * memory is one pool for each kernel: it holds what the host put there, which is global, and whatever the kernel
 * *publishes* by storing an address, even as an integer, or by handing it to code that cannot be followed.
 */
import { decomposeAddress, underlyingObject } from "../../../analysis/address.ts";
import type { CallGraph } from "../../../analysis/call-graph.ts";
import { Effect } from "../../../intrinsics.ts";
import { Flag, type Instruction, instructionsOf, type IrFunction, spaceOf, type Value } from "../../../ir.ts";
import { effectsOf } from "../../../opcodes.ts";
import { emptyTable } from "../../../tables.ts";
import { POINTER, type Type } from "../../../types.ts";
import type { PassContext } from "../../pass.ts";
import { addressIntegers, evaluateInteger, type IntegerFacts, revealsAddress } from "./address-integers.ts";
import { allocasOf, type Group, groupsOf, hasAlloca, ObjectAnalysis } from "./objects.ts";
import { findSharedTables, sharedVariableOf } from "./shared-tables.ts";
import { ALL_SPACES, ANYWHERE, LOWERED, movedBy, NULL, NUMBER, ODD, SCRAMBLED } from "./space-sets.ts";
import { soleSpace, SPACE_BIT, type SpaceSet } from "./space-sets.ts";
import { holdsPointer, Usage } from "./usage.ts";

/** Further combinations share one instance. */
const MAX_INSTANCES = 32;
/** A struct value with more fields than this has one cell for them all. */
const MAX_LANES = 64;

const FROM_HOST = SPACE_BIT.global | NULL;
const READ_ONLY_SPACES = SPACE_BIT.parameter | SPACE_BIT.constant;

interface Cell {
  set: SpaceSet;
  readers: Task[];
}

interface Task {
  readonly instance: Instance;
  readonly instruction: Instruction;
  queued: boolean;
}

/** What all the instances of a function have in common. */
interface Outline {
  /** The instructions that make, move or publish addresses. */
  readonly instructions: Instruction[];
  readonly integers: Set<Value>;
  /** For an access, by operand: the private objects that it reaches, if nothing else can. */
  readonly enclosed: Map<Instruction, Group[]>;
  readonly instances: Map<string, Instance>;
}

export interface Instance {
  readonly fn: IrFunction;
  readonly outline: Outline;
  /** A kernel as the host launches it, or a function as it is called through pointers. Its signature cannot change. */
  readonly isRoot: boolean;
  readonly callees: Map<Instruction, Instance>;
  readonly values: (Cell | undefined)[];
  readonly returned: (Cell | undefined)[];
  readonly objects: Map<Group, Cell>;
  /** What this instance and its callees put in the pool. */
  readonly published: Cell;
  /** What the pool may hold while it runs. */
  readonly visible: Cell;
}

export class SpaceAnalysis implements IntegerFacts {
  readonly roots: Instance[] = [];
  /** For remarks: the first instruction in each function to publish an address of a new kind. */
  readonly publishers = new Map<IrFunction, Instruction>();
  private readonly context: PassContext;
  private readonly ignored: SpaceSet;
  private readonly host: SpaceSet;
  /** What memory holds when a kernel starts. */
  private readonly initial: SpaceSet;
  private readonly addressTaken: Instance[] = [];
  private readonly outlines = new Map<IrFunction, Outline>();
  private readonly sharedTables = new Map<Value | undefined, Cell>();
  private readonly queue: Task[] = [];
  private task!: Task;

  /** Callees get no instances of their own for pointers into the `ignored` spaces. */
  constructor(context: PassContext, graph: CallGraph, ignored: SpaceSet = 0) {
    this.context = context;
    this.ignored = ignored;
    this.host = this.initial = context.options.coerce === "none" ? ANYWHERE : FROM_HOST;
    for (const { initializer } of context.module.globals) {
      for (const { target } of initializer?.relocations ?? []) {
        if (target.op === "global") this.initial |= SPACE_BIT[spaceOf(target)];
      }
    }
    for (const table of findSharedTables(context.module)) this.sharedTables.set(table, createCell());
    for (const fn of context.module.functions) {
      const { addressTaken, callers } = graph.nodeOf(fn);
      if (!fn.kernel && !addressTaken && callers.some(({ caller }) => caller !== fn)) continue;
      const root = this.instantiate(fn, "root", true);
      this.roots.push(root);
      if (addressTaken) this.addressTaken.push(root);
      root.visible.set = fn.kernel || addressTaken ? this.initial : ANYWHERE;
      // A kernel's plain pointers are a matter for `--coerce`, which has left its casts.
      for (const parameter of fn.parameters) {
        const isFromHost = fn.kernel ? parameter.type.kind !== "pointer" : addressTaken;
        this.define(root, parameter, isFromHost ? this.host : ANYWHERE);
      }
    }
    for (const task of this.queue) {
      task.queued = false;
      this.task = task;
      this.evaluate(task.instance, task.instruction);
    }
  }

  of(value: Value, lane = 0): SpaceSet {
    if (value.op === "undef") return 0;
    if (value.type.kind === "pointer") {
      if (value.op === "constant") return NULL;
      if (value.op === "function" || value.type !== POINTER.generic) return SPACE_BIT[spaceOf(value)];
    } else if (!holdsPointer(value.type)) {
      if (!this.task.instance.outline.integers.has(value)) return NUMBER;
      return this.read(cellOf(this.task.instance, value, 0));
    }
    return this.read(cellOf(this.task.instance, value, lane));
  }

  visible(): SpaceSet {
    return this.read(this.task.instance.visible);
  }

  private evaluate(instance: Instance, instruction: Instruction): void {
    const { operands, type } = instruction;
    const result = (set: SpaceSet): void => this.define(instance, instruction, set);
    if (instance.outline.integers.has(instruction) && !holdsPointer(type)) {
      if (instruction.op === "asm" || effectsOf(instruction) & Effect.Observable) this.publishOperands(instruction);
      return this.grow(cellOf(instance, instruction, 0), evaluateInteger(instruction, this));
    }
    switch (instruction.op) {
      case "addrspacecast":
        return result(this.of(operands[0]) | (mayBeNull(instruction) ? NULL : movementFromVariable(operands[0])));
      case "gep":
        // An offset from null is how an integer becomes a pointer without saying so.
        return result(operands[0].op === "constant" ? ANYWHERE : this.of(operands[0]) | movementOf(instruction));
      case "inttoptr": {
        const set = this.of(operands[0]);
        return result((set | (set & (NUMBER | SCRAMBLED) ? this.visible() : 0)) & ANYWHERE);
      }
      case "phi":
      case "select":
        return this.defineLanes(instruction, (lane) =>
          operands.reduce((set, value) => (value.type === type ? set | this.of(value, lane) : set), 0),
        );
      case "insertvalue":
        if (!holdsPointer(operands[1].type)) this.publish(this.ofAllLanes(operands[1]));
        return this.defineLanes(instruction, (lane) => {
          if (laneCount(type) === 1) return this.of(operands[0]) | this.ofAllLanes(operands[1]);
          return lane === instruction.detail ? this.ofAllLanes(operands[1]) : this.of(operands[0], lane);
        });
      case "extractvalue":
        return result(this.of(operands[0], laneCount(operands[0].type) === 1 ? 0 : instruction.detail));
      case "load":
        if (holdsPointer(type)) return result(this.contents(instruction, 0) & ANYWHERE);
        return this.publish(this.contents(instruction, 0));
      case "store":
      case "memset":
        return this.write(instruction, this.stored(operands[1]));
      case "memcpy":
        return this.write(instruction, this.contents(instruction, 1));
      case "lifetime":
        return;
      case "call":
        return this.call(instance, instruction);
      case "ret":
        if (instance.isRoot || !holdsPointer(operands[0].type)) return this.publishOperands(instruction);
        for (let lane = laneCount(operands[0].type) - 1; lane >= 0; lane--) {
          this.grow((instance.returned[lane] ??= createCell()), this.of(operands[0], lane));
        }
        return;
      default:
        this.publishOperands(instruction);
        return result(instruction.op === "asm" ? ANYWHERE : this.visible() & ANYWHERE);
    }
  }

  private call(caller: Instance, call: Instruction<"call">): void {
    const [callee, ...args] = call.operands;
    if (callee.op !== "function") {
      for (const instance of this.addressTaken) if (takes(instance.fn, args)) this.enter(instance, args);
      return this.define(caller, call, this.visible() & ANYWHERE);
    }
    const sets = args.map((value) => (value.type === POINTER.generic ? this.of(value) & ALL_SPACES : ALL_SPACES));
    const key = sets.map((set) => (set === 0 || soleSpace(set & ~this.ignored) ? set : ALL_SPACES)).join();
    const { instances } = this.outlineOf(callee);
    const isPlain = !holdsPointer(call.type) && !args.some(({ type }) => holdsPointer(type));
    const root = isPlain ? instances.get("root") : undefined;
    const instance =
      root ?? this.instantiate(callee, instances.size < MAX_INSTANCES || instances.has(key) ? key : "rest");
    caller.callees.set(call, instance);
    this.enter(instance, args);
    if (holdsPointer(call.type))
      this.defineLanes(call, (lane) => this.read((instance.returned[lane] ??= createCell())));
  }

  private enter(callee: Instance, args: Value[]): void {
    args.forEach((value, index) => {
      if (!holdsPointer(value.type)) return this.publish(this.of(value));
      for (let lane = laneCount(value.type) - 1; lane >= 0; lane--) {
        this.grow(cellOf(callee, callee.fn.parameters[index], lane), this.of(value, lane));
      }
    });
    const { published, visible } = this.task.instance;
    this.grow(published, this.read(callee.published));
    this.grow(visible, callee.published.set);
    this.grow(callee.visible, this.visible());
  }

  /** What the bytes that an access reads may be, taken as a pointer. */
  private contents(access: Instruction, operand: number): SpaceSet {
    const cell = this.enclosedCell(access, operand);
    if (cell) return this.read(cell);
    const spaces = this.of(access.operands[operand]) & ALL_SPACES;
    if (spaces & ~READ_ONLY_SPACES) return this.visible();
    return spaces & SPACE_BIT.constant ? this.initial : this.host;
  }

  /** What `value` may be, if it is stored and then loaded as a pointer. */
  private stored(value: Value): SpaceSet {
    if (value.op === "constant" && Number(value.value) === 0) return NULL;
    const set = this.ofAllLanes(value);
    return set & (NUMBER | SCRAMBLED) ? set | this.visible() : set;
  }

  private write(access: Instruction, set: SpaceSet): void {
    const cell = this.enclosedCell(access, 0);
    if (cell) this.grow(cell, set);
    else this.publish(set);
  }

  private enclosedCell(access: Instruction, operand: number): Cell | undefined {
    const { outline, objects } = this.task.instance;
    const group = outline.enclosed.get(access)?.[operand];
    if (group && !objects.has(group)) objects.set(group, createCell());
    return group ? objects.get(group) : this.sharedTableOf(access);
  }

  private sharedTableOf({ op, operands }: Instruction): Cell | undefined {
    const mayHaveOne = this.sharedTables.size > 0 && (op === "load" || op === "store");
    return mayHaveOne ? this.sharedTables.get(sharedVariableOf(operands[0])) : undefined;
  }

  private publishOperands({ op, operands }: Instruction): void {
    // The pointer that an atomic goes through stays where it is, as do those that an intrinsic is shown.
    const first = op === "atomicrmw" || op === "cmpxchg" ? 1 : 0;
    for (const value of operands.slice(first)) {
      if (op !== "intrinsic" || value.type.kind !== "pointer") this.publish(this.ofAllLanes(value));
    }
  }

  private publish(set: SpaceSet): void {
    const { instance, instruction } = this.task;
    const addresses = set & (ANYWHERE | SCRAMBLED);
    if (addresses & ALL_SPACES & ~this.initial && !this.publishers.has(instance.fn))
      this.publishers.set(instance.fn, instruction);
    this.grow(instance.published, addresses);
    this.grow(instance.visible, addresses);
  }

  private ofAllLanes(value: Value): SpaceSet {
    // A pointer of a specific type can be loaded back only as that type.
    if (value.type.kind === "pointer" && value.type !== POINTER.generic) return 0;
    if (value.op === "function") return SPACE_BIT.global;
    let set = 0;
    for (let lane = laneCount(value.type) - 1; lane >= 0; lane--) set |= this.of(value, lane);
    return set;
  }

  private define(instance: Instance, value: Value, set: SpaceSet): void {
    if (!holdsPointer(value.type)) return;
    for (let lane = laneCount(value.type) - 1; lane >= 0; lane--) this.grow(cellOf(instance, value, lane), set);
  }

  private defineLanes(instruction: Instruction, setOf: (lane: number) => SpaceSet): void {
    for (let lane = laneCount(instruction.type) - 1; lane >= 0; lane--) {
      this.grow(cellOf(this.task.instance, instruction, lane), setOf(lane));
    }
  }

  private read(cell: Cell): SpaceSet {
    if (cell.readers.at(-1) !== this.task) cell.readers.push(this.task);
    return cell.set;
  }

  private grow(cell: Cell, set: SpaceSet): void {
    if (!(set & ~cell.set)) return;
    cell.set |= set;
    for (const task of cell.readers) {
      if (!task.queued) this.queue.push(task);
      task.queued = true;
    }
    cell.readers.length = 0;
  }

  private instantiate(fn: IrFunction, key: string, isRoot = false): Instance {
    const outline = this.outlineOf(fn);
    const known = outline.instances.get(key);
    if (known) return known;
    const instance: Instance = {
      fn,
      outline,
      isRoot,
      callees: new Map(),
      values: emptyTable(fn.valueCount),
      returned: [],
      objects: new Map(),
      published: createCell(),
      visible: createCell(),
    };
    outline.instances.set(key, instance);
    for (const instruction of outline.instructions) this.queue.push({ instance, instruction, queued: true });
    return instance;
  }

  private outlineOf(fn: IrFunction): Outline {
    let outline = this.outlines.get(fn);
    const usesTable = (access: Instruction): boolean => this.sharedTableOf(access) !== undefined;
    if (!outline) this.outlines.set(fn, (outline = createOutline(fn, this.context, usesTable)));
    return outline;
  }
}

/** The roots, then the instances that are really called. Others served a call only while its arguments' sets grew. */
export function calledInstances(roots: Instance[]): Set<Instance> {
  const called = new Set(roots);
  for (const { callees } of called) for (const callee of callees.values()) called.add(callee);
  return called;
}

/** Of a generic pointer, once the analysis is complete. */
export function spacesIn(instance: Instance, pointer: Value): SpaceSet {
  return instance.values[pointer.id]?.set ?? 0;
}

export function returnedSpaces(instance: Instance): SpaceSet {
  return instance.returned[0]?.set ?? 0;
}

function createOutline(fn: IrFunction, { target }: PassContext, usesTable: (access: Instruction) => boolean): Outline {
  const all = instructionsOf(fn);
  const integers = addressIntegers(fn, all.filter(revealsAddress));
  const enclosed = new Map<Instruction, Group[]>();
  const isAddress = (value: Value): boolean =>
    value.type === POINTER.generic ||
    (value.type.kind !== "pointer" && (holdsPointer(value.type) || integers.has(value)));
  const movesAddress = (access: Instruction): boolean =>
    access.op === "load" ? isAddress(access) : access.op === "store" && isAddress(access.operands[1]);

  if (hasAlloca(fn) && all.some(movesAddress)) {
    for (const group of groupsOf(new ObjectAnalysis(fn, allocasOf(fn), target).objects)) {
      if (group.usage & (Usage.Escapes | Usage.Mixed | Usage.Passed | Usage.Returned)) continue;
      for (const { user, operand, summary } of group.webs.flatMap((web) => web.uses)) {
        if (!(summary.usage & (Usage.Reads | Usage.Writes))) continue;
        if (!enclosed.has(user)) enclosed.set(user, []);
        enclosed.get(user)![operand] = group;
      }
    }
  }
  const matters = (instruction: Instruction): boolean => {
    const { op, operands } = instruction;
    if (op === "call" || isAddress(instruction) || enclosed.has(instruction) || movesAddress(instruction)) return true;
    if (op === "load" || op === "store" || op === "memcpy" || op === "switch") return usesTable(instruction);
    return (op === "asm" || effectsOf(instruction) !== Effect.None) && operands.some(isAddress);
  };
  return { instructions: all.filter(matters), integers, enclosed, instances: new Map() };
}

/** A call through a pointer may reach any function that has its address taken and these parameters. */
function takes({ parameters }: IrFunction, args: Value[]): boolean {
  return parameters.length === args.length && parameters.every(({ type }, index) => type === args[index].type);
}

function createCell(): Cell {
  return { set: 0, readers: [] };
}

function cellOf({ fn, values }: Instance, value: Value, lane: number): Cell {
  return (values[lane * fn.valueCount + value.id] ??= createCell());
}

/** Each field of a struct value has a cell, so that a function can return pointers into two spaces. */
function laneCount(type: Type): number {
  return type.kind === "struct" && type.fields.length <= MAX_LANES ? Math.max(type.fields.length, 1) : 1;
}

function movementOf(pointer: Value): SpaceSet {
  const { offset, indices } = decomposeAddress(pointer);
  return indices.reduce(
    (set, { index, stride }) => set | movedBy(stride) | (index.op === "zext" ? 0 : LOWERED),
    movedBy(offset),
  );
}

/** For a pointer that an earlier inference has made specific, and that has no cell. */
function movementFromVariable(pointer: Value): SpaceSet {
  const { op } = underlyingObject(pointer);
  return op === "alloca" || op === "global" ? movementOf(pointer) : LOWERED | ODD;
}

function mayBeNull(cast: Instruction): boolean {
  const { op } = underlyingObject(cast);
  return !(cast.flags & Flag.NonNull) && op !== "alloca" && op !== "global";
}
