// Sine, cosine and tangent.
//
// An angle is first reduced to a count of quarter turns and a rest within π/4 of zero. For ordinary angles that is a
// subtraction of π/2 in three parts (Cody and Waite). A huge angle is multiplied by 2/π in integer arithmetic (Payne
// and Hanek): the leading bits of 2/π add only whole turns and the trailing ones nothing visible, so a window of 192
// bits, placed by the exponent, is enough.

namespace __hiplet::math {

struct AngleF {
  float rest;
  unsigned quarters;
};

struct Angle {
  double rest;
  unsigned quarters;
};

__noinline__ Angle reduce_huge_angle(double x) {
  if (x == INFINITE) return {NOT_A_NUMBER, 0};
  unsigned long long bits = __double_as_longlong(x);
  unsigned long long mantissa = (bits & 0xfffffffffffff) | 0x10000000000000;
  // The mantissa's last place is 2^(field - 1075). The window starts at the bit that makes it two quarter
  // turns: bit field - 1076 after the point, and the table has 64 bits before the point.
  int start = (int)(bits >> 52) - 1076 + 63;
  const unsigned long long* words = TWO_OVER_PI_BITS + (start >> 6);
  // Two right shifts, since one of 64 is undefined.
  int left = start & 63, right = 63 - left;
  unsigned long long first = words[0] << left | words[1] >> 1 >> right;
  unsigned long long second = words[1] << left | words[2] >> 1 >> right;
  unsigned long long third = words[2] << left | words[3] >> 1 >> right;

  // Quarter turns modulo 4, with 62 bits after the point in `upper` and 64 more in `lower`.
  unsigned long long middle = mantissa * second;
  unsigned long long lower = middle + __umul64hi(mantissa, third);
  unsigned long long upper = mantissa * first + __umul64hi(mantissa, second) + (lower < middle);
  unsigned long long quarters = (upper + (1ULL << 61)) >> 62;
  long long rest = upper - (quarters << 62);
  double high = rest;
  double low = __fma_rn(lower, 0x1p-64, rest - (long long)high);
  return {__fma_rn(high, HALF_PI, __fma_rn(high, HALF_PI_LOW, low * HALF_PI)) * 0x1p-62, (unsigned)quarters};
}

// The same with a window of 96 bits. What a callee needs adds to its kernel's registers, and this needs far fewer.
__noinline__ AngleF reduce_huge_angle(float x) {
  if (x == INFINITE) return {(float)NOT_A_NUMBER, 0};
  unsigned bits = __float_as_uint(x), mantissa = (bits & 0x7fffff) | 0x800000;
  unsigned start = (bits >> 23) - 151 + 63;
  // Each entry of the table has its leading half second.
  const unsigned* words = (const unsigned*)TWO_OVER_PI_BITS;
  unsigned at = start >> 5, w0 = words[at ^ 1], w1 = words[(at + 1) ^ 1], w2 = words[(at + 2) ^ 1];
  unsigned long long upper = __umulhi(mantissa, __funnelshift_l(words[(at + 3) ^ 1], w2, start));
  upper += (unsigned long long)mantissa * __funnelshift_l(w2, w1, start);
  upper += (unsigned long long)(mantissa * __funnelshift_l(w1, w0, start)) << 32;
  unsigned long long quarters = (upper + (1ULL << 61)) >> 62;
  return {(float)((long long)(upper - (quarters << 62)) * (HALF_PI * 0x1p-62)), (unsigned)quarters};
}

// Both reduce |x|.
AngleF reduce_angle(float x) {
  float size = fabsf(x);
  if (size > 0x1p17f) return reduce_huge_angle(size);
  float rounded = fmaf(size, TWO_OVER_PI_F, ROUNDER_F);
  float n = ROUNDER_F - rounded;
  float rest = fmaf(n, HALF_PI_F_LOWEST, fmaf(n, HALF_PI_F_LOW, fmaf(n, HALF_PI_F, size)));
  return {rest, __float_as_uint(rounded)};
}

Angle reduce_angle(double x) {
  double size = fabs(x);
  if (size > 0x1p30) return reduce_huge_angle(size);
  double rounded = __fma_rn(size, TWO_OVER_PI, ROUNDER);
  double n = ROUNDER - rounded;
  double rest = __fma_rn(n, HALF_PI_LOWEST, __fma_rn(n, HALF_PI_LOW, __fma_rn(n, HALF_PI, size)));
  return {rest, (unsigned)__double2loint(rounded)};
}

// sin(rest + quarters · π/2). Computing both series costs no more than choosing coefficients, and is shared when a
// program takes the sine and the cosine of one angle.
float sine(float rest, unsigned quarters) {
  float square = rest * rest;
  float sin_rest = fmaf(rest * square, sin_tail(square), rest);
  float cos_rest = fmaf(square, cos_tail(square), 1.0f);
  float value = quarters & 1 ? cos_rest : sin_rest;
  return quarters & 2 ? -value : value;
}

double sine(double rest, unsigned quarters) {
  double square = rest * rest;
  double sin_rest = __fma_rn(rest * square, sin_tail(square), rest);
  double cos_rest = __fma_rn(square, cos_tail(square), 1.0);
  double value = quarters & 1 ? cos_rest : sin_rest;
  return quarters & 2 ? -value : value;
}

// sin(πx + quarters · π/2). The reduction is exact.
template <class F> F sine_of_half_turns(F x, int quarters) {
  F within_turn = fma(F(-2), rint(x * F(0.5)), x);
  F n = rint(2 * within_turn);
  Pair<F> rest = Pair<F>::of(2 * HALF_PI, 2 * HALF_PI_LOW) * fma(n, F(-0.5), within_turn);
  F square = rest.high * rest.high;
  F sin_rest = rest.high + fma(rest.high * square, sin_tail(square), rest.low);
  F cos_rest = fma(square, cos_tail(square), F(1));
  int total = quarters + __float2int_rn(n);
  F value = total & 1 ? cos_rest : sin_rest;
  // A zero of the sine has the sign of x, and one of the cosine is positive.
  if (value == 0) return quarters == 0 ? copysign(value, x) : 0;
  return total & 2 ? -value : value;
}

}

