// What the hardware does in an instruction or two, and the exactly rounded arithmetic intrinsics.
//
// The optimiser may fuse a plain `+` or `-` with the product that feeds it, even when that product is the caller's
// argument. Wherever the math library counts on one particular rounding, it uses the `_rn` functions below.

#define INTRINSIC(...) __attribute__((intrinsic(__VA_ARGS__)))

#define UNARY(name, operation)                                                                                         \
  float name##f(float) INTRINSIC(operation);                                                                           \
  double name(double) INTRINSIC(operation);

#define BINARY(name, operation)                                                                                        \
  float name##f(float, float) INTRINSIC(operation);                                                                    \
  double name(double, double) INTRINSIC(operation);

UNARY(fabs, "fabs")
UNARY(floor, "floor")
UNARY(ceil, "ceil")
UNARY(trunc, "trunc")
UNARY(rint, "rint")
UNARY(nearbyint, "rint")
BINARY(fmin, "minnum")
BINARY(fmax, "maxnum")
BINARY(copysign, "copysign")

float fmaf(float, float, float) INTRINSIC("fma");
double fma(double, double, double) INTRINSIC("fma");

#define ROUNDED(suffix, mode)                                                                                          \
  float __fadd_##suffix(float, float) INTRINSIC("rounded.add", mode);                                                  \
  float __fmul_##suffix(float, float) INTRINSIC("rounded.mul", mode);                                                  \
  float __fdiv_##suffix(float, float) INTRINSIC("rounded.div", mode);                                                  \
  float __fmaf_##suffix(float, float, float) INTRINSIC("fma", mode);                                                   \
  float __fmaf_ieee_##suffix(float, float, float) INTRINSIC("fma", mode);                                              \
  float __fsqrt_##suffix(float) INTRINSIC("sqrt", mode);                                                               \
  float __fsub_##suffix(float x, float y) { return __fadd_##suffix(x, -y); }                                           \
  float __frcp_##suffix(float x) { return __fdiv_##suffix(1.0f, x); }                                                  \
  double __dadd_##suffix(double, double) INTRINSIC("rounded.add", mode);                                               \
  double __dmul_##suffix(double, double) INTRINSIC("rounded.mul", mode);                                               \
  double __ddiv_##suffix(double, double) INTRINSIC("rounded.div", mode);                                               \
  double __fma_##suffix(double, double, double) INTRINSIC("fma", mode);                                                \
  double __dsqrt_##suffix(double) INTRINSIC("sqrt", mode);                                                             \
  double __dsub_##suffix(double x, double y) { return __dadd_##suffix(x, -y); }                                        \
  double __drcp_##suffix(double x) { return __ddiv_##suffix(1.0, x); }

ROUNDED(rn, "nearest")
ROUNDED(rz, "zero")
ROUNDED(rd, "down")
ROUNDED(ru, "up")

// Rounding twice is harmless: no float's reciprocal root lies that close to the midpoint of two floats.
float __frsqrt_rn(float x) { return 1.0 / sqrt((double)x); }

namespace __hiplet::math {

// The same names in both precisions, for templates.
float add(float, float) INTRINSIC("rounded.add");
double add(double, double) INTRINSIC("rounded.add");
float multiply(float, float) INTRINSIC("rounded.mul");
double multiply(double, double) INTRINSIC("rounded.mul");
float divide(float, float) INTRINSIC("rounded.div");
double divide(double, double) INTRINSIC("rounded.div");
float square_root(float) INTRINSIC("sqrt");
double square_root(double) INTRINSIC("sqrt");

float approximate_sqrt(float) INTRINSIC("approx.sqrt");
float approximate_tanh(float) INTRINSIC("approx.tanh");

// These flush denormals, which saves the scaling around the instruction. A double is good to only 20 bits.
float quick_exp2(float) INTRINSIC("approx.exp2", "ftz");
float quick_log2(float) INTRINSIC("approx.log2", "ftz");
float quick_reciprocal(float) INTRINSIC("approx.rcp", "ftz");
double quick_reciprocal(double) INTRINSIC("approx.rcp");
float quick_rsqrt(float) INTRINSIC("approx.rsqrt", "ftz");
double quick_rsqrt(double) INTRINSIC("approx.rsqrt");

// 1/x to little over half an ulp, where x and 1/x are both normal.
float reciprocal(float x) {
  float guess = quick_reciprocal(x);
  return fmaf(fmaf(-x, guess, 1.0f), guess, guess);
}

double reciprocal(double x) {
  double guess = quick_reciprocal(x);
  double error = __fma_rn(-x, guess, 1.0);
  return __fma_rn(__fma_rn(error, error, error), guess, guess);
}

// Adding one of these rounds a small number to a whole one, and leaves that in the low bits of the sum.
constexpr float ROUNDER_F = 0x1.8p23f;
constexpr double ROUNDER = 0x1.8p52;

constexpr float INFINITE = 1.0f / 0.0f;
constexpr float NOT_A_NUMBER = __int_as_float(0x7fc00000);

}
