import { expect, test } from "vitest";
import { column, onlyChanges, unified } from "../../playground/lines.ts";
import { findDifferences } from "../../playground/worker/differences.ts";

const SIGNS = { removed: "-", added: "+", filler: "~", gap: "…" };
const linesOf = (texts: string[]) => texts.map((text) => ({ text }));
const between = (before: string[], after: string[]) => findDifferences(linesOf(before), linesOf(after));
const show = (lines) => lines.map(({ kind, text }) => (SIGNS[kind] ?? "") + text);

test.each([
  ["ld.u32 %r1, [%rd2+4];", "ld.u32 %r7, [%rd9+4];"],
  ["global_load_b32 v1, v[2:3], s4", "global_load_b32 v5, v[6:7], s8"],
  ["br i1 %3, label %body.1", "br i1 %4, label %body.2"],
])("renumbering is no difference beside a real one: %s", (before, after) => {
  expect(show(unified(between([before], ["new", after])))).toEqual(["+new", after]);
});

test("renumbering is a difference where there is no other", () => {
  expect(show(unified(between(["use %1"], ["use %2"])))).toEqual(["-use %1", "+use %2"]);
});

test("an offset or a width is always a difference", () => {
  const hunks = between(["ld.v2.u32 %r1, [%rd1]", "st [%rd1+4]"], ["ld.v4.u32 %r1, [%rd1]", "st [%rd1+8]"]);
  expect(hunks.map(({ changed }) => changed)).toEqual([true]);
});

test("two columns stay level, and fold alike", () => {
  const hunks = onlyChanges(between([..."abcdefXYghi"], [..."abcdefZghi"]));
  expect(show(column(hunks, "before"))).toEqual(["…3 lines unchanged", ..."def", "-X", "-Y", ..."ghi"]);
  expect(show(column(hunks, "after"))).toEqual(["…3 lines unchanged", ..."def", "+Z", "~", ..."ghi"]);
});
