import { expect, test } from "vitest";
import { tokenize } from "../../frontend/preprocess/lexer.ts";
import { NO_POSITION } from "../../support/source.ts";
import { errorsOf, expand, run } from "./helpers.ts";

test.each([
  ["a+++b>>=c->*d...e", ["a", "++", "+", "b", ">>=", "c", "->*", "d", "...", "e"]],
  ["k<<<1,2>>>()", ["k", "<<", "<", "1", ",", "2", ">>", ">", "(", ")"]],
  ["1'000 0x1p-3f .5e+2 1..2 1+2", ["1'000", "0x1p-3f", ".5e+2", "1..2", "1", "+", "2"]],
  [`u8"a\\"b" L'\\'' "x"_s x"y"`, [`u8"a\\"b"`, `L'\\''`, `"x"_s`, "x", `"y"`]],
  ['R"ab(1)"\\\n/*)ab" R', ['R"ab(1)"\\\n/*)ab"', "R"]],
  ["<% a<:1:> %> v<::T> w<::>", ["{", "a", "[", "1", "]", "}", "v", "<", "::", "T", ">", "w", "[", "]"]],
  ["fl\\\noat /\\\n* c *\\\n/ +\\ \r\n= // d \\\n e\nf", ["float", "+=", "f"]],
  ["größe $x\u00a0π", ["größe", "$x", "π"]],
  ["@ 😀 don't /*\nx", ["@", "😀", "don", "'t /*", "x"]],
])("divides %j", (text, tokens) => {
  expect(tokenize(text, 0).map((token) => token.text)).toEqual(tokens);
});

test("places tokens in the text as it was written", () => {
  expect(tokenize("a \\\n b\\\nc d", 100).map((token) => token.position)).toEqual([100, 105, 110]);
  expect(tokenize("a b", NO_POSITION).map((token) => token.position)).toEqual([NO_POSITION, NO_POSITION]);
});

test("places a macro's body at its use, and its arguments where they stand", () => {
  const { tokens, diagnostics } = run("#define F(x) x + 1\n  F(y)");
  expect(tokens.map((token) => diagnostics.sources.locate(token.position)?.column)).toEqual([5, 3, 3]);
});

test.each([
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["CR", (text: string) => text.replaceAll("\n", "\r")],
  ["a byte-order mark", (text: string) => `\uFEFF${text}`],
  ["no final newline", (text: string) => text.trimEnd()],
  ["a comment in Latin-1", (text: string) => text.replace("note", Buffer.from("größe", "latin1").toString())],
])("reads a file with %s as a clean one", (_, save) => {
  const text = '#define A 1 \\\n + 2 // note\n#if A\nA __LINE__ R"(\n)"\n#endif\n';
  expect(expand(save(text))).toBe('1 + 2 4 R"(\n)"');
});

test("names UTF-16", () => {
  const text = Buffer.from("\uFEFFint x;", "utf16le").toString();
  expect(errorsOf(text)).toEqual(["'main.cu' is encoded as UTF-16, or is not text; save it as UTF-8"]);
});
