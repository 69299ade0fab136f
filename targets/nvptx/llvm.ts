/** How LLVM's NVPTX back end spells what the IR says. */
import { COMMON_INTRINSICS, type Dialect, forEach } from "../../ir/text/dialect.ts";
import type { Target } from "../../support/target.ts";

const NATIVE = {
  ...COMMON_INTRINSICS,
  ...forEach(["x", "y", "z"], (axis) => ({
    [`thread.id.${axis}`]: `llvm.nvvm.read.ptx.sreg.tid.${axis}`,
    [`block.id.${axis}`]: `llvm.nvvm.read.ptx.sreg.ctaid.${axis}`,
    [`block.size.${axis}`]: `llvm.nvvm.read.ptx.sreg.ntid.${axis}`,
    [`grid.size.${axis}`]: `llvm.nvvm.read.ptx.sreg.nctaid.${axis}`,
  })),
};

export function nvptxDialect(target: Target): Dialect {
  return {
    target,
    kernelConvention: "ptx_kernel",
    inPlaceAttribute: "byval",
    launchBounds: {
      maxThreads: ["nvvm.maxntid", ""],
      minBlocks: ["nvvm.minctasm", ""],
      maxRegisters: ["nvvm.maxnreg", ""],
    },
    scopes: { block: "block", device: "device", system: "" },
    native: NATIVE,
    bodies: {},
    externals: {},
    imports: {},
  };
}
