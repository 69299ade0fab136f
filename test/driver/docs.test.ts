/** The manual's links lead somewhere, and its commands on the samples work. */
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../../scripts/bundle.ts";
import { useCommand } from "../support/command.ts";
import { scratchFolder } from "../support/tools.ts";

const hiplet = useCommand();
const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];

describe.each(pages.filter((page) => page.endsWith(".md")))("%s", (page) => {
  const text = readFileSync(join(ROOT, page), "utf8");

  test("has no broken link", () => {
    const targets = Array.from(
      text.replace(/```[^]*?```|`.*?`/g, "").matchAll(/\]\((?!https?:)([^)#]+)/g),
      ([, path]) => path,
    );
    expect(targets.filter((path) => !existsSync(join(ROOT, dirname(page), path)))).toEqual([]);
  });

  const commands = Array.from(text.matchAll(/^(?:\$ |.*npx )?hiplet ([^#\n]*samples\/[^#\n]*)/gm), ([, args]) =>
    args.trim(),
  );
  test.each(commands.filter((args) => !args.includes("--on gpu")))("hiplet %s", (args) => {
    const cwd = scratchFolder();
    cpSync(join(ROOT, "samples"), join(cwd, "samples"), { recursive: true });
    const words = Array.from(args.matchAll(/'(.*?)'|\S+/g), ([word, quoted]) => quoted ?? word);
    expect(hiplet(words, { cwd })).toMatchObject({ status: 0 });
  });
});
