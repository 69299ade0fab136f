/** `-E`: tokens back to text that lexes to the same tokens. */
import type { Token } from "../token.ts";
import { closingParenthesis } from "./macro.ts";
import type { Preprocessed } from "./preprocess.ts";

export function printPreprocessed({ tokens, packing }: Preprocessed): string {
  const packingAt = new Map(packing.map(({ token, alignment }) => [token, alignment]));
  let text = "";
  for (let index = 0, afterPragma = false; index < tokens.length; index++) {
    const token = tokens[index];
    if (packingAt.has(index)) text += `\n#pragma pack(${packingAt.get(index) ?? ""})`;
    if (token.text === "__pragma_unroll") {
      const end = Math.max(closingParenthesis(tokens, index + 1), index);
      text += ["\n#pragma unroll", ...tokens.slice(index + 2, end).map((count) => count.text)].join(" ");
      index = end;
      afterPragma = true;
      continue;
    }
    if (token.startsLine || afterPragma || packingAt.has(index)) text += "\n";
    else if (token.spaceBefore || (index > 0 && wouldJoin(tokens[index - 1], token))) text += " ";
    text += token.text;
    afterPragma = false;
  }
  return `${text.trimStart()}\n`;
}

/** Two characters that would start a longer punctuator, a digraph, a comment or a number. */
const JOINING_PAIR = /^(?:([-+<>&|:#./])\1|[-+*/%&|^<>=!]=|->|[>./]\*|\.\d|<[:%]|%[:>]|:>)$/;

function wouldJoin(left: Token, right: Token): boolean {
  const meeting = left.text.slice(-1) + right.text[0];
  if (left.kind === "number" && /[eEpP][+-]|.\./.test(meeting)) return true;
  if (left.kind !== "punctuator") return right.kind !== "punctuator";
  return JOINING_PAIR.test(meeting);
}
