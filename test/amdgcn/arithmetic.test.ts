/**
 * The operations that take a sequence of instructions, on awkward operands, against the IR executor's exact results.
 */
import { describe, expect, test } from "vitest";
import { Cpu } from "../../driver/cpu.ts";

const bitsOf = (double: number) => new BigUint64Array(Float64Array.of(double).buffer)[0];
const floatBitsOf = (float: number) => BigInt(new Uint32Array(Float32Array.of(float).buffer)[0]);

const POWERS = [0n, 1n, 7n, 15n, 23n, 24n, 31n, 32n, 47n, 53n, 63n, 64n].map((exponent) => 1n << exponent);
const INTEGERS = [...POWERS.flatMap((power) => [power - 1n, power, power + 1n, -power]), 0x123456789abcdef1n, 1000003n];
const REALS = [0, 1, 3, 0.1, 2.5, 65519.9, 2 ** 31, 2 ** 63, 1e19, 3e38, 1e-38, 1e-44, 6e-8, 1e300, 1e-310, Infinity];
const SIGNED_REALS = REALS.flatMap((real) => [real, -real]);

const everyMode = (...calls: string[]) =>
  calls.flatMap((call) => ["rn", "rz", "ru", "rd"].map((mode) => call.replace("#", mode)));

const FAMILIES = [
  {
    type: "unsigned long long",
    operands: INTEGERS,
    expressions: [
      ...["/", "%"].flatMap((operator) => [
        `y ? x ${operator} y : 0`,
        `(unsigned)y ? (unsigned)x ${operator} (unsigned)y : 0`,
        `y + 1 > 1 ? (long long)x ${operator} (long long)y : 0`,
        `(unsigned)y + 1 > 1 ? (int)x ${operator} (int)y : 0`,
      ]),
      "x * y",
      "__umul64hi(x, y)",
      "__mul64hi(x, y)",
      "__clzll(x)",
      "__brevll(x)",
      "-(long long)(x < y)",
      "__byte_perm(x, y, x >> 3 & 0x7777)",
      "__funnelshift_l(x, y, x >> 2)",
      "__funnelshift_r(x, y, x >> 2)",
      ...everyMode("__ll2float_#(x + y)", "__ull2float_#(x + y)", "__ll2double_#(x + y)", "__uint2float_#(x + y)"),
    ],
  },
  {
    type: "float",
    operands: SIGNED_REALS.map(floatBitsOf),
    expressions: everyMode(
      "__fdiv_#(x, y)",
      "__fsqrt_#(x)",
      "__fadd_#(x, y)",
      "__fmaf_#(x, y, x)",
      "__float2ll_#(x)",
      "__float2uint_#(x)",
    ),
  },
  {
    type: "double",
    operands: SIGNED_REALS.map(bitsOf),
    expressions: [
      "(float)(_Float16)(x + y)",
      ...everyMode(
        "__ddiv_#(x, y)",
        "__dsqrt_#(x)",
        "__dmul_#(x, y)",
        "__double2ll_#(x)",
        "__double2ull_#(x)",
        "__double2float_#(x)",
      ),
    ],
  },
];

function sourceOf(type: string, expressions: string[], index: string) {
  return `
    template <class T> __device__ unsigned long long bits(T value) {
      unsigned long long result = 0;
      if (value == value) memcpy(&result, &value, sizeof value);
      return result;
    }
    __global__ void apply(const unsigned long long* in, unsigned long long* out) {
      ${type} x = *(const ${type}*)(in + ${index}), y = *(const ${type}*)(in + blockIdx.y);
      out += (blockIdx.y * gridDim.x * blockDim.x + ${index}) * ${expressions.length};
      ${expressions.map((expression, at) => `out[${at}] = bits(${expression});`).join("\n")}
    }`;
}

describe.each(FAMILIES)("on $type", ({ type, operands, expressions }) => {
  const count = operands.length;

  test.each([
    ["divergent", "gfx1100", "threadIdx.x", { grid: [1, count], block: count }],
    ["divergent", "gfx942", "threadIdx.x", { grid: [1, count], block: count }],
    ["uniform", "gfx942", "blockIdx.x", { grid: [count, 3], block: 1 }],
  ])("%s operands give exact results on %s", (_, arch, index, shape) => {
    const resultsOn = (on: "ir" | "emulator") => {
      const out = new BigUint64Array(count * count * expressions.length);
      const program = new Cpu({ on, checks: false }).compile(sourceOf(type, expressions, index), {
        arch,
        fileName: "apply.hip",
        verify: true,
      });
      program.kernel("apply").launch(shape, BigUint64Array.from(operands), out);
      return out;
    };
    const [found, wanted] = [resultsOn("emulator"), resultsOn("ir")];
    const describeAt = (at: number) => {
      const pair = Math.floor(at / expressions.length);
      const [x, y] = [pair % count, Math.floor(pair / count)].map((each) => operands[each].toString(16));
      return `${expressions[at % expressions.length]} of ${x}, ${y}: ${found[at].toString(16)}, not ${wanted[at].toString(16)}`;
    };
    expect(wanted.some(Boolean)).toBe(true);
    expect(
      [...found.keys()]
        .filter((at) => found[at] !== wanted[at])
        .slice(0, 8)
        .map(describeAt),
    ).toEqual([]);
  });
});
