// The gamma function and its logarithm.
//
// Near zero, Γ(x + 1) = x Γ(x) moves the argument into [3/2, 5/2], where one polynomial gives log Γ. Far from zero
// Stirling's series does, and for negative x the reflection Γ(x) Γ(-x) = -π / (x sin πx). Logarithms and products are
// Pairs throughout, since an exponential or a cancellation comes next.

namespace __hiplet::math {

// Far enough out for Stirling's series, and for every factorial that the format holds exactly to be a plain product.
template <class F> constexpr F STIRLING_START = sizeof(F) == 4 ? 15 : 24;

// Γ(x) is exp(log_gamma) times the product, or divided by it if `divides`.
template <class F> struct GammaRecurrence {
  Pair<F> log_gamma, product;
  bool divides;

  GammaRecurrence(F x) {
    int nearest = (int)rint(x);
    F offset = add(x, -rint(x));
    log_gamma = (Pair<F>::of(DIGAMMA_2, DIGAMMA_2_LOW) + Pair<F>::product(offset, lgamma_tail(offset))) * offset;
    divides = nearest < 2;
    product = {1, 0};
    for (int k = min(nearest, 2); k < max(nearest, 2); k++) product = product * Pair<F>::sum(k, offset);
  }
};

template <class F> Pair<F> stirling(F x) {
  F inverse = reciprocal(x);
  Pair<F> small = Pair<F>::of(HALF_LOG_TWO_PI, HALF_LOG_TWO_PI_LOW);
  small.low += inverse * stirling_tail(inverse * inverse);
  return (precise_log(x) * Pair<F>::ordered_sum(x, -0.5) + Pair<F>{-x, 0} + small).normalized();
}

template <class F> F reflection(F x) { return divide(F(-2 * HALF_PI), x * sinpi(x)); }

template <class F> __noinline__ F gamma_function(F x) {
  if (fabs(x) < F(0x1p-60)) return divide(F(1), x);
  if (isnan(x) || (x < 0 && x == trunc(x))) return NOT_A_NUMBER;
  if (fabs(x) < STIRLING_START<F>) {
    GammaRecurrence<F> parts(x);
    Pair<F> central = Exponential<F>(parts.log_gamma.high, parts.log_gamma.low).mantissa;
    return (parts.divides ? central / parts.product : central * parts.product).rounded();
  }
  // The result has long overflowed or vanished at this limit.
  Pair<F> logarithm = stirling(fmin(fabs(x), F(sizeof(F) == 4 ? 46 : 195)));
  if (x > 0) return Exponential<F>(logarithm.high, logarithm.low).times(1);
  return Exponential<F>(-logarithm.high, -logarithm.low).times(reflection(x));
}

template <class F> __noinline__ F log_gamma_function(F x) {
  if (isnan(x)) return x;
  if (isinf(x) || (x <= 0 && x == trunc(x))) return INFINITE;
  if (x > F(0x1p60)) return x * (precise_log(x) + Pair<F>{-1, 0}).rounded();
  if (x >= STIRLING_START<F>) return stirling(x).high;
  if (x <= -STIRLING_START<F>) return (precise_log(fabs(reflection(x))) + -stirling(-x)).rounded();
  if (fabs(x) < F(0x1p-60)) return -precise_log(fabs(x)).high;
  GammaRecurrence<F> parts(x);
  Pair<F> log_product = precise_log(fabs(parts.product.high));
  log_product.low += parts.product.low * reciprocal(parts.product.high);
  return (parts.log_gamma + (parts.divides ? -log_product : log_product)).rounded();
}

}

float tgammaf(float x) { return __hiplet::math::gamma_function(x); }
double tgamma(double x) { return __hiplet::math::gamma_function(x); }
float lgammaf(float x) { return __hiplet::math::log_gamma_function(x); }
double lgamma(double x) { return __hiplet::math::log_gamma_function(x); }
