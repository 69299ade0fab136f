#include <mystery/library.h>
struct Shape { __device__ virtual int sides() { return 0; } };
struct HoldsHostData { mystery::Handle handle; int count; };
typedef float Lanes __attribute__((vector_size(16)));
__device__ int variadic(int first, ...) { return first; }
__global__ void k(int* out, Shape* shape, HoldsHostData* data) {
  out[0] = shape->sides();
  out[1] = data->count;
  Lanes lanes;
  out[0] = sizeof(typeid(out[1]));
  out[2] = variadic(1, 2) + *L"wide";
  out[0] = (dynamic_cast<Shape*>(shape) != nullptr);
  switch (*out) { case 0 ... 5000: break; }
  throw 1;
  try {} catch (...) {}
}
using Quad __attribute__((ext_vector_type(4))) = float;
enum alignas(8) Spaced { spaced };
struct Guard { __device__ ~Guard() {} };
__global__ void lifetimes(int which) {
  Quad quad;
  Spaced space;
  int (*count)() = [] { static int calls; return ++calls; };
  const Guard& guard = which ? (const Guard&)Guard() : (const Guard&)Guard();
}
template <class T> struct alignas(16) AlignedEarly;
template <class T> struct AlignedEarly { T value; };
__global__ void specializations(int* out) {
  out[0] = sizeof(AlignedEarly<int>);
}

template <class T> __device__ auto identify(T value, int) -> decltype(dynamic_cast<void*>(value)) { return value; }
template <class T> __device__ void* identify(T, long) { return nullptr; }
__global__ void substitution(void** out) { *out = identify(out, 0); }
__device__ float negativeNan = -NAN;
