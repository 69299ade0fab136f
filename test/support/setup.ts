/** Runs once, before the workers start. */
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { ROOT } from "../../scripts/bundle.ts";
import generate from "../../scripts/generate.ts";

export default async function setUp(project: TestProject) {
  await generate();
  // From here a bundle finds the optional dependencies.
  const cache = join(ROOT, "node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const bundles = mkdtempSync(join(cache, "hiplet-"));
  project.provide("bundles", bundles);
  return () => rmSync(bundles, { recursive: true });
}
