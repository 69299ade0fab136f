/** At build time: preprocesses the library, splits it into declarations, and indexes them by namespace and name. */
import { readdirSync, readFileSync } from "node:fs";
import { Diagnostics } from "../../support/diagnostics.ts";
import { SourceMap } from "../../support/source.ts";
import { preprocess } from "../preprocess/preprocess.ts";
import { writeGenerated } from "../syntax/generate-parser.ts";
import { outline } from "../syntax/outline.ts";
import { HALF_SHIFT, TokenStream } from "../syntax/token-stream.ts";
import { BUCKET_COUNT, bucketOf, CONDITIONS, packNumbers } from "./packing.ts";

interface Declaration {
  condition: string;
  words: string[];
}

export function generate(): void {
  const declarations: Declaration[] = [];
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
        const words = tokens.flatMap(({ text }, each) => {
          if (stream.kinds[at + each] === HALF_SHIFT) return ">>";
          return stream.kinds[at + each - 1] === HALF_SHIFT ? [] : text;
        });
        const id = declarations.push({ condition, words: [...words, ";"] }) - 1;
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

  const counts = new Map<string, number>();
  for (const word of declarations.flatMap(({ words }) => words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const dictionary = [...counts.keys()].toSorted((a, b) => counts.get(b)! - counts.get(a)!);
  const ranks = new Map(dictionary.map((word, rank) => [word, rank]));
  const packed = declarations.map(({ condition, words }) =>
    packNumbers([CONDITIONS.indexOf(condition), ...words.map((word) => ranks.get(word)!)]),
  );
  const entries = [...index].flatMap(([path, names]) =>
    Object.entries(names).map(([name, ids]) => ({ name: path + name, ids })),
  );
  const buckets = Array.from({ length: BUCKET_COUNT }, (): string[] => []);
  for (const { name, ids } of entries) buckets[bucketOf(name)].push(` ${name} ${packNumbers(ids)}\t`);

  const list = (name: string, lines: string[]): string =>
    `export const ${name}: string[] = ${JSON.stringify(lines.join("\n"))}.split("\\n");`;
  writeGenerated(new URL("index.generated.ts", folder), [
    list("WORDS", dictionary),
    list("DECLARATIONS", packed),
    list(
      "INDEX",
      buckets.map((bucket) => bucket.join("")),
    ),
  ]);
}
