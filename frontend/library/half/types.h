// The 16-bit floats, IEEE half and bfloat16, and their pairs.
//
// Templates recognise all four by `__small_float`, which lets common names such as `atomicAdd` take them without
// mentioning them. The operators are friends, so only code that has such a value ever sees them.

#define ARITHMETIC(Type, op, function)                                                                                 \
  friend Type operator op(Type a, Type b) { return function(a, b); }                                                   \
  friend Type& operator op##=(Type& a, Type b) { return a = function(a, b); }

#define STEP(Type, op, function, one)                                                                                  \
  friend Type& operator op(Type& a) { return a = function(a, one); }                                                   \
  friend Type operator op(Type& a, int) {                                                                              \
    Type before = a;                                                                                                   \
    a = function(a, one);                                                                                              \
    return before;                                                                                                     \
  }

#define OPERATORS(Type, suffix, divide, compare, one)                                                                  \
  typedef Type __small_float;                                                                                          \
  ARITHMETIC(Type, +, __hadd##suffix)                                                                                  \
  ARITHMETIC(Type, -, __hsub##suffix)                                                                                  \
  ARITHMETIC(Type, *, __hmul##suffix)                                                                                  \
  ARITHMETIC(Type, /, divide)                                                                                          \
  STEP(Type, ++, __hadd##suffix, one)                                                                                  \
  STEP(Type, --, __hsub##suffix, one)                                                                                  \
  friend Type operator+(Type a) { return a; }                                                                          \
  friend Type operator-(Type a) { return __hneg##suffix(a); }                                                          \
  friend bool operator==(Type a, Type b) { return compare##eq##suffix(a, b); }                                         \
  friend bool operator!=(Type a, Type b) { return compare##neu##suffix(a, b); }                                        \
  friend bool operator<(Type a, Type b) { return compare##lt##suffix(a, b); }                                          \
  friend bool operator<=(Type a, Type b) { return compare##le##suffix(a, b); }                                         \
  friend bool operator>(Type a, Type b) { return compare##gt##suffix(a, b); }                                          \
  friend bool operator>=(Type a, Type b) { return compare##ge##suffix(a, b); }

// A constructor for each promoted arithmetic type: going through float could round twice.
#define FROM_NUMBERS(CONSTRUCTOR)                                                                                      \
  CONSTRUCTOR(float)                                                                                                   \
  CONSTRUCTOR(double)                                                                                                  \
  CONSTRUCTOR(int)                                                                                                     \
  CONSTRUCTOR(unsigned)                                                                                                \
  CONSTRUCTOR(long)                                                                                                    \
  CONSTRUCTOR(unsigned long)                                                                                           \
  CONSTRUCTOR(long long)                                                                                               \
  CONSTRUCTOR(unsigned long long)

namespace __hiplet {
constexpr _Float16 half_of_bits(unsigned short) __attribute__((intrinsic("bitcast")));
constexpr unsigned short bits_of_half(_Float16) __attribute__((intrinsic("bitcast")));

// A conversion that keeps an integer within its range, as those of the small floats do. A NaN gives what the
// hardware makes of it.
template <class Number> constexpr Number saturated(float value) {
  if constexpr (std::is_integral_v<Number> && !__is_same(Number, bool)) {
    typedef std::numeric_limits<Number> Limits;
    return value != value           ? Number(sizeof(Number) == 8 ? 1ull << 63 : 0)
           : value <= Limits::min() ? Limits::min()
           : value >= Limits::max() ? Limits::max()
                                    : Number(value);
  } else {
    return value;
  }
}

template <class T>
using if_narrow_integer = std::enable_if_t<is_one_of<T, char, signed char, unsigned char, short, unsigned short>>;
}

// By way of float, these would wrap. As a template, the conversion leaves arithmetic to `operator float`.
#define TO_NARROW_INTEGERS                                                                                             \
  template <class T, class = __hiplet::if_narrow_integer<T>> constexpr operator T() const {                            \
    return __hiplet::saturated<T>(operator float());                                                                   \
  }

struct __half_raw {
  unsigned short x;
};

#define HALF_FROM(Number)                                                                                              \
  constexpr __half(Number number) : __value(number) {}

struct __half {
  _Float16 __value;

  __half() = default;
  HALF_FROM(_Float16)
  FROM_NUMBERS(HALF_FROM)
  constexpr __half(__half_raw raw) : __value(__hiplet::half_of_bits(raw.x)) {}

  constexpr operator float() const { return __value; }
  TO_NARROW_INTEGERS
  operator __half_raw() const volatile { return {__hiplet::bits_of_half(__value)}; }
  // A template, so that it does not displace the trivial assignment.
  template <class = void> void operator=(__half other) volatile { __value = other.__value; }

  OPERATORS(__half, , __hdiv, __h, __half(1))
};

struct __nv_bfloat16_raw {
  unsigned short x;
};

#define BFLOAT16_FROM(Number)                                                                                          \
  __nv_bfloat16(Number number) : __bits(__hiplet::round_to_bfloat16(number)) {}

struct __nv_bfloat16 {
  unsigned short __bits;

  __nv_bfloat16() = default;
  FROM_NUMBERS(BFLOAT16_FROM)
  constexpr __nv_bfloat16(__nv_bfloat16_raw raw) : __bits(raw.x) {}

  constexpr operator float() const { return __uint_as_float((unsigned)__bits << 16); }
  TO_NARROW_INTEGERS
  operator __nv_bfloat16_raw() const volatile { return {__bits}; }
  template <class = void> void operator=(__nv_bfloat16 other) volatile { __bits = other.__bits; }

  OPERATORS(__nv_bfloat16, , __hdiv, __h, __nv_bfloat16(1.0f))
};

// The union keeps a pair in one register, as its instructions take it, where a struct would be passed as two.
#define PAIR(Pair, Scalar)                                                                                             \
  struct alignas(4) Pair##_raw {                                                                                       \
    unsigned short x, y;                                                                                               \
  };                                                                                                                   \
  struct alignas(4) __attribute__((nominal_copy(__hiplet::pairs_have_copies))) Pair {                                  \
    union {                                                                                                            \
      struct {                                                                                                         \
        Scalar x, y;                                                                                                   \
      };                                                                                                               \
      unsigned __word;                                                                                                 \
    };                                                                                                                 \
    Pair() = default;                                                                                                  \
    constexpr explicit Pair(Scalar both) : x(both), y(both) {}                                                         \
    constexpr Pair(Scalar x, Scalar y) : x(x), y(y) {}                                                                 \
    constexpr Pair(Pair##_raw raw) : x(Scalar##_raw{raw.x}), y(Scalar##_raw{raw.y}) {}                                 \
    operator Pair##_raw() const { return __hiplet::reinterpret<Pair##_raw>(*this); }                                   \
    OPERATORS(Pair, 2, __h2div, __hb, Pair(1.0f, 1.0f))                                                                \
  };

PAIR(__half2, __half)
PAIR(__nv_bfloat162, __nv_bfloat16)

typedef __half half;
typedef __half nv_half;
typedef __half __nv_half;
typedef __half2 half2;
typedef __half2 nv_half2;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
