/** Attributes and metadata. Most are promises that the optimiser may ignore; callers pick out those with a meaning. */
import type { Type } from "../../types.ts";
import { unquote } from "../spelling.ts";
import type { Reader } from "./reader.ts";
import { fail, type Token, unsupported } from "./tokens.ts";
import { readType, startsType } from "./types.ts";

export interface Attributes {
  /** Keywords and quoted names, each with its value or an empty string. */
  named: Map<string, string>;
  align: number | undefined;
  /** The argument of `byval` or `byref`. */
  pointee: Type | undefined;
}

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

/** These change what a program means, so they cannot be passed over. */
const REFUSED = wordSet(`inalloca preallocated swifterror naked strictfp returns_twice personality prefix prologue gc
  thread_local alias ifunc null_pointer_is_valid`);

/** Words that start a constant, the next part of a definition, or the next instruction. */
const NOT_ATTRIBUTES = wordSet(`true false null undef poison zeroinitializer splat c asm getelementptr addrspacecast
  bitcast inttoptr ptrtoint trunc add sub xor global constant addrspace
  tail call store fence atomicrmw cmpxchg br switch ret unreachable`);

/** Reads the attributes that stand here, on this line, if any. */
export function readAttributes(reader: Reader, into?: Attributes): Attributes {
  const { cursor, outline } = reader;
  const attributes = into ?? { named: new Map(), align: undefined, pointee: undefined };
  for (let token = cursor.token; !token.startsLine; token = cursor.token) {
    if (token.kind === "group" && !into) {
      const place = outline.groups.get(cursor.next().text);
      if (place !== undefined) cursor.at(place + 1, () => readAttributes(reader, attributes));
    } else if (token.kind === "string") {
      cursor.next();
      attributes.named.set(unquote(token.text), cursor.accept("=") ? cursor.next().text : "");
    } else if (token.kind === "word" && !startsType(cursor) && !NOT_ATTRIBUTES.has(token.text)) {
      readKeyword(reader, attributes);
    } else break;
  }
  return attributes;
}

function readKeyword(reader: Reader, attributes: Attributes): void {
  const { cursor } = reader;
  const token = cursor.next();
  if (REFUSED.has(token.text)) unsupported(token, `'${token.text}'`);
  attributes.named.set(token.text, "");
  if (token.text === "align") attributes.align = readAlignment(reader);
  else if (token.text === "byval" || token.text === "byref")
    attributes.pointee = cursor.parenthesized(() => readType(reader));
  else if (token.text === "cc" || cursor.accept("=")) cursor.next();
  else if (cursor.is("(")) {
    attributes.named.set(token.text, cursor.peek().text);
    cursor.skip();
  }
}

export function readAlignment({ cursor }: Reader): number {
  const start = cursor.token;
  const align = cursor.count();
  return Number.isInteger(Math.log2(align)) && align <= 2 ** 30
    ? align
    : fail(start, "an alignment must be a power of two, up to 2^30");
}

/** A node's operands: each is the token of a string, a number or a symbol, or a node that is read on demand. */
type MetadataNode = (Token | (() => MetadataNode))[];

/** Passes over `!0`, `!{…}` or a specialised node, which counts as empty. */
function readMetadata(reader: Reader): () => MetadataNode {
  const { cursor } = reader;
  cursor.accept("distinct");
  const place = cursor.index;
  if (cursor.accept("!")) {
    if (!cursor.is("{")) cursor.expected("'{'");
    cursor.skip();
    return () => cursor.at(place + 2, () => cursor.list("}", () => readMetadataOperand(reader)));
  }
  const name = cursor.take("metadata", "metadata");
  if (!cursor.is("("))
    return () => namedMetadata(name.text, reader) ?? fail(name, `use of undefined metadata '!${name.text}'`);
  cursor.skip();
  return () => [];
}

export function namedMetadata(name: string, reader: Reader): MetadataNode | undefined {
  const { cursor, outline } = reader;
  const place = outline.metadata.get(name);
  if (place === undefined) return undefined;
  return cursor.at(place, () => {
    if (cursor.token.kind === "metadata" && !cursor.is("(", cursor.peek())) cursor.expected("'!{'");
    return readMetadata(reader)();
  });
}

function readMetadataOperand(reader: Reader): MetadataNode[number] {
  const { cursor } = reader;
  const isNode = cursor.token.kind === "metadata" || (cursor.is("!") && cursor.peek().kind !== "string");
  if (isNode) return readMetadata(reader);
  let last = cursor.token;
  while (!cursor.is(",") && !cursor.is("}")) {
    last = cursor.token;
    cursor.skip();
  }
  return last;
}

/** The texts of a node's operands; empty for those that are nodes. */
export function textsOf(node: MetadataNode): string[] {
  return node.map((operand) => (typeof operand === "function" ? "" : operand.text));
}

/** The texts of each node among a node's operands. */
export function rowsOf(node: MetadataNode): string[][] {
  return node.filter((operand) => typeof operand === "function").map((operand) => textsOf(operand()));
}

export type Attachments = Map<string, () => MetadataNode>;

/** `, !name !node`, any number of times. */
export function readAttachments(reader: Reader): Attachments {
  const { cursor } = reader;
  const attachments: Attachments = new Map();
  while (cursor.accept(",")) attachments.set(cursor.take("metadata", "metadata").text, readMetadata(reader));
  return attachments;
}

/** Passes a comma, unless it starts the attachments. */
export function acceptOperandComma({ cursor }: Reader): boolean {
  return cursor.peek().kind !== "metadata" && cursor.accept(",");
}
