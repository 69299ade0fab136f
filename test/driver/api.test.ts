import { expect, test } from "vitest";
import { compile, CompileError, type CompileOptions, InternalError, OptionError, type Step } from "../../driver/api.ts";
import { Compilation } from "../../driver/compilation.ts";
import { constantTables } from "../../ir/passes/abi/constant-tables.ts";

const SCALE = `
struct Range { char tag; double low, high; };
__constant__ float weights[8];
__global__ void scale(float* out, Range range, short index) {
  __shared__ float tile[64];
  extern __shared__ float rest[];
  float own[100];
  for (int i = 0; i < index; i++) own[i] = out[i];
  tile[threadIdx.x] = own[index / 2] * weights[index];
  __syncthreads();
  out[threadIdx.x] = tile[index] + rest[index] + range.low;
}`;

const TWO_KERNELS = "__global__ void a() {}\n__global__ void __launch_bounds__(64) b() {}";

test("describes each kernel's name, parameters and memory", () => {
  const { kernels, variables, code } = compile(SCALE, { arrays: "memory" });
  expect(code).toContain(".entry _Z5scalePf5Ranges(");
  expect(variables).toMatchObject([{ name: "weights", space: "constant", layout: { size: 32 } }]);
  expect(kernels).toMatchObject([
    {
      name: "scale",
      symbol: "_Z5scalePf5Ranges",
      parameters: [
        { name: "out", offset: 0, size: 8 },
        { name: "range", offset: 8, size: 24, align: 8 },
        { name: "index", offset: 32, size: 2 },
      ],
      parameterBytes: 34,
      sharedBytes: 256,
      dynamicShared: true,
      privateBytes: 400,
      constantBytes: 32,
      recursive: false,
    },
  ]);
});

test("gives the same output whatever was compiled before, and from any folder", () => {
  const first = compile(SCALE, { fileName: "a/scale.cu" }).code;
  compile(`#define float double\n#undef M_PI\n${SCALE}`, { arch: "gfx942", emit: "llvm", optimize: 0 });
  expect(compile(SCALE, { fileName: "b/scale.cu" }).code).toBe(first);
});

test("a kernel's name passes over an overload that is only declared", () => {
  const { kernels } = compile("__global__ void k(int); __global__ void k() {}", { kernels: ["k"] });
  expect(kernels.map(({ symbol }) => symbol)).toEqual(["_Z1kv"]);
});

test("reads includes through the callback alone", () => {
  const source = '#include "k.cuh"';
  const readFile = (path: string) => (path === "inc/k.cuh" ? TWO_KERNELS : undefined);
  expect(compile(source, { includePaths: ["inc"], readFile }).dependencies).toEqual(["inc/k.cuh"]);
  expect(() => compile(source, { includePaths: ["inc"] })).toThrow(CompileError);
});

test("compiles its own IR, for the chip that the IR names", () => {
  const direct = compile(SCALE, { arch: "sm_86" });
  const again = compile(compile(SCALE, { arch: "sm_86", emit: "llvm" }).code, { language: "llvm" });
  expect(again.code).toContain(".target sm_86");
  const places = ({ kernels }: typeof direct) => kernels[0].parameters.map(({ offset, size }) => [offset, size]);
  expect(places(again)).toEqual(places(direct));
});

test.each<[CompileOptions["maxThreads"], (number | undefined)[]]>([
  [undefined, [undefined, 64]],
  [128, [128, 64]],
  [{ b: 32 }, [undefined, 32]],
  [{ "*": 256, _Z1bv: 32 }, [256, 32]],
])("maxThreads %j", (maxThreads, bounds) => {
  expect(compile(TWO_KERNELS, { maxThreads }).kernels.map((kernel) => kernel.maxThreads)).toEqual(bounds);
});

test("reports each step, with the IR as it then stands", () => {
  const seen: [string, boolean | undefined][] = [];
  compile(SCALE, { onStep: ({ name, printIr }: Step) => seen.push([name, printIr?.().includes("alloca")]) });
  expect(seen.slice(0, 3)).toEqual([
    ["preprocess", undefined],
    ["analyze", undefined],
    ["codegen", true],
  ]);
  expect(seen.at(-1)).toEqual(["emit", undefined]);
});

test.each<[object, string]>([
  [{ optimise: 2 }, "unknown option 'optimise'"],
  [{ optimize: "2" }, 'optimize must be one of 0, 1, 2, 3, not "2"'],
  [{ defines: { A: 1 } }, 'defines must be an array of strings, not {"A":1}'],
  [
    { maxThreads: 2048 },
    "maxThreads must be a whole number from 1 to 1024, for all kernels or for each by name, not 2048",
  ],
  [{ maxThreads: { c: 32 } }, "a thread limit is given for 'c', but no kernel has that name"],
])("refuses the options %j", (options, message) => {
  expect(() => compile(TWO_KERNELS, options)).toThrow(new OptionError(message));
});

test("throws bad input with its diagnostics", () => {
  expect(() => compile("#warning first\n#error second", { fileName: "k.cu" })).toThrow(
    expect.objectContaining({
      name: "CompileError",
      diagnostics: [
        expect.objectContaining({ severity: "warning" }),
        expect.objectContaining({
          severity: "error",
          location: { file: "k.cu", line: 2, column: 2, lineText: "#error second" },
        }),
      ],
    }),
  );
});

test("blames a crash on its pass and function", () => {
  const compilation = new Compilation(TWO_KERNELS, {});
  const broken = { name: "broken", scope: "function", run: () => JSON.parse("") } as const;
  const optimize = () => compilation.optimize(compilation.translate().module, [broken]);
  expect(optimize).toThrow(InternalError);
  expect(optimize).toThrow("in pass 'broken' on function '_Z1av'");
});

test("blames a crash in a pass on the whole module on its function too", () => {
  const compilation = new Compilation(TWO_KERNELS, {});
  const { module } = compilation.translate();
  module.functions[1].blocks[0].instructions.push(undefined);
  expect(() => compilation.optimize(module, [constantTables])).toThrow("in pass 'constant-tables' on function '_Z1bv'");
});
