/**
 * The package's code. All of it is in one file, compiler.js, because finding and loading modules would take longer than
 * a compile. Its default export initialises the part that is asked for, and nothing else. The command and each module
 * that the package exports are a few lines that ask for theirs.
 */
import { createHash } from "node:crypto";
import { chmodSync, cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, buildSync, type Metafile, transformSync } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { joinChunks } from "./join-chunks.ts";
import { lowerSyntax } from "./lower-syntax.ts";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The modules that package.json exports, by their names in dist/. */
export const API_ENTRIES = { api: "driver/api.ts", cpu: "driver/cpu-api.ts", gpu: "driver/gpu-api.ts" };

const PARTS = { ...API_ENTRIES, command: "driver/cli/main.ts" };

/** These export only functions, which most compiles never call. Each starts, with all that it alone needs, at a call. */
export const DEFERRED = [
  "driver/machine-use.ts",
  "targets/amdgcn/emit.ts",
  "targets/amdgcn/object/assembly.ts",
  "targets/amdgcn/object/write.ts",
  "targets/llvm.ts",
];

const COMMON: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  target: "node20",
  platform: "node",
  format: "cjs",
  logLevel: "warning",
};

/** Returns what went into compiler.js. With `keepNames` it is larger, but profiles and stack traces can be read. */
export function bundle(outdir: string, { keepNames = false } = {}): Metafile {
  const { code, metafile } = bundleCompiler(keepNames);
  const launcher = join(outdir, "hiplet.cjs");
  buildSync({
    ...COMMON,
    entryPoints: ["driver/cli/launcher.ts"],
    outfile: launcher,
    define: {
      "import.meta.dirname": "__dirname",
      BUILD_ID: JSON.stringify(createHash("sha256").update(code).digest("hex").slice(0, 12)),
    },
  });
  chmodSync(launcher, 0o755);
  writeFileSync(join(outdir, "compiler.js"), code);
  cpSync(join(ROOT, "driver/cli/warm-up.hip"), join(outdir, "warm-up.hip"));
  writeApiModules(outdir);
  return metafile;
}

function bundleCompiler(keepNames: boolean): { code: string; metafile: Metafile } {
  const { outputFiles, metafile } = buildSync({
    ...COMMON,
    entryPoints: [...Object.values(PARTS), ...DEFERRED],
    format: "esm",
    splitting: true,
    outdir: "chunks",
    entryNames: "[name]-[hash]",
    // A dependency's ES modules can be trimmed, and start faster than its CommonJS.
    mainFields: ["module", "main"],
    // As externals, the deferred modules draw none of their code into the chunks that import them.
    external: [...Object.keys(manifest.optionalDependencies), ...DEFERRED.map((path) => join(ROOT, path))],
    // A part that needs Node's modules is given a `require`. The file itself imports nothing, so a browser can load it.
    define: { "import.meta.url": "hostFile" },
    minifySyntax: true,
    minifyIdentifiers: !keepNames,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const entries = outputFiles.map(({ path }) => metafile.outputs[`chunks/${basename(path)}`].entryPoint ?? "");
  const chunks = outputFiles.map(({ path, text }, index) => {
    const isDeferred = DEFERRED.includes(entries[index]);
    return { specifier: isDeferred ? `../${entries[index]}` : `./${basename(path)}`, text, isDeferred };
  });
  const parts = Object.entries(PARTS).map(([name, path]) => `${name}: ${entries.indexOf(path)}`);
  const loader = `(function () {
    "use strict";
    var require, hostFile;
    ${lowerSyntax(joinChunks(chunks))}
    return (part, ...host) => { if (host.length) [require, hostFile] = host; return $load({ ${parts} }[part]); };
  })();`;
  const { code } = transformSync(loader, { minifyWhitespace: true, minifyIdentifiers: !keepNames, lineLimit: 200 });
  // esbuild leaves regular expressions unescaped, and pure ASCII loads several times faster than UTF-8.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return { code: `export default ${code.replace(/[\u0080-\uffff]/g, escape)}`, metafile };
}

function writeApiModules(outdir: string): void {
  const options = { entryPoints: API_ENTRIES, outdir, bundle: false, metafile: true, write: false } as const;
  const { outputs } = buildSync({ ...COMMON, ...options, format: "esm" }).metafile;
  for (const [part, path] of Object.entries(API_ENTRIES)) {
    const { exports } = Object.values(outputs).find(({ entryPoint }) => entryPoint === path)!;
    const needsNode = part === "gpu";
    const host = needsNode ? ", createRequire(import.meta.url), import.meta.url" : "";
    const lines = [
      ...(needsNode ? ['import { createRequire } from "node:module";'] : []),
      'import load from "./compiler.js";',
      `export const { ${exports.join(", ")} } = load("${part}"${host});\n`,
    ];
    writeFileSync(join(outdir, `${part}.js`), lines.join("\n"));
  }
}
