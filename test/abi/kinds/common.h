// Every kernel here is launched with two blocks of 8 x 4 x 2 threads. Each number in an argument is from 1 to 8, each
// pointer but `out` leads to 256 numbers below 1,000, and `out` has room for one result from each thread.
#include <stdint.h>

#define KERNEL extern "C" __global__ void
#define BOUNDED extern "C" __global__ void __launch_bounds__(64)
#define CALLED __device__ __noinline__
#define T (int)(threadIdx.x + 8 * (threadIdx.y + 4 * threadIdx.z))
#define I (int)(blockIdx.x * 64 + T)
#define X in[I]
#define IO const int *in, int *out
