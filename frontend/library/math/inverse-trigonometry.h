// Arcsine, arccosine and arctangent.

namespace __hiplet::math {

// asin(|x|) where |x| <= 1/2. Nearer to 1 its series converges badly, so there it is half of acos(|x|), which is
// asin(√((1 - |x|) / 2)).
template <class F> Pair<F> arc_series(F x) {
  bool central = fabs(x) <= F(0.5);
  F square = central ? x * x : fma(fabs(x), F(-0.5), F(0.5));
  Pair<F> sine = central ? Pair<F>{fabs(x), 0} : split_root(square);
  return {sine.high, fma(sine.high * square, asin_tail(square), sine.low)};
}

template <class F> F arcsine(F x) {
  Pair<F> arc = arc_series(x);
  Pair<F> half_pi = Pair<F>::of(HALF_PI, HALF_PI_LOW);
  F turned = fma(F(-2), arc.high, half_pi.high) + fma(F(-2), arc.low, half_pi.low);
  return copysign(fabs(x) <= F(0.5) ? arc.rounded() : turned, x);
}

template <class F> F arccosine(F x) {
  F angle = copysign(arc_series(x).rounded(), x);
  return fabs(x) <= F(0.5) ? F(HALF_PI) - angle : 2 * (x > 0 ? angle : F(HALF_PI) + angle);
}

// The direction of a point above the axis, from the ratio of its smaller coordinate to its larger. It is `steep` if
// the larger is the height, and `behind` if it lies left of the origin.
float direction(float slope, bool steep, bool behind) {
  float square = slope * slope;
  float angle = fmaf(slope * square, atan_tail(square), slope);
  float quarters = steep ? 1.0f : behind ? 2.0f : 0.0f;
  return fmaf(quarters, HALF_PI_F_LOW, fmaf(quarters, HALF_PI_F, steep == behind ? angle : -angle));
}

double direction(double slope, bool steep, bool behind) {
  double square = slope * slope;
  double angle = __fma_rn(slope * square, atan_tail(square), slope);
  double quarters = steep ? 1.0 : behind ? 2.0 : 0.0;
  return __fma_rn(quarters, HALF_PI_LOW, __fma_rn(quarters, HALF_PI, steep == behind ? angle : -angle));
}

}

float asinf(float x) { return __hiplet::math::arcsine(x); }
double asin(double x) { return __hiplet::math::arcsine(x); }
float acosf(float x) { return __hiplet::math::arccosine(x); }
double acos(double x) { return __hiplet::math::arccosine(x); }

float atanf(float x) {
  using namespace __hiplet::math;
  bool steep = fabsf(x) > 1.0f;
  return copysignf(direction(steep ? quick_reciprocal(fabsf(x)) : fabsf(x), steep, false), x);
}

double atan(double x) {
  using namespace __hiplet::math;
  bool steep = fabs(x) > 1.0;
  return copysign(direction(steep ? reciprocal(fmin(fabs(x), 0x1p100)) : fabs(x), steep, false), x);
}

// Two zeros, or two infinities, have no quotient: the first count as flat and the second as a diagonal.
float atan2f(float y, float x) {
  using namespace __hiplet::math;
  float across = fabsf(x), up = fabsf(y);
  bool steep = up > across;
  float slope = across == up ? (up == 0.0f ? 0.0f : 1.0f) : __fdiv_rn(steep ? across : up, steep ? up : across);
  return copysignf(direction(slope, steep, signbit(x)), y);
}

double atan2(double y, double x) {
  using namespace __hiplet::math;
  double across = fabs(x), up = fabs(y);
  bool steep = up > across;
  double slope = across == up ? (up == 0.0 ? 0.0 : 1.0) : (steep ? across : up) / (steep ? up : across);
  return copysign(direction(slope, steep, signbit(x)), y);
}
