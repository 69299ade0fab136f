/**
 * esbuild splits the code into chunks: ES modules that each hold what one set of entry points needs. This makes one
 * script of them, in which a chunk is a function that runs when it is first imported. V8 then spends nothing on the
 * chunks that a run does not use, not even on their names.
 *
 *     import { a as b } from "./other.js";      =>      const b = $load(3).a;
 *     export { c };                                     return { c };
 */
import { type Identifier, type ImportDeclaration, type Literal, parse } from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";

export interface Chunk {
  /** What other chunks import it by. */
  specifier: string;
  text: string;
  /** It exports only functions, and is not run until one is called. */
  isDeferred: boolean;
}

/** The script defines `$load`, which gives the exports of the chunk at an index. Other modules come from `require`. */
export function joinChunks(chunks: Chunk[]): string {
  const functions = chunks.map(({ text }) => `function () {\n${bodyOf(text, chunks)}\n}`);
  return `
    const $chunks = [${functions.join(",\n")}], $loaded = [];
    function $load(index) { return ($loaded[index] ??= $chunks[index]()); }`;
}

function bodyOf(module: string, chunks: Chunk[]): string {
  const text = new MagicString(module);
  const [imports, exports]: string[][] = [[], []];
  walk(parse(module, { ecmaVersion: "latest", sourceType: "module" }), {
    ImportDeclaration(declaration) {
      imports.push(...bindingsOf(declaration, chunks));
      text.remove(declaration.start, declaration.end);
    },
    ImportExpression({ start, end, source }) {
      text.overwrite(start, end, `Promise.resolve(${moduleNamed(source as Literal, chunks)})`);
    },
    ExportNamedDeclaration({ start, end, specifiers }) {
      exports.push(...specifiers.map(({ exported, local }) => `${nameOf(exported)}: ${nameOf(local)}`));
      text.remove(start, end);
    },
  });
  return `${imports.join("\n")}\n${text.toString()}\nreturn { ${exports.join(", ")} };`;
}

/** An import that names nothing only fixes the order in which modules start, on which none of ours depends. */
function bindingsOf({ source, specifiers }: ImportDeclaration, chunks: Chunk[]): string[] {
  const module = moduleNamed(source, chunks);
  const isDeferred = chunks.some((chunk) => chunk.specifier === source.value && chunk.isDeferred);
  return specifiers.map((each) => {
    const value = each.type === "ImportSpecifier" ? `${module}.${nameOf(each.imported)}` : module;
    return `const ${nameOf(each.local)} = ${isDeferred ? `(...args) => ${value}(...args)` : value};`;
  });
}

function moduleNamed({ value, raw }: Literal, chunks: Chunk[]): string {
  const index = chunks.findIndex(({ specifier }) => specifier === value);
  return index < 0 ? `require(${raw})` : `$load(${index})`;
}

function nameOf(node: Identifier | Literal): string {
  return (node as Identifier).name;
}
