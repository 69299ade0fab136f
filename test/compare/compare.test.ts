import { expect, test } from "vitest";
import { compare, DEFAULT_STRATEGIES, OptionError } from "../../driver/api.ts";

const SOURCE = `
  struct Curve { float gain; float points[64]; };
  __global__ void tone(Curve curve, float* x) {
    curve.gain *= x[0];
    x[threadIdx.x] = curve.gain * curve.points[int(x[1])];
  }
  __global__ void nothing() {}`;

const labels = (rows: { label: string }[]) => rows.map(({ label }) => label);

test("with nothing picked, one choice changes at a time", () => {
  expect(labels(compare(SOURCE).outputs)).toEqual([
    "default",
    "--coerce none",
    "--coerce backend",
    "--struct-args direct",
    "--struct-args copy",
    "--struct-args in-place",
    "--arrays memory",
    "--arrays registers",
    "--arrays shared",
  ]);
  expect(labels(compare(SOURCE, { arch: "gfx942" }).outputs).at(-1)).toBe("--address-map private-zero");
});

test("picked values give every combination", () => {
  const { outputs } = compare(SOURCE, { coerce: ["none", "frontend"], structArgs: ["copy", "split"], arrays: "auto" });
  expect(labels(outputs)).toEqual([
    "--coerce none --struct-args copy",
    "--coerce none",
    "--struct-args copy",
    "default",
  ]);
  expect(() => compare(SOURCE, { coerce: "sometimes" as never })).toThrow(OptionError);
});

test.each(["sm_90", "gfx1100"])("the figures and the verdict on %s", (arch) => {
  const [tone, nothing] = compare(SOURCE, {
    arch,
    coerce: ["none", "frontend"],
    structArgs: ["copy", "split"],
  }).kernels;
  expect(tone.rows.map(({ genericAccesses, privateBytes, best }) => [genericAccesses, privateBytes, best])).toEqual([
    [3, 260, false],
    [3, 0, false],
    [0, 260, false],
    [0, 0, true],
  ]);
  const best = tone.rows[3];
  expect(best).toMatchObject({
    accessesBySpace: { global: 3, parameter: 2 },
    specificAccesses: 5,
    castsAfter: 0,
    registers: arch === "sm_90" ? null : best.vgprs,
  });
  expect(best.castsBefore).toBeGreaterThan(0);
  expect(tone.explanation).toEqual([
    expect.stringMatching(
      /^--coerce none has 3 generic accesses.*: nothing says that the host's pointers are global.$/,
    ),
    expect.stringMatching(
      /^--struct-args copy has 260 bytes of private memory and .*: every thread copies the whole struct\.$/,
    ),
  ]);

  expect(best.passes).toContain("sroa");
  expect(nothing.rows[3].passes).not.toContain("sroa");
  expect(nothing.rows[3].instructions).toBe(1);
  expect(nothing.explanation).toEqual(["No strategy here does better than another."]);
});

test("a kernel's figures include what it calls", () => {
  const source = `
    __device__ __noinline__ int pick(const int* from, int at) { int own[200]; for (int i = 0; i < at; i++) own[i] = from[i]; return own[*from]; }
    __global__ void caller(int* x) { x[0] = pick(x, x[1]); }`;
  const [{ rows, explanation }] = compare(source, { coerce: ["frontend", "none"] }).kernels;
  expect(rows[0].privateBytes).toBe(800);
  expect(rows[0].accessesBySpace.private).toBeGreaterThan(1);
  expect(rows[0].instructions).toBeGreaterThan(20);
  expect(explanation.at(-1)).toBe("Even the best has 800 bytes of private memory; --remarks says why.");
});

test("a measured time overrules the figures", () => {
  const times = { copy: 1, "in-place": 1.02, split: 2, direct: NaN };
  const [{ rows, explanation }] = compare(SOURCE, {
    structArgs: ["copy", "in-place", "split"],
    measure: ({ options }) => ({ gpuMilliseconds: times[options.structArgs] }),
  }).kernels;
  expect(rows.map(({ best }) => best)).toEqual([true, true, false]);
  expect(explanation[0]).toMatch(/^The default takes 2\.00 times as long/);
});

test("AMD's rows have the figures of the machine code", () => {
  const { kernels, outputs } = compare(SOURCE, { arch: "gfx942", coerce: ["none", "frontend"], structArgs: ["copy"] });
  expect(kernels[0].rows).toMatchObject([3, 0].map((flatAccesses) => ({ flatAccesses, ldsBytes: 0, occupancy: 8 })));
  const { vgprs, sgprs, scratchBytes } = kernels[0].rows[1];
  expect(scratchBytes).toBeGreaterThanOrEqual(260);
  for (const line of [`.vgpr_count: ${vgprs}`, `.sgpr_count: ${sgprs}`, `.private_segment_fixed_size: ${scratchBytes}`])
    expect(outputs[1].code).toContain(`${line}\n`);
});

test("slices of shared memory lose for their bank conflicts", () => {
  const source = `__global__ void __launch_bounds__(128) k(int* x) {
    int bins[24];
    for (int i = 0; i < x[0]; i++) bins[x[threadIdx.x + i]] = i;
    x[threadIdx.x] = bins[x[threadIdx.x]];
  }`;
  const [{ rows, explanation }] = compare(source, { arch: "sm_90", arrays: ["shared", "auto"] }).kernels;
  expect(rows.map(({ bankConflicts, best }) => [bankConflicts > 0, best])).toEqual([
    [true, false],
    [false, true],
  ]);
  expect(explanation[0]).toContain("bank conflicts");
});

test("the rows can be given as a list", () => {
  const rows = [{ ...DEFAULT_STRATEGIES, coerce: "none", arrays: "memory" } as const, DEFAULT_STRATEGIES];
  const { outputs } = compare(SOURCE, { rows, timed: false });
  expect(outputs.map(({ label }) => label)).toEqual(["--coerce none --arrays memory", "default"]);
});
