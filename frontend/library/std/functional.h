// <functional>: the operators as objects. With no type argument each takes operands of any types.

#define BINARY(name, Result, ...)                                                                                      \
  template <class T = void> struct name {                                                                              \
    constexpr Result operator()(const T& a, const T& b) const { return __VA_ARGS__; }                                  \
  };                                                                                                                   \
  template <> struct name<void> {                                                                                      \
    template <class A, class B> constexpr auto operator()(const A& a, const B& b) const { return __VA_ARGS__; }        \
  };

#define UNARY(name, Result, op)                                                                                        \
  template <class T = void> struct name {                                                                              \
    constexpr Result operator()(const T& a) const { return op a; }                                                     \
  };                                                                                                                   \
  template <> struct name<void> {                                                                                      \
    template <class A> constexpr auto operator()(const A& a) const { return op a; }                                    \
  };

#define OPERATORS                                                                                                      \
  BINARY(plus, T, a + b)                                                                                               \
  BINARY(minus, T, a - b)                                                                                              \
  BINARY(multiplies, T, (a * b))                                                                                       \
  BINARY(divides, T, a / b)                                                                                            \
  BINARY(modulus, T, a % b)                                                                                            \
  BINARY(bit_and, T, (a & b))                                                                                          \
  BINARY(bit_or, T, a | b)                                                                                             \
  BINARY(bit_xor, T, a ^ b)                                                                                            \
  BINARY(equal_to, bool, a == b)                                                                                       \
  BINARY(not_equal_to, bool, a != b)                                                                                   \
  BINARY(less, bool, a < b)                                                                                            \
  BINARY(less_equal, bool, a <= b)                                                                                     \
  BINARY(greater, bool, a > b)                                                                                         \
  BINARY(greater_equal, bool, a >= b)                                                                                  \
  BINARY(logical_and, bool, (a && b))                                                                                  \
  BINARY(logical_or, bool, a || b)                                                                                     \
  UNARY(negate, T, -)                                                                                                  \
  UNARY(bit_not, T, ~)                                                                                                 \
  UNARY(logical_not, bool, !)

// They are distinct classes in the symbols of kernels.
namespace cuda::std {
OPERATORS
}

namespace std {
OPERATORS

template <class Function, class... Arguments>
constexpr decltype(auto) invoke(Function&& function, Arguments&&... arguments) {
  return __hiplet::call_any(static_cast<Function&&>(function), static_cast<Arguments&&>(arguments)...);
}
}

namespace cuda {
BINARY(minimum, T, a < b ? a : b)
BINARY(maximum, T, a < b ? b : a)
}
