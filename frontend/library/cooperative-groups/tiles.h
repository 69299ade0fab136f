// Cooperative groups of a size known when compiling: aligned parts of a warp, and runs of whole warps.

namespace __hiplet {
template <unsigned Size> class tile_of_lanes : public cooperative_groups::thread_group {
  static unsigned __first() { return Size == warpSize ? 0 : lane_id() & -Size; }
  // Worked out again, not read from the base, so that it is a constant for a whole warp passed to any function.
  static lane_mask __mask() { return first_lanes(Size) << __first(); }

public:
  tile_of_lanes() : thread_group(__mask()) {}
  template <class Parent> static void __prepare(const Parent&) {}

  static void sync() { __syncwarp(__mask()); }
  static unsigned thread_rank() { return lane_id() % Size; }

  template <class T> T shfl(T value, int rank) const { return shuffle_index(__mask(), value, rank, Size); }
  template <class T> T shfl_up(T value, unsigned distance) const { return shuffle_up(__mask(), value, distance, Size); }
  template <class T> T shfl_down(T value, unsigned distance) const {
    return shuffle_down(__mask(), value, distance, Size);
  }
  template <class T> T shfl_xor(T value, unsigned bits) const { return shuffle_xor(__mask(), value, bits, Size); }

  int any(int predicate) const { return __any_sync(__mask(), predicate); }
  int all(int predicate) const { return __all_sync(__mask(), predicate); }
  lane_mask ballot(int predicate) const { return (__ballot_sync(__mask(), predicate) & __mask()) >> __first(); }
  template <class T> lane_mask match_any(T value) const { return __match_any_sync(__mask(), value) >> __first(); }
  template <class T> lane_mask match_all(T value, int& all_match) const {
    return __match_all_sync(__mask(), value, &all_match) >> __first();
  }

  template <class T, class Operation> T __reduce(T value, Operation operation) const {
    if constexpr (Size == warpSize && reduces_at_once<T, Operation>) return reduce_at_once(__mask(), value, operation);
    else return reduce_aligned(__mask(), Size, value, operation);
  }
  template <class T, class Operation> T __scan(T value, Operation operation) const {
    // Cooperative groups pass the later run first, and CUB the earlier.
    return scan_aligned(__mask(), Size, value, [&](T earlier, T later) { return operation(later, earlier); });
  }
};

typedef std::integral_constant<unsigned, 1> one_thread;

// The hardware has no barrier for part of a block that any number of tiles could use, so the warps of a tile count
// their arrivals in shared memory, and pass values through one slot each.
template <unsigned Size> class tile_of_warps {
  static constexpr unsigned __warps = Size / warpSize;

  struct __state {
    unsigned arrivals;
    unsigned long long slots[__warps];
  };

  static __state& __shared_state() {
    __shared__ __state states[1024 / Size];
    return states[rank_in_block() / Size];
  }

  template <class T> static T& __slot(unsigned warp) {
    static_assert(sizeof(T) <= 8, "a tile of several warps exchanges values of at most 8 bytes");
    return *(T*)&__shared_state().slots[warp];
  }

  template <class T> static void __publish_last(T value) {
    if (lane_id() == warpSize - 1) __slot<T>(thread_rank() / warpSize) = value;
    sync();
  }

public:
  // All threads of the parent partition it together.
  template <class Parent> static void __prepare(const Parent& parent) {
    parent.sync();
    if (thread_rank() == 0) __shared_state().arrivals = 0;
    parent.sync();
  }

  static unsigned thread_rank() { return rank_in_block() % Size; }

  static void sync() {
    __syncwarp();
    if (lane_id() == 0) {
      unsigned* arrivals = &__shared_state().arrivals;
      __threadfence_block();
      unsigned round = atomicAdd_block(arrivals, 1u) / __warps;
      while (*(volatile unsigned*)arrivals / __warps == round) {}
      __threadfence_block();
    }
    __syncwarp();
  }

  // Every thread must ask for the same rank.
  template <class T> T shfl(T value, unsigned rank) const {
    if (thread_rank() == rank) __slot<T>(0) = value;
    sync();
    value = __slot<T>(0);
    sync();
    return value;
  }

  int any(int predicate) const { return __reduce(int(predicate != 0), std::bit_or<int>()); }
  int all(int predicate) const { return __reduce(int(predicate != 0), std::bit_and<int>()); }

  template <class T, class Operation> T __reduce(T value, Operation operation) const {
    value = reduce_aligned(whole_warp, warpSize, value, operation);
    if (lane_id() == 0) __slot<T>(thread_rank() / warpSize) = value;
    sync();
    value = __slot<T>(lane_id() % __warps);
    sync();
    return reduce_aligned(whole_warp, __warps, value, operation);
  }
  template <class T, class Operation> T __scan(T value, Operation operation) const {
    value = tile_of_lanes<warpSize>().__scan(value, operation);
    __publish_last(value);
    for (unsigned warp = thread_rank() / warpSize; warp > 0; warp--) value = operation(value, __slot<T>(warp - 1));
    sync();
    return value;
  }
  // One slot for each warp is enough only for a distance of one.
  template <class T> T shfl_up(T value, one_thread) const {
    __publish_last(value);
    value = shuffle_up(whole_warp, value, 1);
    if (lane_id() == 0 && thread_rank() > 0) value = __slot<T>(thread_rank() / warpSize - 1);
    sync();
    return value;
  }
};

template <unsigned Size> using tile = std::conditional_t<(Size > warpSize), tile_of_warps<Size>, tile_of_lanes<Size>>;
}

namespace cooperative_groups {
template <unsigned Size, class Parent = void> class thread_block_tile : public __hiplet::tile<Size> {
  static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two up to 1024");
  unsigned __meta_rank, __meta_size;

public:
  thread_block_tile(unsigned meta_rank, unsigned meta_size) : __meta_rank(meta_rank), __meta_size(meta_size) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& other)
      : __meta_rank(other.meta_group_rank()), __meta_size(other.meta_group_size()) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  unsigned meta_group_rank() const { return __meta_rank; }
  unsigned meta_group_size() const { return __meta_size; }
};

template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  thread_block_tile<Size, Parent>::__prepare(parent);
  return thread_block_tile<Size, Parent>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size);
}

thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }
}
