// A call that stays a call, a loop with an invariant, constant memory and an atomic.
__constant__ unsigned salt;

__device__ __noinline__ unsigned mix(unsigned x) { return (x ^ (x >> 7)) * 9; }

__global__ void count(unsigned* total, int rounds) {
  unsigned x = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < rounds; i++) x = mix(x + salt * 3);
  atomicAdd(total, x % 10);
}
