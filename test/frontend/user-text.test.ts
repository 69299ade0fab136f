/** Users' names and strings stay data in every output, and in the JavaScript that the CPU runs. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { run } from "../support/run.ts";
import { assemblePtx, runTool, scratchFolder, testWith, verifyWithLlvm } from "../support/tools.ts";

const NAMES = Object.values({
  ptx: "ld mov bra ret entry reg param global shared func pred b32 r1 rd1 p1 tid generic WARP_SZ A7 _ function_name",
  amd: `v0 s0 a0 v255 s999 vcc vcc_lo exec exec_hi m0 scc null off pc tba tma ttmp0 acc0 src_scc lds_direct flat_scratch
    shared_base private_limit vccz execz pops_exiting_wave_id s_endpgm v_mov_b32 glc offset neg sext lit lit64 row_mask
    vmcnt hwreg occupancy extrasgprs totalnumvgprs alignto _DYNAMIC`,
  yaml: "y N on No Null True inf NaN e1 Infinity",
  llvm: "define declare label i32 ptr undef poison phi zeroinitializer to llvm nsw c x86_fp80",
  javascript: `function var let yield await arguments eval undefined in instanceof constructor prototype __proto__ toString
    valueOf hasOwnProperty machine captured Math BigInt globalThis`,
  hiplet: "__string __data $param_out $L1 $ a$b a$2eb",
  scripts: "größe 名前 𝑥",
}).flatMap((list) => list.split(/\s+/));

const each = (make) => NAMES.map(make).join("\n");
const kernel = (body) => `extern "C" __global__ void test(int* results, int one) { ${body} }`;

/** Each gives every name one role, and leaves 1 in each of the results. */
const ROLES = {
  kernels:
    each((name) => `extern "C" __global__ void ${name}(int* out) { *out = 1; }`) +
    kernel(each((_, at) => `results[${at}] = one;`)),
  functions:
    each((name) => `extern "C" __device__ __noinline__ int ${name}(int ${name}) { return ${name}; }`) +
    kernel(each((name, at) => `results[${at}] = ${name}(one);`)),
  variables: each((name) => `__device__ int ${name} = 1;`) + kernel(each((name, at) => `results[${at}] = ${name};`)),
  "pointed-to variables":
    each((name, at) => `__constant__ int ${name} = 1; __device__ const int* at${at} = &${name};`) +
    kernel(each((_, at) => `results[${at}] = *at${at};`)),
  "shared variables":
    each((name) => `__shared__ volatile int ${name};`) +
    kernel(each((name, at) => `${name} = one; results[${at}] = ${name};`)),
  "parameters, locals and labels":
    `__global__ void other(int* out, ${NAMES.map((name) => `int ${name}`)}) { *out = ${NAMES.join(" + ")}; }` +
    kernel(
      each((name, at) => `{ volatile int ${name}[2] = {0, 1}; goto ${name}; ${name}: results[${at}] = ${name}[one]; }`),
    ),
};

const TEXT = "\"; } */ // \\ ` ${1} \u2028 é \n .entry x() { \r\t # ' </script>";
const FILE_NAME = `my dir/${TEXT}.cu`;
const PRINTING = `printf("%s", ${JSON.stringify(TEXT)}); assert(one || !${JSON.stringify(TEXT)});`;

const LAUNCH = { kernel: "test", buffers: { results: { type: "i32", length: NAMES.length } }, args: ["results", 1] };

describe.each(Object.entries(ROLES))("as %s", (_, definitions) => {
  const source = definitions.replace(/\}$/, () => `${PRINTING} }`);
  const options = (arch, optimize = 0) => ({ arch, optimize, fileName: FILE_NAME, lineInfo: arch === "sm_90" });

  testWith("ptxas")("in PTX", () => assemblePtx(compile(source, options("sm_90")).code));

  testWith("opt-22")("in LLVM IR, which reads back", () => {
    const { code } = compile(source, { ...options("sm_90"), emit: "llvm" });
    verifyWithLlvm(code);
    expect(compile(code, { arch: "sm_90", fileName: "k.ll" }).kernels).toHaveLength(
      code.split("ptx_kernel").length - 1,
    );
  });

  testWith("llvm-mc-22", "llvm-readelf-22")("in AMD assembly and metadata", () => {
    const { code, kernels } = compile(source, options("gfx942"));
    const cwd = scratchFolder({ "k.s": code });
    runTool("llvm-mc-22", ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "k.s", "-o", "k.o"], "", cwd);
    expect(runTool("llvm-readelf-22", ["--symbols", "k.o"], "", cwd).match(/ UND \S.*/g)).toBeNull();
    // The metadata is MessagePack, where a short string follows its length.
    const object = readFileSync(join(cwd, "k.o"));
    const entryOf = (text) =>
      Buffer.concat([Buffer.from(".name"), Buffer.of(0xa0 + Buffer.byteLength(text)), Buffer.from(text)]);
    expect(kernels.filter(({ symbol }) => symbol.length < 32 && !object.includes(entryOf(symbol)))).toEqual([]);
  });

  test.each([
    ["sm_90", "ir"],
    ["sm_90", "emulator"],
    ["gfx1100", "emulator"],
  ])("for %s, run on the %s", (arch, on) => {
    const { buffers, stdout } = run(source, LAUNCH, options(arch), { on });
    expect([stdout, ...buffers.results]).toEqual([TEXT, ...NAMES.map(() => 1)]);
  });
});
