/** The bodies that round in a direction on AMD's chips use nothing of those chips, so `lli` can run them here. */
import fc from "fast-check";
import { expect } from "vitest";
import type { Instruction } from "../../ir/ir.ts";
import { meaningOf } from "../../ir/meanings.ts";
import { spellConstant, spellType } from "../../ir/text/spelling.ts";
import { parseVariant } from "../../ir/text/variants.ts";
import { constant } from "../../ir/create.ts";
import type { Type } from "../../ir/types.ts";
import { printLlvm } from "../../targets/llvm.ts";
import { readIr } from "../support/ir.ts";
import { runTool, testWith } from "../support/tools.ts";

const VARIANTS = ["zero", "down", "up"].flatMap((rounding) => [
  ...["f32", "f64"].flatMap((F) => [
    ...["rounded.add", "rounded.mul", "rounded.div", "fma", "sqrt"].map((name) => `${name}.${rounding}.${F}`),
    ...["rounded.convert", "rounded.convert.unsigned"].flatMap((name) =>
      ["i32", "i64"].map((I) => `${name}.${rounding}.${F}.${I}`),
    ),
  ]),
  `rounded.convert.${rounding}.f32.f64`,
]);

const VALUES = {
  f32: fc.oneof(fc.float(), fc.float({ min: -4, max: 4 }), fc.integer().map(Math.fround)),
  f64: fc.oneof(
    fc.double(),
    fc.float(),
    fc.integer().map((whole) => whole / 7),
  ),
  i32: fc.integer(),
  i64: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
};

testWith("lli-22")("directed rounding for AMD agrees with the IR's meaning", () => {
  const { target } = readIr("", { arch: "gfx1100" });
  const spell = (type: Type, value: number | bigint) =>
    `${spellType(type, target)} ${spellConstant(constant(type, value), target)}`;
  const calls = VARIANTS.flatMap((variant, seed) => {
    const { operands, result } = parseVariant(variant)!;
    const samples = fc.sample(fc.tuple(...operands.map(({ name }) => VALUES[name as "f32"])), { numRuns: 60, seed });
    return samples.map(
      (values) =>
        `call ${spellType(result, target)} @hiplet.${variant}(${values.map((value, index) => spell(operands[index], value)).join(", ")})`,
    );
  });
  const { module } = readIr(`define void @all() {\n${calls.join("\n")}\nret void\n}`, { arch: "gfx1100" });
  const expected = module.functions[0].blocks[0].instructions.slice(0, -1).map((call) => {
    const operands = call.operands.map((operand) => (operand.op === "constant" ? operand.value : NaN));
    return Number(meaningOf(call as Instruction<"intrinsic">)!(...operands));
  });

  const helpers = printLlvm(module, target).match(/^define internal \w+ @hiplet[^]*?^\}/gm)!;
  const prints = calls.map(
    (call, index) => `%r${index} = ${call}
    %d${index} = ${call.startsWith("call float") ? `fpext float %r${index} to double` : `freeze double %r${index}`}
    call i32 (ptr, ...) @printf(ptr @format, double %d${index})`,
  );
  const program = `@format = constant [7 x i8] c"%.17g\\0A\\00"
    declare i32 @printf(ptr, ...)
    attributes #0 = { nounwind }
    ${helpers.join("\n")}
    define i32 @main() {\n${prints.join("\n")}\nret i32 0\n}`;
  const actual = runTool("lli-22", ["-O0"], program)
    .trim()
    .split("\n")
    .map((line) => Number(line.replace("inf", "Infinity")));
  const wrong = calls.filter((_, index) => !Object.is(actual[index], expected[index]));
  expect(wrong.slice(0, 5)).toEqual([]);
});
