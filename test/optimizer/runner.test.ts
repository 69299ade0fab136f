import { expect, test } from "vitest";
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
