import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile, type CompileOptions } from "../../driver/api.ts";

const source = readFileSync(join(import.meta.dirname, "remarks.cu"), "utf8");

function remarksOn(kernel: string, options: CompileOptions = {}): string {
  const { remarks } = compile(source, {
    fileName: "remarks.cu",
    arch: "sm_90",
    kernels: [kernel],
    remarks: true,
    ...options,
  });
  return remarks.map(({ location, message }) => `  ${location?.line}: ${message}\n`).join("");
}

test("each remark gives the line, the reason and the remedy", async () => {
  const kernels = [...source.matchAll(/__global__ void (?:__launch_bounds__\S+ )?(\w+)/g)].map(([, name]) => name);
  const runs: [string, CompileOptions][] = [
    ...kernels.map((kernel): [string, CompileOptions] => [kernel, {}]),
    ["clamped", { structArgs: "copy" }],
    ["clamped", { structArgs: "direct" }],
    ["clamped", { structArgs: "in-place" }],
    ["clamped", { coerce: "none" }],
    ["clamped", { optimize: 0 }],
    ["bounded", { arrays: "memory" }],
    ["bounded", { arrays: "shared" }],
    ["unbounded", { arrays: "shared" }],
  ];
  const text = runs.map(([kernel, options]) => `${kernel} ${JSON.stringify(options)}\n${remarksOn(kernel, options)}`);
  await expect(text.join("")).toMatchFileSnapshot("remarks.txt");
});

test("the block size that a remark suggests does what it says", () => {
  const maxThreads = Number(/--max-threads (\d+)/.exec(remarksOn("unbounded"))![1]);
  expect(remarksOn("unbounded", { maxThreads })).toMatch(/^ +\d+: 'bins' moved to shared memory[^\n]*\n$/);
});
