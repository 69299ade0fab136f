/**
 * The manual's links lead somewhere, and its commands work. docs.slow.test.ts runs those that need other tools,
 * package.slow.test.ts the TypeScript, and abi/docs.test.ts the commands that are shown with their output.
 */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { PASSES } from "../../ir/passes/pipeline.ts";
import manifest from "../../package.json" with { type: "json" };
import { API_ENTRIES, ROOT } from "../../scripts/bundle.ts";
import { shell } from "../support/command.ts";
import { PAGES, readersFolder, SCRIPTS } from "./manual.ts";

function hasHeading(file: string, anchor: string): boolean {
  const headings = readFileSync(file, "utf8").match(/(?<=^#+ ).*/gm) ?? [];
  return headings.some(
    (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-") === anchor,
  );
}

describe.each(PAGES)("$path", ({ path, text }) => {
  test("has no broken link", () => {
    const links = text.replace(/```[^]*?```|`.*?`/g, "").match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
    const broken = links.filter((link) => {
      const [target, anchor] = link.split("#");
      const file = join(ROOT, target ? join(dirname(path), target) : path);
      return !existsSync(file) || (anchor !== undefined && !hasHeading(file, anchor));
    });
    expect(broken).toEqual([]);
  });

  test("names only npm scripts that exist", () => {
    const names = text.match(/(?<=npm run )[\w-]+/g) ?? [];
    expect(names.filter((name) => !(name in manifest.scripts))).toEqual([]);
  });
});

test.each(SCRIPTS.filter(({ needsOtherTools }) => !needsOtherTools))("$title", ({ script }) => {
  expect(shell(script, readersFolder())).toMatchObject({ status: 0 });
});

test("the API's page lists exactly what the package exports", () => {
  const source = Object.values(API_ENTRIES).map((path) => readFileSync(join(ROOT, path), "utf8"));
  const exported = source.join("").match(/\w+(?=,\s|\s*\})/g)!;
  const table = readFileSync(join(ROOT, "docs/api.md"), "utf8").split("## All exports")[1].match(/^\|.*/gm)!;
  const listed = table.join("").match(/(?<=`)(?!hiplet)\w+(?=`)/g)!;
  expect(new Set(listed)).toEqual(new Set(exported));
});

test("the optimiser's page has a row for each pass", () => {
  const { text } = PAGES.find(({ path }) => path === "docs/optimizer.md")!;
  expect(new Set(text.match(/(?<=^\| `)[a-z-]+(?=` +\|)/gm))).toEqual(new Set(PASSES.keys()));
});
