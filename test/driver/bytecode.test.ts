import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundle, ROOT } from "../../scripts/bundle.ts";
import { scratchFolder } from "../support/tools.ts";

function install(files = {}) {
  const [folder, usersCache] = [scratchFolder(files), scratchFolder()];
  bundle(folder);
  const args = [join(folder, "hiplet.cjs"), join(ROOT, "samples/saxpy.hip")];
  const env = { ...process.env, XDG_CACHE_HOME: usersCache };
  return { folder, usersCache, run: () => execFileSync(process.execPath, args, { env, encoding: "utf8" }) };
}

test("the first run saves bytecode, later runs keep it, and a damaged file is replaced", () => {
  const { folder, run } = install();
  const ptx = run();
  const names = readdirSync(join(folder, "bytecode"));
  expect(names).toHaveLength(1);
  const cache = join(folder, "bytecode", names[0]);
  const { ino } = statSync(cache);
  expect(run()).toBe(ptx);
  expect(statSync(cache).ino).toBe(ino);

  writeFileSync(cache, readFileSync(cache).subarray(0, 1000));
  expect(run()).toBe(ptx);
  expect(statSync(cache).size).toBeGreaterThan(1000);
});

test("bytecode goes to the user's cache if the package's folder cannot take it", () => {
  const { usersCache, run } = install({ bytecode: "a file, so no folder can be made" });
  expect(run()).toContain(".entry saxpy");
  expect(readdirSync(join(usersCache, "hiplet"))).toHaveLength(1);
});
