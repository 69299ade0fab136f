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
 * program's own did not. An address that the program has accessed cannot have. Where none comes first, as when
 * each neighbour has its own test of the border, the terms are added up in 64 bits, where nothing overflows.
 */
import { DominatorTree } from "../../analysis/dominators.ts";
import { Facts } from "../../analysis/facts.ts";
import { Builder } from "../../builder.ts";
import { constant } from "../../create.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, spaceOf, type Value } from "../../ir.ts";
import { I32, I64, type IntegerType } from "../../types.ts";
import { atEndOf } from "../loops/prepare.ts";
import type { Pass, PassContext } from "../pass.ts";
import { type LinearAddress, Linearizer, type Term } from "./linear-address.ts";

export const shareAddresses: Pass = { name: "share-addresses", scope: "function", run: rebaseAddresses };

/** In instructions: to work out an index and add it to a pointer, and to add a product of two in 64 bits. */
const COST_OF_AN_ADDRESS = 3;
const COST_OF_A_PRODUCT = 3;
const MAX_LONERS = 8;

/** A pointer that others can start from, wherever `block` dominates. */
interface Anchor {
  readonly pointer: Value;
  readonly address: LinearAddress;
  readonly block: Block;
}

/** An access, which is `offset` bytes past the address's terms. */
interface Site {
  readonly access: Instruction;
  readonly offset: number;
}

function rebaseAddresses(fn: IrFunction, { target }: PassContext): boolean {
  const linearizer = new Linearizer(target, new Facts(fn, target));
  const dominators = new DominatorTree(fn);
  const anchors = new Anchors(dominators);
  const builder = new Builder(fn);
  /** By their terms: the accesses in branches that have had to work out their own addresses. */
  const loners = new Map<string, Site[]>();
  let changed = false;

  const point = ({ access, offset }: Site, anchor: Anchor): void => {
    access.operands[0] = builder.offset(anchor.pointer, offset - anchor.address.offset);
    changed = true;
  };

  /** Once enough accesses have the same terms, they get an anchor where their ways part. */
  const gather = (site: Site, address: LinearAddress): Anchor | undefined => {
    const key = keyOf(address);
    const earlier = loners.get(key) ?? [];
    if (earlier.length === 0 || costOfTerms(address) > COST_OF_AN_ADDRESS * earlier.length) {
      loners.set(key, [...earlier.slice(-MAX_LONERS), site]);
      return undefined;
    }
    loners.delete(key);
    const { block } = builder;
    const fork = earlier.reduce((above, { access }) => dominators.commonDominator(above, access.block), block);
    const anchor = atEndOf(builder, fork, () => {
      const made = stepFromAnchor(builder, anchors, address) ?? sumOfTerms(builder, address);
      for (const other of earlier) point(other, made);
      return made;
    });
    builder.block = block;
    return anchor;
  };

  const rebase = (access: Instruction): void => {
    const { base: pointer, offset } = peelOffset(access.operands[0]);
    const address = linearizer.linearize(pointer);
    const site = { access, offset: address.offset + offset };
    builder.position = access.position;
    let anchor = anchors.find(address, access.block);
    if (!anchor) {
      if (pointer.op === "gep" && spaceOf(pointer) === "global") anchor = gather(site, address);
      if (isCostly(pointer, access.block)) anchor ??= stepFromAnchor(builder, anchors, address, pointer);
      anchors.add((anchor ??= { pointer, address, block: access.block }));
    }
    if (anchor.pointer !== pointer) point(site, anchor);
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

/**
 * A new anchor with the terms of `address`, from one that differs only in having less of one term. Not if `own` is that
 * already.
 */
function stepFromAnchor(builder: Builder, anchors: Anchors, address: LinearAddress, own?: Value): Anchor | undefined {
  for (const [term, scale] of address.scales) {
    const from = term.value && anchors.find(address, builder.block, term);
    const stride = from ? scale - (from.address.scales.get(term) ?? 0) : 0;
    if (!from || stride <= 0) continue;
    if (own?.op === "gep" && own.operands[0] === from.pointer && own.operands[1] === term.value) return undefined;
    const pointer = builder.gep(from.pointer, indexOf(builder, term), stride);
    return { pointer, address: { ...address, offset: from.address.offset }, block: builder.block };
  }
  return undefined;
}

function costOfTerms({ scales }: LinearAddress): number {
  let cost = 0;
  for (const { factors } of scales.keys()) cost += factors ? COST_OF_A_PRODUCT : 1;
  return cost;
}

function sumOfTerms(builder: Builder, address: LinearAddress): Anchor {
  const wide = (term: Term): Value => builder.cast("sext", indexOf(builder, term), I64);
  let pointer = address.base;
  for (const [term, scale] of address.scales) {
    const index = term.factors
      ? builder.binary("mul", wide(term.factors[0]), wide(term.factors[1]))
      : indexOf(builder, term);
    pointer =
      scale > 0
        ? builder.gep(pointer, index, scale)
        : builder.gep(pointer, builder.binary("mul", builder.cast("sext", index, I64), constant(I64, scale)), 1);
  }
  return { pointer, address: { ...address, offset: 0 }, block: builder.block };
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
