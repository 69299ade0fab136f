// As much of a GPU as the generated kernels need, for g++. Each thread of a block is a coroutine.
#include <assert.h>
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
const unsigned MAX_THREADS = 96;
// A bit for each thread of the block.
typedef unsigned __int128 Threads;
Threads awaited[MAX_THREADS];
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

namespace host {
// Waits until all these threads have come, each naming the same ones.
void meet(Threads members) {
  awaited[thread] = members;
  bool isLast = true;
  for (unsigned t = 0; t < MAX_THREADS; t++) isLast &= !(members >> t & 1) || awaited[t] == members;
  for (unsigned t = 0; isLast && t < MAX_THREADS; t++)
    if (members >> t & 1) awaited[t] = 0;
  while (awaited[thread]) swapcontext(&threads[thread], &scheduler);
}

Threads block() { return (Threads(1) << blockDim.x * blockDim.y) - 1; }
Threads warp(unsigned mask) { return Threads(mask) << thread / warpSize * warpSize & block(); }

// Calls `visit` with each of these threads, and the value that it brought.
template <class Visit> void gather(Threads members, uint64_t value, Visit visit) {
  mailboxes[thread] = value;
  meet(members);
  for (unsigned t = 0; t < MAX_THREADS; t++)
    if (members >> t & 1) visit(t, mailboxes[t]);
  meet(members);
}

uint64_t shuffle(unsigned mask, uint64_t value, unsigned from) {
  gather(warp(mask), value, [&](unsigned t, uint64_t theirs) { if (t == from) value = theirs; });
  return value;
}
uint64_t sum(Threads members, uint64_t value) {
  uint64_t total = 0;
  gather(members, value, [&](unsigned, uint64_t theirs) { total += theirs; });
  return total;
}
}

void __syncthreads() { host::meet(host::block()); }
int __syncthreads_count(bool vote) { return host::sum(host::block(), vote); }
void __syncwarp(unsigned mask) { host::meet(host::warp(mask)); }
void __threadfence() {}

uint64_t __shfl_xor_sync(unsigned mask, uint64_t value, int lanes) { return host::shuffle(mask, value, host::thread ^ lanes); }
uint64_t __shfl_sync(unsigned mask, uint64_t value, int lane, int width) {
  return host::shuffle(mask, value, host::thread / width * width + lane);
}
uint64_t __shfl_up_sync(unsigned mask, uint64_t value, int by, int width) {
  return host::shuffle(mask, value, host::thread - (host::thread % width >= by ? by : 0));
}
uint64_t __shfl_down_sync(unsigned mask, uint64_t value, int by, int width) {
  return host::shuffle(mask, value, host::thread + (host::thread % width + by < width ? by : 0));
}
unsigned __ballot_sync(unsigned mask, bool vote) { return host::sum(host::warp(mask), unsigned(vote) << host::thread % warpSize); }
bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote); }
bool __all_sync(unsigned mask, bool vote) { return !__any_sync(mask, !vote); }
unsigned __match_any_sync(unsigned mask, uint64_t value) {
  unsigned alike = 0;
  host::gather(host::warp(mask), value, [&](unsigned t, uint64_t theirs) { alike |= unsigned(theirs == value) << t % warpSize; });
  return alike;
}
unsigned __reduce_add_sync(unsigned mask, unsigned value) { return host::sum(host::warp(mask), value); }
unsigned __reduce_max_sync(unsigned mask, unsigned value) {
  host::gather(host::warp(mask), value, [&](unsigned, uint64_t theirs) { if (theirs > value) value = theirs; });
  return value;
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

// A double holds the exact result, so each half is rounded once.
struct __half2 {
  _Float16 low, high;
  __half2(double low, double high) : low(low), high(high) {}
};
_Float16 __int2half_rn(int x) { return x; }
int __half2int_rz(_Float16 x) { return x; }
unsigned short __half_as_ushort(_Float16 x) { return __builtin_bit_cast(unsigned short, x); }
_Float16 __low2half(__half2 a) { return a.low; }
_Float16 __high2half(__half2 a) { return a.high; }
__half2 __halves2half2(double low, double high) { return {low, high}; }
__half2 __half2half2(double both) { return {both, both}; }
__half2 __lowhigh2highlow(__half2 a) { return {a.high, a.low}; }
__half2 __hneg2(__half2 a) { return {-a.low, -a.high}; }
__half2 __habs2(__half2 a) { return {fabsf(a.low), fabsf(a.high)}; }
__half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {(double)a.low * b.low + c.low, (double)a.high * b.high + c.high}; }
__half2 __hmul2_rn(__half2 a, __half2 b) { return __hfma2(a, b, {-0.0, -0.0}); }
__half2 __hadd2(__half2 a, __half2 b) { return __hfma2(a, {1, 1}, b); }
__half2 __hsub2(__half2 a, __half2 b) { return __hadd2(a, __hneg2(b)); }
