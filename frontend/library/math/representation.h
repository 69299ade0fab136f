// Classification, and the functions that take a number apart or put one together.

constexpr float __builtin_inff() { return __hiplet::math::INFINITE; }
constexpr double __builtin_inf() { return __hiplet::math::INFINITE; }
constexpr float __builtin_huge_valf() { return __hiplet::math::INFINITE; }
constexpr double __builtin_huge_val() { return __hiplet::math::INFINITE; }

// C leaves the meaning of a NaN's tag open. It has none here.
constexpr float __builtin_nanf(const char*) { return __hiplet::math::NOT_A_NUMBER; }
constexpr double __builtin_nan(const char*) { return __hiplet::math::NOT_A_NUMBER; }
float nanf(const char*) { return __hiplet::math::NOT_A_NUMBER; }
double nan(const char*) { return __hiplet::math::NOT_A_NUMBER; }

bool isnan(float x) { return x != x; }
bool isnan(double x) { return x != x; }
bool isinf(float x) { return fabsf(x) == __hiplet::math::INFINITE; }
bool isinf(double x) { return fabs(x) == __hiplet::math::INFINITE; }
bool isfinite(float x) { return fabsf(x) < __hiplet::math::INFINITE; }
bool isfinite(double x) { return fabs(x) < __hiplet::math::INFINITE; }
bool isnormal(float x) { return isfinite(x) && fabsf(x) >= 0x1p-126f; }
bool isnormal(double x) { return isfinite(x) && fabs(x) >= 0x1p-1022; }
bool signbit(float x) { return __float_as_int(x) < 0; }
bool signbit(double x) { return __double_as_longlong(x) < 0; }

// FP_NAN, FP_INFINITE, FP_ZERO, FP_NORMAL and FP_SUBNORMAL, numbered as on Linux.
int fpclassify(float x) { return isnan(x) ? 0 : isinf(x) ? 1 : x == 0 ? 2 : isnormal(x) ? 4 : 3; }
int fpclassify(double x) { return isnan(x) ? 0 : isinf(x) ? 1 : x == 0 ? 2 : isnormal(x) ? 4 : 3; }

namespace __hiplet::math {

// 2^n, and x · 2^n where both x and the result are normal.
float power_of_two_f(int n) { return __int_as_float((n + 127) << 23); }
double power_of_two(int n) { return __hiloint2double((n + 1023) << 20, 0); }
float shift_exponent(float x, int n) { return __uint_as_float(__float_as_uint(x) + ((unsigned)n << 23)); }

double shift_exponent(double x, int n) {
  return __hiloint2double(__double2hiint(x) + ((unsigned)n << 20), __double2loint(x));
}

// x · 2^n, which may overflow or round to a denormal, where x · 2^(n/2) is still normal.
float scale(float x, int n) { return shift_exponent(x, n >> 1) * power_of_two_f(n - (n >> 1)); }
double scale(double x, int n) { return shift_exponent(x, n >> 1) * power_of_two(n - (n >> 1)); }

// Whether |x| is below a limit, by their upper halves alone. Those are ordered as floats are, which compare faster.
bool is_well_below(double x, double limit) {
  return fabsf(__int_as_float(__double2hiint(x))) < __int_as_float(__double2hiint(limit));
}

// The n for which |x| is in [2^n, 2^(n + 1)), where x is normal.
int exponent_of(float x) { return (__float_as_int(x) >> 23 & 0xff) - 127; }
int exponent_of(double x) { return (__double2hiint(x) >> 20 & 0x7ff) - 1023; }

// The neighbour that is so many places further from zero.
float step(float x, int places) { return __int_as_float(__float_as_int(x) + places); }
double step(double x, int places) { return __longlong_as_double(__double_as_longlong(x) + places); }

template <class F> F split_exponent(F x, int* exponent) {
  *exponent = 0;
  if (x == 0 || !isfinite(x)) return x;
  bool denormal = !isnormal(x);
  F normal = denormal ? x * F(0x1p64) : x;
  int n = exponent_of(normal) + 1;
  *exponent = denormal ? n - 64 : n;
  return shift_exponent(normal, -n);
}

// Starting from the bare fraction lets only the last multiplication round.
template <class F> F scale_any(F x, long n) {
  if (x == 0 || !isfinite(x)) return x;
  constexpr long limit = sizeof(F) == 4 ? 200 : 1200;
  int exponent;
  F fraction = split_exponent(x, &exponent);
  long total = exponent + max(-2 * limit, min(n, 2 * limit));
  return scale(fraction, (int)max(-limit, min(total, limit)));
}

template <class F> int integer_exponent(F x) {
  int exponent;
  split_exponent(x, &exponent);
  return x == 0 || isnan(x) ? -0x7fffffff - 1 : isinf(x) ? 0x7fffffff : exponent - 1;
}

template <class F> F float_exponent(F x) { return x == 0 ? -INFINITE : isfinite(x) ? F(ilogb(x)) : fabs(x); }

template <class F> F next_after(F x, F y) {
  if (isnan(x) || isnan(y)) return NOT_A_NUMBER;
  if (x == y) return y;
  if (x == 0) return step(copysign(x, y), 1);
  return step(x, (y > x) == (x > 0) ? 1 : -1);
}

}

float frexpf(float x, int* exponent) { return __hiplet::math::split_exponent(x, exponent); }
double frexp(double x, int* exponent) { return __hiplet::math::split_exponent(x, exponent); }

float ldexpf(float x, int n) {
  using namespace __hiplet::math;
  return n >= -126 && n <= 127 ? __fmul_rn(x, power_of_two_f(n)) : scale_any(x, n);
}

double ldexp(double x, int n) {
  using namespace __hiplet::math;
  return n >= -1022 && n <= 1023 ? __dmul_rn(x, power_of_two(n)) : scale_any(x, n);
}

float scalbnf(float x, int n) { return ldexpf(x, n); }
double scalbn(double x, int n) { return ldexp(x, n); }
float scalblnf(float x, long n) { return __hiplet::math::scale_any(x, n); }
double scalbln(double x, long n) { return __hiplet::math::scale_any(x, n); }
int ilogbf(float x) { return __hiplet::math::integer_exponent(x); }
int ilogb(double x) { return __hiplet::math::integer_exponent(x); }
float logbf(float x) { return __hiplet::math::float_exponent(x); }
double logb(double x) { return __hiplet::math::float_exponent(x); }
float nextafterf(float x, float y) { return __hiplet::math::next_after(x, y); }
double nextafter(double x, double y) { return __hiplet::math::next_after(x, y); }
