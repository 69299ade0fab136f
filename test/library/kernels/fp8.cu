// The expected hashes are those of CUDA's own conversions, run on the host.
#include <cassert>
#include <climits>
#include <cmath>
#include <cuda_fp8.h>

__device__ unsigned hash_of_encodings(__nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {
  unsigned hash = 0;
  for (unsigned bits = 0; bits < 0x10000; bits += 32) {
    hash = hash * 31 + __nv_cvt_float_to_fp8(1.25f * __half2float(__ushort_as_half(bits)), saturation, kind);
  }
  return hash;
}

__device__ unsigned hash_of_decodings(__nv_fp8_interpretation_t kind) {
  unsigned hash = 0;
  for (unsigned bits = 0; bits < 0x100; bits++) hash = hash * 31 + __nv_cvt_fp8_to_halfraw(bits, kind).x;
  return hash;
}

__global__ void __launch_bounds__(1) conversions() {
  assert(hash_of_encodings(__NV_NOSAT, __NV_E4M3) == 2673504540 &&
         hash_of_encodings(__NV_SATFINITE, __NV_E4M3) == 3628898140);
  assert(hash_of_encodings(__NV_NOSAT, __NV_E5M2) == 3576913100 &&
         hash_of_encodings(__NV_SATFINITE, __NV_E5M2) == 2697468686);
  assert(hash_of_decodings(__NV_E4M3) == 3333309694 && hash_of_decodings(__NV_E5M2) == 3680898110);
}

__global__ void __launch_bounds__(1) classes() {
  assert(float(__nv_fp8_e4m3(1000)) == 448 && float(__nv_fp8_e5m2(1.125 + 1e-12)) == 1.25f);
  assert((signed char)__nv_fp8_e4m3(-200.0f) == -128 && __half(__nv_fp8_e4m3(__half(3))) == __half(3));
  float4 values = float4(__nv_fp8x4_e4m3(__half2(1, 2), __half2(3, 17)));
  assert(values.x == 1 && values.z == 3 && values.w == 16);
  assert(__nv_fp8x4_e5m2(make_double4(1.125 + 1e-12, 0, 0, 0)).__x == 0x3d);
  __nv_fp8_e4m3 nan(NAN);
  assert((int)nan == 0 && (long long)nan == LLONG_MIN && (unsigned long long)nan == 1ull << 63);
}
