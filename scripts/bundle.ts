/** The two bundles of the package. */
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, buildSync, type Metafile } from "esbuild";
import manifest from "../package.json" with { type: "json" };

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The modules that package.json exports, by their names in dist/. */
export const API_ENTRIES = { api: "driver/api.ts", cpu: "driver/cpu-api.ts", gpu: "driver/gpu-api.ts" };

/** Every compile loads this one. Its ES modules go inside both bundles, because its CommonJS is slow to start. */
const MESSAGE_PACK = "@msgpack/msgpack";

const COMMON: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  target: "node20",
  logLevel: "warning",
  alias: { [MESSAGE_PACK]: `./node_modules/${MESSAGE_PACK}/dist.esm/index.mjs` },
};

export function bundleApi(outdir: string): void {
  const packages = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
  buildSync({
    ...COMMON,
    entryPoints: API_ENTRIES,
    outdir,
    format: "esm",
    splitting: true,
    external: ["node:*", ...packages.filter((name) => name !== MESSAGE_PACK)],
  });
}

/** One script with its dependencies inside, because finding and loading modules would take longer than a compile. */
export function bundleCommand(outdir: string): Metafile {
  const script: BuildOptions = { ...COMMON, platform: "node", format: "cjs" };
  const launcher = join(outdir, "hiplet.cjs");
  buildSync({
    ...script,
    entryPoints: ["driver/cli/launcher.ts"],
    outfile: launcher,
    define: { "import.meta.dirname": "__dirname" },
  });
  chmodSync(launcher, 0o755);
  writeFileSync(join(outdir, "command.cache"), "");
  const { outputFiles, metafile } = buildSync({
    ...script,
    entryPoints: ["driver/cli/main.ts"],
    outfile: join(outdir, "command.js"),
    external: Object.keys(manifest.optionalDependencies),
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
    banner: { js: '(function (require, module, __filename) { "use strict";' },
    footer: { js: "})" },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
    write: false,
  });
  // esbuild leaves regular expressions unescaped, and pure ASCII loads several times faster than UTF-8.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(outputFiles[0].path, outputFiles[0].text.replace(/[\u0080-\uffff]/g, escape));
  return metafile;
}
