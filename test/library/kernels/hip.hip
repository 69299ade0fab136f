#include <cassert>
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_runtime.h>
#include <hipcub/hipcub.hpp>

__global__ void __launch_bounds__(1) vector_operators() {
  float4 a = make_float4(1, 2, 3, 4);
  assert(a * 2 - a == a && 12 / a == make_float4(12, 6, 4, 3) && -a != a);
  a += a;
  a /= 4;
  assert(a == make_float4(0.5f, 1, 1.5f, 2));
  uchar3 bytes = make_uchar3(1, 128, 255);
  assert(bytes++ << 1 == make_uchar3(2, 0, 254) && ~bytes == make_uchar3(253, 126, 255));
  // The scalar becomes an int first.
  assert(make_int2(3, 5) * 1.9 == make_int2(3, 5) && make_int1(7) % 4 == make_int1(3));
}

__device__ int operator*(short2 a, short2 b) { return a.x * b.x + a.y * b.y; }
__device__ short2 operator+(const short2& a, int) { return a; }

__global__ void __launch_bounds__(1) own_operators_win() {
  short2 a = make_short2(2, 3);
  assert(a * a == 13 && (a + 1).x == 2 && (a - 1).x == 1);
}

__global__ void __launch_bounds__(128) warps() {
  int lane = __lane_id();
  assert(lane == threadIdx.x % warpSize && __popcll(__ballot(1)) == warpSize && __popcll(__lanemask_lt()) == lane);
  assert(__shfl(lane * 0.5, warpSize - 1) == (warpSize - 1) * 0.5 && __shfl_xor(lane, 3) == (lane ^ 3));
  assert(__shfl_down(1.0f * lane, 1, 2) == (lane | 1) && __shfl_up((size_t)lane, 1, 2) == (lane & ~1));
#ifdef __AMDGCN__
  assert(__shfl_down(lane, warpSize + 1) == lane && __shfl_xor(lane, warpSize + lane) == lane);
#endif
  if (lane < 5) assert(__ballot(lane != 1) == 0x1d && __all(lane < 5) && !__any(lane == 9) && __shfl(lane, 4) == 4);
}

__device__ float least = 100;
__device__ double greatest, total;
__device__ size_t count;

__global__ void __launch_bounds__(64) atomics() {
  atomicMin(&least, 10.0f - threadIdx.x);
  atomicMax(&greatest, 0.5 * threadIdx.x);
  unsafeAtomicAdd(&total, 1.5);
  atomicAdd(&count, 2);
  __hip_atomic_fetch_sub(&count, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  __syncthreads();
  assert(least == -53 && greatest == 31.5 && total == 96 && __atomic_load_n(&count, __ATOMIC_ACQUIRE) == 64);
}

__global__ void __launch_bounds__(128) other_names() {
  __hip_bfloat16 current = 1.5f;
  hip_bfloat16 old(2.5f);
  assert(float(current * current) == 2.25f && (old + old).data == 0x40a0);
  assert(__bitextract_u32(0xabcd, 4, 8) == 0xbc && __bitinsert_u32(0xabcd, 0x112, 4, 8) == 0xa12d);
  assert(__builtin_ctzll(1ull << 40) == 40 && __builtin_clz(1) == 31 && __builtin_bswap32(1) == 1 << 24);
  int most = hipcub::BlockReduce<int, 128>().Reduce(threadIdx.x, hipcub::Max());
  if (threadIdx.x == 0) assert(most == 127);
}
