// OpenCL C's scalar functions, where CUDA has none of the same name.

#define REINTERPRET_AND_CONVERT(type)                                                                                  \
  template <class From> type as_##type(From value) { return __hiplet::reinterpret<type>(value); }                      \
  template <class From> type convert_##type(From value) { return value; }

REINTERPRET_AND_CONVERT(char)
REINTERPRET_AND_CONVERT(uchar)
REINTERPRET_AND_CONVERT(short)
REINTERPRET_AND_CONVERT(ushort)
REINTERPRET_AND_CONVERT(int)
REINTERPRET_AND_CONVERT(uint)
REINTERPRET_AND_CONVERT(long)
REINTERPRET_AND_CONVERT(ulong)
REINTERPRET_AND_CONVERT(float)
REINTERPRET_AND_CONVERT(double)

#define REAL_FUNCTIONS(Real)                                                                                           \
  Real mad(Real a, Real b, Real c) { return a * b + c; }                                                               \
  Real clamp(Real x, Real low, Real high) { return fmin(fmax(x, low), high); }                                         \
  Real mix(Real from, Real to, Real share) { return from + (to - from) * share; }                                      \
  Real step(Real edge, Real x) { return x < edge ? 0 : 1; }                                                            \
  Real smoothstep(Real low, Real high, Real x) {                                                                       \
    Real share = clamp((x - low) / (high - low), Real(0), Real(1));                                                    \
    return share * share * (3 - 2 * share);                                                                            \
  }                                                                                                                    \
  Real sign(Real x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }                                                \
  Real degrees(Real angle) { return angle * Real(57.295779513082320877); }                                             \
  Real radians(Real angle) { return angle * Real(0.017453292519943295769); }                                           \
  Real pown(Real base, int exponent) { return pow(base, Real(exponent)); }                                             \
  Real powr(Real base, Real exponent) { return base < 0 ? __builtin_nanf("") : pow(base, exponent); }                  \
  Real sincos(Real x, Real* cosine) {                                                                                  \
    Real sine;                                                                                                         \
    sincos(x, &sine, cosine);                                                                                          \
    return sine;                                                                                                       \
  }

REAL_FUNCTIONS(float)
REAL_FUNCTIONS(double)

float native_sin(float x) { return __sinf(x); }
float native_cos(float x) { return __cosf(x); }
float native_tan(float x) { return __tanf(x); }
float native_exp(float x) { return __expf(x); }
float native_exp2(float x) { return exp2f(x); }
float native_exp10(float x) { return __exp10f(x); }
float native_log(float x) { return __logf(x); }
float native_log2(float x) { return __log2f(x); }
float native_log10(float x) { return __log10f(x); }
float native_sqrt(float x) { return sqrtf(x); }
float native_rsqrt(float x) { return rsqrtf(x); }
float native_recip(float x) { return __fdividef(1, x); }
float native_divide(float a, float b) { return __fdividef(a, b); }
float native_powr(float base, float exponent) { return __powf(base, exponent); }

// A `char` or a `short` keeps its width, where C would promote it.
#define INTEGER_FUNCTIONS(Integer, Unsigned, high_product)                                                             \
  Integer clamp(Integer x, Integer low, Integer high) { return min(max(x, low), high); }                               \
  Integer mul_hi(Integer a, Integer b) { return high_product; }                                                        \
  Integer mad_hi(Integer a, Integer b, Integer c) { return mul_hi(a, b) + c; }                                         \
  Integer popcount(Integer x) { return std::popcount<Unsigned>(x); }                                                   \
  Integer clz(Integer x) { return std::countl_zero<Unsigned>(x); }                                                     \
  Integer rotate(Integer x, Integer count) { return std::rotl<Unsigned>(x, count); }                                   \
  Unsigned abs(Integer x) { return x < 0 ? -(Unsigned)x : x; }                                                         \
  Unsigned abs_diff(Integer a, Integer b) { return (Unsigned)max(a, b) - min(a, b); }

INTEGER_FUNCTIONS(char, uchar, a * b >> 8)
INTEGER_FUNCTIONS(uchar, uchar, a * b >> 8)
INTEGER_FUNCTIONS(short, ushort, a * b >> 16)
INTEGER_FUNCTIONS(ushort, ushort, (uint)a * b >> 16)
INTEGER_FUNCTIONS(int, uint, __mulhi(a, b))
INTEGER_FUNCTIONS(uint, uint, __umulhi(a, b))
INTEGER_FUNCTIONS(long, ulong, __mul64hi(a, b))
INTEGER_FUNCTIONS(ulong, ulong, __umul64hi(a, b))

template <class T, class Condition> T select(T if_false, T if_true, Condition condition) {
  return condition ? if_true : if_false;
}

#define WORD_FUNCTIONS(Integer)                                                                                        \
  Integer mul24(Integer a, Integer b) { return a * b; }                                                                \
  Integer mad24(Integer a, Integer b, Integer c) { return a * b + c; }                                                 \
  ATOMICS(atomic, Integer)                                                                                             \
  ATOMICS(atom, Integer)

#define ATOMIC(name, Integer, function)                                                                                \
  Integer name(volatile Integer* address, Integer value) { return function((Integer*)address, value); }

#define ATOMICS(prefix, Integer)                                                                                       \
  ATOMIC(prefix##_add, Integer, atomicAdd)                                                                             \
  ATOMIC(prefix##_sub, Integer, atomicSub)                                                                             \
  ATOMIC(prefix##_xchg, Integer, atomicExch)                                                                           \
  ATOMIC(prefix##_min, Integer, atomicMin)                                                                             \
  ATOMIC(prefix##_max, Integer, atomicMax)                                                                             \
  ATOMIC(prefix##_and, Integer, atomicAnd)                                                                             \
  ATOMIC(prefix##_or, Integer, atomicOr)                                                                               \
  ATOMIC(prefix##_xor, Integer, atomicXor)                                                                             \
  Integer prefix##_inc(volatile Integer* address) { return prefix##_add(address, 1); }                                 \
  Integer prefix##_dec(volatile Integer* address) { return prefix##_sub(address, 1); }                                 \
  Integer prefix##_cmpxchg(volatile Integer* address, Integer expected, Integer desired) {                             \
    return atomicCAS((Integer*)address, expected, desired);                                                            \
  }

WORD_FUNCTIONS(int)
WORD_FUNCTIONS(uint)
ATOMIC(atomic_xchg, float, atomicExch)
