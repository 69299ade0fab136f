__device__ int twice() { return 1; }
__device__ int twice() { return 2; }
int read_input();
__device__ int dynamic = read_input();
static_assert(sizeof(long) == 4, "written for another machine");
__global__ void k(int* out, int n) {
  int a, a;
  __shared__ int start = 0;
  constexpr int late = n;
  auto unknown;
  unsigned float odd;
  switch (n) { case 1: case 1: break; }
  break;
  goto nowhere;
}
