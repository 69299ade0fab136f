/** Many kernels of each kind that the default handles, and traps that it must not fall into. */
import { describe, expect, test } from "vitest";
import { assemblePtx, testWith, verifyWithLlvm } from "../support/tools.ts";
import { genericAccessesIn } from "./generic-accesses.ts";
import { compileKind, resultsOf } from "./kinds.ts";

describe.each(["param", "array", "space", "trap"])("%s", (kind) => {
  let unoptimized: Record<string, number[]> | undefined;

  test.each([
    [{ arch: "sm_75", verify: true }, "emulator"],
    [{ arch: "gfx1100" }, "ir"],
    [{ arch: "sm_90", arrays: "registers", structArgs: "in-place", coerce: "backend" }, "ir"],
    [{ arch: "gfx942", arrays: "shared", structArgs: "direct", coerce: "none", addressMap: "private-zero" }, "ir"],
  ] as const)("gives the results of -O0 with %o on the %s", (options, on) => {
    unoptimized ??= resultsOf(kind, { optimize: 0 });
    expect(resultsOf(kind, options, on)).toEqual(unoptimized);
  });

  testWith("ptxas", "opt-22")("is valid PTX and LLVM IR", () => {
    assemblePtx(compileKind(kind, { arch: "sm_90" }).code);
    verifyWithLlvm(compileKind(kind, { arch: "gfx942", emit: "llvm" }).code);
  });
});

describe.each(["sm_75", "sm_90", "gfx1100"])("on %s", (arch) => {
  const options = { arch, emit: arch.startsWith("sm") ? "asm" : "llvm", remarks: true };
  const leftOver = ({ remarks }: ReturnType<typeof compileKind>) =>
    remarks.filter(({ message }) => !message.includes("moved to shared")).map(({ message }) => message);

  test("no struct argument is copied", () => {
    const result = compileKind("param", options);
    expect(result.kernels.filter((kernel) => kernel.privateBytes + kernel.sharedBytes > 0)).toEqual([]);
    expect(leftOver(result)).toEqual([]);
    expect(genericAccessesIn(result.code)).toEqual([]);
  });

  test("no array stays in private memory", () => {
    const result = compileKind("array", options);
    expect(result.kernels.filter((kernel) => kernel.privateBytes > 0).map(({ name }) => name)).toEqual([]);
    expect(leftOver(result)).toEqual([]);
    expect(genericAccessesIn(result.code)).toEqual([]);
  });

  test("every space is found", () => {
    const result = compileKind("space", options);
    expect(leftOver(result).filter((message) => message.includes("generic"))).toEqual([]);
    expect(genericAccessesIn(result.code)).toEqual([]);
  });
});
