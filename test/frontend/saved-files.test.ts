/** Source, headers, IR and launch files as people save them, through the command. */
import { describe, expect, test } from "vitest";
import { hiplet } from "../support/command.ts";
import { scratchFolder } from "../support/tools.ts";

const FILES = {
  "my project/my kernel.cu": `// note\n#include "my header.h"\n__global__ void k(int* out) {\n  *out = TWICE(__LINE__);\n}\n`,
  "my project/my header.h": "#pragma once\n/* note */\n#define TWICE(x) \\\n  (2 * (x))\n",
  "my project/my launch.json": `{\n"kernel": "k", "grid": [1], "block": [1],\n"buffers": { "out": { "type": "i32", "length": 1 } }, "args": ["out"]\n}\n`,
  "my project/my module.ll": "; note\ndefine ptx_kernel void @k(ptr %out) {\n  store i32 8, ptr %out\n  ret void\n}\n",
};
const [SOURCE, HEADER, LAUNCH, IR] = Object.keys(FILES);

function runSaved(program, save) {
  const cwd = scratchFolder(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text, name)])));
  return hiplet(["run", program, LAUNCH], { cwd });
}

test.each([
  ["CRLF and a byte-order mark", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["CR alone and no final newline", (text) => text.trimEnd().replaceAll("\n", "\r")],
  ["comments in other scripts", (text) => text.replace("note", "注释 комментарий תגובה 🙂 \u2028 x")],
  ["comments in Latin-1", (text) => Buffer.from(text.replace("note ", "größé").replace("note", "größé"), "latin1")],
])("%s give the same result", (_, save) => {
  for (const program of [SOURCE, IR])
    expect(runSaved(program, save)).toEqual({
      status: 0,
      stdout: expect.stringContaining("out: i32[1] = 8"),
      stderr: "",
    });
});

test("a string in Latin-1 is refused in device code, where its bytes would change, and not in host code", () => {
  const adding = (code) => (text, name) => (name === SOURCE ? Buffer.from(text + code, "latin1") : text);
  expect(runSaved(SOURCE, adding('int main() { puts("größe"); }')).status).toBe(0);
  expect(runSaved(SOURCE, adding('__device__ char unit[] = "µs";')).stderr).toContain(
    ":6:26: error: this literal is not valid UTF-8",
  );
});

describe.each([SOURCE, HEADER, LAUNCH, IR])("%s", (file) => {
  test("in UTF-16 gets a message that names the file and the cause", () => {
    const save = (text, name) => (name === file ? Buffer.from(`\uFEFF${text}`, "utf16le") : text);
    const { status, stderr } = runSaved(file === IR ? IR : SOURCE, save);
    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`${file}.*UTF-16`));
  });
});
