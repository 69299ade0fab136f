/** clang's IR goes in, and the results that the cases gave on a GPU must come out. */
import { expect } from "vitest";
import { Compilation } from "../../driver/compilation.ts";
import { compile } from "../../driver/compile.ts";
import { casesIn } from "../support/cases.ts";
import { irFromClang } from "../support/clang.ts";
import { checkModule, run } from "../support/run.ts";
import { runTool, testWith } from "../support/tools.ts";

const BUILDS = ["sm_90", "gfx1100"].flatMap((arch) => ["-O0", "-O2"].map((level) => ({ arch, level })));

/** For AMD, clang itself loses a union's bytes in the first, and takes shared addresses for global in the second. */
const MISCOMPILED = /union-padding|double-buffer/;

const CASES = ["abi", "c", "apps"]
  .flatMap((folder) => casesIn(`test/cases/${folder}`))
  .filter(({ source }) => !/main\(|__shfl|atomic(?!Add)/.test(source))
  .map((each, index) => ({ ...each, ...BUILDS[index % (MISCOMPILED.test(each.name) ? 2 : 4)] }));

testWith("clang-22").each(CASES)("$name, for $arch at $level", ({ source, path, stem, kernel, arch, level }) => {
  // The IR has no names for the fields that the launch file sets.
  const { kernels, variables } = new Compilation(source, { fileName: path, arch, kernels: [kernel] }).translate();
  const reading = new Compilation(irFromClang(source, arch, level, "-g"), { language: "llvm", verify: true });
  const { module } = reading.translate({ forCpu: true });
  reading.optimize(module);
  expect(checkModule(stem, { module, kernels, variables }, reading.target)).toEqual([]);
});

const OPENCL = `
  typedef struct { float scale; int shifts[4]; } Settings;
  __kernel void reverse(__global float* out, __global const float* in, Settings settings) {
    __local float tile[2];
    __local float* own = tile + get_local_id(0);
    *own = sqrt(in[get_global_id(0)]) * settings.scale + settings.shifts[get_group_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
  }`;

testWith("clang-22").each(BUILDS)("OpenCL, for $arch at $level", ({ arch, level }) => {
  const triple = arch.startsWith("sm")
    ? ["nvptx64-nvidia-nvcl", `-march=${arch}`]
    : ["amdgcn-amd-amdhsa", `-mcpu=${arch}`];
  const text = runTool(
    "clang-22",
    ["-x", "cl", "-target", ...triple, "-nogpulib", level, "-S", "-emit-llvm", "-o", "-", "-"],
    OPENCL,
  );
  const settings = [...new Int8Array(Float32Array.of(2).buffer), ...new Int8Array(Int32Array.of(10, 20).buffer)];
  const buffers = { out: { type: "f32", length: 4 }, in: { type: "f32", data: [1, 4, 9, 16] } };
  const launch = { kernel: "reverse", grid: [2], block: [2], buffers, args: ["out", "in", settings] };
  expect(run(text, launch, { language: "llvm" }).buffers.out).toEqual([14, 12, 28, 26]);
});

const privateBytesOf = (body: string, level: string) => {
  const source = `struct S { int table[40]; int count; };
    __global__ void k(S s, int* io) { s.count += io[0]; ${body} }`;
  return compile(irFromClang(source, "sm_90", level), { language: "llvm", arrays: "memory" }).kernels[0].privateBytes;
};

testWith("clang-22").each(["-O0", "-O2"])("a written field leaves the array beside it in place, at %s", (level) => {
  expect(privateBytesOf("io[1] = s.table[io[2]] + s.count;", level)).toBe(0);
});

testWith("clang-22")(
  "optimised IR does not show that a subscript stays inside its array, so it may reach that field",
  () => {
    const source = `struct S { int table[40]; int count; };
    extern "C" __global__ void k(S s, int* io) { s.count += io[0]; io[1] = ((int*)&s)[io[2]]; }`;
    const launch = { kernel: "k", buffers: { io: { type: "i32", data: [5, 0, 40] } }, args: [[], "io"] };
    expect(run(irFromClang(source, "sm_90", "-O2"), launch, { language: "llvm" }).buffers.io).toEqual([5, 5, 40]);
  },
);

testWith("clang-22")("a subscript that is then cast may reach the whole struct", () => {
  const source = `struct S { int table[40]; int count; };
    extern "C" __global__ void k(S s, int* io) { s.count += io[0]; io[1] = ((char*)&s.table[io[2]])[io[3]]; }`;
  const launch = { kernel: "k", buffers: { io: { type: "i32", data: [0x700, 0, 39, 5] } }, args: [[], "io"] };
  expect(run(irFromClang(source, "sm_90", "-O0"), launch, { language: "llvm" }).buffers.io[1]).toBe(7);
});

testWith("clang-22")("a kernel with no launch bounds in its source has none in clang's IR", () => {
  const text = irFromClang("__global__ void unbound() {} __global__ __launch_bounds__(64) void bound() {}", "gfx942");
  const { kernels } = compile(text, { language: "llvm", emit: "llvm", maxThreads: 128 });
  expect(kernels.map(({ maxThreads }) => maxThreads)).toEqual([128, 64]);
});
