// std::numeric_limits.

namespace __hiplet {
// What the standard gives for a type that it knows nothing about.
template <class T> struct unknown_limits {
  static constexpr bool is_specialized = false, is_signed = false, is_integer = false, is_exact = false;
  static constexpr bool is_bounded = false, is_modulo = false, is_iec559 = false;
  static constexpr bool has_infinity = false, has_quiet_NaN = false, has_signaling_NaN = false;
  static constexpr int radix = 0, digits = 0, digits10 = 0, max_digits10 = 0;
  static constexpr int min_exponent = 0, max_exponent = 0, min_exponent10 = 0, max_exponent10 = 0;

  static constexpr T min() { return T(); }
  static constexpr T max() { return T(); }
  static constexpr T lowest() { return T(); }
  static constexpr T epsilon() { return T(); }
  static constexpr T round_error() { return T(); }
  static constexpr T infinity() { return T(); }
  static constexpr T quiet_NaN() { return T(); }
  static constexpr T signaling_NaN() { return T(); }
  static constexpr T denorm_min() { return T(); }
};

// The decimal digits that this many bits always hold.
constexpr int decimal_digits(int bits) { return bits * 30103 / 100000; }

template <class T> struct integer_limits : unknown_limits<T> {
  static constexpr bool is_specialized = true, is_integer = true, is_exact = true, is_bounded = true;
  static constexpr bool is_signed = T(-1) < 0, is_modulo = !is_signed && !__is_same(T, bool);
  static constexpr int radix = 2, digits = __is_same(T, bool) ? 1 : 8 * sizeof(T) - is_signed;
  static constexpr int digits10 = decimal_digits(digits);

  static constexpr T max() { return (T(1) << (digits - 1)) - 1 + (T(1) << (digits - 1)); }
  static constexpr T min() { return is_signed ? -max() - 1 : 0; }
  static constexpr T lowest() { return min(); }
};

constexpr float from_bits(unsigned long long bits, float*) { return __uint_as_float(bits); }
constexpr double from_bits(unsigned long long bits, double*) { return __longlong_as_double(bits); }
template <class T> constexpr T from_bits(unsigned long long bits, T*) {
  if constexpr (__is_same(T, __half)) return __ushort_as_half(bits);
  else if constexpr (__is_same(T, __nv_bfloat16)) return __ushort_as_bfloat16(bits);
  else {
    T fp8 = T();
    fp8.__x = bits;
    return fp8;
  }
}

// All follows from the size and the precision of an IEEE format.
template <class T, int Digits> struct float_limits {
  static constexpr bool is_specialized = true, is_signed = true, is_integer = false, is_exact = false;
  static constexpr bool is_bounded = true, is_modulo = false, is_iec559 = true;
  static constexpr bool has_infinity = true, has_quiet_NaN = true, has_signaling_NaN = true;
  static constexpr int radix = 2, digits = Digits;
  static constexpr int digits10 = decimal_digits(Digits - 1), max_digits10 = decimal_digits(Digits) + 2;
  static constexpr int max_exponent = 1 << (8 * sizeof(T) - Digits - 1), min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = decimal_digits(max_exponent),
                       min_exponent10 = -decimal_digits(1 - min_exponent);

  static constexpr T __with(unsigned long long exponent, long long fraction) {
    return from_bits((exponent << (Digits - 1)) + fraction, (T*)nullptr);
  }

  static constexpr T min() { return __with(1, 0); }
  static constexpr T max() { return __with(2 * max_exponent - 1, -1); }
  static constexpr T lowest() { return __with(4 * max_exponent - 1, -1); }
  static constexpr T epsilon() { return __with(max_exponent - Digits, 0); }
  static constexpr T round_error() { return __with(max_exponent - 2, 0); }
  static constexpr T infinity() { return __with(2 * max_exponent - 1, 0); }
  static constexpr T quiet_NaN() { return __with(2 * max_exponent - 1, 1ll << (Digits - 2)); }
  static constexpr T signaling_NaN() { return __with(2 * max_exponent - 1, 1ll << (Digits - 3)); }
  static constexpr T denorm_min() { return __with(0, 1); }
};
}

namespace std {
template <class T>
struct numeric_limits : conditional_t<is_integral_v<T>, __hiplet::integer_limits<T>, __hiplet::unknown_limits<T>> {};
template <> struct numeric_limits<float> : __hiplet::float_limits<float, 24> {};
template <> struct numeric_limits<double> : __hiplet::float_limits<double, 53> {};
template <> struct numeric_limits<long double> : numeric_limits<double> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <class T> struct numeric_limits<volatile T> : numeric_limits<T> {};
template <class T> struct numeric_limits<const volatile T> : numeric_limits<T> {};
}
