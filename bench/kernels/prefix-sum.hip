// Blelloch's scan of one block's elements in dynamic shared memory, padded against bank conflicts.
#include <hip/hip_runtime.h>

#define PADDED(i) ((i) + ((i) >> 5))

__global__ void scan(const int* in, int* out, int n) {
  extern __shared__ int tree[];
  int t = threadIdx.x, base = blockIdx.x * n, offset = 1;
  tree[PADDED(t)] = in[base + t];
  tree[PADDED(t + n / 2)] = in[base + t + n / 2];
  for (int d = n >> 1; d > 0; d >>= 1) {
    __syncthreads();
    if (t < d) {
      int left = offset * (2 * t + 1) - 1, right = offset * (2 * t + 2) - 1;
      tree[PADDED(right)] += tree[PADDED(left)];
    }
    offset *= 2;
  }
  if (t == 0) tree[PADDED(n - 1)] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (t < d) {
      int left = offset * (2 * t + 1) - 1, right = offset * (2 * t + 2) - 1;
      int sum = tree[PADDED(left)];
      tree[PADDED(left)] = tree[PADDED(right)];
      tree[PADDED(right)] += sum;
    }
  }
  __syncthreads();
  out[base + t] = tree[PADDED(t)];
  out[base + t + n / 2] = tree[PADDED(t + n / 2)];
}
