#include <cassert>
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ half halves[2];
__device__ half2 half_pair;
__device__ unsigned short shorts[2];
__device__ unsigned long long wide;
__device__ float real;

__global__ void __launch_bounds__(64) narrow_and_scoped() {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&halves[threadIdx.x % 2], threadIdx.x % 2 ? 1.0f : -2.0f);
  atomicAdd(&half_pair, half2(0.5f, 3.0f));
  if (atomicCAS(&shorts[1], (unsigned short)0, (unsigned short)9) == 0) atomicAdd_block(&count, 1);
  atomicOr_system(&wide, 1ull << threadIdx.x);
  if (atomicExch(&real, 2.5f) == 0) atomicAdd_block(&count, 10);
  __syncthreads();
  assert(halves[0] == half(-64) && halves[1] == half(32) && half_pair == half2(32, 192));
  assert(shorts[0] == 0 && shorts[1] == 9 && count == 11 && wide == ~0ull && real == 2.5f);
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__device__ nv_bfloat16 brain_float;
__device__ nv_bfloat162 brain_pair;
__device__ float2 vector;

__global__ void __launch_bounds__(64) newer_types() {
  atomicAdd(&brain_float, 1.0f);
  atomicAdd(&brain_pair, nv_bfloat162(2.0f, -1.0f));
  atomicAdd(&vector, make_float2(1, 2));
  __syncthreads();
  assert(float(brain_float) == 64 && brain_pair == nv_bfloat162(128.0f, -64.0f) && vector.x == 64 && vector.y == 128);
}
#endif

__device__ int lowest, flag;
__device__ long long product = 1;
__device__ double sum;
__device__ cuda::atomic<unsigned, cuda::thread_scope_device> tickets;

__global__ void __launch_bounds__(32) ordered() {
  cuda::atomic_ref<int, cuda::thread_scope_block>(lowest).fetch_min(5 - (int)threadIdx.x);
  cuda::atomic_ref<double>(sum).fetch_sub(0.5, cuda::memory_order_relaxed);
  tickets++;
  cuda::atomic_ref<long long> view(product);
  for (long long seen = view.load(); !view.compare_exchange_weak(seen, seen * 2);) {}
  __nv_atomic_fetch_or(&flag, 1 << threadIdx.x, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  __syncthreads();
  assert(lowest == -26 && sum == -16 && tickets == 32 && product == 1ll << 32);
  assert(__nv_atomic_load_n(&flag, __NV_ATOMIC_ACQUIRE) == -1);
}

__device__ double slots[64];
__device__ cuda::atomic<double*> cursor(slots);

__global__ void __launch_bounds__(32) pointers() {
  *cursor.fetch_add(2) = 1;
  __syncthreads();
  assert(cursor.load() == slots + 64 && slots[2 * threadIdx.x] == 1);
  __syncthreads();
  if (threadIdx.x == 0) assert((cursor -= 4) == slots + 60 && cursor++ == slots + 60 && --cursor == slots + 60);
}
