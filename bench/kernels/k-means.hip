// Each point finds its nearest centre; sizes are unsigned and known only at run time.
#include <hip/hip_runtime.h>

__global__ void assign(const float* feature, const float* centre, int* label, unsigned points, unsigned centres,
                       unsigned dimensions) {
  unsigned point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= points) return;
  float nearest = 3.4e38f;
  for (unsigned c = 0; c < centres; c++) {
    float distance = 0.0f;
    for (unsigned d = 0; d < dimensions; d++) {
      float difference = feature[d * points + point] - centre[c * dimensions + d];
      distance += difference * difference;
    }
    if (distance < nearest) {
      nearest = distance;
      label[point] = c;
    }
  }
}
