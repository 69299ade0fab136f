// std::complex, and libcu++'s and Thrust's, which differ in being aligned to their whole size.

#define OPERATOR(op, Left, Right, ...)                                                                                 \
  friend constexpr complex operator op(Left a, Right b) { return __VA_ARGS__; }

#define ASSIGNMENT(op, assign)                                                                                         \
  template <class Other> constexpr complex& operator assign(const Other& other) { return *this = *this op other; }

#define COMPLEX(alignment)                                                                                             \
  template <class T> struct alignas(alignment) complex : ::std::__any_complex {                                        \
    typedef T value_type;                                                                                              \
    typedef T __part;                                                                                                  \
    T __re, __im;                                                                                                      \
    constexpr complex(T real = 0, T imaginary = 0) : __re(real), __im(imaginary) {}                                    \
    template <class Other, class = typename Other::__part>                                                             \
    constexpr complex(const Other& z) : __re(z.__re), __im(z.__im) {}                                                  \
    constexpr T real() const { return __re; }                                                                          \
    constexpr T imag() const { return __im; }                                                                          \
    constexpr void real(T value) { __re = value; }                                                                     \
    constexpr void imag(T value) { __im = value; }                                                                     \
    OPERATOR(+, complex, complex, {a.__re + b.__re, a.__im + b.__im})                                                  \
    OPERATOR(-, complex, complex, {a.__re - b.__re, a.__im - b.__im})                                                  \
    OPERATOR(*, complex, complex, {a.__re * b.__re - a.__im * b.__im, a.__re * b.__im + a.__im * b.__re})              \
    OPERATOR(/, complex, complex, __hiplet::complex_quotient<complex>(a.__re, a.__im, b.__re, b.__im))                 \
    OPERATOR(+, complex, T, {a.__re + b, a.__im})                                                                      \
    OPERATOR(-, complex, T, {a.__re - b, a.__im})                                                                      \
    OPERATOR(*, complex, T, {a.__re * b, a.__im * b})                                                                  \
    OPERATOR(/, complex, T, {a.__re / b, a.__im / b})                                                                  \
    OPERATOR(+, T, complex, b + a)                                                                                     \
    OPERATOR(-, T, complex, -b + a)                                                                                    \
    OPERATOR(*, T, complex, b * a)                                                                                     \
    OPERATOR(/, T, complex, complex(a) / b)                                                                            \
    ASSIGNMENT(+, +=)                                                                                                  \
    ASSIGNMENT(-, -=)                                                                                                  \
    ASSIGNMENT(*, *=)                                                                                                  \
    ASSIGNMENT(/, /=)                                                                                                  \
    friend constexpr complex operator+(const complex& z) { return z; }                                                 \
    friend constexpr complex operator-(const complex& z) { return {-z.__re, -z.__im}; }                                \
    friend constexpr bool operator==(const complex& a, const complex& b) {                                             \
      return a.__re == b.__re && a.__im == b.__im;                                                                     \
    }                                                                                                                  \
    friend constexpr bool operator!=(const complex& a, const complex& b) { return !(a == b); }                         \
  };

#define OF_COMPLEX template <class Complex, class T = typename Complex::__part>

namespace std {
// A base in this namespace lets an unqualified call find the functions below.
struct __any_complex {};

COMPLEX(alignof(T))

OF_COMPLEX constexpr T real(const Complex& z) { return z.real(); }
OF_COMPLEX constexpr T imag(const Complex& z) { return z.imag(); }
OF_COMPLEX constexpr T norm(const Complex& z) { return z.real() * z.real() + z.imag() * z.imag(); }
OF_COMPLEX constexpr Complex conj(const Complex& z) { return {z.real(), -z.imag()}; }
OF_COMPLEX T abs(const Complex& z) { return hypot(z.real(), z.imag()); }
OF_COMPLEX T arg(const Complex& z) { return atan2(z.imag(), z.real()); }
OF_COMPLEX Complex log(const Complex& z) { return {log(abs(z)), arg(z)}; }

OF_COMPLEX Complex exp(const Complex& z) {
  T size = exp(z.real());
  return {size * cos(z.imag()), z.imag() == 0 ? z.imag() : size * sin(z.imag())};
}

// The larger part comes from a sum without cancellation, and the smaller from it.
OF_COMPLEX Complex sqrt(const Complex& z) {
  T larger = sqrt(abs(z) / 2 + fabs(z.real()) / 2);
  T smaller = larger == 0 ? 0 : fabs(z.imag()) / (2 * larger);
  if (z.real() >= 0) return {larger, copysign(smaller, z.imag())};
  return {smaller, copysign(larger, z.imag())};
}
}

namespace cuda::std {
COMPLEX(2 * sizeof(T))
}

namespace thrust {
COMPLEX(2 * sizeof(T))

using std::abs;
using std::arg;
using std::conj;
using std::exp;
using std::log;
using std::norm;
using std::sqrt;
}
