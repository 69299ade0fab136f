/** Each source here has its IR for both targets and its PTX beside it. `npm run golden` rewrites them. */
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile, type CompileOptions } from "../../driver/api.ts";
import { assemblePtx, testWith, verifyWithLlvm } from "../support/tools.ts";

const OUTPUTS: [string, CompileOptions][] = [
  ["nvptx.ll", { arch: "sm_90", emit: "llvm" }],
  ["amdgcn.ll", { arch: "gfx1100", emit: "llvm" }],
  ["ptx", { arch: "sm_90" }],
];

const sources = readdirSync(import.meta.dirname).filter((name) => /\.(hip|cu)$/.test(name));

describe.each(sources)("%s", (fileName) => {
  const source = readFileSync(new URL(fileName, import.meta.url), "utf8");
  const build = (options: CompileOptions) => compile(source, { fileName, verify: true, ...options }).code;

  test.each(OUTPUTS)("gives its %s", async (extension, options) => {
    await expect(build(options)).toMatchFileSnapshot(fileName.replace(/\w+$/, extension));
  });

  testWith("ptxas", "opt-22").each(OUTPUTS)("has a valid %s", (extension, options) => {
    (extension === "ptx" ? assemblePtx : verifyWithLlvm)(build(options));
  });
});
