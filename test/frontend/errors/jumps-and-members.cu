struct Guard { __device__ ~Guard() {} };
struct Fixed { const int v; };
template <int N> struct Sized {};
__device__ int gap(int a = 1, int b) { return a + b; }
__global__ void k(int* out, Fixed* fixed) {
  switch (*out) { case 0: Guard guard; case 1: break; }
  fixed[0] = fixed[1];
  Sized<1.5> sized;
  *out = gap();
}
