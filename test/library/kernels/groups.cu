#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ int triangle(int n) { return n * (n + 1) / 2; }

__device__ int sum_of_ranks(cg::thread_group group, int* scratch) {
  scratch[group.thread_rank()] = group.thread_rank();
  group.sync();
  int sum = 0;
  for (int rank = 0; rank < group.size(); rank++) sum += scratch[rank];
  cg::sync(group);
  return sum;
}

__global__ void __launch_bounds__(128) any_group() {
  __shared__ int scratch[128];
  cg::thread_block block = cg::this_thread_block();
  assert(sum_of_ranks(block, scratch) == triangle(127));
  assert(sum_of_ranks(cg::tiled_partition(block, 16), scratch + threadIdx.x / 16 * 16) == triangle(15));
  block.sync();
  assert(sum_of_ranks(cg::tiled_partition<4>(block), scratch + threadIdx.x / 4 * 4) == triangle(3));
  assert(cg::this_grid().size() == 128 && cg::this_grid().thread_rank() == threadIdx.x);
}

struct Span {
  short low, high;
  double weight;
};

__global__ void __launch_bounds__(128) tiles() {
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(cg::this_thread_block());
  int rank = tile.thread_rank(), first = threadIdx.x - rank;
  assert(rank == threadIdx.x % 8 && tile.meta_group_rank() == first / 8 && tile.meta_group_size() == 16);
  assert(tile.ballot(rank % 2) == 0xaa && tile.match_any(rank / 4) == (rank < 4 ? 0x0f : 0xf0));
  Span span = tile.shfl(Span{(short)threadIdx.x, 1, threadIdx.x * 0.5}, 3);
  assert(span.low == first + 3 && span.high == 1 && span.weight == (first + 3) * 0.5);
  assert(cg::reduce(tile, (int)threadIdx.x, cg::less<int>()) == first);
  assert(cg::reduce(tile, rank + 1.0, [](double a, double b) { return a * b; }) == 40320);
  assert(cg::inclusive_scan(tile, rank) == triangle(rank) && cg::exclusive_scan(tile, rank + 1) == triangle(rank));
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  assert(cg::reduce(warp, (int)warp.thread_rank(), cg::plus<int>()) == triangle(31));
}

__global__ void __launch_bounds__(256) tiles_of_warps() {
  __shared__ cg::block_tile_memory<256> memory;
  auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
  int first = threadIdx.x / 128 * 128;
  assert(cg::reduce(tile, (int)threadIdx.x, cg::plus<int>()) == first * 128 + triangle(127));
  assert(tile.shfl(threadIdx.x, 100) == first + 100 && tile.any(threadIdx.x == 200) == (first == 128));
  int rank = tile.thread_rank();
  assert(cg::inclusive_scan(tile, rank) == triangle(rank) && cg::exclusive_scan(tile, rank + 1) == triangle(rank));
  assert(cg::inclusive_scan(tile, (int)threadIdx.x, [](int, int earlier) { return earlier; }) == first);
}

__global__ void __launch_bounds__(64) coalesced() {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  int lane = tile.thread_rank(), label = lane % 3;
  cg::coalesced_group group = cg::labeled_partition(tile, label);
  int rank = group.thread_rank(), size = label == 2 ? 10 : 11;
  assert(rank == lane / 3 && group.size() == size);
  assert(group.shfl(lane, 2) == 6 + label && group.shfl_up(lane, 1) == (rank == 0 ? lane : lane - 3));
  assert(group.ballot(rank == 1 || rank == 4) == 18 && group.all(lane % 3 == label));
  assert(cg::reduce(group, rank, cg::plus<int>()) == triangle(size - 1) &&
         cg::inclusive_scan(group, rank) == triangle(rank));

  cg::coalesced_group four = cg::tiled_partition(group, 4);
  assert(four.thread_rank() == rank % 4 && four.size() == (rank < 8 ? 4 : size - 8));
  assert(cg::binary_partition(tile, lane < 5).size() == (lane < 5 ? 5 : 27));
}

// As in the last round of a loop over an array whose length is no multiple of 32.
__global__ void __launch_bounds__(32) reduction_after_lanes_have_left() {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  int lane = tile.thread_rank();
  if (lane < 5) assert(cg::reduce(cg::binary_partition(tile, lane & 1), lane, cg::plus<int>()) == (lane & 1 ? 4 : 6));
}

__device__ int numbers[100];

__global__ void __launch_bounds__(64) copies() {
  __shared__ int staged[100];
  cg::thread_block block = cg::this_thread_block();
  for (int index = threadIdx.x; index < 100; index += 64) numbers[index] = index, staged[index] = -1;
  block.sync();
  cg::memcpy_async(block, staged, numbers, 90 * sizeof(int));
  cg::wait(block);
  assert(staged[89 - threadIdx.x] == 89 - threadIdx.x && staged[90] == -1);
}

__global__ void __launch_bounds__(16) scans_pass_the_later_values_first() {
  auto second = [](int, int b) { return b; };
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int rank = threadIdx.x;
  assert(cg::inclusive_scan(tile, rank, second) == rank / 8 * 8);
  auto alike = cg::binary_partition(tile, rank & 1);
  assert(cg::inclusive_scan(alike, rank, second) == (rank & 9));
}
