/** At build time: preprocesses the library, splits it into declarations, and indexes them by namespace and name. */
import { readdirSync, readFileSync } from "node:fs";
import { Diagnostics } from "../../support/diagnostics.ts";
import { SourceMap } from "../../support/source.ts";
import { preprocess } from "../preprocess/preprocess.ts";
import { writeGenerated } from "../syntax/generate-parser.ts";
import { outline } from "../syntax/outline.ts";
import { HALF_SHIFT, TokenStream } from "../syntax/token-stream.ts";

/** A file under one of these folders applies only to that dialect or target. */
const CONDITIONS = ["cuda", "hip", "cl", "nvptx", "amdgcn"];

export function generate(): void {
  const declarations: string[] = [];
  const index = new Map<string, Record<string, number[]>>();
  const entry = (path: string, name: string): number[] => {
    if (!index.has(path)) index.set(path, Object.create(null) as Record<string, number[]>);
    return (index.get(path)![name] ??= []);
  };

  const add = (stream: TokenStream, start: number, limit: number, path: string, condition: string): void => {
    for (let at = start; at < limit;) {
      const { end, names, keywords } = outline(stream, at);
      const tokens = stream.tokens.slice(at, end);
      if (keywords[0] === "namespace" && stream.textAt(end - 1) === "}") {
        const open = stream.closers.indexOf(end - 1);
        const parts = stream.tokens.slice(at + 1, open).filter(({ text }) => text !== "::");
        const inner = parts.reduce((outer, { text }) => (entry(outer, text), `${outer}${text}::`), path);
        add(stream, open + 1, end - 1, inner, condition);
      } else if (end > at) {
        const text = tokens.map((token, each) =>
          stream.kinds[at + each - 1] === HALF_SHIFT ||
          !(token.spaceBefore || needsSpace(tokens[each - 1]?.text, token.text))
            ? token.text
            : ` ${token.text}`,
        );
        const id = declarations.push(`${condition} ${text.join("").trim()};`) - 1;
        for (const name of keywords[0] === "using" && keywords[1] === "namespace" ? [""] : new Set(names))
          entry(path, name).push(id);
      }
      at = Math.max(end, at + 1);
    }
  };

  const folder = new URL(".", import.meta.url);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".h"));
  for (const file of files.map((each) => each.replaceAll("\\", "/")).toSorted()) {
    const diagnostics = new Diagnostics(new SourceMap());
    const { tokens } = preprocess(readFileSync(new URL(file, folder), "utf8"), { fileName: file }, diagnostics);
    const stream = diagnostics.recover(() => new TokenStream(tokens));
    diagnostics.throwIfFailed();
    add(
      stream!,
      0,
      stream!.tokens.length - 1,
      "",
      CONDITIONS.find((condition) => file.split("/").includes(condition)) ?? "",
    );
  }

  writeGenerated(new URL("index.generated.ts", folder), [
    "/** Each is the folder that it applies under, a space, and its text. */",
    // One string loads much faster than thousands.
    `export const DECLARATIONS: string[] = ${JSON.stringify(declarations.join("\n"))}.split("\\n");`,
    "/** For each namespace, as `a::b::`, the declarations of each name. */",
    `export const INDEX = new Map<string, Record<string, number[]>>(JSON.parse(${JSON.stringify(JSON.stringify([...index]))}));`,
  ]);
}

/** Tokens that macros put side by side must not run together. */
function needsSpace(before: string | undefined, after: string): boolean {
  return before !== undefined && !/^[()[\]{},;]$/.test(before) && !/^[()[\]{},;]$/.test(after);
}
