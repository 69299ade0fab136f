/**
 * Who dominates whom, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". Each subtree is then
 * given an interval of numbers, which makes a query two comparisons.
 */
import type { Block, IrFunction } from "../ir.ts";
import { filled } from "../tables.ts";

/** Needs the blocks as `analyzeCfg` leaves them, and knows nothing of blocks or edges made later. */
export class DominatorTree {
  private readonly blocks: Block[];
  /** By block id: its place in reverse postorder. The other tables are by that place. */
  private readonly places: number[];
  private readonly parents: number[];
  private readonly starts: number[];
  private readonly sizes: number[];

  constructor(fn: IrFunction) {
    const count = fn.blocks.length;
    this.blocks = fn.blocks.slice();
    this.places = filled(fn.blockCount, -1);
    for (let place = 0; place < count; place++) this.places[fn.blocks[place].id] = place;
    this.parents = filled(count, -1);
    this.parents[0] = 0;
    while (this.refineParents());

    const sizes = (this.sizes = filled(count, 1));
    for (let place = count - 1; place > 0; place--) sizes[this.parents[place]] += sizes[place];
    const starts = (this.starts = filled(count, 0));
    const nextFree = filled(count, 1);
    for (let place = 1; place < count; place++) {
      starts[place] = nextFree[this.parents[place]];
      nextFree[this.parents[place]] += sizes[place];
      nextFree[place] = starts[place] + 1;
    }
  }

  /** The immediate dominator. The entry has none. */
  parentOf(block: Block): Block | undefined {
    const place = this.places[block.id];
    return place === 0 ? undefined : this.blocks[this.parents[place]];
  }

  /** A block dominates itself. */
  dominates(ancestor: Block, block: Block): boolean {
    const place = this.places[ancestor.id];
    const distance = this.starts[this.places[block.id]] - this.starts[place];
    return distance >= 0 && distance < this.sizes[place];
  }

  commonDominator(first: Block, second: Block): Block {
    if (this.dominates(first, second)) return first;
    return this.blocks[this.intersect(this.places[first.id], this.places[second.id])];
  }

  /** Every block, each followed by all that it dominates. */
  preorder(): Block[] {
    const order = this.blocks.slice();
    for (let place = 0; place < order.length; place++) order[this.starts[place]] = this.blocks[place];
    return order;
  }

  private refineParents(): boolean {
    const { blocks, parents, places } = this;
    let changed = false;
    for (let place = 1; place < blocks.length; place++) {
      const { predecessors } = blocks[place];
      let parent = -1;
      // Last to first, so that the join of a long else-if chain climbs the chain once.
      for (let index = predecessors.length - 1; index >= 0; index--) {
        const other = places[predecessors[index].id];
        if (parents[other] >= 0) parent = parent < 0 ? other : this.intersect(parent, other);
      }
      changed ||= parents[place] !== parent;
      parents[place] = parent;
    }
    return changed;
  }

  private intersect(first: number, second: number): number {
    while (first !== second) {
      if (first > second) first = this.parents[first];
      else second = this.parents[second];
    }
    return first;
  }
}
