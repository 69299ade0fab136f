/** The licences of the packages that are inside the bundles. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";
import { ROOT } from "./bundle.ts";

export function writeLicences(outdir: string, bundles: Metafile[]): void {
  const paths = bundles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const licences = [...folders].map((folder) => licenceOf(join(ROOT, folder)));
  writeFileSync(join(outdir, "THIRD-PARTY-LICENSES.txt"), licences.join("\n\n"));
}

/** A package that ships no text of its licence is listed by its licence's name and its author. */
function licenceOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  const { name, license, author } = JSON.parse(read("package.json"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name}\n\n${file ? read(file) : `${license} licence, copyright ${author.name}\n`}`;
}
