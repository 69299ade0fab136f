/** `--on gpu`: against a stand-in for the driver everywhere, and on every case where there is a card. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { readLaunch, readResult } from "../../driver/cli/launch-files.ts";
import { runOnGpu } from "../../driver/run-on-gpu.ts";
import { findMismatches } from "../../runtime/launch/result.ts";
import { casesIn } from "../support/cases.ts";
import { hiplet } from "../support/command.ts";
import { HAS_CARD, runTool, scratchFolder, testWith } from "../support/tools.ts";

function project() {
  const cwd = scratchFolder({
    "k.cu": "__device__ int bias; __global__ void add(int n, int* x) { x[threadIdx.x] += n + bias; }",
  });
  const buffers = { x: { type: "i32", data: [1, 2, 3] }, empty: { type: "u8", length: 0 } };
  const launch = { kernel: "add", grid: [4, 5, 6], block: [2, 7, 8], buffers, globals: { bias: 100 }, args: [10, "x"] };
  const run = (changes = {}, ...args: string[]) =>
    hiplet(["run", "k.cu", "-", "--on", "gpu", ...args], { cwd, input: JSON.stringify({ ...launch, ...changes }) });
  return { cwd, run };
}

testWith("nvcc")("calls the driver as its header declares, and explains each failure", () => {
  const { cwd, run } = project();
  const source = fileURLToPath(new URL("fake-driver.cpp", import.meta.url));
  runTool("nvcc", ["-shared", "-Xcompiler=-fPIC", "-cudart=none", source, "-o", "libcuda.so.1"], undefined, cwd);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("LD_LIBRARY_PATH", cwd);

  const expected = { buffers: { x: [111, 112, 3], empty: [] }, stdout: "4 5 6, 2 7 8\n" };
  expect(JSON.parse(run({ sharedBytes: 99984 }, "--json").stdout)).toEqual(expected);
  expect(run().stdout).toMatch(/ran on Fake 9000\n[^]*1\.500 ms/);
  expect(run({ sharedBytes: 99985 }).stderr).toContain("99985 bytes and the kernel's own 16 are more than the 100000");
  expect(run({ block: [512] }).stderr).toContain("block: 512 threads are more than the 256");

  const failures = ["card", "old", "memory", "version", "ptx", "fault", "odd"].map((failure) => {
    vi.stubEnv("FAILURE", failure);
    const { status, stderr } = run();
    return `${status} ${stderr}`;
  });
  expect(failures.join("")).toMatchInlineSnapshot(`
    "1 hiplet: error: the NVIDIA driver finds no GPU
    1 hiplet: error: the Fake 9000 is an sm_66, and hiplet compiles for sm_75 and later
    1 hiplet: error: out of memory: buffer 'x' needs 12 bytes, and the Fake 9000 has 5 free
    1 hiplet: error: the PTX is newer than the driver, which is for CUDA 12.4
    1 hiplet: error: the NVIDIA driver rejects the PTX:
    line 1: no
    1 hiplet: error: a kernel read or wrote outside its memory, and this process can use the GPU no more; run it on the CPU to see the line and thread
    1 hiplet: error: the NVIDIA driver reports: something odd (cuCtxSynchronize, status 999)
    "
  `);
});

test.skipIf(HAS_CARD)("says so if there is no driver", () => {
  expect(project().run()).toMatchObject({ status: 1, stderr: expect.stringMatching(/no NVIDIA driver|finds no GPU/) });
});

test.skipIf(!HAS_CARD).each(casesIn("test/cases"))("$name gives its recorded result on the card", ({ path, stem }) => {
  const launch = readLaunch(`${stem}.launch.json`);
  const result = runOnGpu(readFileSync(path, "utf8"), launch, { fileName: path });
  expect(findMismatches(result, readResult(`${stem}.expected.json`, launch), launch)).toEqual([]);
});
