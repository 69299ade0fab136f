// Unlike the host's library, libcu++ knows the 16-bit and 8-bit floats.

namespace __hiplet {
// An 8-bit float's exponents are not those of IEEE's rule, and E4M3 has no infinity and only a quiet NaN.
template <class T, int Digits, int MinExponent, int MaxExponent, int Largest>
struct fp8_limits : float_limits<T, Digits> {
  static constexpr bool is_iec559 = false, has_infinity = Digits == 3, has_signaling_NaN = has_infinity;
  static constexpr int min_exponent = MinExponent, max_exponent = MaxExponent;
  static constexpr int min_exponent10 = -decimal_digits(-MinExponent) - 1, max_exponent10 = decimal_digits(MaxExponent);

  static constexpr T max() { return from_bits(Largest, (T*)nullptr); }
  static constexpr T lowest() { return from_bits(0x80 | Largest, (T*)nullptr); }
  static constexpr T infinity() { return from_bits(has_infinity ? 0x7c : 0, (T*)nullptr); }
  static constexpr T quiet_NaN() { return from_bits(has_infinity ? 0x7e : 0x7f, (T*)nullptr); }
  static constexpr T signaling_NaN() { return from_bits(has_infinity ? 0x7d : 0, (T*)nullptr); }
};
}

// Where the operands have one type, the float function's result is rounded to it.
#define FUNCTION(name)                                                                                                 \
  using ::std::name;                                                                                                   \
  template <class T, class... Rest, class = enable_if_t<(__is_same(Rest, T) && ...)>>                                  \
  typename T::__small_float name(T x, Rest... rest) {                                                                  \
    return ::name(float(x), float(rest)...);                                                                           \
  }

namespace cuda::std {
template <class T> struct numeric_limits : ::std::numeric_limits<T> {};
template <> struct numeric_limits<__half> : __hiplet::float_limits<__half, 11> {};
template <> struct numeric_limits<__nv_bfloat16> : __hiplet::float_limits<__nv_bfloat16, 8> {};
template <> struct numeric_limits<__nv_fp8_e4m3> : __hiplet::fp8_limits<__nv_fp8_e4m3, 4, -6, 8, 0x7e> {};
template <> struct numeric_limits<__nv_fp8_e5m2> : __hiplet::fp8_limits<__nv_fp8_e5m2, 3, -15, 15, 0x7b> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <class T> struct numeric_limits<volatile T> : numeric_limits<T> {};
template <class T> struct numeric_limits<const volatile T> : numeric_limits<T> {};

FUNCTION(abs) FUNCTION(fabs) FUNCTION(sqrt) FUNCTION(cbrt) FUNCTION(logb)
FUNCTION(floor) FUNCTION(ceil) FUNCTION(trunc) FUNCTION(round) FUNCTION(rint) FUNCTION(nearbyint)
FUNCTION(exp) FUNCTION(exp2) FUNCTION(expm1) FUNCTION(log) FUNCTION(log2) FUNCTION(log10) FUNCTION(log1p)
FUNCTION(sin) FUNCTION(cos) FUNCTION(tan) FUNCTION(asin) FUNCTION(acos) FUNCTION(atan)
FUNCTION(sinh) FUNCTION(cosh) FUNCTION(tanh) FUNCTION(asinh) FUNCTION(acosh) FUNCTION(atanh)
FUNCTION(tgamma) FUNCTION(lgamma)
FUNCTION(fmin) FUNCTION(fmax) FUNCTION(copysign) FUNCTION(pow) FUNCTION(hypot) FUNCTION(atan2)
}
