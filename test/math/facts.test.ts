import { describe, expect, test } from "vitest";
import { Cpu } from "../../driver/cpu.ts";

// C++ conditions that must hold in device code, for what an error bound does not say.
const FACTS = {
  "exact results that programs count on": [
    "powf(10, 3) == 1000 && powf(3, 15) == 14348907 && powf(-2, 5) == -32 && powf(49, 0.5f) == 7",
    "pow(10.0, 22.0) == 1e22 && pow(2.0, -1074.0) == 0x1p-1074 && pow(7.0, 18.0) == 1628413597910449.0",
    "log10f(1e4f) == 4 && log10f(1e8f) == 8 && log10(1e15) == 15 && log2f(0x1p-149f) == -149 && log2(0x1p700) == 700",
    "exp10(22.0) == 1e22 && exp2(-1074.0) == 0x1p-1074 && expf(0) == 1 && cosf(0) == 1",
    "cbrtf(27) == 3 && cbrt(-1e9) == -1000 && hypotf(3, 4) == 5",
    "tgammaf(13) == 479001600 && tgamma(23.0) == 1124000727777607680000.0",
    "acos(-1.0) == M_PI && 4 * atan(1.0) == M_PI && atan2(1.0, -0.0) == M_PI_2 && acosf(-1) == (float)M_PI",
  ],
  "the double that lies nearest to a multiple of π/2": [
    "fabs(cos(0x1.6ac5b262ca1ffp849) / -4.687165924254628e-19 - 1) < 5e-16",
  ],
  "second results": [
    "(frexpf(0x1p-149f, &n), n == -148) && (frexp(-6.0, &n), n == 3) && (frexp(0.0, &n), n == 0)",
    "(modff(-2.5f, &f), f == -2) && (modf((double)INFINITY, &d), isinf(d))",
    "remquof(29, 3, &n) == -1 && n % 8 == 2",
    "remquo(-7.0, 2.0, &n) == 1 && n == -4 && remquo(5.0, -2.0, &n) == 1 && n == -2",
  ],
  "integer results": [
    "ilogbf(0x1p-149f) == -149 && ilogb(1e300) == 996",
    "ilogb(0.0) == INT_MIN && ilogbf(NAN) == INT_MIN && ilogbf(INFINITY) == INT_MAX",
    "lrintf(2.5f) == 2 && llrint(-3.5) == -4 && lround(2.5) == 3 && llroundf(-0x1p40f) == -(1LL << 40)",
  ],
  neighbours: [
    "nextafterf(1, 2) == 0x1.000002p0f && nextafter(-1.0, 0.0) == -0x1.fffffffffffffp-1",
    "nextafterf(0, -1) == -0x1p-149f && signbit(nextafter(0.0, -0.0)) && nextafterf(INFINITY, 0) == FLT_MAX",
    "isnan(nextafterf(1, NAN)) && scalbln(1.0, LONG_MIN) == 0 && isinf(ldexpf(0x1p-149f, INT_MAX))",
  ],
  classification: [
    'isnan(nanf("")) && isnan(nan("")) && !isnan(1) && __isnanf(NAN) && __builtin_isnan(NAN)',
    "isinf(-HUGE_VAL) && __isinff(INFINITY) && !isfinite(NAN) && __finite(DBL_MAX) && signbit(-0.0f) && signbit(-1)",
    "isnormal(FLT_MIN) && !isnormal(FLT_MIN / 2) && !std::isnormal(0.0)",
    "fpclassify(NAN) == FP_NAN && fpclassify(HUGE_VAL) == FP_INFINITE && fpclassify(-0.0f) == FP_ZERO",
    "fpclassify(DBL_MIN / 2) == FP_SUBNORMAL && std::fpclassify(3) == FP_NORMAL",
    "isgreater(2, 1.5f) && !isless(NAN, 1) && isunordered(1.0, NAN) && !islessgreater(NAN, 0.0f)",
  ],
  "minimum, maximum and absolute value": [
    "min(-1, 1) == -1 && min(-1, 1u) == 1 && max(1ul, -1l) == ULONG_MAX && max(-5ll, 3ll) == 3",
    "umin(-1, 2) == 2 && llmax(-1, 2) == 2 && ullmax(-1, 2) == ULLONG_MAX",
    "min(NAN, 1.0f) == 1 && max(0.5f, 0.25) == 0.5 && fmaxf(-1, NAN) == -1",
    "abs(-3) == 3 && abs(-0.5f) == 0.5f && std::abs(-(1LL << 40)) == 1LL << 40 && labs(-7) == 7",
  ],
  "result types": [
    "sizeof(sqrt(1.0f)) == 4 && sizeof(sqrt(1)) == 8 && sizeof(std::exp('a')) == 8 && sizeof(rsqrt(1.0f)) == 4",
    "sizeof(pow(1.0f, 1.0f)) == 4 && sizeof(pow(1.0f, 2)) == 8 && sizeof(std::fma(1.0f, 1.0f, 1)) == 8",
    "sizeof(ldexp(1.0f, 2L)) == 4 && sizeof(ldexp(1, 2)) == 8 && sizeof(std::sqrtf(1.0)) == 4",
    "sizeof(sqrt(Wrapped{})) == 4 && sizeof(fmax(Wrapped{}, 1.0f)) == 4",
  ],
  "the user's overloads": ["(f = 3, fma(&f, &f, sides) == 8)"],
  "rounding directions": [
    "__fadd_ru(1, 1e-20f) > 1 && __fadd_rn(1, 1e-20f) == 1 && __fsub_rz(1, 1e-20f) < 1 && __fsub_rd(-1, 1e-20f) < -1",
    "__fmul_ru(0.1f, 0.1f) > __fmul_rd(0.1f, 0.1f) && __fmaf_ru(1e-20f, 1e-20f, 1) > 1",
    "__frcp_rz(-3) > __frcp_rd(-3) && __fdiv_ru(1, 3) > __fdiv_rz(1, 3) && __fsqrt_ru(2) > __fsqrt_rd(2)",
    "__dadd_ru(1, 1e-20) > 1 && __dsub_rd(1, 1e-20) < 1 && __dmul_ru(0.1, 0.1) > __dmul_rz(0.1, 0.1)",
    "__drcp_ru(3) > __drcp_rd(3) && __dsqrt_ru(2) > __dsqrt_rz(2) && __fma_rd(-1e-20, 1e-20, 1) < 1",
    "__frsqrt_rn(2) == (float)M_SQRT1_2",
  ],
  "the rest": [
    "__saturatef(NAN) == 0 && __saturatef(-2) == 0 && __saturatef(0.25f) == 0.25f && __saturatef(7) == 1",
    "normf(3, sides) == 7 && rnormf(3, sides) == 1 / 7.0f && norm(0, &d) == 0",
    "fabs(jn(2, 3.0) - 0.4860912605858911) < 1e-15 && jn(3, -2.0) == -jn(3, 2.0) && isnan(jnf(-1, 1))",
    "fabs(jn(9, 2.0) / 2.492343435133064e-6 - 1) < 1e-14 && fabsf(ynf(2, 3) + 0.16040039f) < 1e-7f",
    "yn(200, 1.0) == -HUGE_VAL && isnan(yn(2, -1.0)) && jn(4, 0.0) == 0",
    "fabsf(__tanhf(0.5f) - 0.4621172f) < 3e-4f && __builtin_sqrtf(9) == 3 && __builtin_fma(2, 3, 4) == 10",
  ],
};

describe.each([0, 2])("at -O%i", (optimize) => {
  test.each(Object.entries(FACTS))("%s", (_, conditions) => {
    const source = `
      #include <cfloat>
      #include <climits>
      #include <cmath>
      struct Wrapped { __device__ operator float() const { return 1; } };
      __device__ float fma(const float* a, const float* b, const float* c) { return *a + *b + *c; }
      __global__ void check(int* holds) {
        int n; float f; double d;
        const float sides[] = {2, 3, 6};
        ${conditions.map((condition, index) => `holds[${index}] = ${condition};`).join("\n")}
      }`;
    const holds = new Int32Array(conditions.length);
    new Cpu().compile(source, { optimize }).kernel("check").launch({ grid: 1, block: 1 }, holds);
    expect(conditions.filter((_, index) => !holds[index])).toEqual([]);
  });
});
