// A sum in three stages: a grid-stride loop, a tree in shared memory, and shuffles.
#include <hip/hip_runtime.h>

template <typename T, int THREADS>
__global__ void reduce(const T* in, T* partial, size_t n) {
  __shared__ T sums[THREADS];
  unsigned t = threadIdx.x;
  T sum = 0;
  for (size_t i = blockIdx.x * THREADS + t; i < n; i += (size_t)gridDim.x * THREADS) sum += in[i];
  sums[t] = sum;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half >= 32; half >>= 1) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t >= 32) return;
  sum = sums[t];
  for (int d = 16; d > 0; d >>= 1) sum += __shfl_down_sync(~0u, sum, d);
  if (t == 0) partial[blockIdx.x] = sum;
}

template __global__ void reduce<float, 256>(const float*, float*, size_t);
