import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hiplet } from "../support/command.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";

const KERNEL = "__global__ void k(float* p) { p[0] = p[1] * p[2] + p[3]; }\n";
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

test("compiles standard input to standard output", () => {
  expect(hiplet(["-"], { input: KERNEL })).toEqual({
    status: 0,
    stdout: expect.stringContaining(".target sm_75"),
    stderr: "",
  });
});

test("takes an nvcc command line", () => {
  const gencode = ["-gencode", "arch=compute_100,code=sm_100", "-gencode=arch=compute_86,code=sm_86"];
  const args = ["compile", "-ptx", "-O3", "-std=c++17", "--fmad=false", "-maxrregcount", "32", ...gencode, "-"];
  const { stdout } = hiplet(args, { input: KERNEL });
  expect(stdout).toMatch(/\.target sm_86[^]*\.maxnreg 32/);
  expect(stdout).not.toContain("fma");
});

test("takes the format from the output's extension, and names the outputs of several inputs", () => {
  const cwd = scratchFolder({ "a b.cu": KERNEL, "c.hip": KERNEL, "out/.keep": "" });
  hiplet(["c.hip", "--offload-arch=gfx1100", "-o", "c.ll"], { cwd });
  expect(read(cwd, "c.ll")).toContain("amdgpu_kernel");
  hiplet(["a b.cu", "c.hip", "-o", "out"], { cwd });
  expect(readdirSync(join(cwd, "out"))).toEqual([".keep", "a b.ptx", "c.ptx"]);
});

test("leaves the output of a failed compile untouched, and goes on to the other inputs", () => {
  const cwd = scratchFolder({ "bad.cu": "\n  #error no\n", "bad.ptx": "earlier", "good.cu": KERNEL });
  expect(hiplet(["bad.cu", "good.cu"], { cwd })).toEqual({
    status: 1,
    stdout: "",
    stderr: "bad.cu:2:4: error: #error no\n    2 |   #error no\n      |    ^\n",
  });
  expect(read(cwd, "bad.ptx")).toBe("earlier");
  expect(read(cwd, "good.ptx")).toContain(".entry");
});

test.each([
  ["none.cu", 1, "cannot read 'none.cu': no such file or directory"],
  ["k.cu -o none/k.ptx", 1, "cannot write 'none/k.ptx': no such file or directory"],
  ["k.cu --arch gfx1100 --emit hsaco --json", 2, "a code object is not text: name its file with -o"],
  ["k.cu -o k.cubin", 2, "would hold text, not machine code"],
  ["k.cu --frobnicate", 2, "unknown option '--frobnicate'"],
  ["k.cu --arrays stack", 2, "Allowed choices are memory, registers, shared, auto"],
  ["k.cu --print-after nothing", 2, "no pass is called 'nothing'"],
  ["k.cu -o k.cu", 2, "'k.cu' would overwrite an input or another output"],
  ["k.cu k.hip -o k.ptx", 2, "with several inputs, -o names a folder"],
])("hiplet %s exits with %i", (args, status, message) => {
  const result = hiplet(args.split(" "), { cwd: scratchFolder({ "k.cu": KERNEL }) });
  expect(result).toEqual({ status, stdout: "", stderr: expect.stringMatching(/^hiplet: error: /) });
  expect(result.stderr).toContain(message);
});

test("preprocesses", () => {
  const cwd = scratchFolder({ "first.h": "#define B A + 1\n" });
  expect(hiplet(["-E", "-DA=2", "-include", "first.h", "-"], { cwd, input: "int b = B;" }).stdout).toBe(
    "int b = 2 + 1;\n",
  );
});

test("prints IR and times on standard error", () => {
  const { stdout, stderr } = hiplet(["-", "--print-after", "codegen", "--time-passes"], { input: KERNEL });
  expect(stdout).toBe(hiplet(["-"], { input: KERNEL }).stdout);
  expect(stderr).toMatch(/^; \*\*\* IR after codegen \*\*\*\n[^]*alloca[^]* ms .* preprocess\n[^]*100\.0% {2}total\n$/);
});

