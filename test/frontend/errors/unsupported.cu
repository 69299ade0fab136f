#include <mystery/library.h>
struct Shape { __device__ virtual int sides() { return 0; } };
struct HoldsHostData { mystery::Handle handle; int count; };
typedef float Lanes __attribute__((vector_size(16)));
__device__ int variadic(int first, ...) { return first; }
__global__ void k(int* out, Shape* shape, HoldsHostData* data) {
  out[0] = shape->sides();
  out[1] = data->count;
  Lanes lanes;
  __int128 wide;
  out[2] = variadic(1, 2) + L'a';
  int Shape::*member;
  out[3] = 2_km;
  throw 1;
  try {} catch (...) {}
}
