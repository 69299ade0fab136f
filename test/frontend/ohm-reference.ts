/** Parses a file with ohm-js's own matcher, given the marks that sema left on its tokens. */
import { actions } from "../../frontend/syntax/actions.ts";
import { Later } from "../../frontend/syntax/cursor.ts";
import { expand, loadGrammar, readGrammarText } from "../../frontend/syntax/grammar.ts";
import { TERMINALS } from "../../frontend/syntax/terminals.generated.ts";
import { IDENTIFIER } from "../../frontend/syntax/token-stream.ts";

const UNPARSED = "‹unparsed›";

// A space ends each token in the text and each terminal in the grammar, so that `<` does not match half of `<<`.
const grammar = loadGrammar(
  readGrammarText()
    .replaceAll(/^\s*\/\/.*/gm, "")
    .replaceAll(/"([^"]+)"/g, '"$1 "'),
);

/** The generated parser's tree, as far as sema asked for it. `skipped` gains the parts that it did not ask for. */
export function plainTree(node, skipped = new Map()) {
  if (node instanceof Later) {
    if (node.parsed !== undefined) return plainTree(node.parsed, skipped);
    skipped.set(node.start, node.end);
    return UNPARSED;
  }
  if (Array.isArray(node)) return node.map((each) => plainTree(each, skipped));
  if (typeof node !== "object") return node;
  return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, plainTree(value, skipped)]));
}

/** For each child that Ohm gives a pattern, whether an action sees it. */
function slotsOf(pattern) {
  if (pattern.kind === "sequence") return pattern.parts.flatMap(slotsOf);
  if (pattern.kind === "not") return [];
  if (pattern.kind === "choice") return slotsOf(pattern.parts[0]).map(() => true);
  if (pattern.kind === "lookahead") return slotsOf(pattern.part).map(() => false);
  if (pattern.part) return pattern.part.kind === "terminal" ? [true] : slotsOf(pattern.part);
  return [pattern.kind !== "terminal"];
}

export function parseWithOhm({ tokens, kinds, marks }, skipped) {
  const tokenAt = new Map();
  let text = "";
  for (let index = 0; index < tokens.length - 1; index = skipped.get(index) ?? index + 1) {
    tokenAt.set(text.length, tokens[index]);
    const word = kinds[index] === IDENTIFIER ? `‹${marks[index] ?? "name"}›` : TERMINALS[kinds[index]];
    text += `${skipped.has(index) ? UNPARSED : word} `;
  }
  const match = grammar.match(text);
  if (match.failed()) throw new Error(match.shortMessage);

  const semantics = grammar.createSemantics().addOperation("tree", {
    _terminal() {
      return tokenAt.get(this.source.startIdx);
    },
    _iter(...children) {
      return this.isOptional() ? children[0]?.tree() : children.map((child) => child.tree());
    },
    _nonterminal(...children) {
      const { ctorName, source } = this;
      if (ctorName === "unparsed") return UNPARSED;
      const parameters = grammar.rules[ctorName].formals.map(() => ({ kind: "rule" }));
      const slots = slotsOf(expand(grammar, ctorName, parameters));
      const values = children.filter((_, index) => slots[index]).map((child) => child.tree());
      if (ctorName === "Each") return values[0].filter((value) => value.text !== ";");
      if (ctorName in actions) return actions[ctorName](tokenAt.get(source.startIdx).position, ...values);
      return values.length > 0 ? values[0] : children[0].tree();
    },
  });
  return semantics(match).tree();
}
