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
