// An ordinary CUDA program, for `hiplet nvcc` to build.
#include <cstdio>
#include "polynomial.cu"

int main() {
  const int count = 4;
  float* values;
  cudaError_t status = cudaMallocManaged(&values, 2 * count * sizeof(float));
  if (status == cudaSuccess) {
    for (int i = 0; i < count; i++) values[i] = i;
    evaluate<<<1, 128>>>({2, {1, 2, 3}}, values, values + count, count);
    status = cudaDeviceSynchronize();
  }
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    return 1;
  }
  std::printf("%g %g %g %g\n", values[4], values[5], values[6], values[7]);  // 1 6 17 34
}
