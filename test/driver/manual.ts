/** The manual's pages, and the commands on them. */
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/bundle.ts";
import { scratchFolder } from "../support/tools.ts";

export const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(ROOT, path), "utf8") }));

export function blocksOf(text: string, language: string): string[] {
  return Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")), ([, block]) => block);
}

/** npm's lines build and test this checkout; the others need a card, or serve until they are stopped. */
const NOT_RUN = /^np[mx] |--on gpu|^hiplet playground(?! --)/;

/** Each block of shell commands is one script. */
export const SCRIPTS = PAGES.flatMap(({ path, text }) =>
  blocksOf(text, "sh").flatMap((block) => {
    const lines = block
      .split("\n")
      .map((line) => line.replace(/.*npx (?=hiplet )/, ""))
      .filter((line) => line !== "" && !NOT_RUN.test(line));
    const needsOtherTools = !lines.every((line) => /^hiplet (?!nvcc)/.test(line));
    return lines.length === 0 ? [] : { title: `${path}: ${lines[0]}`, script: lines.join("\n"), needsOtherTools };
  }),
);

/** The samples, the examples, and what the pages take to be the reader's own files. */
export function readersFolder(): string {
  const folder = scratchFolder({
    "kernel.cu": "__global__ void twice(float* x) { *x *= 2; }",
    // clang includes this header of a whole toolkit, which the tests do not install.
    "curand_mtgp32_kernel.h": "",
    "reduce.cu": "template <typename T, int Size> __global__ void reduce(T* x) { *x = Size; }",
  });
  for (const name of ["samples", "examples"]) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  return folder;
}
