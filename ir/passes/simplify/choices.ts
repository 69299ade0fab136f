/**
 * Accesses through a pointer that chooses between variables, as `std::max` returns, would keep those variables in
 * memory. They become accesses to both, and a choice between values:
 *
 *     load (select %c, %a, %b)      =>      select %c, (load %a), (load %b)
 */
import { decomposeAddress, underlyingObject } from "../../analysis/address.ts";
import { isPlainAccess } from "../../analysis/alias.ts";
import { isAlwaysReadable } from "../../analysis/speculation.ts";
import { undef } from "../../create.ts";
import { type Instruction, spaceOf, type Value } from "../../ir.ts";
import { sizeOf, type Type, VOID } from "../../types.ts";
import type { Simplifier } from "./simplifier.ts";

const MAX_NESTED_CHOICES = 4;

export class Choices {
  private readonly simplifier: Simplifier;
  /** The latest load through each generic pointer, which shows that another cannot fault. */
  private readonly loads = new Map<Value, Instruction<"load">>();

  constructor(simplifier: Simplifier) {
    this.simplifier = simplifier;
  }

  load(load: Instruction<"load">): Value | undefined {
    const { simplifier } = this;
    const { type, detail } = load;
    if (spaceOf(load.operands[0]) === "generic") this.loads.set(load.operands[0], load);
    const choice = this.choiceAt(load, type, (pointer, bytes) => this.isReadable(pointer, bytes, detail.align));
    if (!choice) return undefined;
    const [condition, first, second] = choice;
    return simplifier.select(
      condition,
      simplifier.load(type, first, detail.align),
      simplifier.load(type, second, detail.align),
    );
  }

  /** No other thread can see that a private variable is written with the value that it had. */
  store(store: Instruction<"store">): Value | undefined {
    const { simplifier } = this;
    const { align } = store.detail;
    const value = store.operands[1];
    const choice = this.choiceAt(
      store,
      value.type,
      (pointer, bytes) => isPrivate(pointer) && isAlwaysReadable(pointer, bytes, align),
    );
    if (!choice) return undefined;
    const [condition, first, second] = choice;
    simplifier.store(first, simplifier.select(condition, value, simplifier.load(value.type, first, align)), align);
    simplifier.store(second, simplifier.select(condition, simplifier.load(value.type, second, align), value), align);
    return undef(VOID);
  }

  /** The condition and the two addresses, if every address that may be chosen is safe and some are private. */
  private choiceAt(
    access: Instruction<"load" | "store">,
    type: Type,
    isSafe: (pointer: Value, bytes: number) => boolean,
  ): Value[] | undefined {
    const { simplifier } = this;
    const [pointer] = access.operands;
    if (underlyingObject(pointer).op !== "select" || !isPlainAccess(access)) return undefined;
    const { base, offset, indices } = decomposeAddress(pointer);
    if (base.op !== "select" || indices.length > 0 || offset < 0 || offset % access.detail.align !== 0)
      return undefined;
    const alternatives = alternativesOf(base, MAX_NESTED_CHOICES);
    const bytes = offset + sizeOf(type, simplifier.target);
    if (alternatives.some(({ op }) => op === "select")) return undefined;
    if (!alternatives.some(isPrivate) || !alternatives.every((each) => isSafe(each, bytes))) return undefined;
    const [condition, first, second] = base.operands;
    return [condition, simplifier.offset(first, offset), simplifier.offset(second, offset)];
  }

  private isReadable(pointer: Value, bytes: number, align: number): boolean {
    const earlier = this.loads.get(pointer);
    const covers = earlier && sizeOf(earlier.type, this.simplifier.target) >= bytes && earlier.detail.align >= align;
    return (covers && this.simplifier.comesAfter(earlier.block)) || isAlwaysReadable(pointer, bytes, align);
  }
}

function isPrivate(pointer: Value): boolean {
  return underlyingObject(pointer).op === "alloca";
}

function alternativesOf(pointer: Value, depth: number): Value[] {
  if (pointer.op !== "select" || depth === 0) return [pointer];
  return [...alternativesOf(pointer.operands[1], depth - 1), ...alternativesOf(pointer.operands[2], depth - 1)];
}
