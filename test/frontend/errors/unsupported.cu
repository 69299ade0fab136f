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
