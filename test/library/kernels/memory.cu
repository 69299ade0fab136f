#include <cassert>
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <new>

static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(short4) == 8 && alignof(char2) == 2);
static_assert(alignof(double2) == 16 && alignof(double4_16a) == 16 && alignof(ulonglong4_32a) == 32);

__device__ signed char bytes[2];
__device__ half halves[2];
__device__ double doubles[2];
__device__ float4 vectors[2];
__device__ half2 pairs[1];
__device__ const int4 table[1] = {{1, 2, 3, 4}};

__global__ void __launch_bounds__(1) cache_hints() {
  __stcs(&bytes[0], -3);
  __stcg(&halves[1], half(1.5f));
  __stwt(&doubles[1], 0.1);
  __stwb(&vectors[1], make_float4(1, 2, 3, 4));
  __stcg(&vectors[0], make_float4(5, 6, 7, 8));
  __threadfence();
  assert(__ldcg(&bytes[0]) == -3 && bytes[1] == 0 && __ldcs(&halves[1]) == half(1.5f) && __ldcv(&doubles[1]) == 0.1);
  assert(__ldca(&vectors[1]).w == 4 && __ldcg(&vectors[0]).y == 6 && __ldlu(&doubles[0]) == 0);
  assert(__ldg(&table[0]).z == 3 && __ldg(&pairs[0]) == half2(0, 0));
}

__global__ void __launch_bounds__(1) spaces() {
  __shared__ int shared;
  int own;
  assert(__isShared(&shared) && !__isShared(doubles) && __isGlobal(doubles) && __isLocal(&own) && !__isLocal(&shared));
}

struct Point {
  int x, y;
  __device__ Point(int x) : x(x), y(-x) {}
};

__global__ void __launch_bounds__(1) heap() {
  Point* points = (Point*)malloc(2 * sizeof(Point));
  new (points + 1) Point(4);
  assert(points[1].y == -4);
  free(points);
}

__global__ void __launch_bounds__(1) complex_numbers() {
  cuComplex product = cuCmulf(make_cuComplex(1, 2), cuConjf(make_cuComplex(3, 4)));
  assert(cuCrealf(product) == 11 && cuCimagf(product) == 2 &&
         fabsf(cuCabsf(make_cuComplex(3e30f, 4e30f)) - 5e30f) < 1e25f);
  cuDoubleComplex quotient = cuCdiv(make_cuDoubleComplex(11e200, 2e200), make_cuDoubleComplex(3e200, -4e200));
  assert(fabs(quotient.x - 1) < 1e-14 && fabs(quotient.y - 2) < 1e-14);
}
