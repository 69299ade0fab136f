import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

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
