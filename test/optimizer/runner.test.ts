import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { runPasses } from "../../ir/passes/runner.ts";
import { readIr } from "../support/ir.ts";

const TWO_FUNCTIONS = "define void @first() {\n ret void\n}\ndefine void @second() {\n ret void\n}";

/** A pass that logs where it runs, and changes the functions that `changes` says it does. */
function logging(name, log, changes = (_symbol) => false) {
  return { name, scope: "function", run: ({ symbol }) => (log.push(`${name} ${symbol}`), changes(symbol)) };
}

test("a pass runs again only on the functions that have changed since it found nothing to do", () => {
  const log = [];
  const look = logging("look", log);
  runPasses([look, logging("edit", [], (symbol) => symbol === "second"), look], readIr(TWO_FUNCTIONS));
  expect(log).toEqual(["look first", "look second", "look second"]);
});

test("a pass on the module runs again only after a change", () => {
  let runs = 0;
  const look = { name: "look", scope: "module", run: () => (runs++, false) };
  runPasses([look, logging("idle", []), look, logging("edit", [], () => true), look], readIr(TWO_FUNCTIONS));
  expect(runs).toBe(2);
});

test("each function goes through a row of passes in turn, unless a hook is to see the module after each", () => {
  const orderWith = (hooks) => {
    const log = [];
    runPasses([logging("a", log), logging("b", log)], { ...readIr(TWO_FUNCTIONS), remark: undefined }, hooks);
    return log.join(", ");
  };
  expect(orderWith({})).toBe("a first, b first, a second, b second");
  expect(orderWith({ afterPass() {} })).toBe("a first, a second, b first, b second");
});

test("watching the passes does not change the code", () => {
  const source = readFileSync(new URL("../../driver/cli/warm-up.hip", import.meta.url), "utf8");
  expect(compile(source, { onStep() {} }).code).toBe(compile(source).code);
});

test("a repetition stops when a round changes nothing, or at its limit", () => {
  const changesOf = (edits, maxRounds) => {
    const reports = [];
    const edit = { name: "edit", scope: "module", run: () => edits-- > 0 };
    const repetition = { name: "all", scope: "repeat", passes: [edit], maxRounds };
    runPasses([repetition], readIr(TWO_FUNCTIONS), { afterPass: ({ changed }) => reports.push(changed) });
    return reports;
  };
  expect(changesOf(2, 9)).toEqual([true, true, false]);
  expect(changesOf(9, 2)).toEqual([true, true]);
});

test("a crash names the pass and the function", () => {
  const broken = logging("broken", [], (symbol) => symbol === "second" && JSON.parse("{"));
  expect(() => runPasses([broken], readIr(TWO_FUNCTIONS))).toThrow(/^in pass 'broken' on function 'second': /);
});

test("a failed verification names the pass before it", () => {
  const verify = () => expect.unreachable("bad IR");
  expect(() => runPasses([logging("last", [])], readIr(TWO_FUNCTIONS), { verify })).toThrow(
    /^in pass 'last': .*bad IR/,
  );
});
