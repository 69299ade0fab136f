// The 8-bit floats, which are only stored and converted: E4M3 and E5M2, and the variants of AMD's gfx942.

namespace __hiplet {
struct fp8_format {
  int fraction_bits, bias;
  // The magnitude of the largest number. An infinity or a NaN follows it.
  unsigned largest;

  // AMD's variants use every magnitude for numbers, and the bits of -0 for their one NaN.
  constexpr bool has_one_nan() const { return largest == 0x7f; }
  constexpr bool has_infinity() const { return largest == 0x7b; }
};

// In the order of HIP's enum, which begins as CUDA's does.
constexpr fp8_format fp8_format_of(int kind) {
  return kind == 0   ? fp8_format{3, 7, 0x7e}
         : kind == 1 ? fp8_format{2, 15, 0x7b}
         : kind == 2 ? fp8_format{3, 8, 0x7f}
                     : fp8_format{2, 16, 0x7f};
}

unsigned char encode_fp8(float value, bool saturates, int kind) {
  if constexpr (__hiplet_ptx >= 890) {
    if (saturates && kind < 2) {
      unsigned short pair;
      if (kind == 0) asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(value));
      else asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(value));
      return pair;
    }
  }
  fp8_format format = fp8_format_of(kind);
  if (value != value || (format.has_one_nan() && fabsf(value) == __builtin_inff()))
    return format.has_one_nan() ? 0x80 : 0x7f;
  // Count units in the last place. A count that rounds up to the next power of two carries into the exponent.
  float size = fminf(fabsf(value), 0x1p20f);
  int exponent = max((__float_as_int(size) >> 23) - 127, 1 - format.bias);
  unsigned units = __float2int_rn(size * math::power_of_two_f(format.fraction_bits - exponent));
  unsigned magnitude = ((exponent + format.bias - 1) << format.fraction_bits) + units;
  magnitude = min(magnitude, format.largest + !saturates);
  return format.has_one_nan() && magnitude == 0 ? 0 : (__float_as_uint(value) >> 24 & 0x80) | magnitude;
}

unsigned char encode_fp8(double value, bool saturates, int kind) {
  return encode_fp8(odd_one_of(float_below(value), float_above(value)), saturates, kind);
}

float decode_fp8(unsigned char bits, int kind) {
  fp8_format format = fp8_format_of(kind);
  unsigned magnitude = bits & 0x7f;
  int exponent = max(int(magnitude >> format.fraction_bits), 1);
  float size = (magnitude - ((exponent - 1) << format.fraction_bits)) *
               math::power_of_two_f(exponent - format.bias - format.fraction_bits);
  if (format.has_infinity() && magnitude == format.largest + 1) size = __builtin_inff();
  else if (format.has_one_nan() ? bits == 0x80 : magnitude > format.largest) return __int_as_float(0x7fffffff);
  return bits & 0x80 ? -size : size;
}
}

#define CONVERSIONS(vendor)                                                                                            \
  typedef unsigned char vendor##_fp8_storage_t;                                                                        \
  typedef unsigned short vendor##_fp8x2_storage_t;                                                                     \
  typedef unsigned vendor##_fp8x4_storage_t;                                                                           \
  ENCODERS(vendor, float, float, float2, float2, float)                                                                \
  ENCODERS(vendor, double, double, double2, double2, double)                                                           \
  ENCODERS(vendor, halfraw, __half, halfraw2, __half2, float)                                                          \
  ENCODERS(vendor, bfloat16raw, __nv_bfloat16, bfloat16raw2, __nv_bfloat162, float)                                    \
  __half_raw vendor##_cvt_fp8_to_halfraw(unsigned char bits, vendor##_fp8_interpretation_t kind) {                     \
    return __half(__hiplet::decode_fp8(bits, kind));                                                                   \
  }                                                                                                                    \
  __half2_raw vendor##_cvt_fp8x2_to_halfraw2(unsigned short bits, vendor##_fp8_interpretation_t kind) {                \
    return __floats2half2_rn(__hiplet::decode_fp8(bits, kind), __hiplet::decode_fp8(bits >> 8, kind));                 \
  }

