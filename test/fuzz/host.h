// As much of a GPU as the generated kernels need, for g++. Each thread of a block is a coroutine.
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
extern "C" int printf(const char*, ...);
extern "C" int fflush(void*);

#define __global__
#define __device__
#define __constant__
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __shared__ static

struct { unsigned x, y; } threadIdx, blockIdx, blockDim;
const int warpSize = 32;

namespace host {
const unsigned MAX_THREADS = 128;
ucontext_t scheduler, threads[MAX_THREADS];
char stacks[MAX_THREADS][1 << 18];
unsigned running, thread;
uint64_t mailboxes[MAX_THREADS];
void (*kernel)();

// Runs a program in a process of its own, and ends its line with how that went. Waiting for a busy machine is not timed.
void runApart(void (*program)(), long milliseconds) {
  if (fork() == 0) {
    itimerval timer = {{}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
    program();
    fflush(nullptr);
    _exit(0);
  }
  int status;
  wait(&status);
  printf("%s\n", status == 0 ? "ended" : WTERMSIG(status) == SIGVTALRM ? "slow" : "crashed");
  fflush(nullptr);
}

template <int length> struct Buffer {
  alignas(16) unsigned words[length];
  template <class T> operator T*() { return (T*)words; }
  void print() {
    for (unsigned word : words) printf("%u ", word);
    printf(";");
  }
};

void launch(unsigned blocks, unsigned width, unsigned height, void (*body)()) {
  unsigned size = width * height;
  blockDim = {width, height};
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
        thread = t;
        threadIdx = {t % width, t / width};
        swapcontext(&scheduler, &threads[t]);
        ended[t] = running < before;
      }
  }
}
}

void __syncthreads() { swapcontext(&host::threads[host::thread], &host::scheduler); }
void __threadfence() {}

// What `read` makes of the values of all threads. Only where the whole block comes together.
template <class Read> uint64_t exchange(uint64_t value, Read read) {
  host::mailboxes[host::thread] = value;
  __syncthreads();
  value = read(host::mailboxes, host::thread);
  __syncthreads();
  return value;
}
template <class T> T shuffle(T value, unsigned from) { return exchange(value, [=](auto all, int) { return all[from]; }); }
template <class T> T __shfl_xor(T value, int lanes) { return shuffle(value, host::thread ^ lanes); }
template <class T> T __shfl(T value, int lane, int width) { return shuffle(value, host::thread / width * width + lane); }
template <class T> T __shfl_up(T value, int by, int width) {
  return shuffle(value, host::thread - (host::thread % width >= by ? by : 0));
}
template <class T> T __shfl_down(T value, int by, int width) {
  return shuffle(value, host::thread + (host::thread % width + by < width ? by : 0));
}
uint64_t __ballot(bool vote) {
  return exchange(vote, [](auto all, int self) {
    uint64_t votes = 0;
    for (int lane = 0; lane < warpSize; lane++) votes |= (all[self / warpSize * warpSize + lane] & 1) << lane;
    return votes;
  });
}
int __syncthreads_count(bool vote) {
  return exchange(vote, [](auto all, int) {
    int count = 0;
    for (unsigned t = 0; t < blockDim.x * blockDim.y; t++) count += all[t];
    return count;
  });
}

unsigned atomicExch(unsigned* to, unsigned value) { unsigned old = *to; *to = value; return old; }
unsigned atomicAdd(unsigned* to, unsigned value) { return atomicExch(to, *to + value); }
unsigned atomicSub(unsigned* to, unsigned value) { return atomicExch(to, *to - value); }
unsigned atomicXor(unsigned* to, unsigned value) { return atomicExch(to, *to ^ value); }
unsigned atomicMax(unsigned* to, unsigned value) { return atomicExch(to, value > *to ? value : *to); }
unsigned atomicMin(unsigned* to, unsigned value) { return atomicExch(to, value < *to ? value : *to); }
unsigned atomicInc(unsigned* to, unsigned limit) { return atomicExch(to, *to >= limit ? 0 : *to + 1); }
unsigned atomicCAS(unsigned* to, unsigned old, unsigned value) { return atomicExch(to, *to == old ? value : *to); }

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
int __popc(unsigned x) { return __builtin_popcount(x); }
int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
int __clz(int x) { return x ? __builtin_clz(x) : 32; }
int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
int __ffs(int x) { return __builtin_ffs(x); }
unsigned __umulhi(unsigned a, unsigned b) { return (uint64_t)a * b >> 32; }
int __mulhi(int a, int b) { return (int64_t)a * b >> 32; }
unsigned long long __umul64hi(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }
long long __mul64hi(int64_t a, int64_t b) { return (__int128)a * b >> 64; }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __mul24(unsigned a, unsigned b) { return (int64_t)(int(a << 8) >> 8) * (int(b << 8) >> 8); }
unsigned __funnelshift_l(unsigned low, uint64_t high, unsigned by) { return (high << 32 | low) << by % 32 >> 32; }
unsigned __funnelshift_r(unsigned low, uint64_t high, unsigned by) { return (high << 32 | low) >> by % 32; }
unsigned __brev(unsigned x) {
  unsigned result = 0;
  for (int bit = 0; bit < 32; bit++) result |= (x >> bit & 1) << (31 - bit);
  return result;
}
unsigned __byte_perm(unsigned low, uint64_t high, unsigned choices) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; byte++) result |= ((high << 32 | low) >> 8 * (choices >> 4 * byte & 7) & 255) << 8 * byte;
  return result;
}
unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
float fabsf(float x) { return __builtin_fabsf(x); }
float sqrtf(float x) { return __builtin_sqrtf(x); }
