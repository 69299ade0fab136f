// CUB's ways to move a tile of items between memory and the threads of a block, and among the threads.

namespace __hiplet {
// An arrangement says which of the tile's items is the one at `index` in thread `rank`.
template <int Count> struct blocked {
  int operator()(int rank, int index) const { return rank * Count + index; }
};

template <int Threads> struct striped {
  int operator()(int rank, int index) const { return index * Threads + rank; }
};

template <int Count> struct warp_striped {
  int operator()(int rank, int index) const {
    return rank / warpSize * warpSize * Count + index * warpSize + rank % warpSize;
  }
};

// A tile's `valid` items are its first; the default is more than any tile has.
constexpr int all_items = 0x7fffffff;

template <class Arrangement, class Iterator, class T, int Count>
void load_items(int rank, Iterator&& tile, T (&items)[Count], int valid = all_items) {
  for (int index = 0; index < Count; index++) {
    int position = Arrangement()(rank, index);
    if (valid == all_items || position < valid) items[index] = tile[position];
  }
}

template <class Arrangement, class Iterator, class T, int Count, class Default>
void load_items(int rank, Iterator&& tile, T (&items)[Count], int valid, Default otherwise) {
  for (int index = 0; index < Count; index++) items[index] = otherwise;
  load_items<Arrangement>(rank, tile, items, valid);
}

template <class Arrangement, class Iterator, class T, int Count>
void store_items(int rank, Iterator&& tile, T (&items)[Count], int valid = all_items) {
  for (int index = 0; index < Count; index++) {
    int position = Arrangement()(rank, index);
    if (valid == all_items || position < valid) tile[position] = items[index];
  }
}

// A tile in shared memory. The gap after every 32 items spreads a blocked arrangement over the banks.
template <class T, int Size> struct padded_tile {
  room_for<T, Size + Size / 32> __items;
  T& operator[](unsigned position) { return __items[position + position / 32]; }
};

template <class From, class To, class Tile, class T, class Output, int Count>
void rearrange(int rank, Tile& tile, T (&input)[Count], Output (&output)[Count]) {
  store_items<From>(rank, tile, input);
  __syncthreads();
  load_items<To>(rank, tile, output);
}

// A load or store reaches memory in one arrangement, and passes through shared memory if the items have another.
// `Algorithm` numbers both of CUB's enums. The time-sliced one is chosen to save shared memory, so it uses none.
template <class T, int X, int Y, int Z, int Count, int Algorithm> struct transfer {
  static constexpr bool is_transposed =
      Algorithm == cub::BLOCK_LOAD_TRANSPOSE || Algorithm == cub::BLOCK_LOAD_WARP_TRANSPOSE;
  typedef std::conditional_t<is_transposed, padded_tile<T, X * Y * Z * Count>, cub::NullType> Storage;
  typedef block_collective<Storage, X, Y, Z> Block;
  typedef std::conditional_t<is_transposed || Algorithm == cub::BLOCK_LOAD_STRIPED, striped<X * Y * Z>, blocked<Count>>
      InMemory;
};
}

#define DIRECT(name, template_parameters, Arrangement)                                                                 \
  template <template_parameters class Iterator, class T, int Count, class... Rest>                                     \
  void LoadDirect##name(int rank, Iterator tile, T (&items)[Count], Rest... valid_and_default) {                       \
    __hiplet::load_items<__hiplet::Arrangement>(rank, tile, items, valid_and_default...);                              \
  }                                                                                                                    \
  template <template_parameters class Iterator, class T, int Count>                                                    \
  void StoreDirect##name(int rank, Iterator tile, T (&items)[Count], int valid = __hiplet::all_items) {                \
    __hiplet::store_items<__hiplet::Arrangement>(rank, tile, items, valid);                                            \
  }

#define THREADS int Threads,

#define EXCHANGE(name, From, To)                                                                                       \
  template <class Output> void name(T (&input)[Count], Output (&output)[Count]) {                                      \
    __hiplet::rearrange<__hiplet::From, __hiplet::To>(Block::__rank(), this->__storage, input, output);                \
  }                                                                                                                    \
  void name(T (&items)[Count]) { name(items, items); }

#define SCATTER(name, To)                                                                                              \
  template <class Output, class Position>                                                                              \
  void name(T (&input)[Count], Output (&output)[Count], Position (&positions)[Count]) {                                \
    for (int index = 0; index < Count; index++) this->__storage[positions[index]] = input[index];                      \
    __syncthreads();                                                                                                   \
    __hiplet::load_items<__hiplet::To>(Block::__rank(), this->__storage, output);                                      \
  }                                                                                                                    \
  template <class Position>                                                                                            \
  void name(T (&items)[Count], Position (&positions)[Count]) { name(items, items, positions); }

