// Blends a few layers. The weights come by value, and each thread scales all of them in a loop.
#include <hip/hip_runtime.h>

struct Blend {
  const float* layer[16];
  float weight[16];
  float falloff[16];
  int layers;
};

__global__ void blend(Blend b, const float* depth, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float total = 0.0f, sum = 0.0f;
  for (int l = 0; l < b.layers; ++l) {
    b.weight[l] *= 1.0f + b.falloff[l] * depth[i];
    total += b.weight[l];
  }
  for (int l = 0; l < b.layers; ++l) sum += b.weight[l] * b.layer[l][i];
  out[i] = sum / total;
}
