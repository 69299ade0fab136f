import { expect, test } from "vitest";
import { compile } from "../../driver/compile.ts";

function ptxOf(expression: string, fastMath = false) {
  const source = `__global__ void apply(float* p) { float x = p[0], y = p[1]; p[0] = ${expression}; }`;
  return compile(source, { arch: "sm_90", fastMath }).code as string;
}

const arithmeticOf = (ptx: string) => ptx.match(/^\s*(?!ld|st|mov)[\w.]+\.f32/gm)?.map((name) => name.trim());

test.each([
  ["sinf(x)", ["sin.approx.ftz.f32"]],
  ["cosf(x)", ["cos.approx.ftz.f32"]],
  ["tanf(x)", ["sin.approx.ftz.f32", "cos.approx.ftz.f32", "div.approx.ftz.f32"]],
  ["tanhf(x)", ["tanh.approx.f32"]],
  ["sqrtf(x)", ["sqrt.approx.ftz.f32"]],
  ["rsqrtf(x)", ["rsqrt.approx.ftz.f32"]],
  ["expf(x)", ["mul.rn.ftz.f32", "ex2.approx.ftz.f32"]],
  ["exp10f(x)", ["mul.rn.ftz.f32", "ex2.approx.ftz.f32"]],
  ["logf(x)", ["lg2.approx.ftz.f32", "mul.rn.ftz.f32"]],
  ["log2f(x)", ["lg2.approx.ftz.f32"]],
  ["log10f(x)", ["lg2.approx.ftz.f32", "mul.rn.ftz.f32"]],
  ["powf(x, 1.5f)", ["lg2.approx.ftz.f32", "mul.rn.ftz.f32", "ex2.approx.ftz.f32"]],
  ["fdividef(x, y)", ["div.approx.ftz.f32"]],
  ["__fdiv_rn(x, y)", ["div.rn.ftz.f32"]],
])("fast math makes %s the hardware's instructions", (expression, instructions) => {
  expect(arithmeticOf(ptxOf(expression, true))).toEqual(instructions);
});

test("huge angles need no private memory", () => {
  expect(ptxOf("sinf(x) + cos((double)y)")).not.toContain(".local");
});

test("a constant square is one multiplication", () => {
  expect(arithmeticOf(ptxOf("powf(x, 2)"))).toEqual(["mul.rn.f32"]);
});

test("a routine that is kept out of line folds away where its arguments are constants", () => {
  const { code } = compile("__global__ void k(double* out) { out[0] = pow(2.0, 23.0); out[1] = tgamma(5.0); }");
  expect(code).not.toContain("call");
  expect(code.match(/0d\w+/g)).toEqual(["0d4160000000000000", "0d4038000000000000"]);
});
