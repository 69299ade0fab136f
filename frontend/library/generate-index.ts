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
  /** A place in `CONDITIONS`. */
  condition: number;
  words: string[];
}

class Indexer {
  readonly declarations: Declaration[] = [];
  /** By qualified name, the numbers of its declarations. */
  readonly index = new Map<string, number[]>();

  addFile(path: string, text: string): void {
    const diagnostics = new Diagnostics(new SourceMap());
    const { tokens } = preprocess(text, { fileName: path }, diagnostics);
    const stream = diagnostics.recover(() => new TokenStream(tokens))!;
    diagnostics.throwIfFailed();
    const folder = CONDITIONS.find((condition) => path.split("/").includes(condition)) ?? "";
    this.addDeclarations(stream, 0, stream.tokens.length - 1, "", CONDITIONS.indexOf(folder));
  }

  /** `prefix` is the enclosing namespace, as in `a::b::`. */
  private addDeclarations(stream: TokenStream, start: number, limit: number, prefix: string, condition: number): void {
    for (let at = start; at < limit;) {
      const { end, names, keywords } = outline(stream, at);
      if (keywords[0] === "namespace" && stream.textAt(end - 1) === "}") {
        const open = stream.closers.indexOf(end - 1);
        let inner = prefix;
        for (const name of wordsBetween(stream, at + 1, open).filter((word) => word !== "::")) {
          this.entryFor(inner + name);
          inner += `${name}::`;
        }
        this.addDeclarations(stream, open + 1, end - 1, inner, condition);
      } else if (end > at) {
        const id = this.declarations.push({ condition, words: [...wordsBetween(stream, at, end), ";"] }) - 1;
        const isUsingDirective = keywords[0] === "using" && keywords[1] === "namespace";
        for (const name of isUsingDirective ? [""] : new Set(names)) this.entryFor(prefix + name).push(id);
      }
      at = Math.max(end, at + 1);
    }
  }

  private entryFor(qualifiedName: string): number[] {
    if (!this.index.has(qualifiedName)) this.index.set(qualifiedName, []);
    return this.index.get(qualifiedName)!;
  }
}

/** The stream splits each `>>` in two. Here it is whole again. */
function wordsBetween({ tokens, kinds }: TokenStream, start: number, end: number): string[] {
  return tokens.slice(start, end).flatMap(({ text }, offset) => {
    if (kinds[start + offset] === HALF_SHIFT) return ">>";
    return kinds[start + offset - 1] === HALF_SHIFT ? [] : text;
  });
}

function commonestFirst(words: string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts.keys()].toSorted((a, b) => counts.get(b)! - counts.get(a)!);
}

function printList(name: string, lines: string[]): string {
  return `export const ${name}: string[] = ${JSON.stringify(lines.join("\n"))}.split("\\n");`;
}

export function generate(): void {
  const folder = new URL(".", import.meta.url);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".h"));
  const indexer = new Indexer();
  for (const file of files.map((each) => each.replaceAll("\\", "/")).toSorted())
    indexer.addFile(file, readFileSync(new URL(file, folder), "utf8"));

  const dictionary = commonestFirst(indexer.declarations.flatMap(({ words }) => words));
  const ranks = new Map(dictionary.map((word, rank) => [word, rank]));
  const packed = indexer.declarations.map(({ condition, words }) =>
    packNumbers([condition, ...words.map((word) => ranks.get(word)!)]),
  );
  const buckets = Array.from({ length: BUCKET_COUNT }, () => "");
  for (const [name, ids] of indexer.index) buckets[bucketOf(name)] += ` ${name} ${packNumbers(ids)}\t`;

  const lists = [printList("WORDS", dictionary), printList("DECLARATIONS", packed), printList("INDEX", buckets)];
  writeGenerated(new URL("index.generated.ts", folder), lists);
}
