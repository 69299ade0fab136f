// std::complex, and libcu++'s and Thrust's, which differ in being aligned to their whole size.

#define OPERATOR(op, Left, Right, ...)                                                                                 \
  friend constexpr complex operator op(Left a, Right b) { return __VA_ARGS__; }

#define ASSIGNMENT(op, assign)                                                                                         \
  template <class Other> constexpr complex& operator assign(const Other& other) { return *this = *this op other; }

#define COMPLEX(alignment, product, quotient, ...)                                                                     \
  template <class T> struct alignas(alignment) complex : ::std::__any_complex {                                        \
    typedef T value_type;                                                                                              \
    typedef T __part;                                                                                                  \
    T __re, __im;                                                                                                      \
    constexpr complex(T real, T imaginary = 0) : __re(real), __im(imaginary) {}                                        \
    template <class Other, class = typename Other::__part>                                                             \
    constexpr complex(const Other& z) : __re(z.__re), __im(z.__im) {}                                                  \
    constexpr T real() const { return __re; }                                                                          \
    constexpr T imag() const { return __im; }                                                                          \
    constexpr void real(T value) { __re = value; }                                                                     \
    constexpr void imag(T value) { __im = value; }                                                                     \
    OPERATOR(+, complex, complex, {a.__re + b.__re, a.__im + b.__im})                                                  \
    OPERATOR(-, complex, complex, {a.__re - b.__re, a.__im - b.__im})                                                  \
    OPERATOR(*, complex, complex, __hiplet::product<complex>(a.__re, a.__im, b.__re, b.__im))                          \
    OPERATOR(/, complex, complex, __hiplet::quotient<complex>(a.__re, a.__im, b.__re, b.__im))                         \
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
    __VA_ARGS__                                                                                                        \
  };

#define STANDARD_COMPLEX(alignment)                                                                                    \
  COMPLEX(alignment, careful_product, careful_quotient, constexpr complex() : __re(), __im() {})

// Thrust lets a wider operand widen the result.
#define WIDENING(op)                                                                                                   \
  template <class Other, class Result = __hiplet::wider_complex<complex, Other>>                                       \
  friend constexpr Result operator op(const complex& a, const Other& b) { return Result(a) op b; }                     \
  template <class Other, class Result = __hiplet::wider_complex<complex, Other>>                                       \
  friend constexpr Result operator op(const Other& a, const complex& b) { return a op Result(b); }

namespace __hiplet {
template <class Complex, class Other>
using wider_complex = std::enable_if_t<__is_same(typename Complex::__part, float) &&
                                           is_one_of<Other, double, thrust::complex<double>>,
                                       thrust::complex<double>>;

template <class Complex, class Real> constexpr Complex plain_product(Real a, Real b, Real c, Real d) {
  return Complex(a * c - b * d, a * d + b * c);
}

// In the standard, a number is infinite if either part is, whatever the other. This leaves only its direction.
template <class Real> bool shrink_if_infinite(Real& real, Real& imaginary) {
  if (!isinf(real) && !isinf(imaginary)) return false;
  real = copysign(Real(isinf(real)), real), imaginary = copysign(Real(isinf(imaginary)), imaginary);
  return true;
}

// The standard's product, which is still infinite where the formula's infinities cancel in both parts.
template <class Complex, class Real> constexpr Complex careful_product(Real a, Real b, Real c, Real d) {
  Complex plain = plain_product<Complex>(a, b, c, d);
  if (plain.__re == plain.__re || plain.__im == plain.__im) return plain;
  if constexpr (!std::is_integral_v<Real>) {
    bool overflows = isinf(a * c) || isinf(b * d) || isinf(a * d) || isinf(b * c);
    auto known = [](Real part) { return isnan(part) ? copysign(Real(), part) : part; };
    if (shrink_if_infinite(a, b) | shrink_if_infinite(c, d) | overflows)
      return plain_product<Complex>(known(a), known(b), known(c), known(d)) * Real(__builtin_inff());
  }
  return plain;
}

// The standard's division. Its scale is a power of two, and so exact, and an operand may be zero or infinite.
template <class Complex, class Real> Complex careful_quotient(Real a, Real b, Real c, Real d) {
  if (c == Real() && d == Real()) return {a / c, b / c};
  auto larger = fmax(fabs(c), fabs(d));
  int exponent = isfinite(larger) ? ilogb(larger) : 0;
  if (shrink_if_infinite(c, d)) return plain_product<Complex>(a, b, c, -d) * Real();
  c = ldexp(c, -exponent), d = ldexp(d, -exponent);
  Real norm = c * c + d * d;
  Complex plain(ldexp((a * c + b * d) / norm, -exponent), ldexp((b * c - a * d) / norm, -exponent));
  if (!isnan(plain.__re) || !isnan(plain.__im) || !shrink_if_infinite(a, b)) return plain;
  return plain_product<Complex>(a, b, c, -d) * Real(__builtin_inff());
}
}

#define OF_COMPLEX template <class Complex, class T = typename Complex::__part>

namespace std {
// A base in this namespace lets an unqualified call find the functions below.
struct __any_complex {};

STANDARD_COMPLEX(alignof(T))

OF_COMPLEX constexpr T real(const Complex& z) { return z.real(); }
OF_COMPLEX constexpr T imag(const Complex& z) { return z.imag(); }
OF_COMPLEX constexpr T norm(const Complex& z) { return z.real() * z.real() + z.imag() * z.imag(); }
OF_COMPLEX constexpr Complex conj(const Complex& z) { return {z.real(), -z.imag()}; }
OF_COMPLEX T abs(const Complex& z) { return hypot(z.real(), z.imag()); }
OF_COMPLEX T arg(const Complex& z) { return atan2(z.imag(), z.real()); }
OF_COMPLEX Complex log(const Complex& z) { return {log(abs(z)), arg(z)}; }

OF_COMPLEX Complex exp(const Complex& z) {
  T size = exp(z.real());
  // At these sizes the angle need not be known.
  if (isinf(z.real()) && !isfinite(z.imag())) return {size, size == 0 ? size : z.imag() - z.imag()};
  return {size * cos(z.imag()), z.imag() == 0 ? z.imag() : size * sin(z.imag())};
}

// The larger part comes from a sum without cancellation, and the smaller from it.
OF_COMPLEX Complex sqrt(const Complex& z) {
  if (isinf(z.imag())) return {fabs(z.imag()), z.imag()};
  T larger = sqrt(abs(z) / 2 + fabs(z.real()) / 2);
  T smaller = larger == 0 ? 0 : fabs(z.imag()) / (2 * larger);
  if (z.real() >= 0) return {larger, copysign(smaller, z.imag())};
  return {smaller, copysign(larger, z.imag())};
}
}

namespace cuda::std {
STANDARD_COMPLEX(2 * sizeof(T))
}

namespace thrust {
COMPLEX(2 * sizeof(T), plain_product, complex_quotient, complex() = default;
        WIDENING(+) WIDENING(-) WIDENING(*) WIDENING(/))

using std::abs;
using std::arg;
using std::conj;
using std::exp;
using std::log;
using std::norm;
using std::sqrt;
}
