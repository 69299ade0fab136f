// Rounding to whole numbers, and remainders. All of these are exact.

// With the number just under a half, a tie still rounds away from zero, and nothing smaller does.
float roundf(float x) { return truncf(__fadd_rn(x, copysignf(0x1.fffffep-2f, x))); }
double round(double x) { return trunc(__dadd_rn(x, copysign(0x1.fffffffffffffp-2, x))); }

long lrintf(float x) { return __float2ll_rn(x); }
long lrint(double x) { return __double2ll_rn(x); }
long long llrintf(float x) { return __float2ll_rn(x); }
long long llrint(double x) { return __double2ll_rn(x); }
long lroundf(float x) { return __float2ll_rz(roundf(x)); }
long lround(double x) { return __double2ll_rz(round(x)); }
long long llroundf(float x) { return __float2ll_rz(roundf(x)); }
long long llround(double x) { return __double2ll_rz(round(x)); }

float fdimf(float x, float y) { return x <= y ? 0.0f : __fsub_rn(x, y); }
double fdim(double x, double y) { return x <= y ? 0.0 : __dsub_rn(x, y); }

namespace __hiplet::math {

template <class F> F split_whole(F x, F* whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : add(x, -trunc(x)), x);
}

// x mod y for x >= y >= 0, by long division, most of a mantissa at a time. The difference from the
// nearest multiple is smaller than the divisor and has no finer digits, so one fma finds it exactly.
template <class F> __noinline__ F long_modulo(F x, F y) {
  if (!(x < INFINITE && y > 0)) return NOT_A_NUMBER;
  constexpr int digits_at_a_time = sizeof(F) == 4 ? 20 : 49;
  int y_exponent;
  F y_fraction = split_exponent(y, &y_exponent);
  while (x >= y) {
    F divisor = scale(y_fraction, max(y_exponent, ilogb(x) - digits_at_a_time));
    x = fma(-rint(divide(x, divisor)), divisor, x);
    if (x < 0) x += divisor;
  }
  return x;
}

template <class F> F nearest_remainder(F x, F y, int* quotient) {
  F divisor = fabs(y);
  F rest = fmod(fabs(x), 8 * divisor);
  int count = 0;
  for (int times = 4; times > 0; times /= 2) {
    if (rest >= times * divisor) {
      rest -= times * divisor;
      count += times;
    }
  }
  if (rest > divisor - rest || (rest == divisor - rest && count % 2 == 1)) {
    rest -= divisor;
    count++;
  }
  *quotient = signbit(x) == signbit(y) ? count : -count;
  return signbit(x) ? -rest : rest;
}

}

float modff(float x, float* whole) { return __hiplet::math::split_whole(x, whole); }
double modf(double x, double* whole) { return __hiplet::math::split_whole(x, whole); }

// A short quotient needs one step of the long division, and no exact division.
float fmodf(float x, float y) {
  float dividend = fabsf(x), divisor = fabsf(y);
  if (dividend < divisor) return x;
  float quotient = rintf(dividend * __hiplet::math::quick_reciprocal(divisor));
  float rest = fmaf(-quotient, divisor, dividend);
  if (rest < 0.0f) rest += divisor;
  if (!(quotient < 0x1p20f && divisor < 0x1p126f)) rest = __hiplet::math::long_modulo(dividend, divisor);
  return copysignf(rest, x);
}

double fmod(double x, double y) {
  double dividend = fabs(x), divisor = fabs(y);
  if (dividend < divisor) return x;
  double quotient = rint(dividend * __hiplet::math::reciprocal(divisor));
  double rest = fma(-quotient, divisor, dividend);
  if (rest < 0.0) rest += divisor;
  if (!(quotient < 0x1p49 && divisor < 0x1p1021)) rest = __hiplet::math::long_modulo(dividend, divisor);
  return copysign(rest, x);
}

float remquof(float x, float y, int* quotient) { return __hiplet::math::nearest_remainder(x, y, quotient); }
double remquo(double x, double y, int* quotient) { return __hiplet::math::nearest_remainder(x, y, quotient); }

float remainderf(float x, float y) {
  int quotient;
  return remquof(x, y, &quotient);
}

double remainder(double x, double y) {
  int quotient;
  return remquo(x, y, &quotient);
}
