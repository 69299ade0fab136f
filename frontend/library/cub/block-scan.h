// cub::BlockScan. Whichever algorithm is asked for, each warp scans its own values, and every thread combines the
// totals of the warps before its own.

// Each form takes a value, or an array of them, from every thread.
#define FOR_OPERATION template <class Items, class Operation>
#define FOR_CALLBACK                                                                                                   \
  template <class Items, class Operation, class Callback,                                                              \
            class = decltype(std::declval<Callback&>()(std::declval<T&>()))>
#define INPUT const std::type_identity_t<Items>& input

namespace cub {
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
class BlockScan
    : public __hiplet::block_collective<__hiplet::room_for<T, __hiplet::warps_for(X * Y * Z) + 1>, X, Y, Z> {
  static constexpr int __threads = X * Y * Z, __warps = __hiplet::warps_for(__threads);
  // A total for each warp, and then what a callback gave.
  typedef __hiplet::block_collective<__hiplet::room_for<T, __warps + 1>, X, Y, Z> Block;

  // The combined values of the threads before this one, which is undefined in the first.
  template <class Operation> T __before(T value, Operation operation, T& total) {
    int rank = Block::__rank(), warp = rank / warpSize;
    T inclusive = __hiplet::scan_aligned(__hiplet::whole_warp, warpSize, value, operation);
    T before = __hiplet::shuffle_up(__hiplet::whole_warp, inclusive, 1);
    if (rank % warpSize == warpSize - 1 || rank == __threads - 1) this->__storage[warp] = inclusive;
    __syncthreads();
    T earlier_warps = total = this->__storage[0];
    for (int other = 1; other < __warps; other++) {
      if (other == warp) earlier_warps = total;
      total = operation(total, this->__storage[other]);
    }
    if (warp == 0) return before;
    return rank % warpSize == 0 ? earlier_warps : T(operation(earlier_warps, before));
  }

  // `start` turns the block's total into what comes before the first thread. It is null where nothing does.
  template <bool IsInclusive, class Items, class Operation, class Start>
  T __scan(const Items& input, Items& output, Operation operation, Start start) {
    constexpr int count = sizeof(Items) / sizeof(T);
    static_assert(__is_same(Items, T) || __is_same(Items, T[count]), "the items must have the scan's own type");
    const T (&items)[count] = (const T (&)[count])input;
    T total;
    T running = __before(__hiplet::fold(items, operation), operation, total);
    bool is_empty = Block::__rank() == 0;
    if constexpr (!__is_same(Start, nullptr_t)) {
      T initial = start(total);
      running = is_empty ? initial : T(operation(initial, running));
      is_empty = false;
    }
    for (int index = 0; index < count; index++) {
      T before = running;
      running = is_empty && index == 0 ? items[index] : T(operation(running, items[index]));
      ((T*)&output)[index] = IsInclusive ? running : before;
    }
    return total;
  }

  static auto __always(T initial) {
    return [=](T) { return initial; };
  }

  // The whole first warp calls it, and the first thread's answer counts.
  template <class Callback> auto __asking(Callback& callback) {
    return [this, &callback](T total) {
      if (Block::__rank() < warpSize) {
        T initial = callback(total);
        if (Block::__rank() == 0) this->__storage[__warps] = initial;
      }
      __syncthreads();
      return this->__storage[__warps];
    };
  }

public:
  using Block::Block;

  FOR_OPERATION void InclusiveScan(INPUT, Items& output, Operation operation) {
    __scan<true>(input, output, operation, nullptr);
  }
  FOR_OPERATION void InclusiveScan(INPUT, Items& output, Operation operation, T& total) {
    total = __scan<true>(input, output, operation, nullptr);
  }
  FOR_OPERATION void InclusiveScan(INPUT, Items& output, T initial, Operation operation) {
    __scan<true>(input, output, operation, __always(initial));
  }
  FOR_CALLBACK void InclusiveScan(INPUT, Items& output, Operation operation, Callback& callback) {
    __scan<true>(input, output, operation, __asking(callback));
  }

  FOR_OPERATION void ExclusiveScan(INPUT, Items& output, T initial, Operation operation) {
    __scan<false>(input, output, operation, __always(initial));
  }
  FOR_OPERATION void ExclusiveScan(INPUT, Items& output, T initial, Operation operation, T& total) {
    total = __scan<false>(input, output, operation, __always(initial));
  }
  FOR_CALLBACK void ExclusiveScan(INPUT, Items& output, Operation operation, Callback& callback) {
    __scan<false>(input, output, operation, __asking(callback));
  }

  template <class Items, class... Rest> void InclusiveSum(INPUT, Items& output, Rest&... rest) {
    InclusiveScan(input, output, Sum(), rest...);
  }

  template <class Items> void ExclusiveSum(INPUT, Items& output) { ExclusiveScan(input, output, T(), Sum()); }
  template <class Items, class Last> void ExclusiveSum(INPUT, Items& output, Last& total_or_callback) {
    if constexpr (__is_same(Last, T)) ExclusiveScan(input, output, T(), Sum(), total_or_callback);
    else ExclusiveScan(input, output, Sum(), total_or_callback);
  }
};
}
