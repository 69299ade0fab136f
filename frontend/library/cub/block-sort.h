// cub::BlockRadixSort: a stable sort of a tile, by two bits of the keys at a time.
//
// The counts of a digit's four values fit in one 64-bit word, so one scan of the block ranks every item.

#define BITS int first_bit = 0, int end_bit = 8 * sizeof(Key)

#define SORT(name, is_descending, Arrangement)                                                                         \
  void name(Key (&keys)[Count], BITS) {                                                                                \
    __sort<is_descending, __hiplet::Arrangement>(keys, nullptr, first_bit, end_bit);                                   \
  }                                                                                                                    \
  void name(Key (&keys)[Count], Value (&values)[Count], BITS) {                                                        \
    __sort<is_descending, __hiplet::Arrangement>(keys, &values, first_bit, end_bit);                                   \
  }

namespace __hiplet {
template <class Scan, class Key, class Value, int Size> struct sort_storage {
  typename Scan::TempStorage scan;
  union {
    padded_tile<Key, Size> keys;
    padded_tile<Value, Size> values;
  };
};
}

namespace cub {
// The unnamed parameters tune CUB's own algorithm.
template <class Key, int X, int Count, class Value = NullType, int = 4, bool = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int = 1, int Y = 1, int Z = 1>
class BlockRadixSort
    : public __hiplet::block_collective<
          __hiplet::sort_storage<BlockScan<uint64_t, X, BLOCK_SCAN_RAKING, Y, Z>, Key, Value, X * Y * Z * Count>, X, Y,
          Z> {
  static constexpr int __threads = X * Y * Z;
  typedef BlockScan<uint64_t, X, BLOCK_SCAN_RAKING, Y, Z> Scan;
  typedef __hiplet::block_collective<__hiplet::sort_storage<Scan, Key, Value, __threads * Count>, X, Y, Z> Block;
  typedef typename Traits<Key>::UnsignedBits Bits;

  static Bits __ordered(Key key) {
    Bits bits = __hiplet::reinterpret<Bits>(key);
    bool is_minus_zero = Traits<Key>::__is_float && bits == Traits<Key>::__sign;
    return Traits<Key>::TwiddleIn(is_minus_zero ? 0 : bits);
  }

  template <class Final, class Tile, class T>
  static void __move(Tile& tile, T (&items)[Count], int (&positions)[Count], bool is_last) {
    for (int index = 0; index < Count; index++) tile[positions[index]] = items[index];
    __syncthreads();
    if (is_last) __hiplet::load_items<Final>(Block::__rank(), tile, items);
    else __hiplet::load_items<__hiplet::blocked<Count>>(Block::__rank(), tile, items);
  }

  template <bool IsDescending, class Final>
  void __sort(Key (&keys)[Count], Value (*values)[Count], int bit, int end_bit) {
#pragma unroll 1
    do {
      unsigned mask = (1u << min(end_bit - bit, 2)) - 1;
      int shifts[Count], positions[Count];
      uint64_t counts = 0, before, totals;
      for (int index = 0; index < Count; index++) {
        Bits bits = IsDescending ? ~__ordered(keys[index]) : __ordered(keys[index]);
        shifts[index] = 16 * (bits >> bit & mask);
        positions[index] = uint16_t(counts >> shifts[index]);
        counts += 1ull << shifts[index];
      }
      Scan(this->__storage.scan).ExclusiveSum(counts, before, totals);
      // The product puts in each field the sum of the fields below it.
      before += totals * 0x0001000100010000;
      for (int index = 0; index < Count; index++) positions[index] += uint16_t(before >> shifts[index]);

      bit += 2;
      __move<Final>(this->__storage.keys, keys, positions, bit >= end_bit);
      if (values) {
        __syncthreads();
        __move<Final>(this->__storage.values, *values, positions, bit >= end_bit);
      }
    } while (bit < end_bit);
  }

public:
  using Block::Block;

  SORT(Sort, false, blocked<Count>)
  SORT(SortDescending, true, blocked<Count>)
  SORT(SortBlockedToStriped, false, striped<__threads>)
  SORT(SortDescendingBlockedToStriped, true, striped<__threads>)
};
}
