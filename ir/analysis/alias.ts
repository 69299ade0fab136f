/**
 * Which instructions may read or write a piece of memory.
 *
 * Every pointer has an origin: the variable, parameter or loaded pointer that it was derived from. Two accesses are
 * apart if their spaces differ, if their origins are different objects, if one's origin never escapes and so cannot be
 * the other's, or if their offsets from one base do not overlap. A `__restrict__` parameter counts as an object.
 *
 * Other threads act at barriers and fences, which therefore read and write all memory but the thread's own, whether or
 * not it is `__restrict__`.
 */
import type { AddressSpace, Target } from "../../support/target.ts";
import { Effect } from "../intrinsics.ts";
import { Flag, type Instruction, type IrFunction, spaceOf, type Value } from "../ir.ts";
import { effectsOf } from "../opcodes.ts";
import { emptyTable } from "../tables.ts";
import { sizeOf } from "../types.ts";
import { type Address, decomposeAddress, haveSameVariablePart, smallConstant, underlyingObject } from "./address.ts";

export interface Location {
  readonly pointer: Value;
  /** In bytes; infinite if it is not known. */
  readonly size: number;
  readonly address: Address;
  /** Absent if it may be anything. */
  readonly origin: Value | undefined;
  readonly space: AddressSpace;
}

const MAX_OPTIMISTIC_ROUNDS = 3;

/** Stays right, though it grows less sharp, while values are replaced by equal ones. */
export class AliasAnalysis {
  private readonly target: Target;
  /** By value id. */
  private readonly origins: (Value | undefined)[];
  private readonly locations: (Location | undefined)[];
  private readonly escaped = new Set<Value>();
  private readonly firstNewId: number;

  constructor(fn: IrFunction, target: Target) {
    this.target = target;
    this.firstNewId = fn.valueCount;
    this.origins = emptyTable(fn.valueCount);
    this.locations = emptyTable(fn.valueCount);
    // A phi is taken to have the origin of its first operand, until its others show that it is an origin itself.
    const mixed = new Set<Value>();
    for (let round = 0; ; round++) {
      const phis = this.trace(fn, (phi) => round === MAX_OPTIMISTIC_ROUNDS || mixed.has(phi));
      const wrong = phis.filter((phi) => this.originOf(phi) !== phi && !this.sharedOrigin(phi.operands));
      for (const phi of wrong) mixed.add(phi);
      if (wrong.length > 0) continue;
      for (const phi of phis) if (this.originOf(phi) === phi) for (const operand of phi.operands) this.escape(operand);
      return;
    }
  }

  /** What a load, a store or an atomic accesses, or what a `memcpy`, a `memset` or a lifetime's mark writes. */
  locationOf(access: Instruction): Location {
    const { op, type, operands, id } = access;
    const known = this.locations[id];
    if (known?.pointer === operands[0]) return known;
    if (op === "lifetime") return (this.locations[id] = this.locate(operands[0], Infinity));
    const isBlock = op === "memcpy" || op === "memset";
    const size = isBlock ? smallConstant(operands[2]) : sizeOf(op === "store" ? operands[1].type : type, this.target);
    return (this.locations[id] = this.locate(operands[0], size ?? Infinity));
  }

  originOf(pointer: Value): Value | undefined {
    const old = pointer.id >= this.firstNewId ? underlyingObject(pointer) : pointer;
    return old.id >= this.firstNewId ? undefined : ((old.id >= 0 ? this.origins[old.id] : undefined) ?? old);
  }

  /** Whether the value is an alloca that only the instructions that name it can reach. */
  isConfined(origin: Value | undefined): boolean {
    return origin?.op === "alloca" && !this.escaped.has(origin);
  }

  /** The source of a `memcpy`, or else `locationOf`. */
  sourceOf(access: Instruction): Location {
    return access.op === "memcpy"
      ? this.locate(access.operands[1], this.locationOf(access).size)
      : this.locationOf(access);
  }

  mayWrite(instruction: Instruction, location: Location): boolean {
    if (!(effectsOf(instruction) & Effect.Writes) || isReadOnly(location)) return false;
    return hasLocation(instruction)
      ? this.mayAlias(this.locationOf(instruction), location)
      : this.mayReach(instruction, location);
  }

  mayRead(instruction: Instruction, location: Location): boolean {
    if (!(effectsOf(instruction) & Effect.Reads)) return false;
    return hasLocation(instruction)
      ? this.mayAlias(this.sourceOf(instruction), location)
      : this.mayReach(instruction, location);
  }

  mayAlias(first: Location, second: Location): boolean {
    if (first.space !== second.space && first.space !== "generic" && second.space !== "generic") return false;
    if (first.address.base === second.address.base) return mayOverlap(first, second);
    if (!first.origin || !second.origin || first.origin === second.origin) return true;
    return !this.isApart(first.origin, second.origin) && !this.isApart(second.origin, first.origin);
  }

