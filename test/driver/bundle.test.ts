/** Users run the bundle, which the build has rewritten, and most tests run the source. */
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { DEFERRED, ROOT } from "../../scripts/bundle.ts";
import { casesIn } from "../support/cases.ts";
import { hiplet } from "../support/command.ts";
import { scratchFolder } from "../support/tools.ts";

test.each([
  ["sm_90", "ptx", 1],
  ["gfx1100", "s", 4],
])("the bundle gives the cases the code that the source does, for %s", (arch, extension, stride) => {
  const cases = casesIn("test/cases").filter(({ chips }, index) => index % stride === 0 && chips.includes(arch));
  const folder = scratchFolder();
  expect(hiplet([...cases.map(({ path }) => path), "--arch", arch, "-o", `${folder}/`]).status).toBe(0);
  for (const { source, path, stem } of cases) {
    const fromBundle = readFileSync(join(folder, `${basename(stem)}.${extension}`), "utf8");
    expect(fromBundle, path).toBe(compile(source, { arch, fileName: path }).code);
  }
});

test.each(DEFERRED)("%s exports only plain functions, as a deferred module must", async (path) => {
  const exported = Object.values(await import(join(ROOT, path)));
  expect(exported.map(String).filter((text) => !text.startsWith("function"))).toEqual([]);
});
