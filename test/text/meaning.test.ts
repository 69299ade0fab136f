/** What the reader rewrites must keep its meaning: LLVM folds each expression, and so does hiplet after reading it. */
import fc from "fast-check";
import { expect } from "vitest";
import { commonImports } from "../../ir/text/common-imports.ts";
import { readIr, runIr } from "../support/ir.ts";
import { runTool, testWith } from "../support/tools.ts";

const SAMPLES = 24;

function integers(bits: number) {
  const top = 1n << BigInt(bits - 1);
  return fc
    .oneof(fc.constantFrom(0n, 1n, -1n, -top, top - 1n), fc.bigInt(0n, BigInt(bits)), fc.bigInt(-top, top - 1n))
    .map((value) => BigInt.asIntN(bits, value));
}

/** Each `$N` in the body becomes a random integer of N bits, and `%r` is the result. */
function expectSameFolding(bodies: [result: string, body: string][]) {
  const functions = bodies.flatMap(([type, body], seed) => {
    const holes = [...body.matchAll(/\$(\d+)/g)].map(([, bits]) => integers(Number(bits)));
    return fc.sample(fc.tuple(...holes), { numRuns: SAMPLES, seed }).map(
      (values) => `${type} @f() {
      ${body.replace(/\$\d+/g, () => String(values.shift()))}
      ret ${type} %r
    }`,
    );
  });
  const text = functions.map((fn, index) => `define ${fn.replace("@f", `@f${index}`)}`).join("\n");
  const results = (module: ReturnType<typeof readIr>["module"]) =>
    module.functions.map(({ blocks }) => blocks[0].instructions.at(-1)!.operands[0]);
  const expected = results(
    readIr(runTool("opt-22", ["-S", "-passes=sroa,instcombine<no-verify-fixpoint>"], text)).module,
  );
  const actual = results(runIr(text, ["sroa", "simplify", "number-values", "simplify"]).module);
  const defined = functions.flatMap((fn, index) => (expected[index].op === "undef" ? [] : [{ fn, index }]));
  expect(defined.length).toBeGreaterThan(functions.length / 2);
  const describe = (value: (typeof actual)[number]) => (value.op === "constant" ? String(value.value) : value.op);
  const wrong = defined.filter(({ index }) => expected[index].op !== "constant" || actual[index] !== expected[index]);
  expect(
    wrong
      .map(({ fn, index }) => `${fn} gives ${describe(actual[index])}, not ${describe(expected[index])}`)
      .slice(0, 3),
  ).toEqual([]);
}

testWith("opt-22")("LLVM's integer intrinsics", () => {
  const bodies = Object.keys(commonImports()).flatMap((symbol): [string, string][] => {
    const [, name, result, bits] = /^llvm\.([a-z.]+?)(?:\.(i\d+))?\.i(\d+)$/.exec(symbol) ?? [];
    if (!name || name === "expect") return [];
    const T = `i${bits}`;
    const operand = `${T} $${bits}`;
    const second = /^(abs|ctlz|cttz)$/.test(name)
      ? ["i1 false"]
      : /^(bswap|ctpop|bitreverse)$/.test(name)
        ? []
        : [operand];
    const call = `@${symbol}(${[operand, ...second, ...(name.startsWith("fsh") ? [operand] : [])].join(", ")})`;
    if (!name.endsWith("overflow")) return [[result ?? T, `%r = call ${result ?? T} ${call}`]];
    return [T, "i1"].map((type, index) => [
      type,
      `%p = call { ${T}, i1 } ${call}\n%r = extractvalue { ${T}, i1 } %p, ${index}`,
    ]);
  });
  expect(bodies.length).toBeGreaterThan(100);
  expectSameFolding(bodies);
});

testWith("opt-22")("classes of floats", () => {
  const values = [
    "0.0",
    "-0.0",
    "1.5",
    "-1.5",
    "0x0000000000000001",
    "0x8000000000000001",
    "0x7FF0000000000000",
    "0xFFF0000000000000",
  ];
  const masks = [3, 4, 8, 16, 32, 64, 128, 256, 512, 504];
  expectSameFolding(
    values.flatMap((value) =>
      masks.map((mask): [string, string] => ["i1", `%r = call i1 @llvm.is.fpclass.f64(double ${value}, i32 ${mask})`]),
    ),
  );
});

testWith("opt-22").each([3, 12, 24, 33, 48, 96, 128])("integers of %i bits", (bits) => {
  const T = `i${bits}`;
  const X = `$${bits}`;
  // The multiplication leaves something in the spare bits.
  const x = `%x = mul ${T} ${X}, ${X}`;
  const pieces = (body: string): [string, string][] =>
    [0, ...(bits > 64 ? [64] : [])].map((shift) => [
      "i64",
      `${x}\n${body}\n%s = ashr ${T} %v, ${shift}\n%r = ${bits > 64 ? "trunc" : "sext"} ${T} %s to i64`,
    ]);
  const operators = ["add", "sub", "mul", "and", "or", "xor", ...(bits <= 64 ? ["udiv", "urem", "sdiv", "srem"] : [])];
  const counts = [1, bits >> 1, bits - 1];
  expectSameFolding([
    ...operators.flatMap((op) => pieces(`%v = ${op} ${T} %x, ${X}`)),
    ...["shl", "lshr", "ashr"].flatMap((op) => counts.flatMap((count) => pieces(`%v = ${op} ${T} %x, ${count}`))),
    ...["zext", "sext"].flatMap((op) => pieces(`%n = trunc ${T} %x to i2\n%v = ${op} i2 %n to ${T}`)),
    ...(bits % 8 === 0 ? pieces(`%p = alloca ${T}\nstore ${T} %x, ptr %p\n%v = load ${T}, ptr %p`) : []),
    ...["eq", "ne", "ult", "uge", "slt", "sle", "sgt"].map((predicate): [string, string] => [
      "i1",
      `${x}\n%r = icmp ${predicate} ${T} %x, ${X}`,
    ]),
  ]);
});

testWith("opt-22")("vectors", () => {
  const V = "<4 x i16>";
  const v = "<i16 $16, i16 $16, i16 $16, i16 $16>";
  const packed = (body: string): [string, string] => ["i64", `${body}\n%r = bitcast ${V} %v to i64`];
  expectSameFolding([
    packed(`%v = mul ${V} ${v}, splat (i16 $16)`),
    packed(`%v = shufflevector ${V} ${v}, ${V} ${v}, <4 x i32> <i32 6, i32 0, i32 3, i32 5>`),
    packed(`%c = icmp slt ${V} ${v}, ${v}\n%v = select <4 x i1> %c, ${V} ${v}, ${V} zeroinitializer`),
    packed(`%v = call ${V} @llvm.smax.v4i16(${V} ${v}, ${V} ${v})`),
    packed(`%v = bitcast <2 x i32> <i32 $32, i32 $32> to ${V}`),
    packed(`%b = bitcast i32 $32 to <4 x i8>\n%v = sext <4 x i8> %b to ${V}`),
    packed(
      `%one = add <1 x i16> <i16 $16>, splat (i16 3)\n%v = shufflevector <1 x i16> %one, <1 x i16> <i16 $16>, <4 x i32> <i32 0, i32 1, i32 1, i32 0>`,
    ),
    ["i16", `%r = call i16 @llvm.vector.reduce.add.v4i16(${V} ${v})`],
    ["i16", `%r = call i16 @llvm.vector.reduce.umin.v4i16(${V} ${v})`],
  ]);
});