namespace cub {
DIRECT(Blocked, , blocked<Count>)
DIRECT(Striped, THREADS, striped<Threads>)
DIRECT(WarpStriped, , warp_striped<Count>)

template <class T, int X, int Count, bool IsTimeSliced = false, int Y = 1, int Z = 1>
class BlockExchange : public __hiplet::block_collective<__hiplet::padded_tile<T, X * Y * Z * Count>, X, Y, Z> {
  static constexpr int __threads = X * Y * Z;
  typedef __hiplet::block_collective<__hiplet::padded_tile<T, __threads * Count>, X, Y, Z> Block;

public:
  using Block::Block;

  EXCHANGE(BlockedToStriped, blocked<Count>, striped<__threads>)
  EXCHANGE(StripedToBlocked, striped<__threads>, blocked<Count>)
  EXCHANGE(BlockedToWarpStriped, blocked<Count>, warp_striped<Count>)
  EXCHANGE(WarpStripedToBlocked, warp_striped<Count>, blocked<Count>)
  SCATTER(ScatterToBlocked, blocked<Count>)
  SCATTER(ScatterToStriped, striped<__threads>)
};

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int Count, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1>
class BlockLoad : public __hiplet::transfer<T, X, Y, Z, Count, Algorithm>::Block {
  typedef __hiplet::transfer<T, X, Y, Z, Count, Algorithm> Transfer;
  typedef typename Transfer::InMemory InMemory;
  typedef typename Transfer::Block Block;

public:
  using Block::Block;

  template <class Iterator, class... Rest> void Load(Iterator tile, T (&items)[Count], Rest... valid_and_default) {
    __hiplet::load_items<InMemory>(Block::__rank(), tile, items, valid_and_default...);
    if constexpr (Transfer::is_transposed)
      __hiplet::rearrange<InMemory, __hiplet::blocked<Count>>(Block::__rank(), this->__storage, items, items);
  }
};

enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int Count, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1>
class BlockStore : public __hiplet::transfer<T, X, Y, Z, Count, Algorithm>::Block {
  typedef __hiplet::transfer<T, X, Y, Z, Count, Algorithm> Transfer;
  typedef typename Transfer::InMemory InMemory;
  typedef typename Transfer::Block Block;

public:
  using Block::Block;

  template <class Iterator> void Store(Iterator tile, T (&items)[Count], int valid = __hiplet::all_items) {
    if constexpr (Transfer::is_transposed)
      __hiplet::rearrange<__hiplet::blocked<Count>, InMemory>(Block::__rank(), this->__storage, items, items);
    __hiplet::store_items<InMemory>(Block::__rank(), tile, items, valid);
  }
};

// Each item is combined with its neighbour. The item at the tile's edge stays as it is, unless given one.
template <class T, int X, int Y = 1, int Z = 1>
class BlockAdjacentDifference : public __hiplet::block_collective<__hiplet::room_for<T, X * Y * Z>, X, Y, Z> {
  typedef __hiplet::block_collective<__hiplet::room_for<T, X * Y * Z>, X, Y, Z> Block;

  // `Side` is -1 for the left neighbour and 1 for the right.
  template <int Side, int Count, class Output, class Operation>
  void __subtract(T (&input)[Count], Output (&output)[Count], Operation operation, T* beyond) {
    constexpr int nearest = Side < 0 ? 0 : Count - 1, farthest = Count - 1 - nearest;
    this->__storage[Block::__rank()] = input[farthest];
    __syncthreads();
    for (int index = farthest; index != nearest; index += Side)
      output[index] = operation(input[index], input[index + Side]);
    int neighbour = Block::__rank() + Side;
    if (neighbour >= 0 && neighbour < X * Y * Z)
      output[nearest] = operation(input[nearest], this->__storage[neighbour]);
    else if (beyond) output[nearest] = operation(input[nearest], *beyond);
    else output[nearest] = input[nearest];
  }

public:
  using Block::Block;

#define SUBTRACT(name, side)                                                                                           \
  template <int Count, class Output, class Operation>                                                                  \
  void name(T (&input)[Count], Output (&output)[Count], Operation operation) {                                         \
    __subtract<side>(input, output, operation, nullptr);                                                               \
  }                                                                                                                    \
  template <int Count, class Output, class Operation>                                                                  \
  void name(T (&input)[Count], Output (&output)[Count], Operation operation, T beyond) {                               \
    __subtract<side>(input, output, operation, &beyond);                                                               \
  }

  SUBTRACT(SubtractLeft, -1)
  SUBTRACT(SubtractRight, 1)
};
}
