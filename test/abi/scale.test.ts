/** Length never becomes depth. */
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { repeat } from "../support/text.ts";
import { genericAccessesIn } from "./generic-accesses.ts";

const SOURCES = {
  "a pointer that is bumped 10,000 times": `const int* p = t.cell; ${repeat(10_000, () => "p += *p;")} *out = *p;`,
  "3,000 conditional steps": `const int* p = t.cell;
    ${repeat(3000, (k) => `if (out[${k}]) p += ${k % 3};`)} *out = *p;`,
  "a chain of 500 copies": `Table c0 = t;
    ${repeat(500, (k) => `Table c${k + 1} = c${k}; c${k + 1}.count += c${k}.cell[c${k}.count];`)} *out = c500.count;`,
};

test.each(Object.entries(SOURCES))("%s is read in place", (_, body) => {
  const source = `struct Table { int count; int cell[80]; };
    __global__ void kernel(Table t, int* out) { t.count++; ${body} }`;
  const { code, kernels } = compile(source, { fileName: "long.cu" });
  expect(kernels[0].privateBytes).toBe(0);
  expect(genericAccessesIn(code)).toEqual([]);
});

test("a recursion that passes a struct by value is not cloned for each level", () => {
  const source = `struct Table { int cell[80]; };
    __device__ int descend(Table t, int node) { return node < 80 ? t.cell[node] - descend(t, node + t.cell[0]) : 0; }
    __global__ void kernel(Table t, int* out) { *out = descend(t, *out); }`;
  expect(compile(source, { emit: "llvm" }).code.match(/^define .*descend/gm)).toHaveLength(2);
});
