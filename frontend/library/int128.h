// `__int128` names this class. The IR has no such integer, and neither have the chips.

typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;

namespace __hiplet {

template <class T> constexpr bool is_wide = false;
template <bool is_signed> constexpr bool is_wide<Integer128<is_signed>> = true;

template <class T> constexpr bool is_narrow_number = std::is_arithmetic_v<T> && !is_wide<std::remove_cv_t<T>>;
template <class T> constexpr bool is_narrow = is_narrow_number<T> || (__is_enum(T) && __is_convertible(T, int));

// The usual arithmetic conversions, where one operand has 128 bits.
template <class A, class B>
using WideResult = std::enable_if_t<
    (is_wide<A> && (is_wide<B> || is_narrow<B>)) || (is_narrow<A> && is_wide<B>),
    std::conditional_t<std::is_floating_point_v<A>, A,
                       std::conditional_t<std::is_floating_point_v<B>, B,
                                          Integer128<!__is_same(A, __uint128_t) && !__is_same(B, __uint128_t)>>>>;

#define WIDE_ASSIGNMENT(assign, op)                                                                                    \
  template <class A, class B, class = WideResult<A, B>> friend constexpr A& operator assign(A& a, B b) {               \
    return a = A(a op b);                                                                                              \
  }

#define WIDE_OPERATOR(Result, op, ...)                                                                                 \
  template <class A, class B, class T = WideResult<A, B>> friend constexpr Result operator op(A left, B right) {       \
    T a = left, b = right;                                                                                             \
    if constexpr (is_wide<T>) return __VA_ARGS__;                                                                      \
    else return a op b;                                                                                                \
  }

#define WIDE_ARITHMETIC(op, ...) WIDE_OPERATOR(T, op, __VA_ARGS__) WIDE_ASSIGNMENT(op##=, op)

#define WIDE_SHIFT(op, method)                                                                                         \
  template <class A, class B, class = WideResult<A, B>> friend constexpr auto operator op(A a, B count) {              \
    if constexpr (is_wide<A>) return a.method(int(count));                                                             \
    else return a op int(count);                                                                                       \
  }                                                                                                                    \
  WIDE_ASSIGNMENT(op##=, op)

// One set of operators serves both signs, and every type that mixes with them.
struct WideOperators {
  WIDE_ARITHMETIC(+, T(a.low + b.low, a.high + b.high + (a.low + b.low < a.low)))
  WIDE_ARITHMETIC(-, T(a.low - b.low, a.high - b.high - (a.low < b.low)))
  WIDE_ARITHMETIC(*, T(a.low * b.low, __umul64hi(a.low, b.low) + a.low * b.high + a.high * b.low))
  WIDE_ARITHMETIC(/,
                  T(wide_divide(a.magnitude(), b.magnitude()).quotient).negated_if(a.is_negative() != b.is_negative()))
  WIDE_ARITHMETIC(%, T(wide_divide(a.magnitude(), b.magnitude()).remainder).negated_if(a.is_negative()))
  WIDE_ARITHMETIC(&, T(a.low & b.low, a.high & b.high))
  WIDE_ARITHMETIC(|, T(a.low | b.low, a.high | b.high))
  WIDE_ARITHMETIC(^, T(a.low ^ b.low, a.high ^ b.high))
  WIDE_SHIFT(<<, shifted_left)
  WIDE_SHIFT(>>, shifted_right)
  WIDE_OPERATOR(bool, ==, a.low == b.low && a.high == b.high)
  WIDE_OPERATOR(bool, !=, a.low != b.low || a.high != b.high)
  WIDE_OPERATOR(bool, <, a.is_below(b))
  WIDE_OPERATOR(bool, >, b.is_below(a))
  WIDE_OPERATOR(bool, <=, !b.is_below(a))
  WIDE_OPERATOR(bool, >=, !a.is_below(b))
};

template <bool is_signed> struct alignas(16) Integer128 : WideOperators {
  using Word = unsigned long long;
  using High = std::conditional_t<is_signed, long long, Word>;

  Word low, high;

  Integer128() = default;
  constexpr Integer128(Word low, Word high) : low(low), high(high) {}
  constexpr Integer128(Integer128<!is_signed> other) : low(other.low), high(other.high) {}
  // Templates, so that they do not displace the trivial copies.
  template <class = void> Integer128(const volatile Integer128& other) : low(other.low), high(other.high) {}
  template <class = void> void operator=(Integer128 other) volatile { low = other.low, high = other.high; }

  template <class T, class = std::enable_if_t<is_narrow<T>>>
  constexpr Integer128(T value) : low(value), high(value < 0 ? -1 : 0) {
    if constexpr (std::is_floating_point_v<T>) {
      double size = value < 0 ? -value : value;
      high = size * 0x1p-64;
      low = size - high * 0x1p64;
      *this = negated_if(value < 0);
    }
  }

  template <class T, class = std::enable_if_t<is_narrow_number<T>>> constexpr operator T() const {
    if constexpr (__is_same(T, bool)) return low | high;
    else if constexpr (std::is_integral_v<T>) return low;
    else {
      // Rounding needs the top 64 bits, and to know whether any below them is set.
      __uint128_t size = magnitude();
      int excess = size.high ? 64 - __builtin_clzll(size.high) : 0;
      Word top = Word(size >> excess) | (excess && size.low << (64 - excess));
      T rounded = excess ? T(top) * T(1ull << (excess - 1)) * 2 : T(top);
      return is_negative() ? -rounded : rounded;
    }
  }

  template <class T, class = std::enable_if_t<is_narrow_number<T>>> operator T() const volatile {
    return Integer128(*this);
  }

  constexpr Integer128 operator+() const { return *this; }
  constexpr Integer128 operator-() const { return {-low, -high - (low != 0)}; }
  constexpr Integer128 operator~() const { return {~low, ~high}; }
  constexpr Integer128& operator++() { return *this += 1; }
  constexpr Integer128& operator--() { return *this -= 1; }
  constexpr Integer128 operator++(int) { return ++*this - 1; }
  constexpr Integer128 operator--(int) { return --*this + 1; }

  constexpr bool is_negative() const { return High(high) < 0; }
  constexpr Integer128 negated_if(bool negates) const { return negates ? -*this : *this; }
  constexpr __uint128_t magnitude() const { return negated_if(is_negative()); }
  constexpr bool is_below(Integer128 other) const {
    return high == other.high ? low < other.low : High(high) < High(other.high);
  }
  constexpr Integer128 shifted_left(int count) const {
    if (count >= 64) return {0, low << (count - 64)};
    return {low << count, high << count | low >> 1 >> (63 - count)};
  }
  constexpr Integer128 shifted_right(int count) const {
    if (count >= 64) return {Word(High(high) >> (count - 64)), -Word(is_negative())};
    return {low >> count | high << 1 << (63 - count), Word(High(high) >> count)};
  }
};

struct WideDivision {
  __uint128_t quotient, remainder;
};

// The quotient's bits come in at the bottom as the dividend's leave at the top.
__noinline__ constexpr WideDivision wide_divide(__uint128_t dividend, __uint128_t divisor) {
  if (!(dividend.high | divisor.high)) return {dividend.low / divisor.low, dividend.low % divisor.low};
  __uint128_t remainder = 0;
#pragma unroll 1
  for (int bit = 0; bit < 128; bit++) {
    remainder = remainder << 1 | dividend.high >> 63;
    dividend <<= 1;
    if (remainder >= divisor) remainder -= divisor, dividend.low++;
  }
  return {dividend, remainder};
}

}
