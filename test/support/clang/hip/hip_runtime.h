// As much of HIP as the cases use, over clang's built-in functions, so that clang needs neither CUDA nor ROCm.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipGridDim_x gridDim.x

#define INLINE static __device__ __forceinline__
#define AXIS(axis, value)                            \
  __declspec(property(get = get_##axis)) unsigned axis; \
  INLINE unsigned get_##axis() { return value; }
#define INDEX(name, X, Y, Z)                       \
  struct name##Type { AXIS(x, X) AXIS(y, Y) AXIS(z, Z) }; \
  extern const __device__ __attribute__((weak)) name##Type name;
#define BUILT_IN(name, prefix) INDEX(name, prefix##_x(), prefix##_y(), prefix##_z())

#ifdef __NVPTX__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define MATH(name) __nv_##name##f
BUILT_IN(threadIdx, __nvvm_read_ptx_sreg_tid)
BUILT_IN(blockIdx, __nvvm_read_ptx_sreg_ctaid)
BUILT_IN(blockDim, __nvvm_read_ptx_sreg_ntid)
BUILT_IN(gridDim, __nvvm_read_ptx_sreg_nctaid)
#else
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define MATH(name) __ocml_##name##_f32
extern "C" __device__ size_t __ockl_get_num_groups(unsigned);
BUILT_IN(threadIdx, __builtin_amdgcn_workitem_id)
BUILT_IN(blockIdx, __builtin_amdgcn_workgroup_id)
BUILT_IN(blockDim, __builtin_amdgcn_workgroup_size)
INDEX(gridDim, __ockl_get_num_groups(0), __ockl_get_num_groups(1), __ockl_get_num_groups(2))
INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#endif

extern "C" __device__ float MATH(exp)(float), MATH(log)(float), MATH(rsqrt)(float);
INLINE float expf(float x) { return MATH(exp)(x); }
INLINE float logf(float x) { return MATH(log)(x); }
INLINE float rsqrtf(float x) { return MATH(rsqrt)(x); }
INLINE float sqrtf(float x) { return __builtin_sqrtf(x); }
INLINE float fabsf(float x) { return __builtin_fabsf(x); }
INLINE float fminf(float x, float y) { return __builtin_fminf(x, y); }
INLINE float fmaxf(float x, float y) { return __builtin_fmaxf(x, y); }
INLINE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
INLINE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
template <class T> INLINE T min(T a, T b) { return a < b ? a : b; }
template <class T> INLINE T max(T a, T b) { return a > b ? a : b; }
template <class T, class U> INLINE T atomicAdd(T* to, U amount) { return __atomic_fetch_add(to, T(amount), __ATOMIC_RELAXED); }

#define VECTORS(T, name)                                                           \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                               \
  struct name##3 { T x, y, z; };                                                   \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                         \
  INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }                       \
  INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }               \
  INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTORS(float, float)
VECTORS(int, int)
VECTORS(unsigned, uint)
VECTORS(unsigned char, uchar)

#undef INLINE
#undef AXIS
#undef INDEX
#undef BUILT_IN
#undef MATH
#undef VECTORS
