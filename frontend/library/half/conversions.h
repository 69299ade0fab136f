// To and from the 16-bit floats, and between them and their pairs.

namespace __hiplet {
// Rounding twice goes wrong only where the first rounding makes a tie. Of the two floats around an inexact value, the
// odd one never is a tie for a narrower format.
float odd_one_of(float below, float above) { return __float_as_uint(below) & 1 ? below : above; }

template <class Number> float float_below(Number) __attribute__((intrinsic("rounded.convert", "down")));
template <class Number> float float_above(Number) __attribute__((intrinsic("rounded.convert", "up")));

constexpr unsigned short bfloat16_nan = 0x7fff;

// Adds `bias` to the magnitude's dropped bits, which rounds by carrying.
unsigned short upper_half(float value, unsigned bias) {
  return value != value ? bfloat16_nan : (__float_as_uint(value) + bias) >> 16;
}

unsigned short round_to_bfloat16(float value) {
  if constexpr (__hiplet_ptx >= 800) {
    unsigned short bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  } else {
    return upper_half(value, 0x7fff + (__float_as_uint(value) >> 16 & 1));
  }
}

template <class Number> unsigned short round_to_bfloat16(Number value) {
  if constexpr (Number(-1) > 0) return round_to_bfloat16(odd_one_of(__ull2float_rd(value), __ull2float_ru(value)));
  else return round_to_bfloat16(odd_one_of(float_below(value), float_above(value)));
}

_Float16 half_rz(float) __attribute__((intrinsic("rounded.convert", "zero")));
_Float16 half_rd(float) __attribute__((intrinsic("rounded.convert", "down")));
_Float16 half_ru(float) __attribute__((intrinsic("rounded.convert", "up")));
}

constexpr unsigned short __half_as_ushort(__half value) { return __hiplet::bits_of_half(value.__value); }
constexpr __half __ushort_as_half(unsigned short bits) { return __hiplet::half_of_bits(bits); }
__half __float2half_rz(float value) { return __hiplet::half_rz(value); }
__half __float2half_rd(float value) { return __hiplet::half_rd(value); }
__half __float2half_ru(float value) { return __hiplet::half_ru(value); }

constexpr unsigned short __bfloat16_as_ushort(__nv_bfloat16 value) { return value.__bits; }
constexpr __nv_bfloat16 __ushort_as_bfloat16(unsigned short bits) { return __nv_bfloat16_raw{bits}; }
__nv_bfloat16 __float2bfloat16_rz(float value) { return __ushort_as_bfloat16(__hiplet::upper_half(value, 0)); }
__nv_bfloat16 __float2bfloat16_rd(float value) {
  return __ushort_as_bfloat16(__hiplet::upper_half(value, __float_as_int(value) < 0 ? 0xffff : 0));
}
__nv_bfloat16 __float2bfloat16_ru(float value) {
  return __ushort_as_bfloat16(__hiplet::upper_half(value, __float_as_int(value) < 0 ? 0 : 0xffff));
}

// Conversions to integers saturate, and turn a NaN into zero below 64 bits.
#define TO_INTEGERS(name, Type, mode)                                                                                  \
  int __##name##2int_##mode(Type value) { return __float2int_##mode(value); }                                          \
  unsigned __##name##2uint_##mode(Type value) { return __float2uint_##mode(value); }                                   \
  long long __##name##2ll_##mode(Type value) { return __float2ll_##mode(value); }                                      \
  unsigned long long __##name##2ull_##mode(Type value) { return __float2ull_##mode(value); }                           \
  short __##name##2short_##mode(Type value) { return min(max(__float2int_##mode(value), -0x8000), 0x7fff); }           \
  unsigned short __##name##2ushort_##mode(Type value) { return min(__float2uint_##mode(value), 0xffffu); }

