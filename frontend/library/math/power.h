// x^y, as the exponential of y log(x). That product can reach several hundred, and its absolute error is the
// result's relative one, so the logarithm needs about ten more bits than the format has.

namespace __hiplet::math {

// For x >= 0. Written out in full rather than on Pair, because it is common, and needs fewer digits.
float positive_power(float x, float y) {
  float exponent;
  float fraction = log_reduce(x, 0.70710678f, exponent);
  float inverse = quick_reciprocal(fraction + 2.0f);
  float ratio = __fmul_rn(fraction, inverse);
  float ratio_low = fmaf(-ratio, fraction, fmaf(-2.0f, ratio, fraction)) * inverse;
  float square = ratio * ratio;

  // log2(x) = exponent + log2((1 + ratio) / (1 - ratio)).
  float slope = 2.0f * LOG2_E_F;
  float head = fmaf(ratio, slope, exponent);
  float tail = fmaf(ratio, 2.0f * LOG2_E_F_LOW, fmaf(ratio, slope, exponent - head));
  tail = fmaf(ratio_low, fmaf(square, slope, slope), tail);
  tail = fmaf(ratio * square, log2_ratio_tail(square), tail);
  float log_high = head + tail;
  float log_low = head - log_high + tail;

  float product = __fmul_rn(y, checked_log(x, log_high));
  if (!(fabsf(product) < 160.0f)) return quick_exp2(product);
  float rounded = product + ROUNDER_F;
  float rest = fmaf(y, log_low, fmaf(y, log_high, ROUNDER_F - rounded));
  return scale(fmaf(exp2_tail(rest), rest, 1.0f), __float_as_int(rounded) - __float_as_int(ROUNDER_F));
}

__noinline__ double positive_power(double x, double y) {
  Pair<double> logarithm = precise_log(x);
  double estimate = y * checked_log(x, logarithm.high);
  if (!(fabs(estimate) < EXP_LIMIT<double>)) return estimate < 0.0 ? 0.0 : estimate + INFINITE;
  Pair<double> product = logarithm * y;
  Exponential<double> power(product.high, product.low);
  return scale(power.mantissa.high, power.exponent);
}

}

// The test for a square costs little, and folds away where the exponent is a constant, as it mostly is.
float powf(float x, float y) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return y == 2.0f ? x * x : __powf(x, y);
  else {
    if (y == 2.0f) return __fmul_rn(x, x);
    float size = y == 0.0f || fabsf(x) == 1.0f ? 1.0f : positive_power(fabsf(x), y);
    if (!signbit(x)) return size;
    if (y != truncf(y)) return x == 0.0f || isinf(x) ? size : NOT_A_NUMBER;
    return y == 2.0f * truncf(0.5f * y) ? size : -size;
  }
}

double pow(double x, double y) {
  using namespace __hiplet::math;
  if (y == 2.0) return __dmul_rn(x, x);
  double size = y == 0.0 || fabs(x) == 1.0 ? 1.0 : positive_power(fabs(x), y);
  if (!signbit(x)) return size;
  if (y != trunc(y)) return x == 0.0 || isinf(x) ? size : NOT_A_NUMBER;
  return y == 2.0 * trunc(0.5 * y) ? size : -size;
}