// A negative angle's sine is that of its size plus half a turn.
float sinf(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __sinf(x);
  else {
    AngleF angle = reduce_angle(x);
    return sine(angle.rest, angle.quarters + 2 * signbit(x));
  }
}

double sin(double x) {
  using namespace __hiplet::math;
  Angle angle = reduce_angle(x);
  return sine(angle.rest, angle.quarters + 2 * signbit(x));
}

float cosf(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __cosf(x);
  else {
    AngleF angle = reduce_angle(x);
    return sine(angle.rest, angle.quarters + 1);
  }
}

double cos(double x) {
  using namespace __hiplet::math;
  Angle angle = reduce_angle(x);
  return sine(angle.rest, angle.quarters + 1);
}

void sincosf(float x, float* sin_x, float* cos_x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) __sincosf(x, sin_x, cos_x);
  else {
    AngleF angle = reduce_angle(x);
    *sin_x = sine(angle.rest, angle.quarters + 2 * signbit(x));
    *cos_x = sine(angle.rest, angle.quarters + 1);
  }
}

void sincos(double x, double* sin_x, double* cos_x) {
  using namespace __hiplet::math;
  Angle angle = reduce_angle(x);
  *sin_x = sine(angle.rest, angle.quarters + 2 * signbit(x));
  *cos_x = sine(angle.rest, angle.quarters + 1);
}

float tanf(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __tanf(x);
  else {
    AngleF angle = reduce_angle(x);
    float square = angle.rest * angle.rest;
    float tangent = fmaf(angle.rest * square, tan_tail(square), angle.rest);
    if (angle.quarters & 1) tangent = -quick_reciprocal(tangent);
    return signbit(x) ? -tangent : tangent;
  }
}

double tan(double x) {
  using namespace __hiplet::math;
  Angle angle = reduce_angle(x);
  double square = angle.rest * angle.rest;
  Pair<double> tangent = Pair<double>::ordered_sum(angle.rest, angle.rest * square * tan_tail(square));
  double value = angle.quarters & 1 ? (Pair<double>{-1.0, 0.0} / tangent).rounded() : tangent.high;
  return signbit(x) ? -value : value;
}

float sinpif(float x) { return __hiplet::math::sine_of_half_turns(x, 0); }
double sinpi(double x) { return __hiplet::math::sine_of_half_turns(x, 0); }
float cospif(float x) { return __hiplet::math::sine_of_half_turns(x, 1); }
double cospi(double x) { return __hiplet::math::sine_of_half_turns(x, 1); }

void sincospif(float x, float* sin_x, float* cos_x) {
  *sin_x = sinpif(x);
  *cos_x = cospif(x);
}

void sincospi(double x, double* sin_x, double* cos_x) {
  *sin_x = sinpi(x);
  *cos_x = cospi(x);
}
