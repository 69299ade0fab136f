/**
 * What every part of the reader shares: the tokens, and an outline that says where each name is defined. LLVM's text
 * may use anything before its definition, so types, attributes and metadata are read when they are first needed.
 */
import type { Position } from "../../../support/source.ts";
import type { Target } from "../../../support/target.ts";
import type { Module, Value } from "../../ir.ts";
import type { Type } from "../../types.ts";
import type { Dialect } from "../dialect.ts";
import type { Literal } from "./literal.ts";
import { Cursor, fail, type Token, unsupported } from "./tokens.ts";

/** The index of the token that follows `=`, `define` or `declare`. */
type Place = number;

export interface SymbolEntry {
  kind: "variable" | "define" | "declare";
  name: Token;
  place: Place;
}

export interface Reader {
  readonly cursor: Cursor;
  readonly dialect: Dialect;
  /** The target, with pointers as wide as the text says. */
  readonly layout: Target;
  readonly module: Module;
  readonly outline: Outline;
  /** Null while the type's own definition is being read. */
  readonly namedTypes: Map<string, Type | null>;
  readonly symbols: Map<string, Literal>;
  /** The inverse of the dialect's `native`. */
  readonly nativeVariants: Map<string, string>;
  readonly parameterPointers: Set<Value>;
}

export interface Outline {
  types: Map<string, Place>;
  groups: Map<string, Place>;
  metadata: Map<string, Place>;
  symbols: Map<string, SymbolEntry>;
  /** `triple`, `datalayout` and `source_filename`. */
  header: Map<string, Token>;
}

const KEYWORDS = ["define", "declare", "attributes", "target", "source_filename", "module"];

function startsEntity(cursor: Cursor): boolean {
  const { kind } = cursor.token;
  if (kind === "word") return KEYWORDS.includes(cursor.token.text);
  return kind === "end" || (kind !== "string" && cursor.is("=", cursor.peek()));
}

export function outlineOf(source: string, base: Position): { cursor: Cursor; outline: Outline } {
  const cursor = new Cursor(source, base);
  const outline: Outline = {
    types: new Map(),
    groups: new Map(),
    metadata: new Map(),
    symbols: new Map(),
    header: new Map(),
  };
  while (cursor.token.kind !== "end") {
    if (!startsEntity(cursor)) cursor.expected("a definition");
    outlineEntity(cursor, outline);
  }
  return { cursor, outline };
}

function outlineEntity(cursor: Cursor, outline: Outline): void {
  const record = <Entry>(table: Map<string, Entry>, name: Token, entry: Entry): void => {
    if (table.has(name.text)) fail(name, `redefinition of '${name.text}'`);
    table.set(name.text, entry);
  };
  if (cursor.is("module")) unsupported(cursor.token, "module-level assembly");
  if (cursor.is("define") || cursor.is("declare")) {
    const kind = cursor.next().text as "define" | "declare";
    const place = cursor.index;
    while (cursor.token.kind !== "global" && !startsEntity(cursor)) cursor.skip();
    const name = cursor.take("global", "the function's name");
    record(outline.symbols, name, { kind, name, place });
    if (kind === "define") {
      while (!cursor.is("{") && !startsEntity(cursor)) cursor.skip();
      return cursor.is("{") ? cursor.skip() : cursor.expected("the function's body");
    }
  } else {
    if (cursor.is("attributes") || cursor.is("target")) cursor.next();
    const name = cursor.next();
    cursor.expect("=");
    const place = cursor.index;
    if (name.kind === "global") record(outline.symbols, name, { kind: "variable", name, place });
    else if (name.kind === "local") record(outline.types, name, place);
    else if (name.kind === "group") record(outline.groups, name, place);
    else if (name.kind === "metadata") record(outline.metadata, name, place);
    else if (name.kind === "word") record(outline.header, name, cursor.token);
  }
  do cursor.skip();
  while (!cursor.token.startsLine && !startsEntity(cursor));
}
