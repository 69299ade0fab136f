// Small trees passed by value, and walked by a function that takes one by reference and is not inlined.
#include <hip/hip_runtime.h>

struct Tree {
  float threshold[15];
  unsigned char feature[15];
  float leaf[16];
};

struct Forest {
  Tree tree[4];
  float bias;
};

__device__ __noinline__ float predict(const Tree& tree, const float* sample, int pitch) {
  int node = 0;
  while (node < 15) node = 2 * node + 1 + (sample[tree.feature[node] * pitch] > tree.threshold[node]);
  return tree.leaf[node - 15];
}

__global__ void score(Forest forest, const float* samples, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = forest.bias;
  for (const Tree& tree : forest.tree) sum += predict(tree, samples + i, n);
  out[i] = sum;
}
