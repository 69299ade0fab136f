#include <cassert>
#include <cuda_fp16.h>

// As wide as a warp.
typedef decltype(__activemask()) Mask;

__device__ Mask lanes_where(bool (*predicate)(int)) {
  Mask mask = 0;
  for (int lane = 0; lane < warpSize; lane++) mask |= Mask(predicate(lane)) << lane;
  return mask;
}

__device__ bool always(int) { return true; }
__device__ bool is_third(int lane) { return lane % 3 == 0; }

__global__ void __launch_bounds__(128) shuffles() {
  Mask all = lanes_where(always);
  int lane = threadIdx.x % warpSize, before = max(lane - 1, 0);
  assert(__shfl_sync(all, (char)lane, 5) == 5 && __shfl_sync(all, lane, 9, 8) == lane / 8 * 8 + 1);
  assert(__shfl_up_sync(all, -0x100000001ll * lane, 1) == -0x100000001ll * before);
  assert(__shfl_down_sync(all, 0.1 * lane, 2, 4) == 0.1 * (lane % 4 < 2 ? lane + 2 : lane));
  assert(__shfl_xor_sync(all, half(lane), 1) == half(lane ^ 1));
  assert(__shfl_up_sync(all, half2(lane, -lane), 1) == half2(before, -before));
}

__global__ void __launch_bounds__(128) votes() {
  Mask all = lanes_where(always), thirds = lanes_where(is_third);
  int lane = threadIdx.x % warpSize, all_match;
  assert(__ballot_sync(all, is_third(lane) ? 256 : 0) == thirds);
  assert(__any_sync(all, lane == warpSize - 1) && !__all_sync(all, lane) && __all_sync(all, lane + 1));
  assert(__uni_sync(all, 0) && !__uni_sync(all, lane));
  assert(__match_any_sync(all, is_third(lane) ? 0.5 : 0.25) == (is_third(lane) ? thirds : all & ~thirds));
  assert(__match_all_sync(all, 7ll, &all_match) == all && all_match);
  assert(__match_all_sync(all, (long long)lane << 32, &all_match) == 0 && !all_match);
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__global__ void __launch_bounds__(128) reductions() {
  Mask all = lanes_where(always), thirds = lanes_where(is_third);
  int lane = threadIdx.x % warpSize, last_third = (warpSize - 1) / 3;
  assert(__reduce_add_sync(all, lane) == warpSize * (warpSize - 1) / 2);
  assert(__reduce_min_sync(all, lane - 3) == -3 && __reduce_max_sync(all, lane - 3u) == ~0u);
  assert(__reduce_or_sync(all, (unsigned)lane) == warpSize - 1 && __reduce_xor_sync(all, (unsigned)lane) == 0);
  if (is_third(lane)) assert(__reduce_add_sync(thirds, lane) == 3 * last_third * (last_third + 1) / 2);
  if (lane == 4) assert(__reduce_and_sync(16, 77u) == 77);
}
#endif
