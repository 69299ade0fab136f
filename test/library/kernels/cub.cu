#include <cassert>
#include <cub/cub.cuh>

__device__ int triangle(int n) { return n * (n + 1) / 2; }

// Associative but not commutative, so it shows operands that were swapped.
struct Run {
  int first, last;
};
struct Join {
  __device__ Run operator()(Run a, Run b) const { return {a.first, b.last}; }
};

__global__ void __launch_bounds__(64) warps() {
  __shared__ cub::WarpReduce<int, 8>::TempStorage reducing[8];
  __shared__ cub::WarpScan<int, 16>::TempStorage scanning[4];
  int lane = threadIdx.x % 8, rank = threadIdx.x % 16, prefix, total;
  cub::WarpReduce<int, 8> reducer(reducing[threadIdx.x / 8]);
  int sum = reducer.Sum(lane), of_five = reducer.Sum(lane, 5), segment = reducer.HeadSegmentedSum(lane, lane % 3 == 0);
  if (lane == 0) assert(sum == 28 && of_five == 10);
  if (lane % 3 == 0) assert(segment == (lane == 6 ? 13 : 3 * lane + 3));

  cub::WarpScan<int, 16> scanner(scanning[threadIdx.x / 16]);
  scanner.InclusiveSum(rank, prefix);
  assert(prefix == triangle(rank));
  scanner.ExclusiveSum(rank + 1, prefix, total);
  assert(prefix == triangle(rank) && total == triangle(16));
  scanner.ExclusiveScan(rank, prefix, 5, cuda::maximum<>());
  assert(prefix == max(5, rank - 1));
}

template <int Threads> __device__ void reduce() {
  typedef cub::BlockReduce<int, Threads> Reduce;
  __shared__ typename Reduce::TempStorage storage;
  int rank = threadIdx.x, items[2] = {rank, 1};
  int sum = Reduce(storage).Sum(rank);
  __syncthreads();
  int of_some = Reduce(storage).Sum(rank, Threads - 11);
  __syncthreads();
  int of_items = Reduce(storage).Sum(items);
  Run run = cub::BlockReduce<Run, Threads>().Reduce(Run{rank, rank}, Join());
  typedef cub::KeyValuePair<int, float> Entry;
  Entry best = cub::BlockReduce<Entry, Threads>().Reduce(Entry(rank, rank % 7), cub::ArgMax());
  if (rank != 0) return;
  assert(sum == triangle(Threads - 1) && of_some == triangle(Threads - 12) && of_items == sum + Threads);
  assert(run.first == 0 && run.last == Threads - 1 && best.key == 6 && best.value == 6);
}

__global__ void __launch_bounds__(128) reduce_whole_warps() { reduce<128>(); }
__global__ void __launch_bounds__(100) reduce_ragged() { reduce<100>(); }
__global__ void __launch_bounds__(20) reduce_small() { reduce<20>(); }

struct Carry {
  int sum;
  __device__ int operator()(int total) { return (sum += total) - total; }
};

template <int Threads> __device__ void scan() {
  typedef cub::BlockScan<int, Threads> Scan;
  __shared__ typename Scan::TempStorage storage;
  int rank = threadIdx.x, prefix, total;
  Scan(storage).InclusiveSum(rank, prefix, total);
  assert(prefix == triangle(rank) && total == triangle(Threads - 1));
  __syncthreads();
  Scan(storage).ExclusiveScan(rank, prefix, 9, cuda::maximum<>());
  assert(prefix == max(9, rank - 1));

  Carry carry{1000};
  for (int round = 0; round < 2; round++) {
    int items[3] = {1, 1, 1};
    __syncthreads();
    Scan(storage).ExclusiveSum(items, items, carry);
    assert(items[0] == 1000 + 3 * (round * Threads + rank) && items[2] == items[0] + 2);
  }

  Run run;
  cub::BlockScan<Run, Threads>().InclusiveScan(Run{rank, rank}, run, Join());
  assert(run.first == 0 && run.last == rank);
}

__global__ void __launch_bounds__(128) scan_whole_warps() { scan<128>(); }
__global__ void __launch_bounds__(100) scan_ragged() { scan<100>(); }

__device__ int tile[256];

__global__ void __launch_bounds__(64) movement() {
  typedef cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE> Load;
  typedef cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_TRANSPOSE> Store;
  __shared__ union {
    Load::TempStorage load;
    Store::TempStorage store;
  } storage;
  int rank = threadIdx.x, items[4] = {4 * rank, 4 * rank + 1, 4 * rank + 2, 4 * rank + 3};
  Store(storage.store).Store(tile, items);
  __syncthreads();
  assert(tile[rank] == rank && tile[255 - rank] == 255 - rank);
  Load(storage.load).Load(tile, items, 201, -1);
  assert(items[0] == (rank <= 50 ? 4 * rank : -1) && items[1] == (rank < 50 ? 4 * rank + 1 : -1));

  cub::LoadDirectStriped<64>(rank, tile, items);
  assert(items[2] == 128 + rank);
  cub::BlockExchange<int, 64, 4>().StripedToBlocked(items, items);
  assert(items[2] == 4 * rank + 2);
  cub::BlockAdjacentDifference<int, 64>().SubtractRight(items, items, cuda::std::minus<>());
  assert(items[0] == -1 && items[3] == (rank == 63 ? 255 : -1));
}

__global__ void __launch_bounds__(64) inclusive_scans_with_a_start() {
  __shared__ cub::WarpScan<int, 32>::TempStorage storage[2];
  int rank = threadIdx.x, ones[2] = {1, 1}, count;
  cub::WarpScan<int, 32>(storage[rank / 32]).InclusiveScan(1, count, 100, cuda::std::plus<>());
  cub::BlockScan<int, 64>().InclusiveScan(ones, ones, 100, cuda::std::plus<>());
  assert(count == 101 + rank % 32 && ones[1] == 102 + 2 * rank);
}

__global__ void __launch_bounds__(64) sorting() {
  int rank = threadIdx.x, origins[2] = {2 * rank, 2 * rank + 1};
  // Each of -32 to 31 twice, shuffled.
  float keys[2] = {origins[0] * 37 % 64 - 32.0f, origins[1] * 37 % 64 - 32.0f};
  cub::BlockRadixSort<float, 64, 2, int>().Sort(keys, origins);
  assert(keys[0] == rank - 32 && keys[1] == keys[0] && origins[0] * 37 % 64 == rank && origins[1] == origins[0] + 64);

  // Only bits 1 to 7 count.
  unsigned short words[2] = {(unsigned short)(rank * 0x402), (unsigned short)(rank * 2 + 129)};
  cub::BlockRadixSort<unsigned short, 64, 2>().SortDescendingBlockedToStriped(words, 1, 8);
  assert(words[0] == 255 - 2 * rank && words[1] == (63 - rank) * 0x402);
}
