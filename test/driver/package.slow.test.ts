/** The package as users get it. */
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../../scripts/bundle.ts";
import { runTool, scratchFolder } from "../support/tools.ts";
import { blocksOf, PAGES } from "./manual.ts";

const PROGRAM = `
import { compile, type KernelDescription } from "hiplet";
const kernel: KernelDescription = compile("__global__ void k(int) {}", { arch: "sm_90" }).kernels[0]!;
// @ts-expect-error: this shows that the types are not \`any\`.
kernel.nothing;
console.log(kernel.symbol);`;

const MOST_BYTES = 3_000_000;
const TSC = join(ROOT, "node_modules/.bin/tsc");
const STRICT = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess", "--module", "nodenext"];

/** Builds and packs the work tree without touching its dist/, and unpacks that into a project with nothing else. */
function projectWithPackage(files: Record<string, string>) {
  const source = scratchFolder({ "package.json": JSON.stringify({ ...manifest, scripts: {} }) });
  for (const name of ["README.md", "LICENSE", "CHANGELOG.md", "docs", "examples", "samples"])
    cpSync(join(ROOT, name), join(source, name), { recursive: true });
  runTool("npm", ["run", "--silent", "build", "--", join(source, "dist")], undefined, ROOT);
  const [packed] = JSON.parse(runTool("npm", ["pack", "--json"], undefined, source));

  const project = scratchFolder({ "package.json": '{ "type": "module" }', ...files });
  const folder = join(project, "node_modules/hiplet");
  mkdirSync(folder, { recursive: true });
  runTool("tar", ["-xf", join(source, packed.filename), "--strip-components=1", "-C", folder]);
  return { packed, project, run: (tool: string, ...args: string[]) => runTool(tool, args, undefined, project) };
}

test("is small, has strict types, and runs the manual's TypeScript and the example", { timeout: 240_000 }, () => {
  const { packed, project, run } = projectWithPackage({ "program.ts": PROGRAM });
  expect(packed.unpackedSize).toBeLessThan(MOST_BYTES);
  expect(manifest).not.toHaveProperty("dependencies");
  expect(run(join("node_modules/hiplet", manifest.bin.hiplet), "node_modules/hiplet/samples/saxpy.hip")).toContain(
    ".entry",
  );

  // Neither Node's types nor the optional dependency's are here, and tsc checks the package's own declarations too.
  writeFileSync(join(project, "all.ts"), 'import "hiplet/cpu";\nimport "hiplet/gpu";');
  run(TSC, ...STRICT, "program.ts", "all.ts");
  expect(run(process.execPath, "program.js")).toBe("_Z1ki\n");

  // With no card at hand, the CPU stands for it.
  const snippets = PAGES.flatMap(({ text }) => blocksOf(text, "ts")).map((code, index) => {
    writeFileSync(join(project, `page-${index}.ts`), code.replaceAll("Gpu", "Cpu").replace("hiplet/gpu", "hiplet/cpu"));
    return `page-${index}`;
  });
  cpSync(join(project, "node_modules/hiplet/examples"), project, { recursive: true });
  symlinkSync(join(ROOT, "node_modules/@types"), join(project, "node_modules/@types"));
  run(TSC, "--strict", "--module", "nodenext", "--types", "node", "launch.ts", ...snippets.map((name) => `${name}.ts`));
  for (const name of snippets) expect(run(process.execPath, `${name}.js`)).not.toBe("");
  expect(run(process.execPath, "launch.js")).toBe("1 6 17 34\n");
});

// Installing fetches what the build needs, so this runs only under CI.
test.runIf(process.env.CI)("installs from a git URL, and compiles", { timeout: 240_000 }, () => {
  const repository = scratchFolder();
  const files = runTool("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], undefined, ROOT);
  for (const file of files.split("\0")) {
    if (file && !file.startsWith("test/") && existsSync(join(ROOT, file)))
      cpSync(join(ROOT, file), join(repository, file));
  }
  const git = (...args: string[]) =>
    runTool("git", ["-c", "user.name=test", "-c", "user.email=", ...args], undefined, repository);
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "--message", "The work tree");

  const project = scratchFolder({ "package.json": "{}" });
  const run = (tool: string, ...args: string[]) => runTool(tool, args, undefined, project);
  run("npm", "install", "--prefer-offline", "--no-audit", `git+file://${repository}`);
  expect(run("npx", "--no", "hiplet", join(ROOT, "samples/saxpy.hip"))).toContain(".entry saxpy");
});
