import { expect, test } from "vitest";
import { lowerSyntax } from "../../scripts/lower-syntax.ts";

/** Bodies of functions, which note what they see with `log`. */
const PROGRAMS = {
  "a loop over each kind of iterable": `
    for (const items of [[1, , 3], new Set([4, 5]), new Map([[6, 7]]), "a😀", Uint8Array.of(8), [9].keys(), []])
      for (const item of items) log(item);`,
  "an array that grows on the way": "const list = [1]; for (const n of list) if (n < 4) list.push(n + 1); log(list);",
  "a set that changes on the way": `
    const set = new Set([1, 9]);
    for (const n of set) { log(n); set.delete(9); if (n < 4) set.add(n + 1); }`,
  "a generator, which is stepped no further than the loop goes": `
    function* count() { for (let n = 0; ; n++) { log("made", n); yield n; } }
    for (const n of count()) if (n === 2) break;
    const [first, second] = count();
    log(first, second);`,
  "labels and closures": `
    const later = [];
    outer: for (let row of [[1, 2], [3, 4], [5]]) for (const n of (0, row)) {
      later.push(() => [row, n]);
      if (n === 1) continue outer;
      if (n === 4) break outer;
    }
    log(later.map((each) => each()));`,
  "patterns in a loop's head": `
    for (const [key, [inner], absent = key] of new Map([["k", new Set([1])]])) log(key, inner, absent);
    for (const [first, ...rest] of [[1, 2, 3]]) log(first, rest);
    for (const { length } of ["ab"]) log(length);`,
  "holes, defaults and short lists": `
    const [, a, , b = (1, 2), c] = "wx😀", [d] = new Set([5, 6]), [e, ,] = [7, 8], [] = [];
    log(a, b, c, d, e);`,
  assignments: `
    let a = 1, b = 2, box = {};
    [a, b] = [b, a];
    if (a) [box.x, box.y] = [a, b] = [a + b, a];
    log(a, b, box);`,
  spreads: "const base = { b: 1, a: 2 }; log(Object.entries({ ...base, c: 3, ...{ ...base, b: 4 } }), {});",
};

function logOf(body: string) {
  const seen: unknown[] = [];
  new Function("log", body)((...values: unknown[]) => seen.push(structuredClone(values)));
  return seen;
}

test.each(Object.entries(PROGRAMS))("lowering keeps the meaning of %s", (_, body) => {
  const lowered = lowerSyntax(body);
  expect(lowered).not.toContain(body);
  expect(logOf(lowered)).toEqual(logOf(body));
});
