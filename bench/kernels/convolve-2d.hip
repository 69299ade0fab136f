// A convolution with a mask in constant memory, a radius given at run time, and two ways to treat the border.
#include <hip/hip_runtime.h>

__constant__ float mask[15 * 15];

__global__ void convolve(const float* in, float* out, int width, int height, int radius, bool clampBorder) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      int u = x + dx, v = y + dy;
      if (clampBorder) {
        u = min(max(u, 0), width - 1);
        v = min(max(v, 0), height - 1);
      } else if (u < 0 || u >= width || v < 0 || v >= height) {
        continue;
      }
      sum += in[v * width + u] * mask[(dy + radius) * (2 * radius + 1) + dx + radius];
    }
  }
  out[y * width + x] = sum;
}
