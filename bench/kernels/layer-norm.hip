// Layer normalisation and GELU, one block for each row, through helpers with restricted pointers.
#include <hip/hip_runtime.h>

__device__ float blockSum(float x) {
  __shared__ float ofWarp[32];
  for (int d = 16; d > 0; d /= 2) x += __shfl_xor_sync(~0u, x, d);
  __syncthreads();
  if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = x;
  __syncthreads();
  float sum = 0.0f;
  for (int w = 0; w < blockDim.x / 32; ++w) sum += ofWarp[w];
  return sum;
}

__device__ float gelu(float x) { return 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x))); }

__device__ void normalize(const float* __restrict__ row, const float* __restrict__ gain, const float* __restrict__ bias,
                          float* __restrict__ out, int n) {
  float sum = 0.0f, squares = 0.0f;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += row[i];
  float mean = blockSum(sum) / n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) squares += (row[i] - mean) * (row[i] - mean);
  float scale = rsqrtf(blockSum(squares) / n + 1e-5f);
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = gelu((row[i] - mean) * scale * gain[i] + bias[i]);
}

__global__ void layerNorm(const float* in, const float* gain, const float* bias, float* out, int n) {
  normalize(in + (size_t)blockIdx.x * n, gain, bias, out + (size_t)blockIdx.x * n, n);
}
