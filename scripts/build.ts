/** `npm run build`: the package, in dist/ or the folder given. `--quick` makes only the compiler, and keeps its names. */
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { withScratchFolder } from "../driver/cli/scratch-folder.ts";
import { API_ENTRIES, bundle, ROOT } from "./bundle.ts";
import generate from "./generate.ts";
import { writeLicences } from "./licences.ts";
import { bundlePlayground } from "./playground.ts";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, "generate-only": { type: "boolean" } },
  allowPositionals: true,
});

await generate();
if (!values["generate-only"]) await build(resolve(positionals[0] ?? join(ROOT, "dist")));

async function build(outdir: string): Promise<void> {
  if (positionals.length === 0) rmSync(outdir, { recursive: true, force: true });
  const bundled = bundle(outdir, { keepNames: values.quick });
  if (values.quick) return;
  writeLicences(outdir, [bundled, ...(await bundlePlayground(outdir))]);
  withScratchFolder((scratch) => {
    saveBytecode(outdir, scratch);
    writeTypes(outdir, scratch);
  });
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
  const options = "--noEmit false --noCheck --declaration --emitDeclarationOnly --stripInternal".split(" ");
  spawnSync(process.execPath, [tsc, ...options, "--outDir", scratch], { cwd: ROOT });
  const needed = new Set(Object.values(API_ENTRIES));
  for (const source of needed) {
    const file = source.replace(/\.ts$/, ".d.ts");
    cpSync(join(scratch, file), join(outdir, "types", file));
    const imports = readFileSync(join(scratch, file), "utf8").matchAll(/"(\.[^"]*\.ts)"/g);
    for (const [, path] of imports) needed.add(join(dirname(source), path));
  }
}
