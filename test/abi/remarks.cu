struct Filter { int taps; float weight[64]; };
__device__ const float* kept;

__global__ void clamped(Filter filter, float* out, int n) {
  filter.taps = min(filter.taps, n);
  *out = filter.weight[filter.taps];
}

__global__ void written(Filter filter, float* out, int n) {
  for (int k = 0; k < n; k++) filter.weight[k] = 0;
  *out = filter.weight[filter.taps];
}

__global__ void escaping(Filter filter) {
  kept = filter.weight;
}

template <int N> __device__ int tally(const int* in, int n) {
  int bins[N] = {};
  for (int k = 0; k < n; k++) bins[in[k]]++;
  return bins[n];
}

__global__ void __launch_bounds__(128) bounded(int* data, int n) { *data = tally<32>(data, n); }
__global__ void unbounded(int* data, int n) { *data = tally<48>(data, n); }
__global__ void __launch_bounds__(32) huge(int* data, int n) { *data = tally<1000>(data, n); }

__global__ void __launch_bounds__(128) dynamic(int n) {
  extern __shared__ int tile[];
  tile[0] = tally<48>(tile, n);
}

__global__ void chosen(int* data, int n) {
  __shared__ int tile[64];
  int* target = n > 64 ? data : tile;
  atomicAdd(target + threadIdx.x, 1);
}

__global__ void published(int** table, int n) {
  __shared__ int tile[64];
  table[0] = tile;
  *table[n] = 1;
}

__device__ void clear(int* cell) { *cell = 0; }
__device__ void set(int* cell) { *cell = 1; }
__global__ void indirect(int* data, int n) { __shared__ int own; (n ? set : clear)(n > 1 ? data : &own); }

__global__ void printing(int n) { printf("%d\n", n); }

__global__ void optional(int* data, int n) { __shared__ char text[8]; if (char* p = n ? text - n : nullptr) p[*data] = 0; }
