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
  const source =
    'extern "C" { template < int n > __global__ void k ( ) { } } using namespace a :: b ; void (*p)() = f; p() :: q';
  const tokens = source.split(" ");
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
