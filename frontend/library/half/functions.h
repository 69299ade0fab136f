// Mathematical functions of the 16-bit floats: the float function, rounded.

namespace __hiplet {
float approximate_reciprocal(float) __attribute__((intrinsic("approx.rcp")));
}

#define OVERLOADS(name, Scalar, Pair, result)                                                                          \
  Scalar h##name(Scalar argument) {                                                                                    \
    float x = argument;                                                                                                \
    return result;                                                                                                     \
  }                                                                                                                    \
  Pair h2##name(Pair pair) { return {h##name(pair.x), h##name(pair.y)}; }

#define FUNCTION(name, result)                                                                                         \
  OVERLOADS(name, __half, __half2, result)                                                                             \
  OVERLOADS(name, __nv_bfloat16, __nv_bfloat162, result)

FUNCTION(floor, floorf(x))
FUNCTION(ceil, ceilf(x))
FUNCTION(trunc, truncf(x))
FUNCTION(rint, rintf(x))
FUNCTION(rcp, __hiplet::approximate_reciprocal(x))
FUNCTION(sqrt, __hiplet::math::approximate_sqrt(x))
FUNCTION(rsqrt, rsqrtf(x))
FUNCTION(exp, expf(x))
FUNCTION(exp2, exp2f(x))
FUNCTION(exp10, exp10f(x))
FUNCTION(log, logf(x))
FUNCTION(log2, log2f(x))
FUNCTION(log10, log10f(x))
FUNCTION(sin, sinf(x))
FUNCTION(cos, cosf(x))
FUNCTION(tanh, tanhf(x))
FUNCTION(tanh_approx, __tanhf(x))
