/** Length never becomes depth: each of these would overflow the stack of a pass that recursed along it. */
import { expect, test } from "vitest";
import { runIr } from "../support/ir.ts";
import { repeat } from "../support/text.ts";

const LENGTH = 10_000;

test("a chain that a rule can follow link by link", () => {
  const { text } = runIr(
    `define i32 @chain(i64 %v0, i64 %x) {
      %high = shl i64 %x, 32
      ${repeat(LENGTH, (index) => `%v${index + 1} = or i64 %v${index}, %high`)}
      %low = trunc i64 %v${LENGTH} to i32
      ret i32 %low
    }`,
    ["simplify"],
  );
  expect(text).toContain("trunc i64");
});

test("a variable that is carried through one branch after another", () => {
  const { module } = runIr(
    `define i32 @branches(i1 %c, ptr %p) {
    entry:
      %x = alloca i32, addrspace(5)
      store i32 0, ptr addrspace(5) %x
      br label %test0
      ${repeat(
        LENGTH,
        (index) => `test${index}:
          br i1 %c, label %then${index}, label %test${index + 1}
        then${index}:
          store i32 ${index + 1}, ptr addrspace(5) %x
          br label %test${index + 1}`,
      )}
    test${LENGTH}:
      %result = load i32, ptr addrspace(5) %x
      ret i32 %result
    }`,
    ["sroa", "simplify-cfg", "number-values"],
  );
  expect(module.functions[0].blocks).toHaveLength(1);
});
