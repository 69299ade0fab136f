// Logarithms. Each writes its argument as 2^exponent · (1 + fraction), with a fraction on either side of zero.

namespace __hiplet::math {

// The exponent that takes x into [start, 2 start), at its place in the number's upper 32 bits.
int octave(float x, float start) { return (__float_as_uint(x) - __float_as_uint(start)) & 0xff800000; }
int octave(double x, double start) { return ((unsigned)__double2hiint(x) - __double2hiint(start)) & 0xfff00000; }
float leave_octave(float x, unsigned bits) { return __uint_as_float(__float_as_uint(x) - bits); }
double leave_octave(double x, unsigned bits) { return __hiloint2double(__double2hiint(x) - bits, __double2loint(x)); }

// Returns the fraction of a positive, finite x, with 1 + fraction in [start, 2 start).
float log_reduce(float x, float start, float& exponent) {
  bool denormal = x < 0x1p-126f;
  float normal = denormal ? x * 0x1p23f : x;
  int bits = octave(normal, start);
  exponent = fmaf(bits, 0x1p-23f, denormal ? -23.0f : 0.0f);
  return leave_octave(normal, bits) - 1.0f;
}

double log_reduce(double x, double start, double& exponent) {
  bool denormal = __double2hiint(x) < 0x00100000;
  double normal = denormal ? x * 0x1p52 : x;
  int bits = octave(normal, start);
  exponent = (bits >> 20) - (denormal ? 52 : 0);
  return leave_octave(normal, bits) - 1.0;
}

// The logarithm where x is positive and finite. Elsewhere -inf, NaN or inf, whatever the base.
float checked_log(float x, float logarithm) { return x > 0.0f && x < INFINITE ? logarithm : quick_log2(x * 0x1p23f); }

double checked_log(double x, double logarithm) {
  if (__double_as_longlong(x) - 1ULL < 0x7fefffffffffffff) return logarithm;
  return x == 0.0 ? -INFINITE : x > 0.0 ? INFINITE : NOT_A_NUMBER;
}

// log(1 + fraction) = 2 (head + tail), for a fraction in [-1/4, 1/2]; returns the head. This is the series of
// 2 atanh(fraction / (2 + fraction)), which is far shorter than the logarithm's own.
double half_log(double fraction, double& tail) {
  double inverse = reciprocal(fraction + 2.0);
  double head = __dmul_rn(fraction, inverse);
  double head_error = __fma_rn(-head, fraction, __fma_rn(-2.0, head, fraction)) * inverse;
  double square = head * head;
  tail = __fma_rn(head * square, atanh_tail(square), head_error);
  return head;
}

float natural_log(float exponent, float fraction) {
  return fmaf(exponent, LN2_F, fmaf(fraction * log1p_tail(fraction), fraction, fraction));
}

double natural_log(double exponent, double fraction) {
  double tail;
  double head = half_log(fraction, tail);
  return __fma_rn(exponent, LN2, __fma_rn(2.0, head, __fma_rn(2.0, tail, exponent * LN2_LOW)));
}

// The logarithm in another base, from the logarithms of 2 and of e in that base.
double log_in_base(double x, double of_two, double of_two_low, double of_e, double of_e_low) {
  double exponent, tail;
  double head = half_log(log_reduce(x, 0.75, exponent), tail);
  double small = fma(tail, 2.0 * of_e, fma(head, 2.0 * of_e_low, exponent * of_two_low));
  return checked_log(x, fma(exponent, of_two, fma(head, 2.0 * of_e, small)));
}

// log(x) to a dozen more bits than F holds, for a positive, finite x.
template <class F> Pair<F> precise_log(F x) {
  F exponent;
  F fraction = log_reduce(x, F(SQRT2 / 2), exponent);
  Pair<F> ratio = Pair<F>{fraction, 0} / Pair<F>::ordered_sum(2, fraction);
  Pair<F> square = ratio * ratio;
  Pair<F> third = Pair<F>::of(THIRD, THIRD_LOW);
  Pair<F> series = Pair<F>::ordered_sum(third.high, fma(square.high, atanh_far_tail(square.high), third.low));
  Pair<F> half = ratio + ratio * square * series;
  return (Pair<F>::of(LN2, LN2_LOW) * exponent + Pair<F>{2 * half.high, 2 * half.low}).normalized();
}

}

float logf(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __logf(x);
  else {
    float exponent;
    float fraction = log_reduce(x, 0.75f, exponent);
    return checked_log(x, natural_log(exponent, fraction));
  }
}

double log(double x) {
  using namespace __hiplet::math;
  double exponent;
  double fraction = log_reduce(x, 0.75, exponent);
  return checked_log(x, natural_log(exponent, fraction));
}

float log2f(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __log2f(x);
  else {
    float exponent;
    float fraction = log_reduce(x, 0.75f, exponent);
    // The exponent may cancel most of the linear term, so that term's rounding error is kept.
    float linear = __fmul_rn(fraction, LOG2_E_F);
    float rest = fmaf(fraction * log1p_tail(fraction), LOG2_E_F, LOG2_E_F_LOW);
    return checked_log(x, (exponent + linear) + fmaf(fraction, rest, fmaf(fraction, LOG2_E_F, -linear)));
  }
}

double log2(double x) {
  using namespace __hiplet::math;
  return log_in_base(x, 1.0, 0.0, LOG2_E, LOG2_E_LOW);
}

float log10f(float x) {
  using namespace __hiplet::math;
  if constexpr (__hiplet_fast_math) return __log10f(x);
  else {
    float exponent;
    float fraction = log_reduce(x, 0.75f, exponent);
    float rest = fmaf(fraction * log1p_tail(fraction), LOG10_E_F, LOG10_E_F_LOW);
    float small = fmaf(fraction, rest, exponent * LOG10_2_F_LOW);
    return checked_log(x, fmaf(exponent, LOG10_2_F, fmaf(fraction, LOG10_E_F, small)));
  }
}

double log10(double x) {
  using namespace __hiplet::math;
  return log_in_base(x, LOG10_2, LOG10_2_LOW, LOG10_E, LOG10_E_LOW);
}

// The rounded 1 + x only chooses the octave. x and 1 leave it separately, so the fraction keeps all of x's digits.
float log1pf(float x) {
  using namespace __hiplet::math;
  float sum = __fadd_rn(x, 1.0f);
  int bits = octave(sum, 0.75f);
  float fraction = leave_octave(x, bits) + (fmaxf(leave_octave(1.0f, bits), 0.0f) - 1.0f);
  return checked_log(sum, copysignf(natural_log(bits * 0x1p-23f, fraction), x));
}

double log1p(double x) {
  using namespace __hiplet::math;
  // Halving, inside the series, would cost a denormal its last bit.
  if (fabs(x) < 0x1p-60) return x;
  double sum = __dadd_rn(x, 1.0);
  int bits = octave(sum, 0.75);
  double fraction = leave_octave(x, bits) + (fmax(leave_octave(1.0, bits), 0.0) - 1.0);
  return checked_log(sum, natural_log((double)(bits >> 20), fraction));
}
