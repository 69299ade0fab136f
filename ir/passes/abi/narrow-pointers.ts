/**
 * The rewriting half of address-space inference.
 *
 * It starts from the uses that gain by a specific pointer, and works backwards. A `gep`, phi or select gets a twin in
 * the specific space, and what still wants the generic pointer gets a cast of the twin. Any other source, such as a
 * load, stays as it is and is cast once.
 */
import type { AddressSpace, Target } from "../../../support/target.ts";
import { constant, undef, zero } from "../../create.ts";
import { replace } from "../../edit.ts";
import { Flag, type Instruction, type IrFunction, type Local, type Parameter, spaceOf, type Value } from "../../ir.ts";
import { AS_SIGNED, isEquality } from "../../predicates.ts";
import { emptyTable } from "../../tables.ts";
import { I1, I64, integerType, POINTER } from "../../types.ts";
import { ALL_SPACES, NULL, soleSpace, SPACE_BIT, type SpaceSet } from "./analysis/space-sets.ts";
import { relatesAddresses } from "./analysis/usage.ts";
import { Patch } from "./patch.ts";

const { global, shared, private: private_ } = SPACE_BIT;
const STORABLE = global | shared | private_;
const ATOMIC = global | shared;

const SPACE_TESTS: Partial<Record<string, AddressSpace>> = {
  "is.global": "global",
  "is.shared": "shared",
  "is.private": "private",
};

export class Narrowing {
  private readonly fn: IrFunction;
  private readonly target: Target;
  /** By id, for each generic pointer. */
  private readonly sets: SpaceSet[];
  private readonly allowed: SpaceSet;
  private readonly patch: Patch;
  private readonly narrowed: (Value | undefined)[];
  /** Twins whose operands are still those of their originals. */
  private readonly unfinished: Instruction[] = [];
  private changed = false;

  constructor(fn: IrFunction, target: Target, sets: SpaceSet[], allowed: SpaceSet) {
    this.fn = fn;
    this.target = target;
    this.sets = sets;
    this.allowed = allowed;
    this.patch = new Patch(fn);
    this.narrowed = emptyTable(fn.valueCount);
  }

  /** The body still uses `original`, which has left the signature in favour of `specific`. */
  bindParameter(original: Parameter, specific: Parameter): void {
    this.supersede(original, specific);
  }

  /** Every function must have its final signature by now. Returns whether anything changed. */
  run(): boolean {
    for (const block of this.fn.blocks) {
      for (const call of block.instructions) if (call.op === "call") this.narrowResult(call);
    }
    for (const block of this.fn.blocks) for (const instruction of block.instructions) this.visit(instruction);
    for (const twin of this.unfinished) {
      const space = spaceOf(twin);
      twin.operands = twin.operands.map((value) => (value.type.kind === "pointer" ? this.narrow(value, space) : value));
    }
    if (this.changed) this.patch.apply();
    return this.changed;
  }

  private visit(instruction: Instruction): void {
    const { operands } = instruction;
    switch (instruction.op) {
      case "load":
        return this.narrowAccess(instruction, 0, ALL_SPACES);
      case "store":
      case "memset":
        return this.narrowAccess(instruction, 0, STORABLE);
      case "memcpy":
        this.narrowAccess(instruction, 0, STORABLE);
        return this.narrowAccess(instruction, 1, ALL_SPACES);
      case "atomicrmw":
      case "cmpxchg":
        return this.narrowAccess(instruction, 0, ATOMIC);
      case "icmp":
        return this.narrowComparison(instruction);
      case "sub":
        return this.narrowDifference(instruction);
      case "intrinsic":
        return this.foldSpaceTest(instruction);
      case "addrspacecast":
        if (isDerived(operands[0]) && this.spaceFor(this.setOf(operands[0])) === spaceOf(instruction)) {
          replace(instruction, this.narrow(operands[0], spaceOf(instruction)));
        }
        return;
      case "call":
        if (operands[0].op !== "function") return this.undoCoercion(instruction);
        for (const [index, parameter] of operands[0].parameters.entries()) {
          if (operands[index + 1].type === parameter.type) continue;
          operands[index + 1] = this.narrow(operands[index + 1], spaceOf(parameter));
        }
        return;
      case "ret":
        if (this.fn.returnType.kind === "pointer") operands[0] = this.narrow(operands[0], this.fn.returnType.space);
        return;
      default:
        return;
    }
  }

  private narrowResult(call: Instruction<"call">): void {
    const callee = call.operands[0];
    if (callee.op !== "function" || callee.returnType === call.type) return;
    // The two share their operands, which `visit` goes on to narrow.
    this.supersede(call, this.patch.before(call).emit("call", callee.returnType, call.operands, undefined, call.flags));
  }

