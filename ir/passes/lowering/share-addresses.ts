/**
 * Computes an address from one that has been accessed already, where the distance between them is simple. A constant
 * is free, as part of the access, and shows the vectoriser what is adjacent; a multiple of one value is a single
 * instruction. So the neighbours in a stencil, or the copies in an unrolled loop, share the costly part.
 *
 *     load (gep %u, %y * %n + (%x - 1), 8)            %p = gep %u, %y * %n + (%x - 1), 8;  load %p
 *     load (gep %u, %y * %n + (%x + 1), 8)     =>     load (%p + 16)
 *     load (gep %u, (%y + 1) * %n + %x, 8)            load ((gep %p, %n, 8) + 8)
 *
 * The usual way is to pull the constants out and compute the rest afresh, but that sum can overflow where the
 * program's own did not. An address that the program has accessed cannot have.
 */
import { DominatorTree } from "../../analysis/dominators.ts";
import { Facts } from "../../analysis/facts.ts";
import { Builder } from "../../builder.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, type Value } from "../../ir.ts";
import { I32, I64, type IntegerType } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { type LinearAddress, Linearizer, type Term } from "./linear-address.ts";

export const shareAddresses: Pass = { name: "share-addresses", scope: "function", run: rebaseAddresses };

/** A pointer that others can start from, wherever `block` dominates. */
interface Anchor {
  readonly pointer: Value;
  readonly address: LinearAddress;
  readonly block: Block;
}

function rebaseAddresses(fn: IrFunction, { target }: PassContext): boolean {
  const linearizer = new Linearizer(target, new Facts(fn, target));
  const dominators = new DominatorTree(fn);
  const anchors = new Anchors(dominators);
  const builder = new Builder(fn);
  let changed = false;

  const rebase = (access: Instruction): void => {
    const { base: pointer, offset } = peelOffset(access.operands[0]);
    const address = linearizer.linearize(pointer);
    builder.position = access.position;
    let anchor = anchors.find(address, access.block);
    if (!anchor) {
      anchor = (isCostly(pointer, access.block) && stepFromAnchor(builder, anchors, address)) || {
        pointer,
        address,
        block: access.block,
      };
      anchors.add(anchor);
    }
    if (anchor.pointer === pointer) return;
    access.operands[0] = builder.offset(anchor.pointer, address.offset + offset - anchor.address.offset);
    changed = true;
  };

  for (const block of dominators.preorder()) {
    if (!block.instructions.some(isAccess)) continue;
    for (const instruction of builder.rebuild(block)) {
      if (isAccess(instruction)) rebase(instruction);
      builder.keep(instruction);
    }
  }
  return changed;
}

function isAccess({ op }: Instruction): boolean {
  return op === "load" || op === "store" || op === "atomicrmw" || op === "cmpxchg";
}

/** A pointer without the constant that was added to it last. */
export function peelOffset(pointer: Value): { base: Value; offset: number } {
  if (pointer.op === "gep" && pointer.operands[1].op === "constant") {
    const offset = Number(pointer.operands[1].value) * pointer.detail.stride;
    if ((offset | 0) === offset) return { base: pointer.operands[0], offset };
  }
  return { base: pointer, offset: 0 };
}

/** Whether the pointer takes more than one step in this block. What stands elsewhere may have been hoisted. */
function isCostly(pointer: Value, block: Block): boolean {
  const isHere = (value: Value): value is Instruction =>
    isInstruction(value) && value.block === block && value.op !== "phi";
  return isHere(pointer) && pointer.op === "gep" && pointer.operands.some(isHere);
}

/** A new anchor with the terms of `address`, from one that differs only in having less of one term. */
function stepFromAnchor(builder: Builder, anchors: Anchors, address: LinearAddress): Anchor | undefined {
  for (const [term, scale] of address.scales) {
    const from = term.value && anchors.find(address, builder.block, term);
    const stride = from ? scale - (from.address.scales.get(term) ?? 0) : 0;
    if (!from || stride <= 0) continue;
    const pointer = builder.gep(from.pointer, indexOf(builder, term), stride);
    return { pointer, address: { ...address, offset: from.address.offset }, block: builder.block };
  }
  return undefined;
}

function indexOf(builder: Builder, { value, extension }: Term): Value {
  if (extension === "unsigned") return builder.cast("zext", value!, I64);
  return (value!.type as IntegerType).bits < 32 ? builder.cast("sext", value!, I32) : value!;
}

/** The latest anchors, by their terms, and by each choice of all their terms but one. */
class Anchors {
  private readonly dominators: DominatorTree;
  private readonly byKey = new Map<string, Anchor>();

  constructor(dominators: DominatorTree) {
    this.dominators = dominators;
  }

  add(anchor: Anchor): void {
    const { address } = anchor;
    this.byKey.set(keyOf(address), anchor);
    for (const term of address.scales.keys()) {
      if (term.value) this.byKey.set(`${keyOf(address, term)} ${term.id}`, anchor);
    }
  }

  /** One that is usable in `block`, and has the same base and terms, but for any scale of `free`. */
  find(address: LinearAddress, block: Block, free?: Term): Anchor | undefined {
    const key = keyOf(address, free);
    return (free && this.usable(`${key} ${free.id}`, block)) ?? this.usable(key, block);
  }

  private usable(key: string, block: Block): Anchor | undefined {
    const anchor = this.byKey.get(key);
    return anchor && this.dominators.dominates(anchor.block, block) ? anchor : undefined;
  }
}

function keyOf({ base, scales }: LinearAddress, without?: Term): string {
  let key = String(base.id);
  for (const [term, scale] of scales) if (term !== without) key += ` ${term.id}*${scale}`;
  return key;
}
