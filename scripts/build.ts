/** `npm run build`: the package, in dist/ or the folder given. `--quick` makes only the code, and keeps its names. */
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Metafile } from "esbuild";
import { API_ENTRIES, bundle, ROOT } from "./bundle.ts";
import generate from "./generate.ts";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, "generate-only": { type: "boolean" } },
  allowPositionals: true,
});

await generate();
if (!values["generate-only"]) build(resolve(positionals[0] ?? join(ROOT, "dist")));

function build(outdir: string): void {
  if (positionals.length === 0) rmSync(outdir, { recursive: true, force: true });
  const bundled = bundle(outdir, { keepNames: values.quick });
  if (values.quick) return;
  writeLicences(outdir, bundled);
  const scratch = mkdtempSync(join(tmpdir(), "hiplet-"));
  saveBytecode(outdir, scratch);
  writeTypes(outdir, scratch);
  rmSync(scratch, { recursive: true });
}

/** The licences of the packages that are inside compiler.js. */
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

/** The command saves its bytecode when it first runs, so a checkout's first real compile is as quick as the rest. */
function saveBytecode(outdir: string, scratch: string): void {
  for (const arch of ["sm_90", "gfx1100"]) {
    const args = [join(outdir, "warm-up.hip"), "--arch", arch, "-w", "-o", scratch];
    execFileSync(process.execPath, [join(outdir, "hiplet.cjs"), ...args]);
  }
}

/** Keeps only the declarations that the public ones lead to. If tsc could not write one of those, reading it fails. */
function writeTypes(outdir: string, scratch: string): void {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const options = [
    "--noEmit",
    "false",
    "--noCheck",
    "--declaration",
    "--emitDeclarationOnly",
    "--stripInternal",
    "--outDir",
    scratch,
  ];
  spawnSync(process.execPath, [tsc, ...options], { cwd: ROOT });
  const needed = new Set(Object.values(API_ENTRIES));
  for (const source of needed) {
    const file = source.replace(/\.ts$/, ".d.ts");
    cpSync(join(scratch, file), join(outdir, "types", file));
    const imports = readFileSync(join(scratch, file), "utf8").matchAll(/"(\.[^"]*\.ts)"/g);
    for (const [, path] of imports) needed.add(join(dirname(source), path));
  }
}