  /** The coercion of a kernel's pointers cannot know which of them are functions. */
  private undoCoercion({ operands }: Instruction<"call">): void {
    const global = operands[0].op === "addrspacecast" ? operands[0].operands[0] : undefined;
    if (global?.op !== "addrspacecast") return;
    operands[0] = global.operands[0];
    this.changed = true;
  }

  private narrowAccess({ operands }: Instruction, operand: number, legal: SpaceSet): void {
    if (operands[operand].type !== POINTER.generic) return;
    const set = this.setOf(operands[operand]);
    // An access through nothing but null never runs, so any space will do.
    const space = set & ALL_SPACES ? this.spaceFor(set) : "global";
    if (space && SPACE_BIT[space] & legal) operands[operand] = this.narrow(operands[operand], space);
  }

  private narrowComparison(comparison: Instruction<"icmp">): void {
    const space = this.commonSpace(comparison.operands, isEquality(comparison.detail));
    if (!space) return;
    comparison.operands = comparison.operands.map((pointer) => this.narrow(pointer, space));
    // An array may start at address 0 of its space, and a loop that walks down it stops one element below.
    if (space !== "global") comparison.detail = AS_SIGNED[comparison.detail];
  }

  private narrowDifference(difference: Instruction<"sub">): void {
    if (difference.type !== I64 || !relatesAddresses(difference)) return;
    const pointers = difference.operands.map((address) => (address as Instruction).operands[0]);
    const space = this.commonSpace(pointers, false);
    if (!space) return;
    const builder = this.patch.before(difference);
    // Two addresses in one argument are never far apart.
    const type = integerType(space === "parameter" ? 32 : this.target.spaces[space].pointerBits);
    const [left, right] = pointers.map((pointer) => builder.cast("ptrtoint", this.narrow(pointer, space), type));
    replace(difference, builder.cast("sext", builder.binary("sub", left, right), I64));
  }

  /** The space in which to relate two pointers, if that saves a cast. */
  private commonSpace(pointers: Value[], toleratesNull: boolean): AddressSpace | undefined {
    if (pointers.some(({ type }) => type !== POINTER.generic)) return undefined;
    if (!pointers.some((pointer) => isDerived(pointer) || (pointer.id >= 0 && this.narrowed[pointer.id])))
      return undefined;
    const set = this.setOf(pointers[0]) | this.setOf(pointers[1]);
    const space = this.spaceFor(set);
    return space && (toleratesNull || !(set & NULL) || space === "global") ? space : undefined;
  }

  private foldSpaceTest(test: Instruction<"intrinsic">): void {
    const tested = SPACE_TESTS[test.detail.name];
    if (!tested) return;
    const set = this.setOf(test.operands[0]);
    const space = this.spaceFor(set);
    // Whatever is neither shared nor private may count as global: null does, and constants and parameters may.
    if (!space || !(SPACE_BIT[space] & STORABLE) || (set & NULL && space !== "global")) return;
    replace(test, constant(I1, Number(space === tested)));
    this.changed = true;
  }

  private setOf(pointer: Value): SpaceSet {
    if (pointer.op === "constant") return NULL;
    if (pointer.op === "undef") return 0;
    return pointer.id < 0 || pointer.type !== POINTER.generic ? ALL_SPACES : this.sets[pointer.id];
  }

  private spaceFor(set: SpaceSet): AddressSpace | undefined {
    return set & ALL_SPACES & ~this.allowed ? undefined : soleSpace(set);
  }

  /** `pointer` is null or points into `space`. */
  private narrow(pointer: Value, space: AddressSpace): Value {
    const type = POINTER[space];
    if (pointer.type === type) return pointer;
    this.changed = true;
    if (pointer.op === "undef") return undef(type);
    if (!(this.setOf(pointer) & ALL_SPACES)) return zero(type);
    const local = pointer as Local;
    if (local.op === "addrspacecast" && local.operands[0].type === type) return local.operands[0];
    const known = this.narrowed[local.id];
    if (known) return known;
    if (local.op !== "gep" && local.op !== "phi" && local.op !== "select") {
      const cast = this.patch.after(local).cast("addrspacecast", local, type, this.castFlags(local));
      return (this.narrowed[local.id] = cast);
    }
    const { op, operands, detail, flags, targets } = local;
    const twin = this.patch.before(local).emit(op, type, operands, detail, flags, [...targets]) as Instruction;
    this.unfinished.push(twin);
    this.supersede(local, twin);
    return twin;
  }

  private supersede(generic: Local, specific: Value): void {
    this.narrowed[generic.id] = specific;
    replace(generic, this.patch.after(generic).cast("addrspacecast", specific, generic.type, this.castFlags(generic)));
    this.changed = true;
  }

  private castFlags(generic: Value): number {
    return this.setOf(generic) & NULL ? 0 : Flag.NonNull;
  }
}

/** Whether narrowing it takes no cast of its own. */
function isDerived({ op }: Value): boolean {
  return op === "addrspacecast" || op === "gep" || op === "phi" || op === "select";
}
