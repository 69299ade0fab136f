// The other spellings of the math functions: C++'s overloads, `std::`, and compilers' built-ins.
//
// Arguments that are all floats give a float. Any other mix of numbers gives a double, through a template that leaves
// classes to their own conversions, and pointers to the user's functions of the same name.

#define NUMBER(T) (!__is_class(T) && __is_convertible(T, double))

#define IN_STD(name)                                                                                                   \
  namespace std {                                                                                                      \
  using ::name;                                                                                                        \
  }

#define UNARY_GIVING(name, narrow, wide)                                                                               \
  narrow name(float x) { return name##f(x); }                                                                          \
  template <class T> std::enable_if_t<NUMBER(T), wide> name(T x) { return name(double(x)); }

#define UNARY(name) UNARY_GIVING(name, float, double)

#define BINARY(name)                                                                                                   \
  float name(float x, float y) { return name##f(x, y); }                                                               \
  template <class T, class U> std::enable_if_t<NUMBER(T) && NUMBER(U), double> name(T x, U y) {                        \
    return name(double(x), double(y));                                                                                 \
  }

// The second parameter is an exponent, or a place for another result.
#define WITH_EXTRA(name, narrow, wide)                                                                                 \
  float name(float x, narrow extra) { return name##f(x, extra); }                                                      \
  template <class T> std::enable_if_t<NUMBER(T), double> name(T x, wide extra) { return name(double(x), extra); }

#define STANDARD(name) IN_STD(name) IN_STD(name##f)
#define STANDARD_UNARY(name) UNARY(name) STANDARD(name)
#define STANDARD_BINARY(name) BINARY(name) STANDARD(name)
#define STANDARD_TO_INTEGER(name, result) UNARY_GIVING(name, result, result) STANDARD(name)
#define STANDARD_WITH_EXTRA(name, narrow, wide) WITH_EXTRA(name, narrow, wide) STANDARD(name)

STANDARD_UNARY(fabs) STANDARD_UNARY(sqrt) STANDARD_UNARY(cbrt)
STANDARD_UNARY(floor) STANDARD_UNARY(ceil) STANDARD_UNARY(trunc) STANDARD_UNARY(round)
STANDARD_UNARY(rint) STANDARD_UNARY(nearbyint) STANDARD_UNARY(logb)
STANDARD_UNARY(exp) STANDARD_UNARY(exp2) STANDARD_UNARY(expm1)
STANDARD_UNARY(log) STANDARD_UNARY(log2) STANDARD_UNARY(log10) STANDARD_UNARY(log1p)
STANDARD_UNARY(sin) STANDARD_UNARY(cos) STANDARD_UNARY(tan)
STANDARD_UNARY(asin) STANDARD_UNARY(acos) STANDARD_UNARY(atan)
STANDARD_UNARY(sinh) STANDARD_UNARY(cosh) STANDARD_UNARY(tanh)
STANDARD_UNARY(asinh) STANDARD_UNARY(acosh) STANDARD_UNARY(atanh)
STANDARD_UNARY(erf) STANDARD_UNARY(erfc) STANDARD_UNARY(tgamma) STANDARD_UNARY(lgamma)

STANDARD_BINARY(fmin) STANDARD_BINARY(fmax) STANDARD_BINARY(fdim)
STANDARD_BINARY(copysign) STANDARD_BINARY(nextafter)
STANDARD_BINARY(fmod) STANDARD_BINARY(remainder)
STANDARD_BINARY(pow) STANDARD_BINARY(hypot) STANDARD_BINARY(atan2)

STANDARD_TO_INTEGER(ilogb, int)
STANDARD_TO_INTEGER(lrint, long)
STANDARD_TO_INTEGER(lround, long)
STANDARD_TO_INTEGER(llrint, long long)
STANDARD_TO_INTEGER(llround, long long)

STANDARD_WITH_EXTRA(frexp, int*, int*)
STANDARD_WITH_EXTRA(ldexp, int, int)
STANDARD_WITH_EXTRA(scalbn, int, int)
STANDARD_WITH_EXTRA(scalbln, long, long)
STANDARD_WITH_EXTRA(modf, float*, double*)

float fma(float, float, float) __attribute__((intrinsic("fma")));

template <class T, class U, class V>
std::enable_if_t<NUMBER(T) && NUMBER(U) && NUMBER(V), double> fma(T x, U y, V z) {
  return __fma_rn(x, y, z);
}

float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }

template <class T, class U> std::enable_if_t<NUMBER(T) && NUMBER(U), double> remquo(T x, U y, int* quotient) {
  return remquo(double(x), double(y), quotient);
}

STANDARD(fma)
STANDARD(remquo)
STANDARD(nan)

// CUDA's own.
UNARY(rsqrt) UNARY(rcbrt) UNARY(exp10) UNARY(sinpi) UNARY(cospi)
UNARY(erfcx) UNARY(erfinv) UNARY(erfcinv) UNARY(normcdf) UNARY(normcdfinv)
UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1) UNARY(cyl_bessel_i0) UNARY(cyl_bessel_i1)

float jn(int n, float x) { return jnf(n, x); }
float yn(int n, float x) { return ynf(n, x); }
void sincos(float x, float* sin_x, float* cos_x) { sincosf(x, sin_x, cos_x); }
void sincospi(float x, float* sin_x, float* cos_x) { sincospif(x, sin_x, cos_x); }

#define CLASSIFIER(name, result)                                                                                       \
  template <class T> std::enable_if_t<NUMBER(T), result> name(T x) { return name(double(x)); }                         \
  IN_STD(name)

CLASSIFIER(isnan, bool)
CLASSIFIER(isinf, bool)
CLASSIFIER(isfinite, bool)
CLASSIFIER(isnormal, bool)
CLASSIFIER(signbit, bool)
CLASSIFIER(fpclassify, int)

#define COMPARISON(name, test)                                                                                         \
  template <class T, class U> std::enable_if_t<NUMBER(T) && NUMBER(U), bool> name(T x, U y) { return test; }           \
  IN_STD(name)

COMPARISON(isgreater, x > y)
COMPARISON(isgreaterequal, x >= y)
COMPARISON(isless, x < y)
COMPARISON(islessequal, x <= y)
COMPARISON(islessgreater, x < y || x > y)
COMPARISON(isunordered, x != x || y != y)

// The C library's inner names, which CUDA documents, and the built-ins of GCC and clang.
#define TEST_ALIASES(name, inner)                                                                                      \
  int inner##f(float x) { return name(x); }                                                                            \
  int inner(double x) { return name(x); }                                                                              \
  template <class T> int __builtin_##name(T x) { return name(x); }

TEST_ALIASES(isnan, __isnan)
TEST_ALIASES(isinf, __isinf)
TEST_ALIASES(isfinite, __finite)
TEST_ALIASES(signbit, __signbit)

#define BUILT_IN_UNARY(name)                                                                                           \
  float __builtin_##name##f(float x) { return name##f(x); }                                                            \
  double __builtin_##name(double x) { return name(x); }

#define BUILT_IN_BINARY(name)                                                                                          \
  float __builtin_##name##f(float x, float y) { return name##f(x, y); }                                                \
  double __builtin_##name(double x, double y) { return name(x, y); }

BUILT_IN_UNARY(fabs) BUILT_IN_UNARY(sqrt) BUILT_IN_UNARY(cbrt)
BUILT_IN_UNARY(floor) BUILT_IN_UNARY(ceil) BUILT_IN_UNARY(trunc) BUILT_IN_UNARY(round)
BUILT_IN_UNARY(rint) BUILT_IN_UNARY(nearbyint)
BUILT_IN_UNARY(exp) BUILT_IN_UNARY(exp2) BUILT_IN_UNARY(expm1)
BUILT_IN_UNARY(log) BUILT_IN_UNARY(log2) BUILT_IN_UNARY(log10) BUILT_IN_UNARY(log1p)
BUILT_IN_UNARY(sin) BUILT_IN_UNARY(cos) BUILT_IN_UNARY(tan) BUILT_IN_UNARY(tanh)
BUILT_IN_BINARY(fmin) BUILT_IN_BINARY(fmax) BUILT_IN_BINARY(copysign)
BUILT_IN_BINARY(fmod) BUILT_IN_BINARY(pow) BUILT_IN_BINARY(atan2)

float __builtin_fmaf(float, float, float) __attribute__((intrinsic("fma")));
double __builtin_fma(double, double, double) __attribute__((intrinsic("fma")));
