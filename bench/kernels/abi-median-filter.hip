// The median of a window, by insertion into a private array.
#include <hip/hip_runtime.h>

__global__ void __launch_bounds__(256) median(const float* in, float* out, int width, int height, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float window[25];
  int count = 0;
  for (int v = max(y - radius, 0); v <= min(y + radius, height - 1); ++v)
    for (int u = max(x - radius, 0); u <= min(x + radius, width - 1); ++u) {
      float value = in[v * width + u];
      int at = count++;
      for (; at > 0 && window[at - 1] > value; --at) window[at] = window[at - 1];
      window[at] = value;
    }
  out[y * width + x] = window[count / 2];
}
