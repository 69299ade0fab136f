// The error function, the normal distribution, and their inverses.
//
// The tails all come from erfcx(x) = exp(x²) erfc(x). Times 1 + 2x, it stays between 1 and 1.3 for every x >= 0, so
// one polynomial in (x - 3) / (x + 3) covers the half line (after Shepherd and Laframboise, 1981). The inverses are
// polynomials in w = -log(1 - y²), which grows like the square of the result (after Giles, 2010).

namespace __hiplet::math {

// For x in [0, 2^30].
template <class F> F scaled_erfc(F x) {
  F inverse = reciprocal(x + 3);
  F rough = (x - 3) * inverse;
  F mapped = fma(fma(-rough, x, fma(rough + 1, F(-3), x)), inverse, rough);
  F tail = erfcx_tail(mapped);
  // (1 + tail) / (1 + 2x), with a residual that rounds neither sum.
  inverse = reciprocal(fma(F(2), x, F(1)));
  F quotient = fma(tail, inverse, inverse);
  return fma(fma(-2 * quotient, x, F(1)) - quotient + tail, inverse, quotient);
}

// factor · exp(rate · x²), where the rate is a power of two.
template <class F> F times_gaussian(F factor, F x, F rate) {
  Pair<F> exponent = Pair<F>::product(rate * x, x);
  if (!(fabs(exponent.high) < EXP_LIMIT<F>)) return exponent.high < 0 ? 0 : exponent.high + INFINITE;
  if constexpr (sizeof(F) == 8) return Exponential<F>(exponent.high, exponent.low).times(factor);
  else return exp2_of_product(exponent.high, LOG2_E_F, LOG2_E_F_LOW, 0, fmaf(factor, exponent.low, factor));
}

template <class F> F complementary_erf(F x) {
  F tail = times_gaussian(scaled_erfc(fabs(x)), x, F(-1));
  return x < 0 ? 2 - tail : tail;
}

template <class F> F scaled_complementary_erf(F x) {
  F tail = fabs(x) > F(0x1p30) ? divide(F(RSQRT_PI), x) : scaled_erfc(fabs(x));
  return x < 0 ? times_gaussian(F(2), x, F(1)) - tail : tail;
}

template <class F> F normal_distribution(F x) {
  F tail = times_gaussian(F(0.5) * scaled_erfc(multiply(fabs(x), F(SQRT2 / 2))), x, F(-0.5));
  return x < 0 ? tail : 1 - tail;
}

// erfinv(y), given 1 - y² as well, which the caller may know more exactly than y.
template <class F> F inverse_erf(F y, F complement) {
  // Here the result changes slowly with w, so the hardware's logarithm is exact enough.
  if constexpr (sizeof(F) == 4) {
    if (complement > 0.02f) return copysign(fma(y, erfinv_center(quick_log2(complement) * -LN2_F), y), y);
  }
  F w = -log(complement);
  if (w < 4) return copysign(fma(y, erfinv_center(w), y), y);
  if (isinf(w)) return y * w;
  Pair<F> root = split_root(w);
  F tail = w < 16 ? erfinv_near_tail(root.high) : erfinv_far_tail(normal_rsqrt(root.high));
  return fma(y, root.high, y * (root.low + tail));
}

template <class F> F inverse_complementary_erf(F x) { return inverse_erf(add(F(1), -x), x * add(F(2), -x)); }

}

float erff(float x) {
  using namespace __hiplet::math;
  float size = fabsf(x);
  float near_zero = fmaf(size, erf_tail(x * x), size);
  float near_one = 1.0f - quick_exp2(erfc_exponent(fminf(size, 4.0f)));
  return copysignf(size >= 1.0f ? near_one : near_zero, x);
}

double erf(double x) {
  using namespace __hiplet::math;
  double size = fabs(x);
  if (size >= 1.0) return copysign(1.0 - exp2(erfc_exponent(fmin(size, 6.0))), x);
  return copysign(fma(size, erf_tail(x * x), size), x);
}

float erfcf(float x) { return __hiplet::math::complementary_erf(x); }
double erfc(double x) { return __hiplet::math::complementary_erf(x); }
float erfcxf(float x) { return __hiplet::math::scaled_complementary_erf(x); }
double erfcx(double x) { return __hiplet::math::scaled_complementary_erf(x); }
float normcdff(float x) { return __hiplet::math::normal_distribution(x); }
double normcdf(double x) { return __hiplet::math::normal_distribution(x); }

float erfinvf(float y) { return __hiplet::math::inverse_erf(y, fmaf(-y, y, 1.0f)); }
double erfinv(double y) { return __hiplet::math::inverse_erf(y, fma(-y, y, 1.0)); }
float erfcinvf(float x) { return __hiplet::math::inverse_complementary_erf(x); }
double erfcinv(double x) { return __hiplet::math::inverse_complementary_erf(x); }

// Subtracting from zero makes the median +0.
float normcdfinvf(float p) { return 0.0f - (float)__hiplet::math::SQRT2 * erfcinvf(2.0f * p); }
double normcdfinv(double p) { return 0.0 - __hiplet::math::SQRT2 * erfcinv(2.0 * p); }
