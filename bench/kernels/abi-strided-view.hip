// Sums along one axis of a tensor whose view, passed by value, is narrowed by its own methods.
#include <hip/hip_runtime.h>

struct View {
  const float* data;
  int size[16], stride[16];
  int rank;

  __device__ void select(int axis, int index) {
    data += index * stride[axis];
    size[axis] = 1;
  }
};

__global__ void sumAxis(View view, int axis, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int rest = i;
  for (int d = view.rank - 1; d >= 0; --d) {
    if (d == axis) continue;
    int size = view.size[d];
    view.select(d, rest % size);
    rest /= size;
  }
  float sum = 0.0f;
  for (int k = 0; k < view.size[axis]; ++k) sum += view.data[k * view.stride[axis]];
  out[i] = sum;
}
