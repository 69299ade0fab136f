import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenize } from "../../frontend/preprocess/lexer.ts";
import { printPreprocessed } from "../../frontend/preprocess/print.ts";
import { runTool, testWith } from "../support/tools.ts";
import { expand, run } from "./helpers.ts";

const STRINGS = "#define S(...) #__VA_ARGS__\n#define X(...) S(__VA_ARGS__)\n#define E\n";

/** Source, and the tokens that it must give. clang is asked too. */
const EXPANSIONS: [string, string][] = [
  ["#define a a b\n#define b a\na", "a a"],
  ["#define f(x) x g\n#define g(x) f(x)\nf(1)(2)(3)", "1 2 g ( 3 )"],
  ["#define f(x) x\n#define g f(g\ng)", "g"],
  ["#define id(x) x\n#define n id(n)\nid(id(n))", "n"],
  ["#define f(x) [x]\nf + f\n\n(1) f((a, b)) f()", "f + [ 1 ] [ ( a , b ) ] [ ]"],
  ["#define f (x) x\nf", "( x ) x"],
  ["#define E\n#define later(m) m E\n#define one() 1\n#define id(x) x\nlater(one)() id(later(one)())", "one ( ) 1"],
  ["#define C(a, b, c) a ## b ## c\nC(1,2,3) C(,x,) C(,,) C(a b,,c d) C(<,<,=) C(1e,+,5)", "123 x a bc d <<= 1e+5"],
  ["#define C(a, b) a ## b\n#define ab 1\n#define a 2\nC(a, b) C(atomic_, and)", "1 atomic_and"],
  ["#define W(s) L ## #s\nW(x)", 'L"x"'],
  [`${STRINGS}S( a  +\nb ) S("\\n", '"') S() X(a E b E+E c) X(+E)`, `"a + b" "\\"\\\\n\\", '\\"'" "" "a b + c" "+"`],
  [`${STRINGS}#define P(x) [x] x.y - x\nX(P( 1 )) X(a P()b)`, '"[1] 1.y - 1" "a [] .y - b"'],
  [`${STRINGS}#define J(a, b) < a##b>\nX(J(,1) J(1,) J(,))`, '"< 1> < 1> < >"'],
  ["#define L(f, ...) p(f, ## __VA_ARGS__)\nL(1) L(1, 2, 3) L(1,)", "p ( 1 ) p ( 1 , 2 , 3 ) p ( 1 , )"],
  ["#define N(first, rest...) rest first\nN(1, 2, 3)", "2 , 3 1"],
  [`${STRINGS}#define F(...) f(0 __VA_OPT__(, __VA_ARGS__))\nF() F(E) F(1, 2)`, "f ( 0 ) f ( 0 ) f ( 0 , 1 , 2 )"],
  ["#define F(x, ...) __VA_OPT__(a x ## x) ## b #__VA_OPT__(x y)\nF(, 1) F(1)", 'a b "y" b ""'],
  ["#define f(x, y) x y\nf(1,\n#if 0\n2\n#else\n3\n#endif\n)", "1 3"],
  ['__COUNTER__ __COUNTER__ __LINE__\n#line 70 "a.c"\n__LINE__ __FILE__\n# 5\n__LINE__', '0 1 1 70 "a.c" 5'],
  ['#define A 1\n#pragma push_macro("A")\n#undef A\nA\n_Pragma("pop_macro(\\"A\\")") A', "A 1"],
  ["#if 0\ndon't /*\n/*\n#endif */\n#if garbage(\n#else\n#endif\n#elif 1\nyes\n#elif 1/0\n#else\nno\n#endif", "yes"],
];

