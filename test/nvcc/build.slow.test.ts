/** `hiplet nvcc` with the real nvcc. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { keepingLaunchable } from "../../driver/cli/nvcc/launchable.ts";
import { kernelsOf, readPtx } from "../../driver/cli/nvcc/ptx-text.ts";
import { runPtxas } from "../../driver/cli/ptxas.ts";
import { hiplet, shell } from "../support/command.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";

const test = testWith("nvcc");

/** Only hiplet names parameters so. */
const HIPLETS_MARK = "$param_";
const TWICE = "__global__ void twice(int* x) { x[threadIdx.x] *= 2; }\n";

const read = (cwd: string, name: string) => readFileSync(join(cwd, name), "latin1");

function kernelsByNvcc(ptx: string): string[] {
  return [...kernelsOf(readPtx(ptx)).values()]
    .filter(({ head }) => !head.includes(HIPLETS_MARK))
    .map(({ name }) => name);
}

function ptxOf(source: string, ...options: string[]) {
  const cwd = scratchFolder({ "k.cu": source });
  return { cwd, ...hiplet(["nvcc", "-w", "-ptx", "k.cu", "-o", "-", ...options], { cwd }) };
}

test("replaces kernels of every linkage, which use nvcc's variables and the build's own macros", () => {
  const source = `
    #include <cassert>
    #include <cfloat>
    #include <csignal>
    #include <cstdio>
    #include <vector>
    static __constant__ int bias = 1;
    __managed__ int managed = 20;
    namespace { __device__ int hidden = 300; struct Pair { char a; double b; }; __global__ void anonymous(Pair) {} }
    namespace n { static __device__ int nested = 4000; static __global__ void local(int) { printf("%d", hidden); } }
    extern "C" __global__ void __launch_bounds__(64, 2) sum(int* out) {
      assert(out != NULL && FLT_MAX > 1);
      out[0] = bias + managed + hidden + n::nested;
    #if defined(SIGPIPE) && __CUDA_ARCH__ == 800
      out[1] = SIGPIPE + FROM_HOST_FLAGS;
    #endif
    }
    template <typename T, int N> __global__ void fill(T* x) { *x = N; }
    template <typename Vector> void launch(Vector& v) { fill<typename Vector::value_type, 3><<<1, 1>>>(v.data()); }
    int main() {
      std::vector<short> v;
      launch(v);
      anonymous<<<1, 1>>>({});
      n::local<<<1, 1>>>(0);
    }`;
  const { cwd, stdout, stderr } = ptxOf(source, "-arch=sm_80", "-Xcompiler=-DFROM_HOST_FLAGS=100");
  expect(stderr).toBe("");
  expect([kernelsOf(readPtx(stdout)).size, kernelsByNvcc(stdout)]).toEqual([4, []]);

  const launch = { kernel: "sum", grid: 1, block: 1, buffers: { out: { type: "i32", length: 2 } }, args: ["out"] };
  const files = {
    "k.ptx": stdout,
    "k.cu": 'extern "C" __global__ void sum(int*) {}',
    "k.json": JSON.stringify(launch),
  };
  const run = hiplet(["run", "k.cu", "k.json", "--code", "k.ptx", "--json"], { cwd: scratchFolder(files) });
  expect(JSON.parse(run.stdout).buffers.out).toEqual([4321, 113]);
  expect(readdirSync(cwd)).toEqual(["k.cu"]);
});

