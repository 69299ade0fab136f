// Arithmetic on the 16-bit floats, correctly rounded. A product may fuse with a sum unless its name ends in `_rn`.
//
// The IR has only scalar half, so the instructions for pairs and for bfloat16 are inline assembly, on the chips that
// have them. Elsewhere a pair is two scalars, and bfloat16 is computed in float, which is wide enough that rounding
// again changes no sum, product or quotient. The math library's `add` and its kin stay exact under fast math.

namespace __hiplet {
_Float16 half_sum(_Float16, _Float16) __attribute__((intrinsic("rounded.add")));
_Float16 half_product(_Float16, _Float16) __attribute__((intrinsic("rounded.mul")));
_Float16 half_fma(_Float16, _Float16, _Float16) __attribute__((intrinsic("fma")));

float fma_below(float, float, float) __attribute__((intrinsic("fma", "down")));
float fma_above(float, float, float) __attribute__((intrinsic("fma", "up")));
}

#define BITS(value) __hiplet::reinterpret<__hiplet::bits_for<decltype(value)>>(value)

#define BINARY(Type, name, chip, instruction, constraint, ...)                                                         \
  Type name(Type a, Type b) {                                                                                          \
    if constexpr (__hiplet_ptx >= chip) {                                                                              \
      __hiplet::bits_for<Type> bits;                                                                                   \
      asm(instruction " %0, %1, %2;" : "=" constraint(bits) : constraint(BITS(a)), constraint(BITS(b)));               \
      return __hiplet::reinterpret<Type>(bits);                                                                        \
    } else {                                                                                                           \
      return __VA_ARGS__;                                                                                              \
    }                                                                                                                  \
  }

#define FMA(Type, name, chip, instruction, constraint, ...)                                                            \
  Type name(Type a, Type b, Type c) {                                                                                  \
    if constexpr (__hiplet_ptx >= chip) {                                                                              \
      __hiplet::bits_for<Type> bits;                                                                                   \
      asm(instruction " %0, %1, %2, %3;"                                                                               \
          : "=" constraint(bits)                                                                                       \
          : constraint(BITS(a)), constraint(BITS(b)), constraint(BITS(c)));                                            \
      return __hiplet::reinterpret<Type>(bits);                                                                        \
    } else {                                                                                                           \
      return __VA_ARGS__;                                                                                              \
    }                                                                                                                  \
  }

#define EACH_HALF(function) {function(a.x, b.x), function(a.y, b.y)}
#define EACH_HALF_OF_3(function) {function(a.x, b.x, c.x), function(a.y, b.y, c.y)}

__half __hadd(__half a, __half b) { return a.__value + b.__value; }
__half __hsub(__half a, __half b) { return a.__value - b.__value; }
__half __hmul(__half a, __half b) { return a.__value * b.__value; }
__half __hadd_rn(__half a, __half b) { return __hiplet::half_sum(a.__value, b.__value); }
__half __hmul_rn(__half a, __half b) { return __hiplet::half_product(a.__value, b.__value); }
__half __hfma(__half a, __half b, __half c) { return __hiplet::half_fma(a.__value, b.__value, c.__value); }

// One step of Newton's makes the estimate good enough to round. It gives a NaN or loses the sign at zero and infinity.
__half __hdiv(__half a, __half b) {
  float inverse = __hiplet::math::quick_reciprocal((float)b), estimate = (float)a * inverse;
  float refined = fmaf(fmaf(-estimate, b, a), inverse, estimate);
  return fabsf(refined) > 0 ? refined : estimate;
}

#define PACKED(name, instruction, ...)                                                                                 \
  __half2 name(__half2 a, __half2 b, __half2 c = {}) {                                                                 \
    if constexpr (__hiplet_gcn) {                                                                                      \
      unsigned bits;                                                                                                   \
      asm(instruction : "=v"(bits) : "v"(BITS(a)), "v"(BITS(b)), "v"(BITS(c)));                                        \
      return __hiplet::reinterpret<__half2>(bits);                                                                     \
    } else {                                                                                                           \
      return __VA_ARGS__;                                                                                              \
    }                                                                                                                  \
  }