const TRUE_CONDITIONS = [
  "1 + 2 * 3 == 7 && 7 / -2 == -3 && -7 % 2 == -1 && (1 << 40) >> 38 == 4",
  "-1 > 0u && -1 < 0 && (1 ? -1 : 0u) > 0 && (-1 >> 1u) < 0 && !0u - 2 < 0",
  "0xffffffffffffffff > 0 && 0xffffffffffffffff == -1 && 010 == 0b1000 && 1'0L == 10",
  "L'a' == 97 && u'é' == 233 && 'ab' == 0x6162",
  "'a' == 97 && '\\n' == 10 && '\\377' < 0",
  "(1 || 1 / 0) && !(0 && 1 / 0) && (0 ? 1 / 0 : 1)",
  "unknown == 0 && true && not false and (1 bitor 2) == 3",
  "defined __LINE__ && !defined(unknown) && defined(__has_include)",
  "(3 & 5 ^ 6 | 8) == 15 && ~0 == -1 && (0 ? 1 : 0 ? 2 : 3) == 3",
  '__has_include(<stdio.h>) && !__has_include("none.h") && __has_cpp_attribute(nodiscard) && !__has_builtin(none)',
];

const ALL = [...EXPANSIONS, ...TRUE_CONDITIONS.map((condition) => [`#if ${condition}\nyes\n#endif`, "yes"])];

function words(text: string): string {
  return tokenize(text, 0)
    .map((token) => token.text)
    .join(" ");
}

function clang(source: string): string {
  return words(runTool("clang-22", ["-E", "-P", "-w", "-x", "c++", "-std=gnu++20", "-"], source));
}

test.each(ALL)("expands %j", (source, expected) => {
  expect(expand(source)).toBe(expected);
});

testWith("clang-22").each(ALL)("clang agrees on %j", (source, expected) => {
  expect(clang(source)).toBe(expected);
});

testWith("clang-22")("expands random tangles of macros as clang does", () => {
  const name = fc.constantFrom("A", "B", "f", "g", "v", "q");
  const { tokens } = fc.letrec<{ tokens: string; item: string }>((tie) => ({
    tokens: fc.array(tie("item"), { maxLength: 3 }).map((items) => items.join(" ")),
    item: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("x", "1", "+"),
      name,
      fc.tuple(name, tie("tokens")).map(([callee, argument]) => `${callee}(${argument})`),
      tie("tokens").map((inner) => `(${inner})`),
    ),
  }));
  const programs = fc.sample(fc.array(tokens, { minLength: 7, maxLength: 7 }), { seed: 1, numRuns: 300 });
  const source = programs.map(
    ([a, b, f, g, v, optional, use]) => `
      #define A ${a}
      #define B ${b}
      #define f(x) ${f} x
      #define g(x) x ${g}
      #define v(...) ${v} __VA_OPT__(${optional}) __VA_ARGS__
      A ; B ; f(${use}) ; g(${use})(${use}) ; v(${use}) ;`,
  );
  expect(expand(source.join("")).split(";")).toEqual(clang(source.join("")).split(";"));
});

test("turns the unroll pragmas into tokens", () => {
  const source =
    '#define N 4\n#define U _Pragma("unroll N")\n#pragma unroll\na\n#pragma nounroll\nb U c\n#pragma omp for';
  expect(expand(source)).toBe("__pragma_unroll ( ) a __pragma_unroll ( 1 ) b __pragma_unroll ( 4 ) c");
  expect(expand("#define F(x) x x\nF(\n#pragma unroll 2\na)")).toBe("__pragma_unroll ( 2 ) a __pragma_unroll ( 2 ) a");
});

test("lists each change of packing", () => {
  const pragmas = ["2", "push, 1", "push, outer, 4", "push", "pop, outer", "pop", ""];
  const { packing } = run(pragmas.map((operand) => `#pragma pack(${operand})\nx\n`).join(""));
  expect(packing).toEqual([2, 1, 4, 4, 1, 2, undefined].map((alignment, token) => ({ token, alignment })));
});

test("prints text that preprocesses to the same thing", () => {
  const source = "#define I(x) x\n-I(-)a I(b)I(c) I(1e)+I(.)5 /I(/)\n#pragma pack(2)\nI(<)::d\n#pragma unroll 2 * 2\ne";
  const [first, second] = [run(source), run(printPreprocessed(run(source)))];
  expect(second.tokens.map((token) => token.text)).toEqual(first.tokens.map((token) => token.text));
  expect(second.packing).toEqual(first.packing);
});
