/** `npm run build`: the package's files, in dist/ or the folder given. `--quick` leaves out types and bytecode. */
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { bundleApi, bundleCommand, ROOT } from "./bundle.ts";
import generate from "./generate.ts";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, "generate-only": { type: "boolean" } },
  allowPositionals: true,
});
const outdir = resolve(positionals[0] ?? join(ROOT, "dist"));

generate();
if (!values["generate-only"]) {
  bundleApi(outdir);
  bundleCommand(outdir);
}
