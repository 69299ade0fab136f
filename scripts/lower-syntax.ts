/**
 * Three kinds of syntax read well and run slowly, so the bundle gets plainer code in their place.
 *
 * `for (const x of list)` and `const [a, b] = list` go through the iterator protocol. Only V8's last tier sees through
 * that, and most of a compile runs before it, so they become indexing. What is no array is still stepped one item at a
 * time, but a loop that leaves early does not close it: a generator's `finally` would not run.
 *
 * `{ ...object, more }` gives each result a hidden class of its own, which slows all the code that ever reads one. With
 * anything before the spread, the results share their class.
 */
import { type ArrayPattern, type Expression, type ForOfStatement, parse, type Pattern } from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";

const HELPERS = `
function $iteratorOf(items) {
  return items[Symbol.iterator]();
}
function $leading(items, count) {
  if (Array.isArray(items)) return items;
  const taken = [];
  for (const item of items) if (taken.push(item) === count) break;
  return taken;
}
`;

/** The script must not use the names here that start with `$`. */
export function lowerSyntax(script: string): string {
  const text = new MagicString(script);
  walk(parse(script, { ecmaVersion: "latest" }), {
    ForOfStatement: (loop) => lowerLoop(text, loop),
    VariableDeclarator({ id, init }) {
      if (init && isPlainList(id)) lowerBinding(text, id, init);
    },
    AssignmentExpression({ start, end, left, right }) {
      if (!isPlainList(left)) return;
      lowerBinding(text, left, right);
      // A statement may not start with an object pattern.
      text.prependRight(start, "(").appendLeft(end, ")");
    },
    ObjectExpression({ properties: [first] }) {
      if (first?.type === "SpreadElement") text.prependRight(first.start, "...null, ");
    },
  });
  return HELPERS + text.toString();
}

/** Whether it is an array pattern that ends with a name or a pattern, and no `...rest`. */
function isPlainList(pattern: Pattern): pattern is ArrayPattern {
  const last = pattern.type === "ArrayPattern" ? pattern.elements.at(-1) : undefined;
  return Boolean(last) && last!.type !== "RestElement";
}

/** `[a, , b]` becomes `{0: a, 2: b}`. */
function indexPattern(text: MagicString, { start, end, elements }: ArrayPattern): void {
  let [gap, separator] = [start, "{"];
  for (const [index, element] of elements.entries()) {
    if (!element) continue;
    text.update(gap, element.start, `${separator}${index}: `);
    [gap, separator] = [element.end, ", "];
  }
  text.update(gap, end, "}");
}

function lowerBinding(text: MagicString, pattern: ArrayPattern, { type, start, end }: Expression): void {
  indexPattern(text, pattern);
  if (type !== "ArrayExpression")
    text.prependRight(start, "$leading((").appendLeft(end, `), ${pattern.elements.length})`);
}

function lowerLoop(text: MagicString, { start, left, right, body, await: awaits }: ForOfStatement): void {
  if (awaits || left.type !== "VariableDeclaration") return;
  const [{ id }] = left.declarations;
  let item = "$iterator ? $step.value : $items[$index++]";
  if (isPlainList(id)) {
    indexPattern(text, id);
    item = `$leading(${item}, ${id.elements.length})`;
  }
  const isIndexed = '$items.length !== void 0 && typeof $items !== "string"';
  const state = `$iterator = ${isIndexed} ? null : $iteratorOf($items), $index = 0, $step`;
  const goesOn = "$iterator ? !($step = $iterator.next()).done : $index < $items.length";
  const binding = `${text.slice(left.start, left.end)} = ${item};`;
  text.overwrite(start, right.start, "for (let $items = (");
  text.update(right.end, body.start, `), ${state}; ${goesOn}; ) { ${binding}`);
  text.appendLeft(body.end, "}");
}