namespace __hiplet {
PACKED(pair_sum, "v_pk_add_f16 %0, %1, %2", EACH_HALF(__hadd))
PACKED(pair_difference, "v_pk_add_f16 %0, %1, %2 neg_lo:[0,1] neg_hi:[0,1]", EACH_HALF(__hsub))
PACKED(pair_product, "v_pk_mul_f16 %0, %1, %2", EACH_HALF(__hmul))
PACKED(pair_fma, "v_pk_fma_f16 %0, %1, %2, %3", EACH_HALF_OF_3(__hfma))
}

BINARY(__half2, __hadd2, 530, "add.f16x2", "r", __hiplet::pair_sum(a, b))
BINARY(__half2, __hsub2, 530, "sub.f16x2", "r", __hiplet::pair_difference(a, b))
BINARY(__half2, __hmul2, 530, "mul.f16x2", "r", __hiplet::pair_product(a, b))
BINARY(__half2, __hadd2_rn, 530, "add.rn.f16x2", "r", EACH_HALF(__hadd_rn))
BINARY(__half2, __hmul2_rn, 530, "mul.rn.f16x2", "r", EACH_HALF(__hmul_rn))
FMA(__half2, __hfma2, 530, "fma.rn.f16x2", "r", __hiplet::pair_fma(a, b, c))

#define BFLOAT16_ONE __ushort_as_bfloat16(0x3f80)
#define BFLOAT16_MINUS_ZERO __ushort_as_bfloat16(0x8000)

FMA(__nv_bfloat16, __hfma, 800, "fma.rn.bf16", "h",
    __hiplet::odd_one_of(__hiplet::fma_below(a, b, c), __hiplet::fma_above(a, b, c)))
FMA(__nv_bfloat162, __hfma2, 800, "fma.rn.bf16x2", "r", EACH_HALF_OF_3(__hfma))

// The first chips with bfloat16 have only its multiply-add.
__nv_bfloat16 __hadd_rn(__nv_bfloat16 a, __nv_bfloat16 b) {
  if constexpr (__hiplet_ptx >= 800) return __hfma(a, BFLOAT16_ONE, b);
  else return __hiplet::math::add(a, b);
}

__nv_bfloat16 __hmul_rn(__nv_bfloat16 a, __nv_bfloat16 b) {
  if constexpr (__hiplet_ptx >= 800) return __hfma(a, b, BFLOAT16_MINUS_ZERO);
  else return __hiplet::math::multiply(a, b);
}

__nv_bfloat162 __hadd2_rn(__nv_bfloat162 a, __nv_bfloat162 b) {
  if constexpr (__hiplet_ptx >= 800) return __hfma2(a, {BFLOAT16_ONE, BFLOAT16_ONE}, b);
  else return EACH_HALF(__hadd_rn);
}

__nv_bfloat162 __hmul2_rn(__nv_bfloat162 a, __nv_bfloat162 b) {
  if constexpr (__hiplet_ptx >= 800) return __hfma2(a, b, {BFLOAT16_MINUS_ZERO, BFLOAT16_MINUS_ZERO});
  else return EACH_HALF(__hmul_rn);
}

__nv_bfloat16 __hdiv(__nv_bfloat16 a, __nv_bfloat16 b) { return __hiplet::math::divide(a, b); }

BINARY(__nv_bfloat16, __hadd, 900, "add.bf16", "h", __hadd_rn(a, b))
BINARY(__nv_bfloat16, __hsub, 900, "sub.bf16", "h", __hsub_rn(a, b))
BINARY(__nv_bfloat16, __hmul, 900, "mul.bf16", "h", __hmul_rn(a, b))
BINARY(__nv_bfloat162, __hadd2, 900, "add.bf16x2", "r", __hadd2_rn(a, b))
BINARY(__nv_bfloat162, __hsub2, 900, "sub.bf16x2", "r", __hsub2_rn(a, b))
BINARY(__nv_bfloat162, __hmul2, 900, "mul.bf16x2", "r", __hmul2_rn(a, b))

