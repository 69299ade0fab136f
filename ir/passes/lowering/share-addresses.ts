/**
 * Rewrites an address that lies a constant distance from one already used as that one plus the distance. An access
 * adds a constant for free, so the neighbours in a stencil or an unrolled loop then share one computation and one
 * register, and the vectoriser can see which are adjacent.
 *
 *     load (gep %u, (%row + (%x - 1)), 8)            %p = gep %u, (%row + (%x - 1)), 8
 *     load (gep %u, (%row + (%x + 1)), 8)     =>     load %p;  load (gep %p, 16, 1)
 *
 * The usual way is to pull the constants out and compute `%row + %x` afresh, but that sum can overflow where the
 * program's own did not. An address that the program has just accessed cannot have.
 */
import { DominatorTree } from "../../analysis/dominators.ts";
import { Facts } from "../../analysis/facts.ts";
import { Builder } from "../../builder.ts";
import type { Block, Instruction, IrFunction, Value } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";
import { Linearizer } from "./linear-address.ts";

export const shareAddresses: Pass = { name: "share-addresses", scope: "function", run: rebaseAddresses };

/** A pointer that others with its variable part can start from, wherever `block` dominates. */
interface Anchor {
  readonly pointer: Value;
  readonly offset: number;
  readonly block: Block;
}

function rebaseAddresses(fn: IrFunction, { target }: PassContext): boolean {
  const dominators = new DominatorTree(fn);
  const linearizer = new Linearizer(target, new Facts(fn, target));
  const anchors = new Map<string, Anchor>();
  const builder = new Builder(fn);
  let changed = false;

  const rebase = (access: Instruction): void => {
    const { base, offset: added } = peelOffset(access.operands[0]);
    const { variablePart, offset } = linearizer.linearize(base);
    const anchor = anchors.get(variablePart);
    if (!anchor || !dominators.dominates(anchor.block, access.block)) {
      anchors.set(variablePart, { pointer: base, offset, block: access.block });
      return;
    }
    const distance = offset + added - anchor.offset;
    if (anchor.pointer === base || (distance | 0) !== distance) return;
    builder.position = access.position;
    access.operands[0] = builder.offset(anchor.pointer, distance);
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
