import { describe, expect, test } from "vitest";
import { analyzeUnit } from "../../frontend/frontend.ts";
import { preprocess } from "../../frontend/preprocess/preprocess.ts";
import { openUnit } from "../../frontend/sema/sema.ts";
import { Diagnostics } from "../../support/diagnostics.ts";
import { SourceMap } from "../../support/source.ts";
import { describeTarget } from "../../targets/targets.ts";
import { casesIn } from "../support/cases.ts";
import { parseWithOhm, plainTree } from "./ohm-reference.ts";
import { PROGRAMS } from "./programs.ts";

describe("ohm-js's own matcher gives the tree that the generated parser gives", () => {
  const files = [...casesIn("test/cases"), ...PROGRAMS];
  test.each(files)("$name", ({ path, source, kernel }) => {
    const target = describeTarget("sm_90", "generic-zero");
    const diagnostics = new Diagnostics(new SourceMap());
    const preprocessed = preprocess(source, { fileName: path, target }, diagnostics);
    const unit = openUnit(preprocessed, { target, fastMath: false }, diagnostics);
    analyzeUnit(unit, preprocessed, [kernel]);
    expect(diagnostics.errorCount).toBe(0);

    const skipped = new Map();
    const generated = plainTree(unit.syntax, skipped);
    expect(JSON.stringify(generated)).toContain('"kind":"chain"');
    expect(parseWithOhm(unit.syntax.stream, skipped)).toEqual(generated);
  });
});
