/** The checks between the two compilers' code, on PTX that is written here in nvcc's manner. */
import { expect, test } from "vitest";
import { optionsOf } from "../../driver/cli/nvcc/cicc-options.ts";
import { registerCeiling } from "../../driver/cli/nvcc/launchable.ts";
import { kernelsOf, readPtx } from "../../driver/cli/nvcc/ptx-text.ts";
import { reasonFor } from "../../driver/cli/nvcc/refusal.ts";
import { replaceKernels } from "../../driver/cli/nvcc/replace.ts";
import { userCodeOf } from "../../driver/cli/nvcc/user-code.ts";

const SOURCE = `__device__ int v[2]; extern "C" __global__ void k(int* p) { *p = v[1]; }`;
const VARIABLE = ".global .align 4 .b8 v[8] = {1, 0, 0, 0, 2};";
const KERNEL = ".visible .entry k(.param .u64 k_param_0) { { ret; } // }\n}";
const OTHER = ".entry other() { ret; }";

/** The PTX, or the first reason for keeping nvcc's. */
function outcome(ptx: string, source = SOURCE): string {
  const statements = readPtx(`.version 9.0\n.target sm_75\n${ptx}`);
  const names = new Map([...kernelsOf(statements).keys()].map((symbol) => [symbol, symbol]));
  try {
    const { ptx, kept } = replaceKernels({ statements, names, moduleId: "_id", source }, {});
    return kept.get("k") ?? ptx;
  } catch (thrown) {
    return reasonFor(thrown);
  }
}

test("takes hiplet's kernel, and leaves nvcc's variable and other kernel", () => {
  const ptx = outcome(VARIABLE + KERNEL + OTHER);
  expect(
    readPtx(ptx)
      .map(({ name }) => name)
      .slice(2),
  ).toEqual(["v", "other", "k"]);
  expect(ptx).toContain(VARIABLE);
  expect(ptx).toContain("$param_p");
});

test("raises a variable's alignment to what hiplet's code counts on", () => {
  expect(outcome(VARIABLE.replace("align 4", "align 1") + KERNEL)).toContain(VARIABLE);
});

test.each([
  [KERNEL, "nvcc has no variable 'v'"],
  [
    VARIABLE.replace("[8]", "[12]") + KERNEL,
    "'v' has 12 bytes of global memory, but for hiplet 8 bytes of global memory",
  ],
  [VARIABLE.replace("global", "const") + KERNEL, "'v' has 8 bytes of const memory, but for hiplet 8 bytes of global"],
  [VARIABLE + KERNEL.replace("u64", "u32"), "hiplet lays out its parameters differently"],
  [VARIABLE + KERNEL.replace(")", ") .maxntid 64, 1, 1"), "hiplet's code would lack its '.maxntid 64'"],
])("keeps nvcc's code, case %#", (ptx, reason) => {
  expect(outcome(ptx)).toContain(reason);
});

test("does not split a function's static variable between the compilers", () => {
  const source = `__device__ int next() { static int n; return n++; } extern "C" __global__ void k(int* p) { *p = next(); }`;
  expect(outcome(KERNEL, source)).toContain("$param_p");
  expect(outcome(KERNEL + OTHER, source)).toContain("may share a static variable");
});

test("nor when hiplet's kernels only read it", () => {
  const source = `__device__ int& n() { static int n; return n; } extern "C" __global__ void k(int* p) { *p = n(); }`;
  expect(outcome(KERNEL + OTHER, source)).toContain("may share a static variable");
});

test.each([
  ["*p = (int)(long)f;", "pointers to functions"],
  ["*p = (*(int (**)(int))p)(1);", "pointers to functions"],
  ["*p = f(*p);", "it recurses"],
  ['__shared__ int s[4]; s[*p] = 1; asm volatile("st.shared.u32 [s], 0;"); *p = s[1];', "inline assembly names 's'"],
])("keeps nvcc's code for %s", (body, reason) => {
  const source = `__device__ int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2); }
    extern "C" __global__ void k(int* p) { ${body} }`;
  expect(outcome(`.shared .align 4 .b8 s[16];${KERNEL}`, source)).toContain(reason);
});

test("leaves a launch as much dynamic shared memory as nvcc does", () => {
  const source = `extern "C" __global__ void k(int* p) {
    __shared__ int s[8]; extern __shared__ int d[];
    s[p[0]] = d[p[1]]; *p = s[p[2]];
  }`;
  const withShared = (bytes: number) => KERNEL.replace("{ ret; }", `\n.shared .align 4 .b8 s[${bytes}];`);
  expect(outcome(withShared(32), source)).toContain("$param_p");
  expect(outcome(withShared(16), source)).toContain("less dynamic shared memory");

  const withoutDynamic = source.replace("d[p[1]]", "1");
  expect(outcome(withShared(16), withoutDynamic)).toContain("$param_p");
  expect(outcome(`.extern .shared .align 16 .b8 d[];${withShared(16)}`, withoutDynamic)).toContain("less dynamic");
});

test("keeps nvcc's kernel in place of a far longer one", () => {
  const source = `extern "C" __global__ void k(int*) { asm volatile("${"exit;".repeat(20_001)}"); }`;
  expect(outcome(KERNEL, source)).toBe("hiplet's code is over twice as long");
});

const PRECISE = "-ftz=0 -prec_div=1 -prec_sqrt=1";
const commandLine = (options: string) =>
  `--orig_src_file_name k.cu -arch compute_90a ${options} k.ii -o k.ptx`.split(" ");

test("reads the device compiler's options", () => {
  expect(optionsOf(commandLine(`${PRECISE} -fmad=0 -maxreg 40 -generate-line-info -w`))).toEqual({
    arch: "sm_90a",
    fileName: "k.cu",
    fastMath: false,
    contract: false,
    lineInfo: true,
    maxRegisters: 40,
  });
});

test.each([
  ["-ftz=1 -prec_div=1 -prec_sqrt=1", "only as --use_fast_math"],
  ["-ftz=1 -prec_div=1 -prec_sqrt=0 -fast-math", "only as --use_fast_math"],
  [`${PRECISE} --debug_mode`, "(-G)"],
  [`${PRECISE} --unsigned_chars`, "does not know the option '--unsigned_chars'"],
])("refuses %s", (options, reason) => {
  expect(() => optionsOf(commandLine(options))).toThrow(reason);
});

test("cuts out the system's and the toolkit's headers, and no others of the same name", () => {
  const included = (path: string, text: string) => `# 1 "${path}" 1 3\n${text}\n# 1 "k.cu" 2\n`;
  const preprocessed = [
    included("/cuda/bin/../include/cuda_runtime.h", `a\n${included("/usr/include/stdio.h", "b")}c`),
    included("/usr/include/math.h", "d"),
    included("/cuda/include/cccl/cub/cub.cuh", "e"),
    included("/usr/include/glm/math.h", `F\n${included("/usr/include/float.h", "g")}H`),
    included("mine/cuda.h", '__attribute__((device)) I "__attribute__((device))"'),
  ];
  expect(userCodeOf(preprocessed.join("")).replace(/^#.*\n/gm, "")).toBe(
    'F\nH\n__device__ I "__attribute__((device))"\n',
  );
});

test("knows how many registers leave a block's size as it is", () => {
  expect([8, 64, 65, 73, 81, 97, 129, 169].map(registerCeiling)).toEqual([64, 64, 72, 80, 96, 128, 168, 256]);
});
