/** Many kernels of each kind that the default handles, and traps that it must not fall into. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { assemblePtx, testWith, verifyWithLlvm } from "../support/tools.ts";
import { genericAccessesIn, KINDS, readFile, resultsOf } from "./harness.ts";

const sourceOf = (kind: string) => readFileSync(join(KINDS, `${kind}.hip`), "utf8");
const build = (kind: string, options = {}) =>
  compile(sourceOf(kind), { fileName: join(KINDS, `${kind}.hip`), readFile, ...options });

describe.each(["param", "array", "space", "trap"])("%s", (kind) => {
  let unoptimized: Record<string, number[]> | undefined;

  test.each([
    [{ arch: "sm_75", verify: true }, "emulator"],
    [{ arch: "gfx1100" }, "ir"],
    [{ arch: "sm_90", arrays: "registers", structArgs: "in-place", coerce: "backend" }, "ir"],
    [{ arch: "gfx942", arrays: "shared", structArgs: "direct", coerce: "none", addressMap: "private-zero" }, "ir"],
  ] as const)("gives the results of -O0 with %o on the %s", (options, on) => {
    unoptimized ??= resultsOf(sourceOf(kind), { optimize: 0 });
    expect(resultsOf(sourceOf(kind), options, on)).toEqual(unoptimized);
  });

  testWith("ptxas", "opt-22")("is valid PTX and LLVM IR", () => {
    assemblePtx(build(kind, { arch: "sm_90" }).code);
    verifyWithLlvm(build(kind, { arch: "gfx942", emit: "llvm" }).code);
  });
});

describe.each(["sm_75", "sm_90", "gfx1100"])("on %s", (arch) => {
  const options = { arch, emit: arch.startsWith("sm") ? "asm" : "llvm", remarks: true };
  const leftOver = ({ remarks }: ReturnType<typeof build>) =>
    remarks.filter(({ message }) => !message.includes("moved to shared")).map(({ message }) => message);

  test("no struct argument is copied", () => {
    const result = build("param", options);
    expect(result.kernels.filter((kernel) => kernel.privateBytes + kernel.sharedBytes > 0)).toEqual([]);
    expect(leftOver(result)).toEqual([]);
    expect(genericAccessesIn(result.code)).toEqual([]);
  });

  test("no array stays in private memory", () => {
    const result = build("array", options);
    expect(result.kernels.filter((kernel) => kernel.privateBytes > 0).map(({ name }) => name)).toEqual([]);
    expect(leftOver(result)).toEqual([]);
    expect(genericAccessesIn(result.code)).toEqual([]);
  });

  test("every space is found", () => {
    const result = build("space", options);
    expect(leftOver(result).filter((message) => message.includes("generic"))).toEqual([]);
    expect(genericAccessesIn(result.code)).toEqual([]);
  });
});
