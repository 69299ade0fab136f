/** Tests of passes: a small IR file goes in, and what comes out is compared with the file stored beside it. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { Module } from "../../ir/ir.ts";
import type { Pass } from "../../ir/passes/pass.ts";
import { PASSES } from "../../ir/passes/pipeline.ts";
import { runPasses } from "../../ir/passes/runner.ts";
import { verifyModule } from "../../ir/verify.ts";
import { Diagnostics } from "../../support/diagnostics.ts";
import { type CodeOptions, DEFAULT_STRATEGIES } from "../../support/options.ts";
import { SourceMap } from "../../support/source.ts";
import { dumpLlvm, parseLlvm } from "../../targets/llvm.ts";
import { describeTarget } from "../../targets/targets.ts";
import { optionsIn } from "./text.ts";

export type IrOptions = Partial<CodeOptions> & { arch?: string; fileName?: string };

/** The module, with all that a pass or a back end needs beside it: the result is a `PassContext`. */
export function readIr(text: string, { arch = "sm_90", fileName = "test.ll", ...chosen }: IrOptions = {}) {
  const options: CodeOptions = { ...DEFAULT_STRATEGIES, optimize: 2, fastMath: false, contract: true, ...chosen };
  const target = describeTarget(arch, options.addressMap);
  const diagnostics = new Diagnostics(new SourceMap());
  const module = diagnostics.recover(() => parseLlvm(diagnostics.sources.add(fileName, text), target)) as Module;
  diagnostics.throwIfFailed();
  const remark = (position: number, message: string) => diagnostics.report("remark", position, message);
  return { module, target, options, diagnostics, remark };
}

/** Verifies after each pass. `text` is the result, with any remarks and errors as comments after it. */
export function runIr(text: string, passes: readonly (Pass | string)[], options?: IrOptions) {
  const context = readIr(text, options);
  const named = (name: string) => PASSES.get(name) ?? expect.unreachable(`no pass is called '${name}'`);
  const resolved = passes.map((pass) => (typeof pass === "string" ? named(pass) : pass));
  runPasses(resolved, context, { verify: () => verifyModule(context.module) });
  const comments = context.diagnostics.list.map(
    ({ severity, message, location }) => `; ${severity}${location ? ` at line ${location.line}` : ""}: ${message}\n`,
  );
  return { ...context, text: dumpLlvm(context.module, context.target) + comments.join("") };
}

/**
 * A test for each `NAME.ll` in a folder, whose result is `NAME.out.ll`; `vitest -u` rewrites those. Comments in the
 * file say what to run: `; passes: sroa, simplify`, and perhaps `; options: arch=gfx1100 structArgs=copy`.
 */
export function testIrFiles(folder: URL) {
  const path = fileURLToPath(folder);
  for (const file of readdirSync(path).filter((name) => /(?<!\.out)\.ll$/.test(name))) {
    test(basename(file, ".ll"), async () => {
      const text = readFileSync(join(path, file), "utf8");
      const comment = (key: string) => new RegExp(`^; ${key}:(.*)`, "m").exec(text)?.[1] ?? "";
      const passes = comment("passes").match(/[^\s,]+/g) ?? [];
      const result = runIr(text, passes, { fileName: file, ...optionsIn(comment("options")) });
      await expect(result.text).toMatchFileSnapshot(join(path, file.replace(/\.ll$/, ".out.ll")));
    });
  }
}
