import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readNpy, writeNpy } from "../../runtime/launch/npy.ts";
import { hiplet, shell } from "../support/command.ts";
import { scratchFolder } from "../support/tools.ts";

const SOURCE = `__global__ void scale(const float* x, float* y, float a) {
  y[threadIdx.x] = a * x[threadIdx.x];
  if (threadIdx.x == 0) printf("a is %g\\n", a);
}`;

function project(changes: object = {}, files = {}) {
  const buffers = { x: { type: "f32", length: 12, fill: 0.1 }, y: { type: "f32", length: 12 } };
  const launch = { kernel: "scale", grid: [1], block: [12], buffers, args: ["x", "y", 2], ...changes };
  const cwd = scratchFolder({ "k.cu": SOURCE, "k.json": JSON.stringify(launch), ...files });
  return { cwd, run: (...args: string[]) => hiplet(["run", "k.cu", "k.json", ...args], { cwd }) };
}

test("runs an AMD code object from a file, and traces it", () => {
  const { cwd, run } = project();
  expect(hiplet(["k.cu", "--arch", "gfx942", "-o", "k.hsaco"], { cwd }).status).toBe(0);
  const { stdout, stderr } = run("--arch", "gfx942", "--code", "k.hsaco", "--trace");
  expect(stdout).toMatch(/^a is 2\n.* ran on the emulator\n {2}y: f32\[12\] = 0.2, 0.2/);
  expect(stderr).toMatch(/wave 0: 'v_mul_f32.*=\[3e4ccccd\*12 -\*52\]/);
});

test("drafts a launch file that runs, and asks which kernel if there are several", () => {
  const { cwd } = project({}, { "two.cu": `${SOURCE} __global__ void other() {}` });
  const script = "hiplet run two.cu --draft --kernel scale > draft.json; hiplet run two.cu draft.json";
  expect(shell(script, cwd).stdout).toContain("scale<<<1, 32>>> ran on the CPU\n  y: f32[1024]");
  expect(hiplet(["run", "two.cu", "--draft"], { cwd }).stderr).toContain("--kernel: 'scale', 'other'");
  expect(hiplet(["run", "two.cu"], { cwd }).stderr).toContain("--draft prints a first one");
});

test("prints a summary", () => {
  const { status, stdout } = project().run("--on", "emulator");
  expect(status).toBe(0);
  expect(stdout.split("\n").slice(0, 4)).toEqual([
    "a is 2",
    "scale<<<1, 12>>> ran on the emulator",
    "  y: f32[12] = 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, ..., 0.2, 0.2",
    "  unchanged: x",
  ]);
  expect(stdout).toMatch(/\d+ instructions, .*\n {2}global: \d+ bytes read, 48 written/);
});

test("prints every buffer as JSON", () => {
  const expected = { buffers: { x: Array(12).fill(0.1), y: Array(12).fill(0.2) }, stdout: "a is 2\n" };
  expect(JSON.parse(project().run("--json").stdout)).toEqual(expected);
});

test("stores a result, and fails with the first mismatches when it changes", () => {
  const { cwd, run } = project();
  expect(run("--expect", "e.json").stderr).toContain("cannot read 'e.json'");
  expect(run("--expect", "e.json", "--update").status).toBe(0);
  expect(run("--expect", "e.json").status).toBe(0);
  const changed = project({ args: ["x", "y", 4] }, { "e.json": readFileSync(join(cwd, "e.json")) });
  const { status, stderr } = changed.run("--expect", "e.json");
  expect(status).toBe(1);
  expect(stderr).toMatchInlineSnapshot(`
    "hiplet: error: the result differs from e.json:
      y[0] is 0.4, expected 0.2
      y[1] is 0.4, expected 0.2
      y[2] is 0.4, expected 0.2
      y[3] is 0.4, expected 0.2
      y[4] is 0.4, expected 0.2
      y: 12 of 12 elements differ
      stdout line 1 is "a is 4\\n", expected "a is 2\\n"
    "
  `);
});

test("reads and writes .npy files", () => {
  const buffers = { x: { file: "x.npy" }, y: { type: "f32", length: 2, save: "y.npy" } };
  const { cwd, run } = project({ block: [2], buffers }, { "x.npy": writeNpy(Float32Array.of(1, 3)) });
  expect(run().status).toBe(0);
  expect(readNpy(readFileSync(join(cwd, "y.npy")), "y").data).toEqual(Float32Array.of(2, 6));
});

test("runs the PTX that it is given, not the source", () => {
  const ptx = hiplet(["-"], { input: SOURCE.replace("a * x", "a + x") }).stdout;
  const { run } = project({}, { "other.ptx": ptx, "wrong.ptx": ptx.replaceAll("scale", "sKale") });
  expect(JSON.parse(run("--code", "other.ptx", "--json").stdout).buffers.y[0]).toBe(2.1);
  expect(run("--code", "wrong.ptx").stderr).toBe("hiplet: error: the code has no kernel _Z5scalePKfPff\n");
  expect(run("--code", "k.json").stderr).toContain("k.json:1:1: error: expected PTX, which starts with .version");
});

test("names a file that cannot be read or written by its key", () => {
  const y = { type: "f32", length: 2 };
  const reading = project({ block: [2], buffers: { x: { file: "absent.npy" }, y } }).run();
  expect(reading.stderr).toMatch(/^hiplet: error: k.json: buffers.x.file: cannot read '.*absent.npy': no such file/);
  const writing = project({ block: [2], buffers: { x: y, y: { ...y, save: "absent/y.npy" } } }).run();
  expect(writing.stderr).toMatch(/^hiplet: error: k.json: buffers.y.save: cannot write '.*y.npy': no such file/);
});

test("exits 1 for a fault or a bad launch file, and 2 for bad usage", () => {
  expect(project({ block: [13] }).run()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^k.cu:2:.*bounds/),
  });
  const stderr = 'hiplet: error: k.json: args[1]: there is no buffer "z"\n';
  expect(project({ args: ["x", "z", 2] }).run()).toMatchObject({ status: 1, stderr });
  expect(project().run("--update").status).toBe(2);
});
