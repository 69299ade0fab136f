// What clang would take from ROCm's device library, as far as the cases need it.
#include <hip/hip_runtime.h>

#define LIBRARY extern "C" __device__ inline __attribute__((always_inline))

// Unoptimised code takes their addresses.
const __device__ threadIdxType threadIdx{};
const __device__ blockIdxType blockIdx{};
const __device__ blockDimType blockDim{};
const __device__ gridDimType gridDim{};

LIBRARY size_t __ockl_get_num_groups(unsigned axis) { return ((const unsigned*)__builtin_amdgcn_implicitarg_ptr())[axis]; }
LIBRARY float __ocml_exp_f32(float x) { return __builtin_expf(x); }
LIBRARY float __ocml_log_f32(float x) { return __builtin_logf(x); }
LIBRARY float __ocml_rsqrt_f32(float x) { return __builtin_amdgcn_rsqf(x); }

extern "C" __device__ int printf(const char*, ...);

// The buffer opens with how much of it is taken, and how much there is.
extern "C" __device__ __attribute__((used)) inline char* __printf_alloc(unsigned bytes) {
  unsigned* buffer = ((unsigned* const*)__builtin_amdgcn_implicitarg_ptr())[9];
  unsigned start = atomicAdd(buffer, bytes);
  return start + bytes <= buffer[1] ? (char*)(buffer + 2) + start : nullptr;
}

#undef LIBRARY
