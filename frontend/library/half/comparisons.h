// Comparisons of the 16-bit floats. Those whose names end in `u` are true where an operand is a NaN.

// For pairs: each answer as 1.0 or 0.0, each as a mask, or whether both are true.
#define COMPARISON(name, Scalar, Pair, condition, one, chip, format)                                                   \
  bool __h##name(Scalar a, Scalar b) { return condition; }                                                             \
  Pair __h##name##2(Pair a, Pair b) {                                                                                  \
    Pair answers;                                                                                                      \
    if constexpr (__hiplet_ptx >= chip)                                                                                \
      asm("set." #name format format " %0, %1, %2;" : "=r"(answers.__word) : "r"(a.__word), "r"(b.__word));            \
    else answers.__word = (__h##name(a.x, b.x) ? one : 0) | (__h##name(a.y, b.y) ? one << 16 : 0);                     \
    return answers;                                                                                                    \
  }                                                                                                                    \
  unsigned __h##name##2_mask(Pair a, Pair b) { return __h##name##2(a, b).__word / one * 0xffff; }                      \
  bool __hb##name##2(Pair a, Pair b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }

#define COMPARISONS(Scalar, Pair, VALUE, ...)                                                                          \
  COMPARISON(eq, Scalar, Pair, VALUE(a) == VALUE(b), __VA_ARGS__)                                                      \
  COMPARISON(ne, Scalar, Pair, VALUE(a) < VALUE(b) || VALUE(a) > VALUE(b), __VA_ARGS__)                                \
  COMPARISON(lt, Scalar, Pair, VALUE(a) < VALUE(b), __VA_ARGS__)                                                       \
  COMPARISON(le, Scalar, Pair, VALUE(a) <= VALUE(b), __VA_ARGS__)                                                      \
  COMPARISON(gt, Scalar, Pair, VALUE(a) > VALUE(b), __VA_ARGS__)                                                       \
  COMPARISON(ge, Scalar, Pair, VALUE(a) >= VALUE(b), __VA_ARGS__)                                                      \
  COMPARISON(equ, Scalar, Pair, !__hne(a, b), __VA_ARGS__)                                                             \
  COMPARISON(neu, Scalar, Pair, !__heq(a, b), __VA_ARGS__)                                                             \
  COMPARISON(ltu, Scalar, Pair, !__hge(a, b), __VA_ARGS__)                                                             \
  COMPARISON(leu, Scalar, Pair, !__hgt(a, b), __VA_ARGS__)                                                             \
  COMPARISON(gtu, Scalar, Pair, !__hle(a, b), __VA_ARGS__)                                                             \
  COMPARISON(geu, Scalar, Pair, !__hlt(a, b), __VA_ARGS__)                                                             \
  bool __hisnan(Scalar a) { return __hneu(a, a); }                                                                     \
  Pair __hisnan2(Pair a) { return __hneu2(a, a); }                                                                     \
  int __hisinf(Scalar a) { return (float)a == __builtin_inff() ? 1 : (float)a == -__builtin_inff() ? -1 : 0; }

#define AS_HALF(a) a.__value
#define AS_FLOAT(a) (float)a

COMPARISONS(__half, __half2, AS_HALF, 0x3c00, 530, ".f16x2")
COMPARISONS(__nv_bfloat16, __nv_bfloat162, AS_FLOAT, 0x3f80, 900, ".bf16x2")
