/** The pragmas that change what is compiled. All others are ignored. */
import { SourceError } from "../../support/diagnostics.ts";
import { createToken, type Token } from "../token.ts";
import { spell } from "./macro.ts";

/** From the token with this index on, members are aligned to at most `alignment`. */
export interface Packing {
  token: number;
  alignment: number | undefined;
}

/** `#pragma unroll COUNT` as the grammar reads it: `__pragma_unroll ( COUNT )`. */
export function unrollTokens({ text, position }: Token, count: Token[]): Token[] {
  return [
    createToken("identifier", "__pragma_unroll", position, true, true),
    createToken("punctuator", "(", position, false),
    ...(text === "nounroll" ? [createToken("number", "1", position, false)] : count),
    createToken("punctuator", ")", position, false),
  ];
}

const PACK = /^\((?:(push|pop|show)(?:,([a-z_]\w*))?,?)?(\d*)\)/i;

/** The state of `#pragma pack`. */
export class PackStack {
  readonly changes: Packing[] = [];
  private readonly saved: { label: string | undefined; alignment: number | undefined }[] = [];

  apply(pragma: Token, operand: Token[], nextToken: number): void {
    const match = PACK.exec(spell(operand).replaceAll(" ", ""));
    if (!match || !["", "0", "1", "2", "4", "8", "16"].includes(match[3])) {
      throw new SourceError(pragma.position, "expected (), (N), (push), (push, N) or (pop), with N 1, 2, 4, 8 or 16");
    }
    const [, action, label, digits] = match;
    let alignment = this.changes.at(-1)?.alignment;
    if (action === "push") this.saved.push({ label, alignment });
    if (action === "pop") {
      const index = this.saved.findLastIndex((entry) => label === undefined || entry.label === label);
      if (index >= 0) alignment = this.saved.splice(index)[0].alignment;
    }
    if (digits !== "" || action === undefined) alignment = Number(digits) || undefined;
    this.changes.push({ token: nextToken, alignment });
  }
}
