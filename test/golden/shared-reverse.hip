// Shared memory reached through a helper's generic pointer, around a barrier.
__device__ int mirrored(const int* items, int count, int index) { return items[count - 1 - index]; }

__global__ void reverse(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = mirrored(tile, 64, threadIdx.x);
}
