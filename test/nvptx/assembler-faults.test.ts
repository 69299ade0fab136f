/** Valid PTX that NVIDIA's assembler gets wrong, and that hiplet must therefore not write. */
import { expect } from "vitest";
import { compile } from "../../driver/api.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";

testWith("ptxas", "nvdisasm").each(["argument.flag[n != 0]", "flags[n > 1 || n < -5]", "flags[(size_t)both] + both"])(
  "keeps the load in %s",
  (lookup) => {
    const source = `
      struct Flags { int count; unsigned char flag[2]; };
      __constant__ unsigned char flags[2];
      __global__ void choose(Flags argument, int n, int* out) {
        int both = (n > 1) & (argument.count > 2);
        if (${lookup}) *out = 1;
      }`;
    const folder = scratchFolder({ "k.ptx": compile(source, { arch: "sm_90" }).code });
    runTool("ptxas", ["-arch=sm_90", "k.ptx", "-o", "k.cubin"], undefined, folder);
    expect(runTool("nvdisasm", ["k.cubin"], undefined, folder)).toMatch(/LDC\.U8/);
  },
);
