/** Any compiler's PTX as a list of its outermost statements, each with its exact text. */
import { layOut } from "../../../support/signature.ts";

export interface Statement {
  /** Its directive without the dot: `entry`, `func`, `global`, `const`, `shared`, `file`, `version` and so on. */
  kind: string;
  /** Of a function or a variable. */
  name: string;
  /** What comes before a body or an initialiser. */
  head: string;
  /** All of it, with the comments before it. */
  text: string;
}

const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
const LANDMARK = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|\.(?:version|target|address_size|file)\s.*|\}\s*;|[{};]/g;
const PARAMETER = /\.param\s+(?:\.align\s+(\d+)\s+)?\.[a-z](\d+)[^,[]*(?:\[(\d+)\])?/g;
const VARIABLE = /\.align (\d+) \.[a-z](\d+) [\w$]+(?:\[(\d+)\])?/;

export function readPtx(ptx: string): Statement[] {
  const statements: Statement[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: landmark, index } of ptx.matchAll(LANDMARK)) {
    if (landmark === "{") depth++;
    if (landmark[0] === "}") depth--;
    if (depth > 0 || !".};".includes(landmark[0])) continue;
    const end = index + landmark.length;
    statements.push(statementOf(ptx.slice(start, end)));
    start = end;
  }
  return statements;
}

function statementOf(text: string): Statement {
  const head = /^[^{=;]*/.exec(text.replace(COMMENT, ""))![0].trim();
  const [, kind = "", name = ""] =
    /\.(entry|func)\s*(?:\([^)]*\)\s*)?([\w$]+)/.exec(head) ??
    /^(?:\.(?:visible|extern|weak|common)\s+)?\.(\w+)(?:.*\s([\w$]+)[\d[\]]*$)?/.exec(head) ??
    [];
  return { kind, name, head, text };
}

export function printPtx(statements: readonly Statement[]): string {
  return `${statements.map(({ text }) => text).join("")}\n`;
}

/** By symbol, the definitions. */
export function kernelsOf(statements: readonly Statement[]): Map<string, Statement> {
  const kernels = statements.filter(({ kind, text }) => kind === "entry" && text.endsWith("}"));
  return new Map(kernels.map((kernel) => [kernel.name, kernel]));
}

/** Each parameter's `offset+size`. */
export function parametersOf({ head }: Statement): string {
  const parameters = Array.from(head.matchAll(PARAMETER), ([, align, bits, length = "1"]) => {
    const elementBytes = Number(bits) / 8;
    return { size: elementBytes * Number(length), align: Number(align ?? elementBytes) };
  });
  const { offsets } = layOut(parameters);
  return parameters.map(({ size }, index) => `${offsets[index]}+${size}`).join(" ");
}

/** What a kernel says of its launches, such as `.maxntid 128`. */
export function directivesOf({ head }: Statement): string[] {
  const directives = head.slice(head.indexOf(")")).match(/\.\w+[^.]*/g) ?? [];
  return directives.map((directive) => directive.trim().replace(/(, 1)+$/, ""));
}

/** A variable's space and size in words, and its alignment. */
export function storageOf({ kind, head }: Statement): { description: string; align: number } {
  const space = head.includes(".managed") ? "managed" : kind;
  return { description: `${bytesOf(head)} bytes of ${space} memory`, align: Number(VARIABLE.exec(head)?.[1]) };
}

function bytesOf(declaration: string): number {
  const [, , bits, length = "1"] = VARIABLE.exec(declaration) ?? [];
  return (Number(bits) / 8) * Number(length);
}

/** The least static shared memory that a kernel has: what only the functions that it calls use is not counted. */
export function sharedBytesOf(kernel: Statement, module: readonly Statement[]): number {
  const mentioned = namesIn(kernel.text);
  const outer = module.filter(({ head, name }) => head.startsWith(".shared") && mentioned.has(name));
  const inner = kernel.text.match(/^\s*\.shared .*/gm) ?? [];
  return [...outer.map(({ head }) => head), ...inner].reduce((sum, declaration) => sum + bytesOf(declaration), 0);
}

/** The words that may be symbols, which registers and modifiers are not. */
export function namesIn(text: string): Set<string> {
  return new Set(text.match(/(?<![.%\w$])[\w$]+/g));
}