  /** For an instruction that is not tied to one location. */
  private mayReach(instruction: Instruction, { space, origin }: Location): boolean {
    const isBarrier = instruction.op === "intrinsic" && effectsOf(instruction) & Effect.Convergent;
    if (instruction.op === "fence" || isBarrier) return space !== "private";
    return !this.isConfined(origin) || instruction.operands.some((operand) => this.originOf(operand) === origin);
  }

  private isApart(origin: Value, other: Value): boolean {
    // All `extern __shared__` arrays start at one address.
    if (origin.op === "global")
      return other.op === "global" && (origin.linkage !== "dynamic" || other.linkage !== "dynamic");
    if (origin.op !== "alloca" && !(origin.op === "parameter" && origin.noAlias)) return false;
    return other.op === "alloca" || other.op === "global" || other.op === "parameter" || !this.escaped.has(origin);
  }

  private locate(pointer: Value, size: number): Location {
    const address = decomposeAddress(pointer, true);
    const origin = this.originOf(address.base);
    const space = spaceOf(spaceOf(pointer) === "generic" ? (origin ?? pointer) : pointer);
    return { pointer, size, address, origin, space };
  }

  /** Null has every origin, since it is never accessed. */
  private sharedOrigin(pointers: Value[]): Value | undefined {
    const origins = pointers.filter(isAddress).map((pointer) => this.originOf(pointer));
    return origins.every((origin) => origin === origins[0]) ? origins[0] : undefined;
  }

  private escape(pointer: Value): void {
    this.escaped.add(this.originOf(pointer)!);
  }

  /** Finds origins and escapes in one walk. Returns the phis of pointers. */
  private trace(fn: IrFunction, isMixed: (phi: Instruction) => boolean): Instruction[] {
    const { origins } = this;
    const phis: Instruction[] = [];
    this.escaped.clear();
    for (const block of fn.blocks) {
      for (const instruction of block.instructions) {
        const { op, id, type, operands } = instruction;
        if (op === "gep" || op === "addrspacecast") origins[id] = this.originOf(operands[0]);
        else if (op === "phi" && type.kind === "pointer") {
          const first = operands[instruction.targets.indexOf(block.predecessors[0])];
          origins[id] = isMixed(instruction) || !isAddress(first) ? instruction : this.originOf(first);
          phis.push(instruction);
        } else if (op === "select" && type.kind === "pointer" && (origins[id] = this.sharedOrigin(operands.slice(1)))) {
          continue;
        } else if (op !== "icmp" && !isPrint(instruction)) {
          const addresses = op === "memcpy" ? 2 : hasLocation(instruction) ? 1 : 0;
          for (let index = addresses; index < operands.length; index++) {
            if (operands[index].type.kind === "pointer") this.escape(operands[index]);
          }
        }
      }
    }
    return phis;
  }
}

function isAddress({ op }: Value): boolean {
  return op !== "constant" && op !== "undef";
}

/** It reads its buffer of arguments, and keeps no pointer to it. */
function isPrint(instruction: Instruction): boolean {
  return instruction.op === "intrinsic" && instruction.detail.name === "printf";
}

/** An exchange is how a lock is taken or released, so it orders other accesses as a fence does. */
function hasLocation(instruction: Instruction): boolean {
  const { op } = instruction;
  if (instruction.op === "atomicrmw") return instruction.detail.operator !== "xchg";
  return op === "load" || op === "store" || op === "memcpy" || op === "memset" || op === "lifetime";
}

export function isReadOnly({ space, origin }: Location): boolean {
  return space === "constant" || space === "parameter" || (origin?.op === "global" && origin.immutable);
}

/** A load or a store that may be moved, merged or dropped. */
export function isPlainAccess({ op, flags }: Instruction): boolean {
  return (op === "load" || op === "store") && !(flags & Flag.Volatile);
}

export function isPlainGlobalLoad(instruction: Instruction): boolean {
  return instruction.op === "load" && isPlainAccess(instruction) && spaceOf(instruction.operands[0]) === "global";
}

/** For addresses with one base. Different indices still keep `a[i].x` apart from `a[j].y`. */
function mayOverlap(first: Location, second: Location): boolean {
  const distance = second.address.offset - first.address.offset;
  if (haveSameVariablePart(first.address, second.address)) return distance < first.size && -distance < second.size;
  // Only a power of two survives the wrapping of addresses.
  let strides = 0;
  for (const { stride } of first.address.indices) strides |= stride;
  for (const { stride } of second.address.indices) strides |= stride;
  const period = strides & -strides;
  const phase = distance & (period - 1);
  return period <= 0 || phase < first.size || period - phase < second.size;
}
