// The kernels that the cost model for private arrays is checked against. Each does one indexed access a round to an array
// of N words. Compile `Own` with --arrays memory and with --arrays registers; `Interleaved` is what `auto` makes of an
// array in shared memory. For example: --kernel 'rounds<Own, 16, 128, Update>'.

template <int N, int Threads> struct Own {
  unsigned cell[N];
  __device__ unsigned& operator[](unsigned index) { return cell[index]; }
};

template <int N, int Threads> struct Interleaved {
  __device__ unsigned& operator[](unsigned index) {
    __shared__ unsigned cell[N][Threads];
    return cell[index][threadIdx.x];
  }
};

enum Pattern {
  Lookup,   // each lane reads its own index
  Update,   // each lane reads and writes its own index
  Sweep,    // all lanes read and write the same index
  Streamed, // as Update, with the index loaded from global memory, whose latency occupancy has to hide
};

template <template <int, int> class Array, int N, int Threads, Pattern pattern>
__global__ void __launch_bounds__(Threads) rounds(const unsigned* in, unsigned* out, int count) {
  unsigned thread = blockIdx.x * Threads + threadIdx.x, threads = gridDim.x * Threads;
  unsigned state = in[thread], sum = 0;
  Array<N, Threads> array;
#pragma unroll
  for (int k = 0; k < N; k++) array[k] = state + k;
#pragma unroll 1
  for (int round = 0; round < count; round++) {
    state = pattern == Streamed ? in[round * threads + thread] : state * 1664525u + 1013904223u;
    unsigned index = __umulhi(pattern == Sweep ? round * 2654435761u : state, N);
    sum += pattern == Lookup ? array[index] : array[index] += state;
  }
  out[thread] = sum;
}
