// A descriptor for each patch: gradients vote into private bins, shared between the two nearest.
#include <hip/hip_runtime.h>

__global__ void __launch_bounds__(128) describe(const float* angle, const float* strength, float* out, int patches,
                                                int samples) {
  int patch = blockIdx.x * blockDim.x + threadIdx.x;
  float bin[18] = {0};
  for (int s = 0; s < samples; s++) {
    float position = angle[s * patches + patch] * 18.0f, vote = strength[s * patches + patch];
    int lower = (int)position;
    float share = position - lower;
    bin[lower] += vote * (1.0f - share);
    bin[(lower + 1) % 18] += vote * share;
  }
  float squares = 1e-6f;
  for (int b = 0; b < 18; b++) squares += bin[b] * bin[b];
  for (int b = 0; b < 18; b++) out[b * patches + patch] = bin[b] * rsqrtf(squares);
}
