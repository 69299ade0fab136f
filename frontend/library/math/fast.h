// The fast single-precision intrinsics. `--fast-math` makes the standard functions call them.

float __sinf(float) __attribute__((intrinsic("approx.sin")));
float __cosf(float) __attribute__((intrinsic("approx.cos")));
float __log2f(float) __attribute__((intrinsic("approx.log2")));
float __fdividef(float, float) __attribute__((intrinsic("approx.div")));

float __expf(float x) { return exp2f(x * __hiplet::math::LOG2_E_F); }
float __exp10f(float x) { return exp2f(x * __hiplet::math::LOG2_10_F); }
float __logf(float x) { return __log2f(x) * __hiplet::math::LN2_F; }
float __log10f(float x) { return __log2f(x) * __hiplet::math::LOG10_2_F; }
float __powf(float x, float y) { return exp2f(y * __log2f(x)); }
float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }

void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

float __tanhf(float x) {
  if constexpr (__hiplet_nvptx >= 750) return __hiplet::math::approximate_tanh(x);
  else return __hiplet::math::accurate_tanh(x);
}

// NaN becomes zero.
float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }

// As exact as the operator, which `--fast-math` makes approximate.
float fdividef(float x, float y) { return x / y; }
double fdivide(double x, double y) { return x / y; }
