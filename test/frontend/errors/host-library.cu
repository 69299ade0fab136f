#include <cstdlib>
#include <iostream>

__global__ void k(float* x) {
  x[0] = rand();
  std::cout << x[0];
  cudaMemset(x, 0, 4);
  x[1] = __shfl_down(x[0], 1);
}
