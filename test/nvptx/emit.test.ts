import { expect, test } from "vitest";
import { Builder } from "../../ir/builder.ts";
import { addFunction, addParameter, constant, createBlock, createModule } from "../../ir/create.ts";
import { INTRINSICS, type IntrinsicName } from "../../ir/intrinsics.ts";
import { Flag, type Rounding } from "../../ir/ir.ts";
import { POINTER, SCALAR, type Type, VOID } from "../../ir/types.ts";
import { Diagnostics } from "../../support/diagnostics.ts";
import { SourceMap } from "../../support/source.ts";
import { emitPtx } from "../../targets/nvptx/emit.ts";
import { ARCHITECTURES, describeTarget } from "../../targets/targets.ts";
import { assemblePtx, testWith } from "../support/tools.ts";
import { ptxOf } from "./ptx-of.ts";

const kernel = (body: string, parameters = "") => `define ptx_kernel void @k(${parameters}) {\n${body}\nret void\n}`;
const assembly = (text: string) => kernel(`call void asm sideeffect "${text}", ""()`);
const versionOf = (ptx: string) => /^\.version (.*)/m.exec(ptx)![1];

/** Every way to fill in the types of a signature. */
function instancesOf(signature: string): string[][] {
  const slots = signature.split(" ").filter((word) => word !== "->");
  const floats = ["f16", "f32", "f64"];
  const integers = ["i32", "i64"];
  if (slots[0] === "any") {
    const mixed = floats.flatMap((float) => integers.map((integer) => [float, integer]));
    return [...mixed, ...mixed.map((pair) => pair.toReversed()), ["f64", "f32"], ["f64", "f16"], ["f32", "f16"]];
  }
  const choices = slots.includes("F") ? floats : slots.includes("I") ? integers : [""];
  return choices.map((choice) => slots.map((slot) => (slot === "F" || slot === "I" ? choice : slot)));
}

testWith("ptxas")("every intrinsic assembles, for every type, rounding and kind of operand", () => {
  const module = createModule();
  const typeOf = (name: string): Type => ({ ...SCALAR, ptr: POINTER.generic, void: VOID })[name]!;
  for (const [name, { signature }] of Object.entries(INTRINSICS)) {
    const roundings = /^(fma|sqrt|rounded)/.test(name) ? ["nearest", "zero", "down", "up"] : [undefined];
    for (const types of instancesOf(signature).map((names) => names.map(typeOf))) {
      const fn = addFunction(module, `f${module.functions.length}`, types.pop()!);
      fn.blocks.push(createBlock(fn, "entry"));
      const builder = new Builder(fn);
      const out = addParameter(fn, POINTER.global, "out");
      const registers = types.map((type) => addParameter(fn, type, "x"));
      const constants = types.map((type, index) => (type.kind === "pointer" ? registers[index] : constant(type, 1)));
      for (const rounding of roundings) {
        for (const [operands, flags] of [[registers, 0] as const, [constants, Flag.FlushDenormals] as const]) {
          const result = builder.intrinsic(name as IntrinsicName, fn.returnType, operands, flags, rounding as Rounding);
          if (result.type !== VOID)
            builder.store(out, result.type.name === "i1" ? builder.cast("zext", result, SCALAR.i8) : result, 8);
        }
      }
      builder.emit("unreachable", VOID, [], undefined);
    }
  }
  const ptx = emitPtx(module, describeTarget("sm_75"), new Diagnostics(new SourceMap()));
  expect(ptx).toContain("fma.rp.ftz.f32");
  assemblePtx(ptx);
});

testWith("ptxas").each(ARCHITECTURES.filter((arch) => arch.startsWith("sm_")))(
  "%s has a version that ptxas takes",
  (arch) => {
    assemblePtx(ptxOf(kernel(""), { arch }).ptx);
  },
);

testWith("ptxas").each([
  ["nothing", "6.3", "6.2", kernel("")],
  ["ldmatrix", "6.5", "6.4", assembly("{ .reg .b32 r; ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r}, [r]; }")],
  ["tanh", "7.0", "6.5", kernel("%y = call float @hiplet.approx.tanh(float 1.0)\nstore float %y, ptr %p", "ptr %p")],
  ["a cache hint", "7.4", "7.3", assembly("{ .reg .b64 r; ld.global.L1::evict_last.b64 r, [r]; }")],
  ["large parameters", "8.1", "8.0", kernel("", "i8 %a, ptr addrspace(101) byval([8192 x i8]) align 4 %b")],
])("%s needs version %s, and %s will not do", (_, version, older, text) => {
  const { ptx } = ptxOf(text);
  expect(versionOf(ptx)).toBe(version);
  assemblePtx(ptx);
  expect(() => assemblePtx(ptx.replace(`.version ${version}`, `.version ${older}`))).toThrow();
});

testWith("ptxas")("line information names each source line once, and any file name is safe", () => {
  const text = kernel("store i32 1, ptr %p\nstore i32 2, ptr %p", "ptr %p");
  const { ptx } = ptxOf(text, { lineInfo: true, fileName: 'dé "x"\\y.ll' });
  expect(ptx).toContain(String.raw`.file 1 "d\303\251 \042x\042\134y.ll"`);
  expect(ptx.match(/\.loc 1 \d+/g)).toEqual([".loc 1 1", ".loc 1 2", ".loc 1 3", ".loc 1 4"]);
  expect(ptxOf(text).ptx).not.toMatch(/\.loc|\.file/);
  assemblePtx(ptx);
});

testWith("ptxas")("a name that PTX reserves is changed, with a warning if the host may look for it", () => {
  const { ptx, messages } = ptxOf(`
    @WARP_SZ = addrspace(1) global i32 1
    @function_name = internal addrspace(1) global i32 2
    @"_$function_name" = addrspace(1) global i32 3`);
  expect(messages).toEqual([
    "warning: PTX cannot spell the name 'WARP_SZ', so the host must look it up as '_$WARP_SZ'",
  ]);
  expect(ptx).toContain("_$function_name[4] = {3}");
  assemblePtx(ptx);
});

test.each([
  ["%x = atomicrmw add ptr %p, i8 1 monotonic", "NVIDIA's chips have no atomic 'add' of 8 bits"],
  ['call void asm sideeffect "", "m"(ptr %p)', "the asm constraint 'm' is not supported"],
  ['call void asm sideeffect "", "n"(ptr %p)', "the asm constraint 'n' needs a constant"],
  ['call void asm sideeffect "", "f"(ptr %p)', "an asm operand of type generic* does not fit the constraint 'f'"],
  ['call void asm sideeffect "$1", "l"(ptr %p)', "the asm text names operand 1, which does not exist"],
])("%s is refused", (line, message) => {
  expect(ptxOf(kernel(line, "ptr %p")).messages).toEqual([`error: ${message}`]);
});

test("a function of 20,000 blocks and cases does not overflow the stack", () => {
  const numbers = Array.from({ length: 20_000 }, (_, index) => index);
  const { ptx } = ptxOf(`define i32 @f(i32 %n) {
    entry: switch i32 %n, label %done [ ${numbers.map((n) => `i32 ${n}, label %b${n}`).join(" ")} ]
    ${numbers.map((n) => `b${n}: br label %done`).join("\n")}
    done: %r = phi i32 [ -1, %entry ], ${numbers.map((n) => `[ ${n}, %b${n} ]`).join(", ")}
    ret i32 %r }`);
  expect(ptx.match(/setp\.eq/g)).toHaveLength(numbers.length);
});
