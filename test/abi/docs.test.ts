/** The outputs in docs/strategies.md are real. `vitest --update` rewrites them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

const path = join(import.meta.dirname, "../../docs/strategies.md");

test("each command on the page gives the output under it", async () => {
  const page = readFileSync(path, "utf8");
  const [, source] = /```cuda\n(.*?)```/s.exec(page)!;
  const rerun = page.replaceAll(
    /^(\$ hiplet blend\.cu (.*) \| grep -E '(.*)'\n)[^`]*/gm,
    (_, command, flags, pattern) => {
      const pairs = [...flags.matchAll(/--(\S+) (\S+)/g)];
      const options = pairs.map(([, flag, value]) => [
        flag.replace(/-(.)/, (hyphened: string) => hyphened[1].toUpperCase()),
        value,
      ]);
      const { code } = compile(source, { fileName: "blend.cu", ...Object.fromEntries(options) });
      const lines = code.split("\n").filter((line) => new RegExp(pattern).test(line));
      expect(lines).not.toEqual([]);
      return `${command}${lines.join("\n")}\n`;
    },
  );
  await expect(rerun).toMatchFileSnapshot(path);
});
