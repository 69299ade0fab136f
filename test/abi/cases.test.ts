/** The recorded cases about the ABI, under every strategy. */
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { Compilation } from "../../driver/compilation.ts";
import { verifyModule } from "../../ir/verify.ts";
import { STRATEGIES } from "../../support/options.ts";
import { dumpLlvm } from "../../targets/llvm.ts";
import { casesIn } from "../support/cases.ts";
import { checkModule } from "../support/run.ts";
import { genericAccessesIn } from "./generic-accesses.ts";

const CASES = casesIn("test/cases/abi");
/** Every combination of the strategies that change the code. */
const COMBINATIONS = STRATEGIES.coerce.flatMap((coerce) =>
  STRATEGIES.structArgs.flatMap((structArgs) => STRATEGIES.arrays.map((arrays) => ({ coerce, structArgs, arrays }))),
);
const CHIPS = [{ arch: "sm_90" }, { arch: "gfx1100" }, { arch: "gfx942", addressMap: "private-zero" }] as const;
const ofKind = (...kinds: string[]) =>
  CASES.filter(({ name }) => kinds.some((kind) => name.startsWith(`abi/${kind}-`)));

// The chips take turns, so that each gets every pairing of --struct-args with --arrays, and every --coerce.
test.each(CASES)("$name gives its recorded result under each combination", ({ source, path, stem, kernel }) => {
  const alreadyRun = new Set<string>();
  const failures = COMBINATIONS.flatMap((strategies, index) => {
    const options = { ...strategies, ...CHIPS[index % CHIPS.length] };
    const compilation = new Compilation(source, { ...options, fileName: path, kernels: [kernel] });
    const unit = compilation.translate({ forCpu: true });
    compilation.optimize(unit.module);
    const text = options.arch + dumpLlvm(unit.module, compilation.target);
    if (alreadyRun.has(text)) return [];
    alreadyRun.add(text);
    verifyModule(unit.module);
    return checkModule(stem, unit, compilation.target).map((mismatch) => `${JSON.stringify(options)}: ${mismatch}`);
  });
  expect(failures).toEqual([]);
});

describe.each(["sm_75", "sm_90"])("by default on %s", (arch) => {
  const ptxOf = ({ source, path }: (typeof CASES)[number]) => compile(source, { fileName: path, arch }).code;

  test.each(ofKind("param"))("$name makes no copy", (each) => expect(ptxOf(each)).not.toMatch(/\.local|\.shared/));

  test.each(ofKind("array"))("$name uses no private memory", (each) => expect(ptxOf(each)).not.toContain(".local"));

  test.each(ofKind("param", "array", "space"))("$name has no generic access", (each) => {
    expect(genericAccessesIn(ptxOf(each))).toEqual([]);
  });
});
