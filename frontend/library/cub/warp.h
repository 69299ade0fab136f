// cub::WarpReduce and cub::WarpScan. They work by shuffles, and need no storage.

namespace __hiplet {
// A warp splits into logical warps if their size is a power of two; otherwise only its first lanes are one.
template <int Size> struct logical_warp {
  static constexpr int __width = (Size & (Size - 1)) == 0 ? Size : warpSize;

  struct TempStorage {};

  static int __lane() { return lane_id() % __width; }
  static int __first() { return __width == warpSize ? 0 : lane_id() - __lane(); }
  static lane_mask __mask() { return first_lanes(Size) << __first(); }

  // Each lane gets the result for itself and the lanes after it, up to `end`. The order is CUB's, so that sums of
  // floats are the same to the bit.
  template <class T, class Operation> static T __reduce_until(int end, T value, Operation operation) {
    for (int distance = 1; distance < Size; distance *= 2) {
      T later = shuffle_down(__mask(), value, distance, __width);
      if (__lane() + distance < end) value = operation(value, later);
    }
    return value;
  }
};
}

namespace cub {
template <class T, int Size = warpSize> class WarpReduce : public __hiplet::logical_warp<Size> {
  typedef __hiplet::logical_warp<Size> Warp;

  // Where this lane's segment ends, given a bit for each lane that ends one.
  static int __segment_end(__hiplet::lane_mask tails) {
    return min(__hiplet::lowest_lane(tails & ~__hiplet::lanes_below()) - Warp::__first() + 1, Size);
  }

public:
  WarpReduce(typename Warp::TempStorage&) {}

  template <class Operation> T Reduce(T value, Operation operation, int valid = Size) {
    return Warp::__reduce_until(valid, value, operation);
  }
  T Sum(T value, int valid = Size) { return Reduce(value, cub::Sum(), valid); }
  T Min(T value, int valid = Size) { return Reduce(value, cub::Min(), valid); }
  T Max(T value, int valid = Size) { return Reduce(value, cub::Max(), valid); }

  template <class Operation> T HeadSegmentedReduce(T value, bool is_head, Operation operation) {
    return Reduce(value, operation, __segment_end(__ballot_sync(Warp::__mask(), is_head) >> 1));
  }
  template <class Operation> T TailSegmentedReduce(T value, bool is_tail, Operation operation) {
    return Reduce(value, operation, __segment_end(__ballot_sync(Warp::__mask(), is_tail)));
  }
  T HeadSegmentedSum(T value, bool is_head) { return HeadSegmentedReduce(value, is_head, cub::Sum()); }
  T TailSegmentedSum(T value, bool is_tail) { return TailSegmentedReduce(value, is_tail, cub::Sum()); }
};

template <class T, int Size = warpSize> class WarpScan : public __hiplet::logical_warp<Size> {
  typedef __hiplet::logical_warp<Size> Warp;

public:
  WarpScan(typename Warp::TempStorage&) {}

  T Broadcast(T value, unsigned lane) { return __hiplet::shuffle_index(Warp::__mask(), value, lane, Warp::__width); }

  template <class Operation> void InclusiveScan(T value, T& inclusive, Operation operation) {
    inclusive = __hiplet::scan_aligned(Warp::__mask(), Warp::__width, value, operation);
  }
  template <class Operation> void InclusiveScan(T value, T& inclusive, Operation operation, T& total) {
    InclusiveScan(value, inclusive, operation);
    total = Broadcast(inclusive, Size - 1);
  }
  template <class Operation> void InclusiveScan(T value, T& inclusive, T initial, Operation operation) {
    InclusiveScan(value, inclusive, operation);
    inclusive = operation(initial, inclusive);
  }

  // Without an initial value, the first lane's exclusive result is undefined.
  template <class Operation> void Scan(T value, T& inclusive, T& exclusive, Operation operation) {
    InclusiveScan(value, inclusive, operation);
    exclusive = __hiplet::shuffle_up(Warp::__mask(), inclusive, 1, Warp::__width);
  }
  template <class Operation> void Scan(T value, T& inclusive, T& exclusive, T initial, Operation operation) {
    Scan(value, inclusive, exclusive, operation);
    inclusive = operation(initial, inclusive);
    exclusive = Warp::__lane() == 0 ? initial : T(operation(initial, exclusive));
  }

  template <class Operation> void ExclusiveScan(T value, T& exclusive, Operation operation, T& total) {
    Scan(value, value, exclusive, operation);
    total = Broadcast(value, Size - 1);
  }
  template <class Operation> void ExclusiveScan(T value, T& exclusive, T initial, Operation operation, T& total) {
    ExclusiveScan(value, exclusive, operation, total);
    exclusive = Warp::__lane() == 0 ? initial : T(operation(initial, exclusive));
  }
  template <class Operation> void ExclusiveScan(T value, T& exclusive, Operation operation) {
    Scan(value, value, exclusive, operation);
  }
  template <class Operation> void ExclusiveScan(T value, T& exclusive, T initial, Operation operation) {
    Scan(value, value, exclusive, initial, operation);
  }

  void InclusiveSum(T value, T& inclusive) { InclusiveScan(value, inclusive, Sum()); }
  void InclusiveSum(T value, T& inclusive, T& total) { InclusiveScan(value, inclusive, Sum(), total); }
  void ExclusiveSum(T value, T& exclusive) { ExclusiveScan(value, exclusive, T(), Sum()); }
  void ExclusiveSum(T value, T& exclusive, T& total) { ExclusiveScan(value, exclusive, T(), Sum(), total); }
};
}
