import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

const folder = join(import.meta.dirname, "errors");

function messageOf(source, fileName) {
  try {
    compile(source, { fileName });
  } catch (error) {
    if (error.name === "CompileError") return `${error.message}\n`;
    throw error;
  }
  return "compiled";
}

test.each(readdirSync(folder).filter((name) => name.endsWith(".cu")))("%s", async (name) => {
  const message = messageOf(readFileSync(join(folder, name), "utf8"), name);
  await expect(message).toMatchFileSnapshot(join(folder, name.replace(".cu", ".txt")));
});

test("a file may be cut short anywhere", () => {
  const tokens = 'extern "C" { template < int n > __global__ void k ( ) { } } using namespace a :: b ;'.split(" ");
  for (const end of tokens.keys()) expect(() => messageOf(tokens.slice(0, end).join(" "), "cut.cu")).not.toThrow();
});

test("a file may end in the middle of a qualified name", () => {
  expect(() => messageOf("void (*p)() = f; p()::", "cut.cu")).not.toThrow();
});

test("host code may hold anything that has balanced brackets", () => {
  const source = `
    #include <some/library.hpp>
    template <typename T> requires Sortable<T> auto sorted(std::vector<T> v) -> std::vector<T> { co_return v; }
    class Window : public ui::Widget { Q_OBJECT public: virtual ~Window() override {} };
    const std::string name = "a"s + L"b";
    constexpr int count = 4;
    __global__ void k(int* out) { *out = count; }`;
  expect(compile(source).kernels.map((kernel) => kernel.name)).toEqual(["k"]);
});

test.each([
  ["brackets", `${"(".repeat(300)}1${")".repeat(300)}`, /brackets are nested more than 256 deep/],
  ["prefix operators", `${"- ".repeat(5000)}1`, /code is nested more than \d+ deep/],
  ["conditionals", `${"n ? 1 : ".repeat(5000)}1`, /code is nested more than \d+ deep/],
])("nesting of %s has a limit", (_, expression, message) => {
  expect(messageOf(`__global__ void k(int* out, int n) { *out = ${expression}; }`, "deep.cu")).toMatch(message);
});

test.each([
  ["a sum", `*out = n${" + out[1]".repeat(10_000)};`],
  ["a conjunction", `if (n${" && out[1]".repeat(10_000)}) *out = 1;`],
  ["commas", `n++${", n++".repeat(10_000)}; *out = n;`],
  ["else-if", Array.from({ length: 5000 }, (_, at) => `if (n == ${at}) *out = ${at};`).join(" else ")],
  ["declarators", `int ${Array.from({ length: 5000 }, (_, at) => `v${at} = n`).join()}; *out = v4999;`],
  ["conditionals below the limit", `*out = ${"n-- ? 1 : ".repeat(400)}1;`],
])("length is not depth: %s", (_, body) => {
  expect(compile(`__global__ void k(int* out, int n) { ${body} }`, { optimize: 0 }).code).toContain("st.");
});

test("a long chain of declarations, each made from the one before, is not depth either", () => {
  const link = (at) => `struct S${at + 1} { S${at} inner; }; constexpr int n${at + 1} = n${at} + 1;`;
  const chain = Array.from({ length: 3000 }, (_, at) => link(at)).join("\n");
  const source = `struct S0 { int v; }; constexpr int n0 = 0; ${chain} __global__ void k(int* out) { *out = n3000 + sizeof(S3000); }`;
  expect(compile(source).code).toContain("3004");
});

test("a __shared__ variable warns of the initialisers that it does not run", () => {
  const { diagnostics } = compile(
    "struct Sum { int v = 0; }; __global__ void k(int* out) { __shared__ Sum s; *out = s.v; }",
  );
  expect(diagnostics.map(({ message }) => message)).toEqual([
    "the default member initializers of 'Sum' are not run for a __shared__ variable",
  ]);
});

test.each([
  ["an endless loop", "for (;;) if (n--) return 1;"],
  ["both arms", "if (n) return 1; else return 2;"],
  ["a default label", "switch (n) { case 0: n++; default: return n; }"],
  ["every enumerator", "enum E { A, B }; switch (E(n)) { case A: return 1; case B: return 2; }"],
  ["a trap", "if (n) return 1; __trap();"],
  ["a failed assertion", "if (n) return 1; assert(false);"],
  ["a block in a macro's loop", "do { return n; } while (0);"],
  [
    "constants that fit their braces",
    "const int c = 200; unsigned char b{c}; float f{1}; long l{n}; return b + f + l;",
  ],
  ["a declaration with no initialiser", "switch (n) { case 0: int x; case 1: x = n; return x; } return 0;"],
])("no warning for %s", (_, body) => {
  expect(compile(`__device__ int f(int n) { ${body} } __global__ void k() {}`).diagnostics).toEqual([]);
});

test("a kernel that is asked for by name shows the error in its declaration", () => {
  expect(() => compile("__global__ void k(real x) {}", { kernels: ["k"] })).toThrow(
    /^<source>:1:19: error: unknown type/,
  );
});

test("an alignment past the limit is refused as such, though it is a power of 2", () => {
  expect(() => compile("__global__ void k() { alignas(1 << 29) int x; }")).toThrow(
    "larger than the limit of 268435456",
  );
});
