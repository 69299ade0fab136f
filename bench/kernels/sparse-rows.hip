// A sparse matrix times a vector, with one thread for each row and rows of unequal length.
#include <hip/hip_runtime.h>

__global__ void multiply(const int* __restrict__ length, const int* __restrict__ column, const float* __restrict__ value,
                         const float* __restrict__ x, float* __restrict__ y, int rows, int pitch) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float dot = 0.0f;
    int start = row * pitch, end = start + length[row];
    for (int j = start; j < end; j++) dot += value[j] * x[column[j]];
    y[row] = dot;
  }
}
