import { describe, expect, test } from "vitest";
import { INTRINSICS } from "../../ir/intrinsics.ts";
import { spellType } from "../../ir/text/spelling.ts";
import { parseVariant } from "../../ir/text/variants.ts";
import { printLlvm } from "../../targets/llvm.ts";
import { readIr } from "../support/ir.ts";
import { assemblePtx, runTool, testWith } from "../support/tools.ts";

const ROUNDINGS = ["", ".nearest", ".zero", ".down", ".up"];
const CONVERSIONS = [
  ...["f16", "f32", "f64"].flatMap((float) =>
    ["i32", "i64"].flatMap((integer) => [`.${float}.${integer}`, `.${integer}.${float}`]),
  ),
  ".f16.f32",
  ".f16.f64",
  ".f32.f64",
];

const VARIANTS = Object.entries(INTRINSICS).flatMap(([name, { signature }]) => {
  const types = signature.includes("any")
    ? CONVERSIONS
    : signature.includes("F")
      ? [".f32", ".f64"]
      : signature.includes("I")
        ? [".i32", ".i64"]
        : [""];
  const halves = signature.includes("F") && !name.startsWith("approx") ? [`${name}.f16`] : [];
  const roundings = /^(rounded|fma|sqrt)/.test(name) ? ROUNDINGS : [""];
  return [...halves, ...roundings.flatMap((rounding) => types.map((type) => name + rounding + type))];
});

/** A kernel for each variant, which loads the operands and stores the result. */
function textFor(arch: string) {
  const { target } = readIr("", { arch });
  const kernels = VARIANTS.map((variant, number) => {
    const { operands, result } = parseVariant(variant)!;
    const [type, ...types] = [result, ...operands].map((each) => spellType(each, target));
    const call = `call ${type} @hiplet.${variant}(${types.map((each, index) => `${each} %in${index}`).join(", ")})`;
    return `define ${arch.startsWith("sm") ? "ptx" : "amdgpu"}_kernel void @k${number}(ptr %p) {
      ${types.map((each, index) => `%in${index} = load volatile ${each}, ptr %p`).join("\n")}
      ${type === "void" ? call : `%out = ${call}\nstore ${type} %out, ptr %p`}
      ret void
    }`;
  });
  return printLlvm(readIr(kernels.join("\n"), { arch }).module, target);
}

describe.each(["sm_75", "gfx1100", "gfx942"])("every intrinsic on %s", (arch) => {
  test("reads back to itself", () => {
    const text = textFor(arch);
    const { module, target } = readIr(text, { arch });
    expect(printLlvm(module, target)).toBe(text);
  });

  testWith("llc-22", "ptxas")("is compiled by llc", () => {
    const isNvidia = arch.startsWith("sm");
    const code = runTool("llc-22", [`-mcpu=${arch}`, "-O1", ...(isNvidia ? ["-mattr=+ptx78"] : [])], textFor(arch));
    expect(code).toContain(`k${VARIANTS.length - 1}`);
    if (isNvidia) assemblePtx(code);
  });
});

test("a variant that LLVM cannot express is refused by name", () => {
  const { module, target } = readIr(`define half @f(half %x) {
    %root = call half @hiplet.sqrt.up.f16(half %x)
    ret half %root
  }`);
  expect(() => printLlvm(module, target)).toThrow(
    expect.objectContaining({ message: "LLVM has no 'sqrt.up.f16' for sm_90" }),
  );
});
