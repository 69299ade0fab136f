// Comparisons of the 16-bit floats. Those whose names end in `u` are true where an operand is a NaN.

// For pairs: each answer as 1.0 or 0.0, each as a mask, or whether both are true.
#define COMPARISON(name, Scalar, Pair, one, condition)                                                                 \
  bool __h##name(Scalar a, Scalar b) { return condition; }                                                             \
  unsigned __h##name##2_mask(Pair a, Pair b) {                                                                         \
    return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0);                                \
  }                                                                                                                    \
  Pair __h##name##2(Pair a, Pair b) { return __hiplet::reinterpret<Pair>(__h##name##2_mask(a, b) & one * 0x10001u); }  \
  bool __hb##name##2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }

#define COMPARISONS(Scalar, Pair, one, VALUE)                                                                          \
  COMPARISON(eq, Scalar, Pair, one, VALUE(a) == VALUE(b))                                                              \
  COMPARISON(ne, Scalar, Pair, one, VALUE(a) < VALUE(b) || VALUE(a) > VALUE(b))                                        \
  COMPARISON(lt, Scalar, Pair, one, VALUE(a) < VALUE(b))                                                               \
  COMPARISON(le, Scalar, Pair, one, VALUE(a) <= VALUE(b))                                                              \
  COMPARISON(gt, Scalar, Pair, one, VALUE(a) > VALUE(b))                                                               \
  COMPARISON(ge, Scalar, Pair, one, VALUE(a) >= VALUE(b))                                                              \
  COMPARISON(equ, Scalar, Pair, one, !__hne(a, b))                                                                     \
  COMPARISON(neu, Scalar, Pair, one, !__heq(a, b))                                                                     \
  COMPARISON(ltu, Scalar, Pair, one, !__hge(a, b))                                                                     \
  COMPARISON(leu, Scalar, Pair, one, !__hgt(a, b))                                                                     \
  COMPARISON(gtu, Scalar, Pair, one, !__hle(a, b))                                                                     \
  COMPARISON(geu, Scalar, Pair, one, !__hlt(a, b))                                                                     \
  bool __hisnan(Scalar a) { return __hneu(a, a); }                                                                     \
  Pair __hisnan2(Pair a) { return __hneu2(a, a); }                                                                     \
  int __hisinf(Scalar a) { return (float)a == __builtin_inff() ? 1 : (float)a == -__builtin_inff() ? -1 : 0; }

#define AS_HALF(a) a.__value
#define AS_FLOAT(a) (float)a

COMPARISONS(__half, __half2, 0x3c00, AS_HALF)
COMPARISONS(__nv_bfloat16, __nv_bfloat162, 0x3f80, AS_FLOAT)
