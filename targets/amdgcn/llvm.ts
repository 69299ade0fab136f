/** How LLVM's AMDGPU back end spells what the IR says. */
import { COMMON_INTRINSICS, type Dialect, forEach } from "../../ir/text/dialect.ts";
import type { Target } from "../../support/target.ts";

const NATIVE = {
  ...COMMON_INTRINSICS,
  ...forEach(["x", "y", "z"], (axis) => ({
    [`thread.id.${axis}`]: `llvm.amdgcn.workitem.id.${axis}`,
    [`block.id.${axis}`]: `llvm.amdgcn.workgroup.id.${axis}`,
  })),
};

export function amdgcnDialect(target: Target): Dialect {
  return {
    target,
    kernelConvention: "amdgpu_kernel",
    inPlaceAttribute: "byref",
    launchBounds: {
      maxThreads: ["amdgpu-flat-work-group-size", "1,"],
      minBlocks: ["amdgpu-waves-per-eu", ""],
      maxRegisters: ["amdgpu-num-vgpr", ""],
    },
    scopes: { block: "workgroup", device: "agent", system: "" },
    native: NATIVE,
    bodies: {},
    externals: {},
    imports: {},
  };
}
