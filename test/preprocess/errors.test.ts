import { expect, test } from "vitest";
import { repeat } from "../support/text.ts";
import { errorsOf, expand, run } from "./helpers.ts";

test.each([
  ["#error stop  here\n#error never reached", "1:2 #error stop here"],
  ["#frobnicate", "1:2 invalid preprocessing directive '#frobnicate'"],
  ["#define", "1:2 #define needs the name of a macro"],
  ["#define F(a, a)", "1:14 duplicate macro parameter name 'a'"],
  ["#define F(a", "1:11 missing ')' in macro parameter list"],
  ["#define F(a) # b", "1:14 '#' is not followed by a macro parameter"],
  ["#define F(a) a ##", "1:16 '##' cannot appear at either end of a macro's body"],
  ["#define F(a, b)\nF(1)", "2:1 too few arguments provided to macro 'F'"],
  ["#define F()\nF(1)", "2:1 too many arguments provided to macro 'F'"],
  ["#define F(a)\nF(1", "2:1 unterminated call of macro 'F'"],
  ["#define F(a) a ## +\nF(x)", "2:1 pasting formed 'x+', an invalid preprocessing token"],
  ["#if 1\nx", "1:2 this conditional has no #endif"],
  ["#if 0\nx", "1:2 this conditional has no #endif"],
  ["#endif", "1:2 #endif without #if"],
  ["#if 1\n#else\n#elif 1\n#endif", "3:2 #elif after #else"],
  ["#if 1 / 0\n#endif", "1:7 division by zero in preprocessor expression"],
  ["#if 1 +\n#endif", "1:7 expected a value in preprocessor expression"],
  ["#if 1.5\n#endif", "1:5 a preprocessor expression cannot have a float"],
  ["#if CHECK(1)\n#endif", "1:5 function-like macro 'CHECK' is not defined"],
  ["#include nothing", '1:10 expected "FILENAME" or <FILENAME>'],
  ["#pragma pack(3)", "1:9 expected (), (N), (push), (push, N) or (pop), with N 1, 2, 4, 8 or 16"],
  ["int \u001b[32mx;", "1:5 the invisible character U+001B is not allowed outside comments and literals"],
  ["int x =\u200b 1;", "1:8 the invisible character U+200B is not allowed outside comments and literals"],
  ["a /* b", "1:3 unterminated /* comment"],
  ['R"x(a)"', "1:1 unterminated raw string"],
])("refuses %j", (source, error) => {
  expect(errorsOf(source)).toEqual([error]);
});

test("reports several errors in one run", () => {
  expect(errorsOf("#define 1\n#if )\n#endif\n#undef")).toHaveLength(3);
});

test("warns of a changed definition, but not of a repeated or built-in one", () => {
  const { diagnostics } = run("#define A 1 + 2\n#define A 1  +  2\n#define M_PI 3\n#define A 3\n#warning mind");
  expect(diagnostics.list.map(({ message }) => message)).toEqual(["'A' macro redefined", "#warning mind"]);
});

test.each([
  ['#include "main.cu"', "#include nests more than 200 deep"],
  [
    `#if __INCLUDE_LEVEL__ < 40\n#include "main.cu"\n#include "main.cu"\n#endif`,
    "files are included more than 100,000 times",
  ],
  [`#include "main.cu"\n//${"-".repeat(1e6)}`, "included files come to more than 100,000,000 characters"],
  [`#define F(x) x\n${"F(".repeat(600)}${")".repeat(600)}`, "macro calls nest more than 512 deep"],
  [`#if ${"(".repeat(10_000)}\n#endif`, "this expression nests more than 512 deep"],
  [
    `#define M60\n${repeat(60, (i) => `#define M${i} M${i + 1} M${i + 1}`)}\nM0`,
    "macros expand to more than 8,000,000 tokens",
  ],
  [
    `#define C(x) x##x\n#define D(x) C(x)\n${"D(".repeat(40)}a${")".repeat(40)}`,
    "'#' and '##' make more than 100,000,000 characters",
  ],
])("stops at a limit: %#", (source, message) => {
  expect(errorsOf(source).map((error) => error.replace(/^\S+ /, ""))).toEqual([message]);
});

test("takes long input without deep recursion", () => {
  const count = 30_000;
  expect(expand(`${repeat(count, (i) => `#define M${i} M${i + 1}`)}\nM0`)).toBe(`M${count}`);
  expect(expand(`#if ${"1 + ".repeat(count)} 0 == ${count}\nyes\n#endif`)).toBe("yes");
  expect(expand(`#if 0\n${repeat(count, () => "#elif 0")}\n#else\nyes\n#endif`)).toBe("yes");
  expect(expand(`${"#if 1\n".repeat(count)}yes\n${"#endif\n".repeat(count)}`)).toBe("yes");
  expect(expand(`#define F(...) __VA_ARGS__\nF(${"a,".repeat(10 * count)})`)).toHaveLength(40 * count - 1);
  expect(expand(`"${"\\n".repeat(100 * count)}"`)).toHaveLength(200 * count + 2);
});
