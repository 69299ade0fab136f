/** The private memory of a wave's lanes. */
import type { Descriptor } from "../../targets/amdgcn/object/descriptor.ts";
import { fail } from "./fail.ts";

/** What registers and memory hold before they are written: a NaN, and far from any address. */
export const JUNK = 0x7ffbad5d;

/** What a lane gets beyond its fixed size when the kernel has a dynamic stack: near the most that ROCm grants. */
const STACK_BYTES = 2 ** 17;

export class Scratch {
  private readonly size: number;
  private readonly isStack: boolean;
  /** By lane. Each grows as it is touched. */
  private views: DataView[] = [];

  constructor(descriptor: Descriptor) {
    const size = descriptor.private_segment_fixed_size + descriptor.uses_dynamic_stack * STACK_BYTES;
    this.isStack = descriptor.uses_dynamic_stack === 1;
    this.size = descriptor.enable_private_segment ? size : 0;
  }

  reset(): void {
    for (const view of this.views) if (view) new Int32Array(view.buffer).fill(JUNK);
  }

  /** The lane's memory, which holds at least these bytes. */
  reach(lane: number, offset: number, size: number, action: string): DataView {
    const end = offset + size;
    if (offset < 0 || end > this.size) this.explain(offset, size, action);
    const view = this.views[lane];
    if (view && end <= view.byteLength) return view;
    const words = new Int32Array(Math.max(64, end >> 1)).fill(JUNK);
    if (view) words.set(new Int32Array(view.buffer));
    return (this.views[lane] = new DataView(words.buffer));
  }

  private explain(offset: number, size: number, action: string): never {
    if (this.isStack && offset > 0 && offset < 2 * this.size) {
      fail("stack-overflow", "stack overflow: the thread has run out of private memory");
    }
    const what = `out-of-bounds ${action} of ${size} bytes at offset ${offset} of scratch`;
    fail("out-of-bounds", `${what}, of which the descriptor gives ${this.size} bytes`);
  }
}