test("describes kernels and diagnostics as JSON", () => {
  const cwd = scratchFolder({ "good.cu": `#warning mind\n${KERNEL}`, "bad.cu": "#error no" });
  const { stdout, stderr } = hiplet(["--json", "good.cu", "bad.cu"], { cwd });
  expect(stderr).toBe("");
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { file: "good.cu", kernels: [{ symbol: "_Z1kPf" }], diagnostics: [{ severity: "warning" }] },
    { file: "bad.cu", diagnostics: [{ severity: "error", location: { line: 1 } }] },
  ]);
});

test("every subcommand has help with examples", () => {
  const subcommands = hiplet(["--help"])
    .stdout.split("each with its own --help:")[1]
    .match(/(?<=^  hiplet )\w+/gm)!;
  expect(subcommands).toContain("nvcc");
  for (const name of subcommands) {
    const { status, stdout } = hiplet([name, "--help"]);
    expect([name, status, /^Examples:\n  hiplet /m.test(stdout)]).toEqual([name, 0, true]);
  }
  expect(hiplet([])).toMatchObject({ status: 2, stderr: expect.stringContaining("Usage:") });
});

test("gives the same bytes in any folder, also with line information", () => {
  const files = { "src/k.cu": '#include "k.h"', "src/k.h": "namespace { __global__ void k(int* p) { assert(p); } }" };
  const [first, second] = [scratchFolder(files), scratchFolder(files)].map((cwd) => {
    hiplet(["src/k.cu", "-lineinfo", "-MD", "-o", "k.ptx"], { cwd });
    hiplet(["src/k.cu", "--arch", "gfx942", "-o", "k.hsaco"], { cwd });
    return ["k.ptx", "k.d", "k.hsaco"].map((name) => readFileSync(join(cwd, name), "latin1"));
  });
  expect(first).toEqual(second);
});

test("-MT's target is written as it is given", () => {
  const cwd = scratchFolder({ "k.cu": KERNEL });
  hiplet(["k.cu", "-o", "k.ptx", "-MD", "-MT", "k.ptx $(STAMP)"], { cwd });
  expect(read(cwd, "k.d")).toBe("k.ptx $(STAMP): k.cu\n");
});

test.each([
  [["-MF", "k.cu"], 2, "'k.cu' would overwrite an input"],
  [["-MD", "-o", "k.d"], 2, "'k.d' would overwrite an input or another output"],
  [["-o", "k.cu/k.ptx"], 1, "cannot write 'k.cu/k.ptx': not a directory"],
])("%j is refused, and the source is kept", (options, status, message) => {
  const cwd = scratchFolder({ "k.cu": KERNEL });
  expect(hiplet(["k.cu", ...options], { cwd })).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(read(cwd, "k.cu")).toBe(KERNEL);
});

test.each(["compile", "opt", "compare"])("-w silences the warnings of %s", (subcommand) => {
  const cwd = scratchFolder({ "k.cu": `#warning careful\n${KERNEL}` });
  expect(hiplet([subcommand, "k.cu"], { cwd }).stderr).toContain("careful");
  expect(hiplet([subcommand, "k.cu", "-w"], { cwd })).toMatchObject({ status: 0, stderr: "" });
});

const BUILD_FILES = {
  make: { Makefile: "k.ptx: k.cu\n\t@echo rebuilt\n-include k.d\n" },
  ninja: {
    "build.ninja": "rule echo\n  command = echo rebuilt\n  depfile = k.d\nbuild k.ptx: echo k.cu\n  generator = 1\n",
  },
};

testWith("make", "ninja").each(["make", "ninja"] as const)("%s follows the -MD file to a header", (tool) => {
  const header = "my $dir/#1 at 10:30.h";
  const cwd = scratchFolder({ ...BUILD_FILES[tool], "k.cu": `#include "${header}"`, [header]: KERNEL });
  hiplet(["k.cu", "-o", "k.ptx", "-MD"], { cwd });
  expect(runTool(tool, [], undefined, cwd)).not.toContain("rebuilt");
  const later = Date.now() / 1000 + 10;
  utimesSync(join(cwd, header), later, later);
  expect(runTool(tool, [], undefined, cwd)).toContain("rebuilt");
});
