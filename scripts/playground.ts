/** The playground's own files. `hiplet playground` puts the package's compiler beside them, for the worker to import. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions, type Metafile, type Plugin } from "esbuild";
import { API_ENTRIES, ROOT } from "./bundle.ts";

/** Gives the worker the package's own modules, so that the compiler ships once. */
const sharedCompiler: Plugin = {
  name: "shared-compiler",
  setup({ onResolve }) {
    onResolve({ filter: /\/driver\// }, ({ path, resolveDir }) => {
      const [name] = Object.entries(API_ENTRIES).find(([, entry]) => join(ROOT, entry) === join(resolveDir, path))!;
      return { path: `./${name}.js`, external: true };
    });
  },
};

/** The page takes a few constants from the API. This lets esbuild drop every module that does not hold one. */
const constantsOnly: Plugin = {
  name: "constants-only",
  setup({ onResolve }) {
    onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path),
      sideEffects: false,
    }));
  },
};

/** Returns what went into the files. */
export async function bundlePlayground(outdir: string): Promise<Metafile[]> {
  const folder = join(outdir, "playground");
  const common = {
    absWorkingDir: ROOT,
    outdir: folder,
    bundle: true,
    format: "esm",
    minify: true,
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  } satisfies BuildOptions;
  const [page, worker] = await Promise.all([
    build({
      ...common,
      entryPoints: ["playground/page.tsx", "playground/page.css"],
      alias: { samples: "./samples" },
      loader: { ".hip": "text", ".launch.json": "text" },
      plugins: [constantsOnly],
    }),
    build({ ...common, entryPoints: ["playground/worker/worker.ts"], plugins: [sharedCompiler] }),
  ]);
  for (const name of ["index.html", "icon.svg"]) cpSync(join(ROOT, "playground", name), join(folder, name));
  return [page.metafile, worker.metafile];
}
