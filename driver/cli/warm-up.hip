// The command compiles this before it saves its bytecode. V8 keeps only functions that have run, so the file uses what
// programs commonly do: it is never launched, and computes nothing of use.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <hip/hip_runtime.h>
#include <stdint.h>
#include <stdio.h>

#include <algorithm>
#include <cfloat>
#include <limits>
#include <type_traits>
#include <vector>

#define TILE 16
#define JOIN(a, b) a##b
#define CHECK(call, ...) \
  do { if ((call) != 0) printf("%s:%d: %s\n", __FILE__, __LINE__, #call, ##__VA_ARGS__); } while (0)
#if defined(TILE) && TILE * 2 >= 8 && (!defined(OTHER) || OTHER == 1 || OTHER < 0)
typedef float Real;
#elif 0
#else
#endif
#ifndef ROUNDS
#define ROUNDS (1 << 2)
#endif
#undef OTHER

namespace cg = cooperative_groups;
using std::size_t;
using namespace std;

namespace shapes {
enum class Mode : char { Sum, Top = 4 };
enum { LANES = 32 };
constexpr int power(int base, int n) { return n == 0 ? 1 : base * power(base, n - 1); }
static_assert(power(2, 5) == LANES && sizeof(Real) == 4, "");

struct Vector {
  float x, y, z;
  Vector() = default;
  __host__ __device__ explicit Vector(float x, float y = 0, float z = 0) : x(x), y(y), z(z) {}
  __device__ Vector operator+(const Vector& o) const { return Vector(x + o.x, y + o.y, z + o.z); }
  __device__ Vector& operator*=(float s) { x *= s, y *= s, z *= s; return *this; }
  __device__ float operator[](int i) const { return (&x)[i]; }
  __device__ operator bool() const { return this->x != 0; }
};
class Sphere : public Vector {
 public:
  static constexpr double SCALE = 0.5;
  int id = 0;
  union { int bits; float radius; };
};
template <typename T, int N> struct alignas(16) Pack { using Item = T; T items[N]; };
template <typename T> struct Traits { static const int size = sizeof(T); };
template <> struct Traits<double> { static const int size = 2; };
template <typename T> struct Traits<T*> : Traits<T> {};
}  // namespace shapes
using namespace shapes;

typedef struct { const float* inputs[8]; int sizes[8]; float weights[24]; Sphere sphere; Mode mode; } Job;

__constant__ float coefficients[4] = {1.0f, -2.5f, 3e-2f, 4};
__device__ unsigned counter = 0;
static __device__ const uint8_t TABLE[2][4] = {{1, 2, 3, 4}, {'a', 0x10, 7, 8}};

template <typename T, typename F, typename = typename std::enable_if<std::is_arithmetic<T>::value>::type>
__device__ __forceinline__ T across(T value, F combine) {
#pragma unroll
  for (int step = LANES / 2; step > 0; step >>= 1) value = combine(value, __shfl_xor_sync(0xffffffffu, value, step));
  return value;
}
template <typename... Ts> __device__ inline auto total(Ts... values) { return (values + ...); }
__device__ __noinline__ float lookUp(const Job& job, int i, float* out) { return *out = job.weights[i % 24]; }
static inline __device__ void exchange(float& a, float& b) { float old = a; a = b; b = old; }

template <typename T, int N, bool Scaled>
__global__ void __launch_bounds__(256) rows(T* __restrict__ out, const T* __restrict__ in, size_t width) {
  extern __shared__ float partial[];
  auto block = cg::this_thread_block();
  const T* row = in + blockIdx.x * width;
  T top = std::numeric_limits<T>::lowest();
  for (size_t i = threadIdx.x; i < width; i += blockDim.x) top = fmaxf(top, __ldg(&row[i]));
  top = across(top, [&](T a, T b) -> T { return a > b ? a : b; });
  if (block.thread_rank() % warpSize == 0) partial[threadIdx.x / 32] = top;
  block.sync();
  auto pack = *reinterpret_cast<const Pack<T, N>*>(row);
  for (auto& item : pack.items) item = expf(item - partial[0]) / sqrtf(static_cast<float>(Traits<T*>::size));
  if constexpr (Scaled) pack.items[0] *= total(1, 2.0f, top);
  ((Pack<T, N>*)out)[threadIdx.x] = pack;
}

extern "C" __global__ void product(const Real* a, const Real* b, Real* c, int n, __half* halves, double* sums) {
  __shared__ Real left[TILE][TILE + 1], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * blockDim.x + x;
  if (row >= n || column >= n) return;
  Real sum = 0;
  for (int k = 0; k < n; k += TILE) {
    left[y][x] = k + x < n ? a[row * n + k + x] : 0.0f;
    right[y][x] = b[(k + y) * n + column];
    __syncthreads();
    for (int i = 0; i < TILE; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  for (int k = 0; k < n; k++) sum -= a[row * n + k] * b[k * n + column];
  float4 four = make_float4(sum, -sum, sinf(sum), logf(fabsf(sum)));
  reinterpret_cast<float4*>(c)[row] = four;
  halves[row] = __float2half(__half2float(halves[column]) * 2);
  sums[row] = sqrt(sums[column] / 3.0) + min(row / n, column % n) + (long long)sum;
}

__global__ void gather(Job job, float* out, uint64_t seed, volatile int* flag, unsigned short n) {
  const unsigned i = (blockIdx.x * blockDim.x + threadIdx.x) % gridDim.x;
  float best[8] = {0}, JOIN(st, ack)[64];
  int bins[16] = {}, depth = 0;
  bool found = false;
  while (depth < n && !found) {
    float value = job.inputs[i & 7][job.sizes[depth % 7]] * coefficients[depth & 3];
    if (value < FLT_EPSILON) { depth += 2; continue; } else if (value > 9) break;
    for (int k = 7; k > 0; k--) if (best[k] > best[k - 1]) exchange(best[k], best[k - 1]);
    bins[(int)value & 15]++;
    best[depth & 7] = stack[depth++] = value;
    found |= value == job.sphere.radius;
  }
  int round{ROUNDS};
#ifdef __NVCC__
  asm volatile("add.s32 %0, %1, 1;" : "=r"(depth) : "r"(__float_as_int(best[0])));
#endif
  do seed = (seed << 13 | seed >> 51) ^ (seed * 0x9e3779b97f4a7c15ULL + ~TABLE[i & 1][seed % 3]); while (--round);
  Vector v = job.sphere + Vector(best[i % 8], stack[i & 63]);
  switch (job.mode) {
    case Mode::Sum: v *= Sphere::SCALE; break;
    case Mode::Top: atomicAdd(&out[0], v ? v[1] : lookUp(job, i, out));
    default: atomicMax(&counter, __popc(seed) + bins[i & 15]);
  }
  if (*flag && out != nullptr) out[i] = v.x;
}

int main(int argc, char** argv) {
  std::vector<float> host(1024);
  const int blocks = 4;
  float *in = NULL, *out;
  dim3 grid(blocks, 1);
  CHECK(hipMalloc((void**)&in, host.size() * sizeof(float)));
  for (int i = 0; i < argc; i++) rows<float, 4, true><<<grid, 256, 128>>>(out, in, host.size());
  return 0;
}
