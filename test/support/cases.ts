/** The kernels with results recorded on an H100. The samples are among them, as links. */
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "../../scripts/bundle.ts";

export interface Case {
  /** As `abi/array-top8`. */
  name: string;
  path: string;
  source: string;
  /** The kernel that its launch file names. */
  kernel: string;
  /** The path without its extension. */
  stem: string;
  /** The chips that it is valid on, one of each kind. */
  chips: string[];
}

function chipsFor(name: string): string[] {
  if (name.startsWith("nvidia/")) return ["sm_90"];
  return name.startsWith("warp32/") ? ["sm_90", "gfx1100"] : ["sm_90", "gfx1100", "gfx942"];
}

export function casesIn(folder: string): Case[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.(hip|cu)$/.test(file))
    .sort()
    .map((file) => {
      const path = join(ROOT, folder, file);
      const stem = path.replace(/\.\w+$/, "");
      const name = relative(ROOT, stem).replace("test/cases/", "");
      const { kernel } = JSON.parse(readFileSync(`${stem}.launch.json`, "utf8"));
      return { name, path, source: readFileSync(path, "utf8"), kernel, stem, chips: chipsFor(name) };
    });
}
