// Hyperbolic functions and their inverses.

namespace __hiplet::math {

// (exp(x) + sign · exp(-x)) / 2 for x >= 0. Half of exp(x) overflows only where the result does.
float exp_mean(float x, float sign) {
  float half = exp2_of_product(x, LOG2_E_F, LOG2_E_F_LOW, -1);
  return fmaf(0.25f * sign, quick_reciprocal(half), half);
}

// Here both terms carry extra digits, which outlast the cancellation in sinh.
double exp_mean(double x, double sign) {
  if (!(x < EXP_LIMIT<double>)) return x + INFINITE;
  Exponential<double> power(x, 0);
  Pair<double> inverse = Pair<double>{shift_exponent(sign, -2 * min(power.exponent, 40)), 0} / power.mantissa;
  return scale((power.mantissa.high + inverse.high) + (power.mantissa.low + inverse.low), power.exponent - 1);
}

float accurate_tanh(float x) {
  float size = fabsf(x), square = x * x;
  float near_zero = fmaf(size * square, tanh_tail(square), size);
  float near_one = fmaf(quick_reciprocal(quick_exp2(size * (2.0f * LOG2_E_F)) + 1.0f), -2.0f, 1.0f);
  return copysignf(size < 0.85f ? near_zero : near_one, x);
}

// Past 2^30, x² + 1 and x² - 1 are x² in either format, and the logarithm is that of 2x.
template <class F> F inverse_hyperbolic_sine(F x) {
  F size = fabs(x);
  bool huge = size > F(0x1p30);
  F excess = fma(size, size * reciprocal(1 + split_root(fma(size, size, F(1))).rounded()), size);
  return copysign(log1p(huge ? size - 1 : excess) + (huge ? F(LN2) : 0), x);
}

template <class F> F inverse_hyperbolic_cosine(F x) {
  if (x < 1) return NOT_A_NUMBER;
  bool huge = x > F(0x1p30);
  F excess = add(x, F(-1));
  return log1p(huge ? excess : excess + square_root(fma(x, x, F(-1)))) + (huge ? F(LN2) : 0);
}

template <class F> F inverse_hyperbolic_tangent(F x) {
  F size = fabs(x);
  F inside = F(0.5) * log1p(sizeof(F) == 4 ? 2 * size * reciprocal(1 - size) : divide(2 * size, 1 - size));
  return copysign(size < 1 ? inside : size == 1 ? INFINITE : NOT_A_NUMBER, x);
}

}

float sinhf(float x) {
  using namespace __hiplet::math;
  float size = fabsf(x), square = x * x;
  return copysignf(size < 1.5f ? fmaf(size * square, sinh_tail(square), size) : exp_mean(size, -1.0f), x);
}

// Near zero the two exponentials cancel altogether, and x itself is the rounded answer.
double sinh(double x) { return fabs(x) < 0x1p-27 ? x : copysign(__hiplet::math::exp_mean(fabs(x), -1.0), x); }

float coshf(float x) { return __hiplet::math::exp_mean(fabsf(x), 1.0f); }
double cosh(double x) { return __hiplet::math::exp_mean(fabs(x), 1.0); }

float tanhf(float x) {
  if constexpr (__hiplet_fast_math) return __tanhf(x);
  else return __hiplet::math::accurate_tanh(x);
}

double tanh(double x) {
  using namespace __hiplet::math;
  double size = fabs(x), square = x * x;
  if (size >= 0.7) return copysign(fma(reciprocal(exp(2.0 * fmin(size, 20.0)) + 1.0), -2.0, 1.0), x);
  return copysign(fma(size * square, tanh_tail(square), size), x);
}

float asinhf(float x) { return __hiplet::math::inverse_hyperbolic_sine(x); }
double asinh(double x) { return __hiplet::math::inverse_hyperbolic_sine(x); }
float acoshf(float x) { return __hiplet::math::inverse_hyperbolic_cosine(x); }
double acosh(double x) { return __hiplet::math::inverse_hyperbolic_cosine(x); }
float atanhf(float x) { return __hiplet::math::inverse_hyperbolic_tangent(x); }
double atanh(double x) { return __hiplet::math::inverse_hyperbolic_tangent(x); }
