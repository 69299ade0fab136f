import type { Expression, Link } from "./syntax.ts";

/** From the loosest to the tightest. */
const LEVELS = [
  ["||"],
  ["&&"],
  ["|"],
  ["^"],
  ["&"],
  ["==", "!="],
  ["<", ">", "<=", ">="],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "%"],
  [".*", "->*"],
];
export const PRECEDENCE = new Map(LEVELS.flatMap((operators, level) => operators.map((operator) => [operator, level])));

export function chain(first: Expression, links: Link[]): Expression {
  return links.length === 0 ? first : { kind: "chain", position: first.position, first, links };
}

/**
 * Splits a flat run of binary operators at its loosest ones: `a + b * c - d` is the chain `a`, `+ (b * c)`, `- d`.
 * The depth of the result is bounded by the number of levels, not by the length of the run.
 */
export function groupByPrecedence(first: Expression, links: Link[]): Expression {
  if (links.length < 2) return chain(first, links);
  const levels = links.map((link) => PRECEDENCE.get(link.operator)!);
  let loosest = LEVELS.length;
  for (const level of levels) if (level < loosest) loosest = level;
  const grouped: Link[] = [];
  let end = links.length;
  for (let cut = end - 1; cut >= 0; cut--) {
    if (levels[cut] !== loosest) continue;
    const { position, operator, operand } = links[cut];
    grouped.push({ position, operator, operand: groupByPrecedence(operand, links.slice(cut + 1, end)) });
    end = cut;
  }
  return chain(groupByPrecedence(first, links.slice(0, end)), grouped.reverse());
}
