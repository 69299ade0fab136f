// Exponentials. Each is 2^n times the exponential of a small rest, where n is the whole number nearest to log2 of the
// result.

namespace __hiplet::math {

// factor · 2^(x (high + low) + shift), where low > 0. Clamping n leaves overflow, underflow and NaN to the rest. It is
// clamped as a share of its 253 steps, since the hardware holds a result to [0, 1] for nothing.
float exp2_of_product(float x, float high, float low, int shift = 0, float factor = 1.0f) {
  float share = __saturatef(fmaf(x, high * (1.0f / 253), (126 + shift) * (1.0f / 253)));
  float biased = fmaf(share, 253.0f, ROUNDER_F + 1.0f);
  float rest = fmaf(x, low, fmaf(x, high, (ROUNDER_F + (127 + shift)) - biased));
  return factor * quick_exp2(rest) * __uint_as_float(__float_as_uint(biased) << 23);
}

// 2^n · exp(rest), where `rounded` is ROUNDER + n. From |x| = limit on, the result is zero or infinite.
double finish_exp(double rounded, double rest, double x, double limit) {
  double mantissa = __fma_rn(__fma_rn(exp_tail(rest), rest, 1.0), rest, 1.0);
  if (is_well_below(x, 0.94 * limit)) return shift_exponent(mantissa, __double2loint(rounded));
  if (fabs(x) < limit) return scale(mantissa, __double2loint(rounded));
  return x < 0.0 ? 0.0 : x + INFINITE;
}

// exp(x) = (mantissa.high + mantissa.low) · 2^exponent, for the functions that are built on it.
template <class F> struct Exponential {
  Pair<F> mantissa;
  int exponent;

  Exponential(F x, F x_low) {
    Pair<F> ln2 = Pair<F>::of(LN2, LN2_LOW);
    F n = rint(x * F(LOG2_E));
    F rest = fma(-n, ln2.high, x);
    Pair<F> linear = Pair<F>::ordered_sum(1, rest);
    F tail = fma(rest * rest, exp_tail(rest), linear.low);
    F correction = fma(-n, ln2.low, x_low);
    mantissa = Pair<F>::ordered_sum(linear.high, fma(correction, linear.high + tail, tail));
    exponent = (int)n;
  }

  // The factor must be within 2^±20 or so of 1.
  F times(F factor) const { return scale(fma(factor, mantissa.high, factor * mantissa.low), exponent); }
};

// Past this, exp(x) times any such factor overflows, and exp(-x) times it is zero.
template <class F> constexpr F EXP_LIMIT = sizeof(F) == 4 ? 125 : 800;

template <class F> F exp_minus_one(F x) {
  if (!(x < EXP_LIMIT<F>)) return x + INFINITE;
  if (fabs(x) < F(0x1p-60)) return x;
  Exponential<F> power(fmax(x, F(-40)), 0);
  // A quarter of the result never overflows on the way.
  F quarter = scale(F(0.25), min(power.exponent, sizeof(F) == 4 ? 129 : 1025));
  return 4 * fma(quarter, power.mantissa.low, fma(quarter, power.mantissa.high, F(-0.25)));
}

}

float exp2f(float) __attribute__((intrinsic("approx.exp2")));

float expf(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __expf(x);
  else return exp2_of_product(x, LOG2_E_F, LOG2_E_F_LOW);
}

float exp10f(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __exp10f(x);
  else return exp2_of_product(x, LOG2_10_F, LOG2_10_F_LOW);
}

double exp(double x) {
  using namespace __hiplet::math;
  double rounded = __fma_rn(x, LOG2_E, ROUNDER);
  double n = rounded - ROUNDER;
  return finish_exp(rounded, __fma_rn(n, -LN2_LOW, __fma_rn(n, -LN2, x)), x, 746.0);
}

double exp2(double x) {
  using namespace __hiplet::math;
  double rounded = __dadd_rn(x, ROUNDER);
  double rest = __dadd_rn(x, ROUNDER - rounded);
  return finish_exp(rounded, fma(rest, LN2, rest * LN2_LOW), x, 1076.0);
}

double exp10(double x) {
  using namespace __hiplet::math;
  double rounded = fma(x, LOG2_10, ROUNDER);
  double n = rounded - ROUNDER;
  double rest = fma(n, -LOG10_2, x);
  return finish_exp(rounded, fma(rest, LN10, fma(rest, LN10_LOW, n * (-LOG10_2_LOW * LN10))), x, 324.0);
}

float expm1f(float x) { return __hiplet::math::exp_minus_one(x); }
double expm1(double x) { return __hiplet::math::exp_minus_one(x); }
