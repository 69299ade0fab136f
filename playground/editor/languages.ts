/** Colouring. It only sorts tokens into classes, and the style sheet does the rest. */
import { StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";

function language(parser: StreamParser<unknown>): Extension {
  return [StreamLanguage.define(parser), syntaxHighlighting(classHighlighter)];
}

/** The first pattern that matches gives a token's class. */
function ofPatterns(patterns: [RegExp, string | null][]): Extension {
  return language({
    token(stream) {
      const found = patterns.find(([pattern]) => stream.match(pattern));
      if (!found) stream.next();
      return found?.[1] ?? null;
    },
  });
}

const STRING = /^"(?:[^"\\]|\\.)*"/;

export const SOURCE = language({
  ...cpp,
  token: (stream, state) =>
    stream.match(/^__[a-z_]+__\b|^__(kernel|global|local|constant)\b/) ? "keyword" : cpp.token(stream, state),
});

/** PTX, AMDGCN and LLVM IR are alike enough for one set of patterns. */
export const LISTING = ofPatterns([
  [/^(\/\/|; ).*/, "comment"],
  [STRING, "string"],
  [/^[\w$.]+:$/, "labelName"],
  [/^\.[a-z]\w*|^(define|declare|target|attributes)\b/, "meta"],
  [/^-?\d[\w.]*/, "number"],
  [/^[%@$!]?[\w$.]+/, null],
]);

export const LAUNCH = ofPatterns([
  [/^"[^"]*"(?=\s*:)/, "keyword"],
  [STRING, "string"],
  [/^-?\d[\w.+-]*/, "number"],
]);
