// As much of a GPU as the generated kernels need, for g++. Each thread of a block is a coroutine.
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>
extern "C" int printf(const char*, ...);
extern "C" int atoi(const char*);

#define __global__
#define __device__
#define __constant__
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __shared__ static

struct { unsigned x; } threadIdx, blockIdx;

namespace host {
const unsigned MAX_THREADS = 64;
ucontext_t scheduler, threads[MAX_THREADS];
char stacks[MAX_THREADS][1 << 18];
unsigned running, mailboxes[MAX_THREADS];
void (*kernel)();

void launch(unsigned blocks, unsigned size, void (*body)()) {
  kernel = body;
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    bool ended[MAX_THREADS] = {};
    for (unsigned t = 0; t < size; t++) {
      getcontext(&threads[t]);
      threads[t].uc_stack = {stacks[t], 0, sizeof stacks[t]};
      threads[t].uc_link = &scheduler;
      makecontext(&threads[t], [] { kernel(); running--; }, 0);
    }
    for (running = size; running > 0;)
      for (unsigned t = 0; t < size; t++) {
        if (ended[t]) continue;
        unsigned before = running;
        threadIdx.x = t;
        swapcontext(&scheduler, &threads[t]);
        ended[t] = running < before;
      }
  }
}
}

void __syncthreads() { swapcontext(&host::threads[threadIdx.x], &host::scheduler); }
void __threadfence() {}

// Only where the whole block comes together.
unsigned __shfl_xor(unsigned value, int lanes) {
  host::mailboxes[threadIdx.x] = value;
  __syncthreads();
  value = host::mailboxes[threadIdx.x ^ lanes];
  __syncthreads();
  return value;
}

void atomicAdd(unsigned* to, unsigned value) { *to += value; }
void atomicMax(unsigned* to, unsigned value) { if (value > *to) *to = value; }
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
int __popc(unsigned x) { return __builtin_popcount(x); }
int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
int __clz(int x) { return x ? __builtin_clz(x) : 32; }
int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
int __ffs(int x) { return __builtin_ffs(x); }
unsigned __umulhi(unsigned a, unsigned b) { return (uint64_t)a * b >> 32; }
int __mulhi(int a, int b) { return (int64_t)a * b >> 32; }
unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
float sqrtf(float x) { return __builtin_sqrtf(x); }
