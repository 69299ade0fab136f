#include <cassert>
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

__device__ __align__(16) int numbers[256];

__device__ void count_up() {
  for (int index = threadIdx.x; index < 256; index += blockDim.x) numbers[index] = index;
  __syncthreads();
}

__global__ void __launch_bounds__(64) barriers() {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int staged[64];
  auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, 64);
  count_up();
  for (int round = 0; round < 3; round++) {
    cuda::memcpy_async(block, staged, numbers + 64 * round, sizeof staged, barrier);
    barrier.arrive_and_wait();
    assert(staged[63 - threadIdx.x] == 64 * round + 63 - threadIdx.x);
    barrier.wait(barrier.arrive());
  }
}

__global__ void __launch_bounds__(64) producers_and_consumers() {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int staged[2][32];
  count_up();
  int lane = threadIdx.x % 32;
  auto role = threadIdx.x < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipeline = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state, role);
  for (int step = 0; step < 8; step++) {
    if (role == cuda::pipeline_role::producer) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&staged[step % 2][lane], numbers + 32 * step + lane, cuda::aligned_size_t<4>(4), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      assert(staged[step % 2][31 - lane] == 32 * step + 31 - lane);
      pipeline.consumer_release();
    }
  }
}

__global__ void __launch_bounds__(64) background_copies() {
  __shared__ int4 staged[64];
  count_up();
  __pipeline_memcpy_async(&staged[threadIdx.x], numbers + 4 * threadIdx.x, 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  assert(staged[threadIdx.x].z == 4 * threadIdx.x + 2 && staged[threadIdx.x].w == 0);
}

__global__ void __launch_bounds__(1) source_that_is_less_aligned() {
  __shared__ int4 staged;
  count_up();
  auto pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  cuda::memcpy_async(&staged, numbers + 1, sizeof staged, pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  assert(staged.x == 1 && staged.w == 4);
}