test("keeps nvcc's code for just the kernels that hiplet refuses", () => {
  const source = `${TWICE}
    template <typename F> __global__ void each(F f) { f(); }
    int main() { each<<<1, 1>>>([] __device__ {}); }`;
  const { stdout, stderr, status } = ptxOf(source, "--extended-lambda");
  expect([status, kernelsByNvcc(stdout)]).toEqual([0, ["_Z4eachIZ4mainEUlvE_EvT_"]]);
  expect(stderr).toMatch(/^hiplet: k\.cu: kept nvcc's code for 1 of 2 kernels; 'each': k\.cu:3: a lambda .*\n$/);
});

test("a kernel for clusters does not cost the file its others", () => {
  const { stdout } = ptxOf(`${TWICE}__global__ void __cluster_dims__((1 + 1), 1, 1) pair() {}`, "-arch=sm_90");
  expect(kernelsByNvcc(stdout)).toEqual(["_Z4pairv"]);
});

test("compiles a kernel that uses CUB's block primitives with its own library", () => {
  const source = `#include <cub/block/block_reduce.cuh>
    __global__ void sum(int* x) {
      using Reduce = cub::BlockReduce<int, 64>;
      __shared__ Reduce::TempStorage storage;
      *x = Reduce(storage).Sum(x[threadIdx.x]);
    }`;
  const { stdout, stderr } = ptxOf(source);
  expect([stderr, stdout.includes(HIPLETS_MARK)]).toEqual(["", true]);
});

test("a kernel is held to the registers that allow blocks as large as before", () => {
  const source = `
    extern "C" __global__ void k(float* x, int n) {
      float a[96];
      #pragma unroll
      for (int i = 0; i < 96; i++) a[i] = x[i];
      for (int round = 0; round < n; round++) {
        #pragma unroll
        for (int i = 0; i < 96; i++) a[i] = a[i] * a[(i + 1) % 96] + 1;
      }
      #pragma unroll
      for (int i = 0; i < 96; i++) x[i] = a[i];
    }`;
  const hungry = hiplet(["-"], { input: source }).stdout;
  const modest = hiplet(["-"], { input: 'extern "C" __global__ void k(float*, int) {}' }).stdout;
  expect(runPtxas(hungry)).not.toMatchObject({ k: { registers: 64 } });
  expect(runPtxas(keepingLaunchable(hungry, modest))).toMatchObject({ k: { registers: 64 } });
  expect(keepingLaunchable(hungry, hungry)).not.toContain(".maxnreg");
});

test("links several sources for several chips, from an options file, and leaves no temporary file", () => {
  const cwd = scratchFolder({
    "my src/a.cpp": `#include <twice.h>\nint other();\nint main() { return other(); }`,
    "my src/b.cu": "static __global__ void k(float* x) { *x = sinf(*x); }\nint other() { k<<<1, 1>>>(0); return 7; }",
    "my include/twice.h": TWICE,
    options: '-I"my include" -gencode arch=compute_80,code=compute_80 -gencode arch=compute_90,code=[sm_90,compute_90]',
    "tmp/.keep": "",
  });
  const script = `TMPDIR="$PWD/tmp" hiplet nvcc -optf options -x cu my\\ src/* --use_fast_math -Xptxas -maxrregcount=40 -no-compress -run`;
  const { status, stderr } = shell(script, cwd);
  expect([status, stderr]).toEqual([7, ""]);
  expect(read(cwd, "a.out").match(/\.entry \w+\(\s*\.param \.u64 \$param_/g)).toHaveLength(4);
  expect(read(cwd, "a.out")).toMatch(/\.maxnreg 40[^}]*sin\.approx/);
  expect(readdirSync(join(cwd, "tmp"))).toEqual([".keep"]);
});

test("says once why it keeps nvcc's code, whose bytes it leaves alone", () => {
  const cwd = scratchFolder({ "k.cu": TWICE });
  const args = [
    "-fatbin",
    "-rdc=true",
    "-gencode=arch=compute_75,code=sm_75",
    "-gencode=arch=compute_80,code=sm_80",
    "k.cu",
  ];
  expect(hiplet(["nvcc", ...args, "-o", "ours"], { cwd }).stderr).toBe(
    "hiplet: k.cu: kept nvcc's code: hiplet does not make relocatable device code (-rdc, -dc, -dlto)\n",
  );
  runTool("nvcc", [...args, "-o", "theirs"], undefined, cwd);
  expect(read(cwd, "ours")).toBe(read(cwd, "theirs"));
});

test.each(["--version", "--no-such-option", "-ptx bad.cu"])("answers %s as nvcc does", (args) => {
  const cwd = scratchFolder({ "bad.cu": "__global__ void k() { missing(); }" });
  expect(shell(`hiplet nvcc ${args}`, cwd)).toEqual(shell(`nvcc ${args}`, cwd));
});

testWith("nvcc", "cmake", "ninja")(
  "serves as CMake's launcher, with the dependencies of headers",
  () => {
    const cwd = scratchFolder({
      "my project/CMakeLists.txt": `cmake_minimum_required(VERSION 3.18)
        project(p CUDA)
        add_executable(main main.cu)
        target_compile_options(main PRIVATE -no-compress)`,
      "my project/main.cu": '#include "twice.h"\nint main() {}',
      "my project/twice.h": TWICE,
    });
    const script = `
      cmake -G Ninja -S "my project" -B build -DCMAKE_CUDA_COMPILER_LAUNCHER=hiplet -DCMAKE_CUDA_ARCHITECTURES=80 >&2
      ninja -C build >&2
      ninja -C build -t deps`;
    const { stdout, stderr } = shell(script, cwd);
    expect(stdout, stderr).toContain("my project/twice.h");
    expect(read(cwd, "build/main")).toContain(HIPLETS_MARK);
  },
  180_000,
);

testWith("nvcc", "nvdisasm")("NVIDIA's disassembler reads the source lines, with nvcc and without", () => {
  const cwd = scratchFolder({
    "k.cu": '#include "a b.h"\n__global__ void k(float* x) {\n  x[1] = third(x[0]);\n}',
    "a b.h": "__device__ float third(float x) {\n  return x * 0.33f;\n}",
  });
  for (const build of ["hiplet k.cu -lineinfo -o k.ptx; ptxas -lineinfo k.ptx", "hiplet nvcc -lineinfo -cubin k.cu"]) {
    const { stdout, stderr } = shell(`${build} -o k.cubin; nvdisasm -g k.cubin`, cwd);
    expect(stderr).toBe("");
    expect(stdout).toMatch(/a b\.h", line 2\n.*FMUL/);
    expect(stdout).toMatch(/k\.cu", line 3\n.*STG/);
  }
});

test("does not take another tool's -v for nvcc's own", () => {
  expect(ptxOf(TWICE, "-Xptxas", "-v").stderr).toBe("");
});
