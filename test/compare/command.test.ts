import { expect, test } from "vitest";
import { hiplet } from "../support/command.ts";
import { testWith } from "../support/tools.ts";

const SAMPLE = "samples/struct-parameter.hip";
const TWO_ROWS = ["compare", SAMPLE, "--struct-args", "copy,split"];

test("prints a table, marks the best and says why", () => {
  const { status, stdout } = hiplet([...TWO_ROWS, "--no-ptxas"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^find_bins on sm_75\n/);
  expect(stdout).toMatch(/^ {2}--struct-args copy .* 244 .*\n\* default /m);
  expect(stdout).toContain("every thread copies the whole struct.");
  expect(stdout).toContain("Registers and spills are unknown: PTX alone does not show them.");
});

testWith("ptxas")("--json lists the rows, with registers from ptxas", () => {
  const rows = JSON.parse(hiplet([...TWO_ROWS, "--json"]).stdout);
  expect(rows).toMatchObject([
    { kernel: "find_bins", options: { structArgs: "copy", arrays: "auto" }, privateBytes: 244, spillBytes: 0 },
    { kernel: "find_bins", options: { structArgs: "split" }, genericAccesses: 0, privateBytes: 0, sharedBytes: 0 },
  ]);
  expect(rows[0].registers).toBeGreaterThan(8);
});

test("--diff sets a lone row against the default", () => {
  const { stdout } = hiplet(["compare", SAMPLE, "--struct-args", "copy", "--diff"]);
  expect(stdout).toMatch(/^--- default\n\+\+\+ --struct-args copy\n@@/);
  expect(stdout).toMatch(/^\+\s+\.local /m);
  expect(hiplet(["compare", SAMPLE, "--arrays", "shared", "--diff"]).stdout).toBe(
    "default and --arrays shared give the same code.\n",
  );
});

test("--launch adds what ran", () => {
  const launch = [...TWO_ROWS, "--no-ptxas", "--launch", "samples/struct-parameter.launch.json"];
  const [copy, split] = JSON.parse(hiplet([...launch, "--json"]).stdout);
  expect(copy.executed.bytes.private.written).toBeGreaterThan(244);
  expect(split.executed.bytes.private.written).toBe(0);
  expect(hiplet(launch).stdout).toMatch(/executed .* bytes moved/);
});

test.each([
  [["--coerce", "none,some"], 2, "Allowed choices are none, backend, frontend, or all."],
  [["--on", "gpu"], 2, "--on needs --launch"],
  [["--json", "--diff"], 2, "cannot be used with"],
  [["--kernel", "missing"], 1, "missing"],
])("refuses %s", (flags, status, message) => {
  expect(hiplet(["compare", SAMPLE, ...flags])).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
