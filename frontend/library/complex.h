// The complex numbers of <cuComplex.h> and <hip/hip_complex.h>, which are vectors of two.

namespace __hiplet {
// (a + bi) / (c + di), scaled first so that the squares neither overflow nor vanish.
template <class Complex, class Real> Complex complex_quotient(Real a, Real b, Real c, Real d) {
  Real scale = 1 / (fabs(c) + fabs(d));
  a *= scale, b *= scale, c *= scale, d *= scale;
  Real inverse_norm = 1 / (c * c + d * d);
  return {(a * c + b * d) * inverse_norm, (b * c - a * d) * inverse_norm};
}
}

#define COMPLEX(prefix, Name, Type, Real, suffix)                                                                      \
  typedef Type prefix##Name##Complex;                                                                                  \
  constexpr Type make_##prefix##Name##Complex(Real real, Real imaginary) { return {real, imaginary}; }                 \
  constexpr Real prefix##Creal##suffix(Type z) { return z.x; }                                                         \
  constexpr Real prefix##Cimag##suffix(Type z) { return z.y; }                                                         \
  constexpr Type prefix##Conj##suffix(Type z) { return {z.x, -z.y}; }                                                  \
  constexpr Type prefix##Cadd##suffix(Type a, Type b) { return {a.x + b.x, a.y + b.y}; }                               \
  constexpr Type prefix##Csub##suffix(Type a, Type b) { return {a.x - b.x, a.y - b.y}; }                               \
  constexpr Type prefix##Cmul##suffix(Type a, Type b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }       \
  constexpr Type prefix##Cfma##suffix(Type a, Type b, Type c) {                                                        \
    return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x};                                                 \
  }                                                                                                                    \
  Type prefix##Cdiv##suffix(Type a, Type b) { return __hiplet::complex_quotient<Type>(a.x, a.y, b.x, b.y); }           \
  Real prefix##Cabs##suffix(Type z) { return hypot##suffix(z.x, z.y); }

#define FAMILY(prefix)                                                                                                 \
  COMPLEX(prefix, Float, float2, float, f)                                                                             \
  COMPLEX(prefix, Double, double2, double, )                                                                           \
  typedef float2 prefix##Complex;                                                                                      \
  constexpr float2 make_##prefix##Complex(float real, float imaginary) { return {real, imaginary}; }                   \
  constexpr double2 prefix##ComplexFloatToDouble(float2 z) { return {z.x, z.y}; }                                      \
  constexpr float2 prefix##ComplexDoubleToFloat(double2 z) { return {(float)z.x, (float)z.y}; }

FAMILY(cu)
FAMILY(hip)

constexpr float hipCsqabsf(float2 z) { return z.x * z.x + z.y * z.y; }
constexpr double hipCsqabs(double2 z) { return z.x * z.x + z.y * z.y; }

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef float2 cufftComplex;
typedef double2 cufftDoubleComplex;
typedef float hipfftReal;
typedef double hipfftDoubleReal;
typedef float2 hipfftComplex;
typedef double2 hipfftDoubleComplex;
