/**
 * The scenarios of the five LLVM reviews behind the strategies. In each source, a comment `// NAME: key=value ...`
 * gives the options for the output that is stored as `SOURCE.NAME`.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { optionsIn } from "../support/text.ts";

const folder = join(import.meta.dirname, "reviews");

describe.each(readdirSync(folder).filter((name) => /\.(hip|cu|cl)$/.test(name)))("%s", (fileName) => {
  const source = readFileSync(join(folder, fileName), "utf8");
  const outputs = [...source.matchAll(/^\/\/ (\S+\.(?:ptx|ll)): (.*)/gm)].map(([, name, settings]) => [name, settings]);

  test.each(outputs)("%s", async (name, settings) => {
    const emit = name.endsWith(".ll") ? "llvm" : "asm";
    const { code } = compile(source, { fileName, arch: "sm_90", emit, verify: true, ...optionsIn(settings) });
    await expect(code).toMatchFileSnapshot(join(folder, fileName.replace(/\w+$/, name)));
  });
});
