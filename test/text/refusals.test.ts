import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../driver/compile.ts";
import { CompileError } from "../../support/diagnostics.ts";
import { repeat } from "../support/text.ts";

function firstError(text: string, arch = "sm_90") {
  try {
    compile(text, { fileName: "in.ll", arch, emit: "llvm", verify: true });
    return "accepted";
  } catch (thrown) {
    if (thrown instanceof CompileError) return thrown.message.split("\n")[0];
    throw thrown;
  }
}

const inKernel = (lines: string) => `define ptx_kernel void @k(ptr %p, i32 %n) {\n${lines}\nret void\n}`;

test.each([
  ["#include <x>", "1:1: error: expected a definition, but found 'include'"],
  ['@s = global [1 x i8] c"open', "1:23: error: unexpected string with no closing quote in IR text"],
  ["define void @f() {", "1:18: error: this '{' is never closed"],
  [
    'target triple = "x86_64-pc-linux-gnu"',
    "1:17: error: this IR is for 'x86_64-pc-linux-gnu', but sm_90 needs 'nvptx64-nvidia-cuda'",
  ],
  ["define amdgpu_kernel void @k() { ret void }", "1:27: error: 'amdgpu_kernel' is not for sm_90"],
  ["!hiplet.format = !{!0}\n!0 = !{i32 2}", "1:1: error: this IR has format 2, but this hiplet reads formats up to 1"],
  ["%t = type { %t }\n@g = global %t undef", "1:13: error: the type '%t' contains itself"],
  ["@g = addrspace(3) global i32 7", "1:30: error: an initialiser for shared memory is not supported in IR text"],
  ["@g = thread_local global i32 7", "1:6: error: 'thread_local' is not supported in IR text"],
  ["@g = global [2 x i32] [i32 1]", "1:23: error: this constant is not a '[2 x i32]'"],
  [
    "define void @f(i32, ...) { ret void }",
    "1:21: error: a function with variable arguments is not supported in IR text",
  ],
  [inKernel("%x = load bfloat, ptr %p"), "2:11: error: the type 'bfloat' is not supported in IR text"],
  [
    inKernel("%x = load i32, i32* %p"),
    "2:19: error: a typed pointer (LLVM 14 and earlier) is not supported in IR text",
  ],
  [inKernel("%x = load i32, ptr addrspace(7) null"), "2:20: error: address space 7 is not supported in IR text"],
  [inKernel("%x = va_arg ptr %p, i32"), "2:6: error: the instruction 'va_arg' is not supported in IR text"],
  [inKernel("%x = alloca i32, i32 %n"), "2:6: error: an 'alloca' of variable size is not supported in IR text"],
  [
    inKernel("%x = atomicrmw nand ptr %p, i32 1 monotonic"),
    "2:16: error: 'atomicrmw nand' is not supported in IR text",
  ],
  [inKernel("call void @llvm.nvvm.exit()"), "2:11: error: the intrinsic 'llvm.nvvm.exit' is not supported in IR text"],
  [
    inKernel("call void @llvm.nvvm.bar.warp.sync(ptr %p)"),
    "2:11: error: 'llvm.nvvm.bar.warp.sync' cannot be called with these arguments and this result",
  ],
  [inKernel("call void @elsewhere()"), "2:11: error: 'elsewhere' is called but never defined"],
  [inKernel("store i32 %m, ptr %p"), "2:11: error: use of undefined name '%m'"],
  [inKernel("store i64 %n, ptr %p"), "2:11: error: expected a value of type 'i64', but this is 'i32'"],
  [inKernel("%n = add i32 1, 2"), "2:1: error: redefinition of '%n'"],
  [
    inKernel("%x = add i32 %y, 1\n%y = add i32 1, 2"),
    "2:1: error: in 'k', 'add' uses the result of 'add', which does not dominate it",
  ],
  [inKernel("%x = fadd i32 %n, 1"), "2:1: error: in 'k', 'fadd' cannot take (i32, i32) and give i32"],
])("%s", (text, message) => expect(firstError(text)).toBe(`in.ll:${message}`));

test("a hidden argument that the IR does not have is named", () => {
  const text = `define amdgpu_kernel void @k() {
%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
%field = getelementptr i8, ptr addrspace(4) %hidden, i64 80
%buffer = load i64, ptr addrspace(4) %field
ret void
}`;
  expect(firstError(text, "gfx942")).toBe(
    "in.ll:4:11: error: a load of i64 from offset 80 of 'llvm.amdgcn.implicitarg.ptr' is not supported in IR text",
  );
});

test("deep nesting is refused, not followed", () => {
  expect(firstError(`@g = global ${"{".repeat(1e5)}`)).toMatch(/brackets are nested more than 32 deep$/);
  const chain = repeat(1e4, (index) => `%t${index} = type { %t${index + 1} }`);
  expect(firstError(`${chain}\n@g = global %t0 undef`)).toMatch(/this type is nested too deeply$/);
});

test("damaged text is compiled, or refused with a position", () => {
  const words = readFileSync(new URL("files/every-instruction.ll", import.meta.url), "utf8").split(/([\w.%@!]+)/);
  const place = fc.nat(words.length - 1);
  const word = fc.oneof(
    place.map((index) => words[index]),
    fc.constantFrom("", "i24", "i128", "<3 x i8>", "{}", "-1", "null"),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(place, word), { minLength: 1, maxLength: 2 }), (edits) => {
      const text = edits.reduce((edited, [index, replacement]) => edited.with(index, replacement), words).join("");
      expect(firstError(text)).toMatch(/^(accepted$|in\.ll:\d+:\d+: error: )/);
    }),
    { numRuns: 1500, seed: 1 },
  );
});
