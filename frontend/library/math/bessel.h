// Bessel functions. J and Y of floats are computed as doubles.
//
// Orders 0 and 1 use a power series below 1/2 and Hankel's expansion from 8 on. Between the two, each piece is a
// polynomial times the distance from the nearest zero, which keeps the relative error small there.

namespace __hiplet::math {

struct BesselPiece {
  double end, center, zero, zero_low;
  int terms;
  double coefficients[28];
};

double piecewise(const BesselPiece* piece, double x) {
  while (x >= piece->end) piece++;
  double sum = 0.0;
  for (int i = piece->terms - 1; i >= 0; i--) sum = fma(sum, x - piece->center, piece->coefficients[i]);
  return (x - piece->zero - piece->zero_low) * sum;
}

// √(2 / πx) (p cos θ - q sin θ), where θ = x - π/4 - quarters · π/2.
__noinline__ double hankel(double x, int order, unsigned quarters) {
  if (isinf(x)) return 0.0;
  double inverse = 1.0 / x, square = inverse * inverse;
  double p = order == 0 ? hankel_p0(square) : hankel_p1(square);
  double q = (order == 0 ? hankel_q0(square) : hankel_q1(square)) * inverse;
  Angle angle = reduce_angle(x);
  double sin_part = sine(angle.rest, angle.quarters - quarters);
  double cos_part = sine(angle.rest, angle.quarters - quarters + 1);
  return fma(p + q, cos_part, (p - q) * sin_part) * (RSQRT_PI * rsqrt(x));
}

// Each order from the two before it. This is stable for Y, and for J while the order is below x.
double bessel_upwards(int n, double x, double order0, double order1) {
  double previous = order0, current = n == 0 ? order0 : order1;
  for (int k = 1; k < n && isfinite(current); k++) {
    double next = fma(2.0 * k / x, current, -previous);
    previous = current;
    current = next;
  }
  return current;
}

// The modified function I of order 0 or 1, for x >= 0.
template <class F> F modified_bessel(F x, int order) {
  if (x < 8) {
    // The series grows fast enough to show the rounding of x², so a rough slope puts it back.
    Pair<F> square = Pair<F>::product(x, x);
    F series = order == 0 ? i0_series(square.high) : x * i1_series(square.high);
    return fma(series, square.low * quick_reciprocal(2 * x + (2 + 2 * order)), series);
  }
  if (!(x < EXP_LIMIT<F>)) return x + INFINITE;
  F inverse = reciprocal(x);
  return Exponential<F>(x, 0).times(divide(order == 0 ? i0_scaled(inverse) : i1_scaled(inverse), square_root(x)));
}

}

__noinline__ double j0(double x) {
  using namespace __hiplet::math;
  double size = fabs(x);
  return size < 0.5 ? j0_series(x * x) : size < 8.0 ? piecewise(J0_PIECES, size) : hankel(size, 0, 0);
}

__noinline__ double j1(double x) {
  using namespace __hiplet::math;
  double size = fabs(x);
  double value = size < 0.5 ? size * j1_series(x * x) : size < 8.0 ? piecewise(J1_PIECES, size) : hankel(size, 1, 1);
  return signbit(x) ? -value : value;
}

__noinline__ double y0(double x) {
  using namespace __hiplet::math;
  if (x < 0.0) return NOT_A_NUMBER;
  if (x < 0.5) return fma(TWO_OVER_PI * log(x), j0_series(x * x), y0_series(x * x));
  return x < 8.0 ? piecewise(Y0_PIECES, x) : hankel(x, 0, 1);
}

__noinline__ double y1(double x) {
  using namespace __hiplet::math;
  if (x <= 0.0) return x == 0.0 ? -INFINITE : NOT_A_NUMBER;
  if (x < 0.5) return fma(TWO_OVER_PI * log(x), x * j1_series(x * x), y1_series(x * x) / x);
  return x < 8.0 ? piecewise(Y1_PIECES, x) : hankel(x, 1, 2);
}

// Orders above x come from the ratios J(k) / J(k - 1), whose recurrence is stable downwards: started well above n, it
// has forgotten its first value by the time that it gets there.
__noinline__ double jn(int n, double x) {
  if (n < 0 || isnan(x)) return __hiplet::math::NOT_A_NUMBER;
  double size = fabs(x);
  int stable = size < n ? (int)size : n;
  double value = __hiplet::math::bessel_upwards(stable, size, j0(size), j1(size));
  double ratio = 0.0;
  for (long k = stable < n ? n + 16L + (int)(8.0f * cbrtf(n)) : 0; k > stable; k--) {
    ratio = size / fma(-size, ratio, 2.0 * k);
    if (k <= n) value *= ratio;
  }
  return signbit(x) && n % 2 == 1 ? -value : value;
}

double yn(int n, double x) {
  return n < 0 ? __hiplet::math::NOT_A_NUMBER : __hiplet::math::bessel_upwards(n, x, y0(x), y1(x));
}

float j0f(float x) { return j0((double)x); }
float j1f(float x) { return j1((double)x); }
float jnf(int n, float x) { return jn(n, (double)x); }
float y0f(float x) { return y0((double)x); }
float y1f(float x) { return y1((double)x); }
float ynf(int n, float x) { return yn(n, (double)x); }

float cyl_bessel_i0f(float x) { return __hiplet::math::modified_bessel(fabsf(x), 0); }
double cyl_bessel_i0(double x) { return __hiplet::math::modified_bessel(fabs(x), 0); }
float cyl_bessel_i1f(float x) { return copysignf(__hiplet::math::modified_bessel(fabsf(x), 1), x); }
double cyl_bessel_i1(double x) { return copysign(__hiplet::math::modified_bessel(fabs(x), 1), x); }
