/** `npm run build`: the package's files, in dist/ or the folder given. `--quick` makes only the two bundles. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Metafile } from "esbuild";
import { loadCommand } from "../driver/cli/load-command.ts";
import { API_ENTRIES, bundleApi, bundleCommand, ROOT } from "./bundle.ts";
import generate from "./generate.ts";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, "generate-only": { type: "boolean" } },
  allowPositionals: true,
});

await generate();
if (!values["generate-only"]) await build(resolve(positionals[0] ?? join(ROOT, "dist")));

async function build(outdir: string): Promise<void> {
  if (positionals.length === 0) rmSync(outdir, { recursive: true, force: true });
  bundleApi(outdir);
  const bundled = bundleCommand(outdir);
  if (values.quick) return;
  writeLicences(outdir, bundled);
  const scratch = mkdtempSync(join(tmpdir(), "hiplet-"));
  await saveBytecode(outdir, scratch);
  writeTypes(outdir, scratch);
  rmSync(scratch, { recursive: true });
}

/** The licences of the packages that are inside the command's bundle. */
function writeLicences(outdir: string, { inputs }: Metafile): void {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const licences = [...folders].map((folder) => {
    const file = readdirSync(join(ROOT, folder)).find((name) => /^licen[cs]e/i.test(name))!;
    return `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(join(ROOT, folder, file), "utf8")}`;
  });
  writeFileSync(join(outdir, "THIRD-PARTY-LICENSES.txt"), licences.join("\n\n"));
}

/** V8 compiles a function when it is first called, so compiling the samples first puts the whole pipeline in the cache. */
async function saveBytecode(outdir: string, scratch: string): Promise<void> {
  const { main, script } = loadCommand(outdir, createRequire(import.meta.url));
  const samples = readdirSync(join(ROOT, "samples"))
    .filter((name) => /\.(cu|hip)$/.test(name))
    .map((name) => join(ROOT, "samples", name));
  await main([...samples, "-arch=sm_90", "-o", scratch]);
  await main([...samples, "--emit", "llvm", "-o", scratch]);
  if (process.exitCode) throw new Error("the samples do not compile");
  writeFileSync(join(outdir, "command.cache"), script.createCachedData());
}

/** Keeps only the declarations that the public ones lead to. If tsc could not write one of those, reading it fails. */
function writeTypes(outdir: string, scratch: string): void {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const options = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly", "--outDir", scratch];
  spawnSync(process.execPath, [tsc, ...options], { cwd: ROOT });
  const needed = new Set(Object.values(API_ENTRIES));
  for (const source of needed) {
    const file = source.replace(/\.ts$/, ".d.ts");
    cpSync(join(scratch, file), join(outdir, "types", file));
    const imports = readFileSync(join(scratch, file), "utf8").matchAll(/"(\.[^"]*\.ts)"/g);
    for (const [, path] of imports) needed.add(join(dirname(source), path));
  }
}
