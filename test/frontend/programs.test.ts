import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../support/run.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";
import { PROGRAMS } from "./programs.ts";

describe.each(PROGRAMS)("$name", ({ source, checks }) => {
  test.each([0, 2])("passes its own checks at -O%i", (optimize) => {
    const launch = { kernel: "test", buffers: { passed: { type: "i32", length: 1 } }, args: ["passed", 1] };
    const { buffers, stdout } = run(source, launch, { optimize });
    expect({ stdout, passed: buffers.passed[0] }).toEqual({ stdout: "", passed: checks });
  });

  testWith("g++")("and so it does under g++", () => {
    const main = `int main() { int passed = 0; test(&passed, 1); printf("%d", passed); }`;
    const folder = scratchFolder({ "program.cpp": `#include <stdio.h>\n${source}\n${main}` });
    runTool("g++", ["-std=c++17", "-w", "-D__device__=", "-D__global__=", "program.cpp"], undefined, folder);
    expect(runTool(join(folder, "a.out"), [])).toBe(String(checks));
  });
});
