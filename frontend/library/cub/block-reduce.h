// cub::BlockReduce. Whichever algorithm is asked for, each warp reduces its own values and the first thread combines
// the warps' results, in order. Only that thread gets the answer.

namespace cub {
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
class BlockReduce : public __hiplet::block_collective<__hiplet::room_for<T, __hiplet::warps_for(X * Y * Z)>, X, Y, Z> {
  static constexpr int __threads = X * Y * Z, __warps = __hiplet::warps_for(__threads);
  typedef __hiplet::block_collective<__hiplet::room_for<T, __warps>, X, Y, Z> Block;
  typedef __hiplet::logical_warp<(__threads < warpSize ? __threads : warpSize)> Warp;

public:
  using Block::Block;

  template <class Operation> T Reduce(T value, Operation operation, int valid = __threads) {
    int rank = Block::__rank(), warp = rank / warpSize;
    // With nothing to leave out, the first lane's result needs no test of where the values end.
    bool is_whole = __threads % warpSize == 0 && valid >= __threads;
    value = Warp::__reduce_until(is_whole ? 2 * warpSize : min(min(valid, __threads) - warp * warpSize, warpSize),
                                 value, operation);
    if (rank % warpSize == 0) this->__storage[warp] = value;
    __syncthreads();
    if (rank == 0) {
      for (int other = 1; other < __warps; other++) {
        if (other * warpSize < valid) value = operation(value, this->__storage[other]);
      }
    }
    return value;
  }

  template <int Count, class Operation> T Reduce(T (&items)[Count], Operation operation) {
    return Reduce(__hiplet::fold(items, operation), operation);
  }

  T Sum(T value, int valid = __threads) { return Reduce(value, cub::Sum(), valid); }
  template <int Count> T Sum(T (&items)[Count]) { return Reduce(items, cub::Sum()); }
};
}