// Two roundings in one direction come to the same as one.
#define FROM_INTEGER(name, Type, integer, Integer, wide)                                                               \
  Type __##integer##2##name##_rn(Integer value) { return value; }                                                      \
  Type __##integer##2##name##_rz(Integer value) { return __float2##name##_rz(__##wide##2float_rz(value)); }            \
  Type __##integer##2##name##_rd(Integer value) { return __float2##name##_rd(__##wide##2float_rd(value)); }            \
  Type __##integer##2##name##_ru(Integer value) { return __float2##name##_ru(__##wide##2float_ru(value)); }

#define SCALAR_CONVERSIONS(name, Type)                                                                                 \
  float __##name##2float(Type value) { return value; }                                                                 \
  Type __float2##name(float value) { return value; }                                                                   \
  Type __float2##name##_rn(float value) { return value; }                                                              \
  Type __double2##name(double value) { return value; }                                                                 \
  short __##name##_as_short(Type value) { return __##name##_as_ushort(value); }                                        \
  Type __short_as_##name(short bits) { return __ushort_as_##name(bits); }                                              \
  signed char __##name##2char_rz(Type value) { return min(max(__float2int_rz(value), -0x80), 0x7f); }                  \
  unsigned char __##name##2uchar_rz(Type value) { return min(__float2uint_rz(value), 0xffu); }                         \
  TO_INTEGERS(name, Type, rn)                                                                                          \
  TO_INTEGERS(name, Type, rz)                                                                                          \
  TO_INTEGERS(name, Type, rd)                                                                                          \
  TO_INTEGERS(name, Type, ru)                                                                                          \
  FROM_INTEGER(name, Type, short, short, int)                                                                          \
  FROM_INTEGER(name, Type, ushort, unsigned short, uint)                                                               \
  FROM_INTEGER(name, Type, int, int, int)                                                                              \
  FROM_INTEGER(name, Type, uint, unsigned, uint)                                                                       \
  FROM_INTEGER(name, Type, ll, long long, ll)                                                                          \
  FROM_INTEGER(name, Type, ull, unsigned long long, ull)

#define PAIR_CONVERSIONS(name, Scalar, Pair, format)                                                                   \
  Pair __floats2##name##2_rn(float low, float high) {                                                                  \
    if constexpr (__hiplet_ptx >= 800) {                                                                               \
      unsigned word;                                                                                                   \
      asm("cvt.rn." format "x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));                                   \
      return __hiplet::reinterpret<Pair>(word);                                                                        \
    } else {                                                                                                           \
      return {low, high};                                                                                              \
    }                                                                                                                  \
  }                                                                                                                    \
  Pair __float22##name##2_rn(float2 values) { return __floats2##name##2_rn(values.x, values.y); }                      \
  Pair __float2##name##2_rn(float value) { return __##name##2##name##2(value); }                                       \
  float2 __##name##22float2(Pair pair) { return {pair.x, pair.y}; }                                                    \
  float __low2float(Pair pair) { return pair.x; }                                                                      \
  float __high2float(Pair pair) { return pair.y; }                                                                     \
  Pair make_##name##2(Scalar low, Scalar high) { return {low, high}; }                                                 \
  Pair __halves2##name##2(Scalar low, Scalar high) { return {low, high}; }                                             \
  Pair __##name##2##name##2(Scalar value) { return {value, value}; }                                                   \
  Scalar __low2##name(Pair pair) { return pair.x; }                                                                    \
  Scalar __high2##name(Pair pair) { return pair.y; }                                                                   \
  Pair __low2##name##2(Pair pair) { return {pair.x, pair.x}; }                                                         \
  Pair __high2##name##2(Pair pair) { return {pair.y, pair.y}; }                                                        \
  Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }                                                         \
  Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }                                                        \
  Pair __lowhigh2highlow(Pair pair) { return {pair.y, pair.x}; }

SCALAR_CONVERSIONS(half, __half)
SCALAR_CONVERSIONS(bfloat16, __nv_bfloat16)
PAIR_CONVERSIONS(half, __half, __half2, "f16")
PAIR_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162, "bf16")