#define ENCODERS(vendor, scalar, Scalar, pair, Pair, Wide)                                                             \
  unsigned char vendor##_cvt_##scalar##_to_fp8(Scalar value, vendor##_saturation_t saturation,                         \
                                               vendor##_fp8_interpretation_t kind) {                                   \
    return __hiplet::encode_fp8((Wide)value, saturation, kind);                                                        \
  }                                                                                                                    \
  unsigned short vendor##_cvt_##pair##_to_fp8x2(Pair values, vendor##_saturation_t saturation,                         \
                                                vendor##_fp8_interpretation_t kind) {                                  \
    return __hiplet::encode_fp8((Wide)values.x, saturation, kind) |                                                    \
           __hiplet::encode_fp8((Wide)values.y, saturation, kind) << 8;                                                \
  }

// The classes always saturate.
#define CLASSES(vendor, format, saturation, kind, explicitness)                                                        \
  struct vendor##_fp8_##format {                                                                                       \
    static constexpr vendor##_saturation_t __default_saturation = saturation;                                          \
    static constexpr vendor##_fp8_interpretation_t __default_interpret = kind;                                         \
    unsigned char __x;                                                                                                 \
    vendor##_fp8_##format() = default;                                                                                 \
    explicitness vendor##_fp8_##format(double value) : __x(__hiplet::encode_fp8(value, true, kind)) {}                 \
    template <class Number, class = decltype(float(Number()))>                                                         \
    explicitness vendor##_fp8_##format(Number value) : __x(__hiplet::encode_fp8((float)value, true, kind)) {}          \
    explicitness operator float() const { return __hiplet::decode_fp8(__x, kind); }                                    \
    explicit operator __half() const { return float(*this); }                                                          \
    explicit operator __nv_bfloat16() const { return float(*this); }                                                   \
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>> explicit operator Number() const { \
      return __hiplet::saturated<Number>(__hiplet::decode_fp8(__x, kind));                                             \
    }                                                                                                                  \
  };                                                                                                                   \
  struct vendor##_fp8x2_##format {                                                                                     \
    unsigned short __x;                                                                                                \
    vendor##_fp8x2_##format() = default;                                                                               \
    template <class Pair, class = decltype(Pair::y)>                                                                   \
    explicitness vendor##_fp8x2_##format(Pair pair)                                                                    \
        : __x(vendor##_fp8_##format(pair.x).__x | vendor##_fp8_##format(pair.y).__x << 8) {}                           \
    explicitness operator float2() const {                                                                             \
      return {__hiplet::decode_fp8(__x, kind), __hiplet::decode_fp8(__x >> 8, kind)};                                  \
    }                                                                                                                  \
    explicitness operator __half2() const { return __float22half2_rn(float2(*this)); }                                 \
  };                                                                                                                   \
  struct vendor##_fp8x4_##format {                                                                                     \
    unsigned __x;                                                                                                      \
    vendor##_fp8x4_##format() = default;                                                                               \
    template <class Pair>                                                                                              \
    vendor##_fp8x4_##format(Pair low, Pair high)                                                                       \
        : __x(vendor##_fp8x2_##format(low).__x | (unsigned)vendor##_fp8x2_##format(high).__x << 16) {}                 \
    explicitness vendor##_fp8x4_##format(float4 values)                                                                \
        : vendor##_fp8x4_##format(float2{values.x, values.y}, float2{values.z, values.w}) {}                           \
    template <class Doubles, class = decltype(Doubles::w)>                                                             \
    explicitness vendor##_fp8x4_##format(Doubles values)                                                               \
        : vendor##_fp8x4_##format(double2{values.x, values.y}, double2{values.z, values.w}) {}                         \
    explicitness operator float4() const {                                                                             \
      using __hiplet::decode_fp8;                                                                                      \
      return {decode_fp8(__x, kind), decode_fp8(__x >> 8, kind), decode_fp8(__x >> 16, kind),                          \
              decode_fp8(__x >> 24, kind)};                                                                            \
    }                                                                                                                  \
  };

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
CONVERSIONS(__nv)
CLASSES(__nv, e4m3, __NV_SATFINITE, __NV_E4M3, explicit)
CLASSES(__nv, e5m2, __NV_SATFINITE, __NV_E5M2, explicit)

enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
CONVERSIONS(__hip)
CLASSES(__hip, e4m3, __HIP_SATFINITE, __HIP_E4M3, )
CLASSES(__hip, e5m2, __HIP_SATFINITE, __HIP_E5M2, )
CLASSES(__hip, e4m3_fnuz, __HIP_SATFINITE, __HIP_E4M3_FNUZ, )
CLASSES(__hip, e5m2_fnuz, __HIP_SATFINITE, __HIP_E5M2_FNUZ, )
