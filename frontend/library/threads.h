// Where a thread is in its launch, and the barriers and fences that order it against the others.

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

extern const uint3 threadIdx __attribute__((intrinsic("thread.id")));
extern const uint3 blockIdx __attribute__((intrinsic("block.id")));
extern const dim3 blockDim __attribute__((intrinsic("block.size")));
extern const dim3 gridDim __attribute__((intrinsic("grid.size")));
constexpr int warpSize = __hiplet_warp_size;

namespace __hiplet {
unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
}

void __syncthreads() __attribute__((intrinsic("barrier")));

int syncthreads_count(bool predicate) __attribute__((intrinsic("barrier.count")));
bool syncthreads_and(bool predicate) __attribute__((intrinsic("barrier.and")));
bool syncthreads_or(bool predicate) __attribute__((intrinsic("barrier.or")));

int __syncthreads_count(int predicate) { return syncthreads_count(predicate); }
int __syncthreads_and(int predicate) { return syncthreads_and(predicate); }
int __syncthreads_or(int predicate) { return syncthreads_or(predicate); }

void __threadfence_block() __attribute__((intrinsic("fence", "block")));
void __threadfence() __attribute__((intrinsic("fence", "device")));
void __threadfence_system() __attribute__((intrinsic("fence", "system")));