#define SATURATING(name, Scalar, Pair)                                                                                 \
  Scalar __h##name##_sat(Scalar a, Scalar b) { return __saturatef(__h##name(a, b)); }                                  \
  Pair __h##name##2_sat(Pair a, Pair b) { return EACH_HALF(__h##name##_sat); }

#define EXTREME(extreme, name, Scalar, Pair, format)                                                                   \
  BINARY(Scalar, __h##extreme, 800, #extreme "." format, "h", f##extreme##f(a, b))                                     \
  BINARY(Pair, __h##extreme##2, 800, #extreme "." format "x2", "r", EACH_HALF(__h##extreme))                           \
  Scalar __h##extreme##_nan(Scalar a, Scalar b) {                                                                      \
    return __hisnan(a) || __hisnan(b) ? __ushort_as_##name(0x7fff) : __h##extreme(a, b);                               \
  }                                                                                                                    \
  Pair __h##extreme##2_nan(Pair a, Pair b) { return EACH_HALF(__h##extreme##_nan); }

#define DERIVED(name, Scalar, Pair, format)                                                                            \
  Scalar __hneg(Scalar a) { return __ushort_as_##name(__##name##_as_ushort(a) ^ 0x8000); }                             \
  Scalar __habs(Scalar a) { return __ushort_as_##name(__##name##_as_ushort(a) & 0x7fff); }                             \
  Pair __hneg2(Pair a) { return __hiplet::reinterpret<Pair>(BITS(a) ^ 0x80008000); }                                   \
  Pair __habs2(Pair a) { return __hiplet::reinterpret<Pair>(BITS(a) & 0x7fff7fff); }                                   \
  Scalar __hsub_rn(Scalar a, Scalar b) { return __hadd_rn(a, __hneg(b)); }                                             \
  Pair __hsub2_rn(Pair a, Pair b) { return __hadd2_rn(a, __hneg2(b)); }                                                \
  Pair __h2div(Pair a, Pair b) { return EACH_HALF(__hdiv); }                                                           \
  EXTREME(min, name, Scalar, Pair, format)                                                                             \
  EXTREME(max, name, Scalar, Pair, format)                                                                             \
  SATURATING(add, Scalar, Pair)                                                                                        \
  SATURATING(sub, Scalar, Pair)                                                                                        \
  SATURATING(mul, Scalar, Pair)                                                                                        \
  Scalar __hfma_sat(Scalar a, Scalar b, Scalar c) { return __saturatef(__hfma(a, b, c)); }                             \
  Pair __hfma2_sat(Pair a, Pair b, Pair c) { return EACH_HALF_OF_3(__hfma_sat); }                                      \
  Scalar __hfma_relu(Scalar a, Scalar b, Scalar c) { return __hmax_nan(__hfma(a, b, c), Scalar()); }                   \
  Pair __hfma2_relu(Pair a, Pair b, Pair c) { return EACH_HALF_OF_3(__hfma_relu); }                                    \
  /* A multiply-add of complex numbers. */                                                                             \
  Pair __hcmadd(Pair a, Pair b, Pair c) {                                                                              \
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};                 \
  }

DERIVED(half, __half, __half2, "f16")
DERIVED(bfloat16, __nv_bfloat16, __nv_bfloat162, "bf16")

#define ATOMIC_ADD(Type, chip, format, constraint)                                                                     \
  Type add_atomically(Type* address, Type value) {                                                                     \
    if constexpr (__hiplet_ptx >= chip) {                                                                              \
      bits_for<Type> old;                                                                                              \
      asm volatile("atom.add.noftz." format " %0, [%1], %2;"                                                           \
                   : "=" constraint(old)                                                                               \
                   : "l"(address), constraint(BITS(value)));                                                           \
      return reinterpret<Type>(old);                                                                                   \
    } else {                                                                                                           \
      return update_atomically(address, [=](Type old) { return old + value; });                                        \
    }                                                                                                                  \
  }

namespace __hiplet {
ATOMIC_ADD(__half, 700, "f16", "h")
ATOMIC_ADD(__half2, 600, "f16x2", "r")
ATOMIC_ADD(__nv_bfloat16, 900, "bf16", "h")
ATOMIC_ADD(__nv_bfloat162, 900, "bf16x2", "r")
}
