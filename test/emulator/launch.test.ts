import { expect, test } from "vitest";
import { Cpu } from "../../driver/cpu.ts";

test.each(["gfx1100", "gfx942"])("__local arguments follow the kernel's own LDS on %s", (arch) => {
  const source = `__kernel void k(__local int* a, __global int* out, __local int* b) {
    __local int own[3];
    int t = get_local_id(0);
    a[t] = t, b[t] = 10 * t, own[t] = 100 * t;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = a[1 - t] + b[t] + own[1 - t];
  }`;
  const kernel = new Cpu({ on: "emulator", checks: false }).compile(source, { fileName: "k.cl", arch }).kernel("k");
  const [shape, out] = [{ grid: 1, block: 2 }, new Int32Array(2)];
  kernel.launch(shape, 8, out, 8);
  expect([...out]).toEqual([101, 10]);
  expect(() => kernel.launch(shape, 8, out, 4)).toThrow("at offset 36 of LDS, which has 36 bytes");
});
