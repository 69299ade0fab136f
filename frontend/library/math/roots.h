// Square roots, cube roots, and the lengths of vectors.

float sqrtf(float x) {
  if constexpr (__hiplet_fast_math) return __hiplet::math::approximate_sqrt(x);
  else return __fsqrt_rn(x);
}

double sqrt(double) __attribute__((intrinsic("sqrt")));
float rsqrtf(float) __attribute__((intrinsic("approx.rsqrt")));

namespace __hiplet::math {

// 1/√x for a positive, normal x: the hardware's own for a float. With error = 1 - x guess², the answer for a double
// is the series of guess / √(1 - error).
float normal_rsqrt(float x) { return quick_rsqrt(x); }

double normal_rsqrt(double x) {
  double guess = quick_rsqrt(x);
  double error = __fma_rn(-x * guess, guess, 1.0);
  return __fma_rn(guess * error, __fma_rn(error, 0.375, 0.5), guess);
}

// √x, where x is zero or at least 2^-60. The tiny term keeps zero from becoming 0 · ∞.
template <class F> Pair<F> split_root(F x) {
  F inverse = normal_rsqrt(x + F(0x1p-120));
  F root = multiply(x, inverse);
  return {root, fma(-root, root, x) * (F(0.5) * inverse)};
}

// The first guess is already right for zero, infinity, NaN and negative numbers.
__noinline__ double unusual_rsqrt(double x) {
  return x > 0.0 && x < 1.0 ? normal_rsqrt(x * 0x1p54) * 0x1p27 : quick_rsqrt(x * 0x1p54);
}

// A positive, finite x is reduced · 8^exponent, and `inverse` is reduced^(-1/3) to about half of F's digits.
template <class F> struct CubeRoot {
  F reduced, inverse;
  int exponent;

  CubeRoot(F x) {
    bool tiny = x < F(0x1p-100);
    F normal = tiny ? x * F(0x1p60) : x;
    exponent = exponent_of(normal) / 3;
    reduced = shift_exponent(normal, -3 * exponent);
    if (tiny) exponent -= 20;
    inverse = quick_exp2(quick_log2((float)reduced) * (-1.0f / 3));
    if constexpr (sizeof(F) == 8) inverse = better_inverse();
  }

  // Each is a step of Newton's method.
  F better_inverse() const {
    F error = fma(-reduced * inverse, inverse * inverse, F(1));
    return fma(error, inverse * F(THIRD), inverse);
  }

  F root() const {
    F guess = reduced * (inverse * inverse);
    F error = fma(-guess * guess, guess, reduced);
    return fma(error, inverse * inverse * F(THIRD), guess);
  }
};

// A float needs no reduction: the square of any root is normal, and one step of Newton's method mends the guess.
float cube_root(float x) {
  float size = fabsf(x), guess = quick_exp2(__log2f(size) * (1.0f / 3));
  float root = fmaf(fmaf(size, quick_reciprocal(guess * guess), -guess), 1.0f / 3, guess);
  return x + x == x ? x : copysignf(root, x);
}

double cube_root(double x) {
  CubeRoot<double> parts(fabs(x));
  return x == 0 || !isfinite(x) ? x : copysign(shift_exponent(parts.root(), parts.exponent), x);
}

template <class F> F inverse_cube_root(F x) {
  CubeRoot<F> parts(fabs(x));
  F size = shift_exponent(parts.better_inverse(), -parts.exponent);
  return isnan(x) ? x : copysign(x == 0 ? INFINITE : isinf(x) ? 0 : size, x);
}

// The power of two that brings a size near 1, so that squares neither overflow nor vanish.
template <class F> int balancing_exponent(F largest) {
  constexpr int limit = sizeof(F) == 4 ? 126 : 1022;
  return -max(-limit, min(exponent_of(largest), limit));
}

// An infinite component makes the length infinite even beside a NaN.
template <class F> F length(int count, const F* components, bool inverted) {
  F largest = 0;
  for (int i = 0; i < count; i++) largest = fmax(largest, fabs(components[i]));
  if (isinf(largest)) return inverted ? 0 : INFINITE;
  int exponent = balancing_exponent(largest);
  F down = shift_exponent(F(1), exponent);
  if (!inverted) {
    F sum = 0;
    for (int i = 0; i < count; i++) sum = fma(components[i] * down, components[i] * down, sum);
    return square_root(sum) * shift_exponent(F(1), -exponent);
  }
  // The reciprocal has the tighter bound, so it takes a step of Newton's method against the exact sum.
  Pair<F> sum = {0, 0};
  for (int i = 0; i < count; i++) sum = sum + Pair<F>::product(components[i] * down, components[i] * down);
  if (sum.high == 0) return INFINITE;
  F guess = normal_rsqrt(sum.high);
  Pair<F> root = sum * guess;
  F error = fma(-root.low, guess, fma(-root.high, guess, F(1)));
  return fma(error, guess * F(0.5), guess) * down;
}

template <class F, class... Rest> F length_of(bool inverted, F first, Rest... rest) {
  F components[] = {first, rest...};
  return length(1 + sizeof...(rest), components, inverted);
}

}

double rsqrt(double x) {
  bool positive_normal = __double2hiint(x) - 0x00100000u < 0x7fe00000u;
  return positive_normal ? __hiplet::math::normal_rsqrt(x) : __hiplet::math::unusual_rsqrt(x);
}

float cbrtf(float x) { return __hiplet::math::cube_root(x); }
double cbrt(double x) { return __hiplet::math::cube_root(x); }
float rcbrtf(float x) { return __hiplet::math::inverse_cube_root(x); }
double rcbrt(double x) { return __hiplet::math::inverse_cube_root(x); }

#define LENGTHS(F, suffix)                                                                                             \
  F hypot##suffix(F x, F y) { return __hiplet::math::length_of(false, x, y); }                                         \
  F rhypot##suffix(F x, F y) { return __hiplet::math::length_of(true, x, y); }                                         \
  F norm3d##suffix(F x, F y, F z) { return __hiplet::math::length_of(false, x, y, z); }                                \
  F rnorm3d##suffix(F x, F y, F z) { return __hiplet::math::length_of(true, x, y, z); }                                \
  F norm4d##suffix(F x, F y, F z, F w) { return __hiplet::math::length_of(false, x, y, z, w); }                        \
  F rnorm4d##suffix(F x, F y, F z, F w) { return __hiplet::math::length_of(true, x, y, z, w); }                        \
  F norm##suffix(int count, const F* components) { return __hiplet::math::length(count, components, false); }          \
  F rnorm##suffix(int count, const F* components) { return __hiplet::math::length(count, components, true); }

LENGTHS(float, f)
LENGTHS(double, )
