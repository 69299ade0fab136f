#include <cassert>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

static_assert(sizeof(half) == 2 && alignof(half2) == 4 && sizeof(nv_bfloat16) == 2 && alignof(nv_bfloat162) == 4);

__device__ unsigned bits(half value) { return __half_as_ushort(value); }
__device__ unsigned bits(nv_bfloat16 value) { return __bfloat16_as_ushort(value); }

__global__ void __launch_bounds__(1) rounding() {
  assert(bits(__float2half(1.00048828125f)) == 0x3c00 && bits(__float2half_ru(1.0001f)) == 0x3c01);
  assert(bits(__float2half_rd(-1.0001f)) == 0xbc01 && bits(__float2half_rz(1e9f)) == 0x7bff);
  assert(bits(__int2half_ru(2049)) == 0x6801 && bits(__uint2half_rz(~0u)) == 0x7bff && bits(half(70000)) == 0x7c00);

  assert(bits(__float2bfloat16(1.00390625f)) == 0x3f80 && bits(__float2bfloat16(1.01171875f)) == 0x3f82);
  assert(bits(__float2bfloat16(3.4e38f)) == 0x7f80 && bits(__float2bfloat16_rz(3.4e38f)) == 0x7f7f);
  assert(bits(__float2bfloat16_rd(-1.0001f)) == 0xbf81 && bits(__float2bfloat16_ru(-1.0001f)) == 0xbf80);
  assert(bits(__float2bfloat16_ru(INFINITY)) == 0x7f80 && __hisnan(__float2bfloat16(__uint_as_float(0x7f800001))));

  // Each is just past a tie, by less than a float can show.
  assert(bits(__double2half(1.00048828125 + 1e-12)) == 0x3c01 && bits(__double2bfloat16(1.00390625 + 1e-12)) == 0x3f81);
  assert(bits(__int2bfloat16_rn(0x40400001)) == 0x4e81 && bits(__ull2bfloat16_rn(0x8080000000000001)) == 0x5f01);
  assert(bits(__hfma(nv_bfloat16(1.0625f), nv_bfloat16(1.0625f), nv_bfloat16(1e-30f))) == 0x3f91);

  assert(__half2short_rn(half(40000)) == 32767 && __half2ushort_rz(half(-3)) == 0 && __half2int_rd(half(-0.5f)) == -1);
  assert(__half2char_rz(half(-200)) == -128 && __bfloat162uint_ru(nv_bfloat16(2.5f)) == 3 && (int)half(-2.75f) == -2);
}

template <class T, class Pair> __device__ void arithmetic() {
  T a = 1.5f, b = -4.0f, nan = NAN;
  assert(float(a + b) == -2.5f && float(a - b) == 5.5f && float(a * b) == -6 && float(a / b) == -0.375f);
  assert(float(-a) == -1.5f && float(__habs(b)) == 4 && float(__hfma(a, a, b)) == -1.75f);
  assert(bits(__hmul(b, T(0.0f))) == 0x8000 && bits(__hsub(a, a)) == 0 && bits(__hfma(a, T(2.0f), T(-3.0f))) == 0);
  assert(float(__hadd_sat(a, a)) == 1 && bits(__hmul_sat(a, b)) == 0 && bits(__hadd_sat(a, nan)) == 0);
  assert(bits(__hfma_relu(a, b, a)) == 0 && __hisnan(__hfma_relu(a, nan, a)));
  assert(__hmax(a, nan) == a && __hmin(a, b) == b && __hisnan(__hmax_nan(a, nan)));
  assert(b < a && a >= a && a != nan && !__hne(a, nan) && __hltu(a, nan) && !__hge(a, nan) && __hequ(nan, nan));
  assert(__hisinf(T(-INFINITY)) == -1 && __hisinf(a) == 0);
  assert(float(hfloor(a)) == 1 && float(hrint(a)) == 2 && float(hsqrt(-b)) == 2 && float(hexp2(b)) == 0.0625f);
  T counter = a;
  counter += a;
  assert(float(counter++) == 3 && float(--counter) == 3);

  Pair p(a, b), q(b, b);
  assert(p + q == Pair(-2.5f, -8.0f) && p * q == Pair(-6.0f, 16.0f) && __hfma2(p, q, p) == Pair(-4.5f, 12.0f));
  assert(p - q == Pair(5.5f, 0.0f) && p / q == Pair(-0.375f, 1.0f) && -p == Pair(-1.5f, 4.0f));
  assert(__hgt2(p, q) == Pair(1.0f, 0.0f) && __heq2_mask(p, q) == 0xffff0000 && p >= q && !(p > q));
  assert(__hmax2(p, -p) == __habs2(p) && __lowhigh2highlow(p) == Pair(b, a) && __high2float(p) == -4);
  assert(__hcmadd(p, q, p) == Pair(-20.5f, 6.0f));
}

__global__ void __launch_bounds__(1) halves() { arithmetic<half, half2>(); }
__global__ void __launch_bounds__(1) brain_floats() { arithmetic<nv_bfloat16, nv_bfloat162>(); }

template <class T> __device__ void saturation(float large) {
  short implicit = T(large);
  assert(implicit == 32767 && (unsigned char)T(large) == 255 && (signed char)T(-large) == -128);
  assert((unsigned short)T(-large) == 0 && (short)T(-2.5f) == -2);
}

__global__ void __launch_bounds__(1) narrow_integers() {
  saturation<half>(40000);
  saturation<nv_bfloat16>(40000);
}

__global__ void __launch_bounds__(1) raw_and_volatile() {
  __shared__ volatile half cell;
  cell = half(2.0f);
  half copy = cell;
  assert(__half_raw(copy).x == 0x4000 && half(__half_raw{0x3c00}) == half(1));
  assert(float(nv_bfloat16(copy)) == 2 && float(half(nv_bfloat16(3.0f))) == 3);
  float2 both = __bfloat1622float2(__floats2bfloat162_rn(1, 2));
  assert(both.x == 1 && both.y == 2 && __floats2half2_rn(1, 2).y == half(2));
}
