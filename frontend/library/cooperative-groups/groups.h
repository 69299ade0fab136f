// Cooperative groups whose size only the launch or the run decides: the grid, the block, and any lanes of one warp.

namespace cooperative_groups {
// What a function that takes "some group" sees of a block, a tile or a coalesced group.
class thread_group {
public:
  // No lanes stands for the whole block.
  __hiplet::lane_mask __lanes;

  explicit thread_group(__hiplet::lane_mask lanes) : __lanes(lanes) {}

  unsigned long long size() const { return __lanes ? __hiplet::set_bits(__lanes) : __hiplet::threads_in_block(); }
  unsigned long long num_threads() const { return size(); }
  unsigned long long thread_rank() const {
    return __lanes ? __hiplet::set_bits(__lanes & __hiplet::lanes_below()) : __hiplet::rank_in_block();
  }
  void sync() const {
    if (__lanes) __syncwarp(__lanes);
    else __syncthreads();
  }
};

class thread_block : public thread_group {
public:
  struct arrival_token {};

  thread_block() : thread_group(0) {}

  static void sync() { __syncthreads(); }
  static arrival_token barrier_arrive() { return {}; }
  static void barrier_wait(arrival_token&&) { __syncthreads(); }
  static unsigned size() { return __hiplet::threads_in_block(); }
  static unsigned num_threads() { return size(); }
  static unsigned thread_rank() { return __hiplet::rank_in_block(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

// Tiles of several warps bring their own shared memory, so this needs no room.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize> thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) { return {}; }

class grid_group {
public:
  static unsigned long long num_blocks() { return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z); }
  static unsigned long long block_rank() {
    return (unsigned long long)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long size() { return num_blocks() * __hiplet::threads_in_block(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_rank() * __hiplet::threads_in_block() + __hiplet::rank_in_block();
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_threads() { return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z}; }
  static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

  // For a cooperative launch, NVIDIA's driver puts the address of a workspace in two registers.
  static unsigned* __workspace() {
    if constexpr (__hiplet_ptx) {
      unsigned high, low;
      asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
      return (unsigned*)((unsigned long long)high << 32 | low);
    } else {
      return __hiplet::no_cooperative_launch();
    }
  }

  static bool is_valid() { return __workspace() != nullptr; }

  // The workspace's second word is the barrier. The blocks' arrivals add up to 2^31, so the last one flips its top
  // bit and leaves the rest as it was.
  static void sync() {
    if (!is_valid()) __trap();
    unsigned* barrier = __workspace() + 1;
    __syncthreads();
    if (__hiplet::rank_in_block() == 0) {
      __threadfence();
      unsigned before = atomicAdd(barrier, block_rank() == 0 ? 0x80000001u - (unsigned)num_blocks() : 1u);
      while (((*(volatile unsigned*)barrier ^ before) & 0x80000000u) == 0) {}
      __threadfence();
    }
    __syncthreads();
  }
};

grid_group this_grid() { return {}; }

class coalesced_group : public thread_group {
  unsigned __meta_rank, __meta_size;

  // Keeps, of a mask over the warp, the bits of the members, closed up.
  __hiplet::lane_mask __by_rank(__hiplet::lane_mask mask) const {
    __hiplet::lane_mask packed = 0, bit = 1;
    for (__hiplet::lane_mask rest = __lanes; rest; rest &= rest - 1, bit <<= 1) {
      if (mask & rest & -rest) packed |= bit;
    }
    return packed;
  }

public:
  explicit coalesced_group(__hiplet::lane_mask lanes, unsigned meta_rank = 0, unsigned meta_size = 1)
      : thread_group(lanes), __meta_rank(meta_rank), __meta_size(meta_size) {}

  void sync() const { __syncwarp(__lanes); }
  unsigned size() const { return __hiplet::set_bits(__lanes); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __hiplet::set_bits(__lanes & __hiplet::lanes_below()); }
  unsigned meta_group_rank() const { return __meta_rank; }
  unsigned meta_group_size() const { return __meta_size; }

  template <class T> T shfl(T value, unsigned rank) const {
    return __hiplet::shuffle_index(__lanes, value, __hiplet::nth_lane(__lanes, rank));
  }
  template <class T> T shfl_down(T value, unsigned distance) const {
    return shfl(value, thread_rank() + (thread_rank() + distance < size() ? distance : 0));
  }
  template <class T> T shfl_up(T value, unsigned distance) const {
    return shfl(value, thread_rank() - (thread_rank() >= distance ? distance : 0));
  }

  int any(int predicate) const { return __any_sync(__lanes, predicate); }
  int all(int predicate) const { return __all_sync(__lanes, predicate); }
  __hiplet::lane_mask ballot(int predicate) const { return __by_rank(__ballot_sync(__lanes, predicate)); }
  template <class T> __hiplet::lane_mask match_any(T value) const {
    return __by_rank(__match_any_sync(__lanes, value));
  }
  template <class T> __hiplet::lane_mask match_all(T value, int& all_match) const {
    return __by_rank(__match_all_sync(__lanes, value, &all_match));
  }

  template <class T, class Operation> T __reduce(T value, Operation operation) const {
    if constexpr (__hiplet::reduces_at_once<T, Operation>) return __hiplet::reduce_at_once(__lanes, value, operation);
    else return __hiplet::reduce_lanes(__lanes, value, operation);
  }
  template <class T, class Operation> T __scan(T value, Operation operation) const {
    return __hiplet::scan_lanes(__lanes, value, operation);
  }
};

coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  unsigned tile = parent.thread_rank() / size;
  return coalesced_group(__match_any_sync(parent.__lanes, tile), tile, (parent.size() + size - 1) / size);
}

thread_group tiled_partition(const thread_group& parent, unsigned size) {
  if (parent.__lanes) return tiled_partition(coalesced_group(parent.__lanes), size);
  if (size > warpSize) __trap();
  unsigned first = __hiplet::rank_in_block() & -size;
  return thread_group(__hiplet::first_lanes(min(size, __hiplet::threads_in_block() - first)) << first % warpSize);
}

template <class Group, class Label> coalesced_group labeled_partition(const Group& parent, Label label) {
  __hiplet::lane_mask lanes = __match_any_sync(parent.__lanes, label);
  int leader = __hiplet::lowest_lane(lanes);
  __hiplet::lane_mask leaders = __ballot_sync(parent.__lanes, __hiplet::lane_id() == leader);
  unsigned rank = __hiplet::set_bits(leaders & ((__hiplet::lane_mask(1) << leader) - 1));
  return coalesced_group(lanes, rank, __hiplet::set_bits(leaders));
}

template <class Group> coalesced_group binary_partition(const Group& parent, bool side) {
  // A vote for each side leaves out the lanes that have exited.
  __hiplet::lane_mask trues = __ballot_sync(parent.__lanes, side), falses = __ballot_sync(parent.__lanes, !side);
  if (trues == 0 || falses == 0) return coalesced_group(trues | falses);
  return coalesced_group(side ? trues : falses, side, 2);
}

template <class Group> void sync(const Group& group) { group.sync(); }
template <class Group> void synchronize(const Group& group) { group.sync(); }
template <class Group> auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group& group) { return group.size(); }
}

namespace __hiplet {
unsigned* no_cooperative_launch() __attribute__((unavailable("synchronising the whole grid needs an NVIDIA GPU")));

int nth_lane(lane_mask lanes, unsigned rank) {
  if (lanes == whole_warp) return rank;
  for (; rank > 0; rank--) lanes &= lanes - 1;
  return lowest_lane(lanes);
}
}
