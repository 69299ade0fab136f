int on_host(int v) { return v; }
int host_counter;
__device__ int either(long v) { return 1; }
__device__ int either(float v) { return 2; }
__device__ int two(int a, int b) { return a + b; }
__device__ int elsewhere(int v);
__device__ void removed(double) = delete;
struct Declared { static const int only; };
__global__ void other(int* out) {}
__global__ void k(int* out) {
  out[0] = on_host(1) + host_counter + elsewhere(2);
  out[1] = either(1);
  out[2] = two(1);
  out[3] = two(out, 1);
  out[4] = declared_below(1);
  removed(1.0);
  other(out);
  other<<<1, 1>>>(out);
  out(1);
  printf("%d", threadIdx);
  out[5] = Declared::only;
  return 1;
}
__device__ int declared_below(int v) { return; }
__global__ int returns_a_value() {}
