/** The package as users get it. Installing it fetches its dependencies, so these tests run only under CI. */
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/bundle.ts";
import { runTool, scratchFolder } from "../support/tools.ts";

const PROGRAM = `
import { compile, type KernelDescription } from "hiplet";
const kernel: KernelDescription = compile("__global__ void k(int) {}", { arch: "sm_90" }).kernels[0];
// @ts-expect-error: this shows that the types are not \`any\`.
kernel.nothing;
console.log(kernel.symbol);`;

test.runIf(process.env.CI)("installs from a git URL and from npm pack, and compiles", { timeout: 240_000 }, () => {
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

  const packFolder = scratchFolder();
  const report = runTool("npm", ["pack", "--silent", "--json", "--pack-destination", packFolder], undefined, ROOT);
  const [{ filename: tarball, unpackedSize }] = JSON.parse(report);
  expect(unpackedSize).toBeLessThan(3e6);

  for (const from of [`git+file://${repository}`, join(packFolder, tarball)]) {
    const project = scratchFolder({ "package.json": '{ "type": "module" }', "program.ts": PROGRAM });
    const run = (tool: string, ...args: string[]) => runTool(tool, args, undefined, project);
    run("npm", "install", "--prefer-offline", "--no-audit", from);
    expect(run("npx", "--no", "hiplet", join(ROOT, "samples/saxpy.hip"))).toContain(".entry saxpy");
    run(join(ROOT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "program.ts");
    expect(run(process.execPath, "program.js")).toBe("_Z1ki\n");
  }
});
