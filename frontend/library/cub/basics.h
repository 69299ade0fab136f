// CUB's operators and helpers. hipCUB has the same interface.

namespace cub {
typedef std::plus<> Sum;
typedef std::minus<> Difference;
typedef std::equal_to<> Equality;
typedef std::not_equal_to<> Inequality;
typedef cuda::minimum<> Min;
typedef cuda::maximum<> Max;

struct NullType {};

template <class KeyType, class ValueType> struct KeyValuePair {
  typedef KeyType Key;
  typedef ValueType Value;

  Key key;
  Value value;

  KeyValuePair() = default;
  constexpr KeyValuePair(const Key& key, const Value& value) : key(key), value(value) {}
};

// Of equal values, the one with the lower key.
#define ARGUMENT_OF(name, beats)                                                                                       \
  struct name {                                                                                                        \
    template <class Key, class Value>                                                                                  \
    KeyValuePair<Key, Value> operator()(const KeyValuePair<Key, Value>& a, const KeyValuePair<Key, Value>& b) const {  \
      if (b.value beats a.value || (b.value == a.value && b.key < a.key)) return b;                                    \
      return a;                                                                                                        \
    }                                                                                                                  \
  };

ARGUMENT_OF(ArgMin, <)
ARGUMENT_OF(ArgMax, >)

// Between a number's bits and an unsigned key that sorts in the same order.
template <class T> struct Traits {
  typedef __hiplet::bits_for<T> UnsignedBits;

  static constexpr bool __is_float = !std::is_integral_v<T>;
  static constexpr UnsignedBits __sign = std::is_unsigned_v<T> ? 0 : UnsignedBits(1) << (8 * sizeof(T) - 1);

  static UnsignedBits TwiddleIn(UnsignedBits bits) { return __is_float && (bits & __sign) ? ~bits : bits ^ __sign; }
  static UnsignedBits TwiddleOut(UnsignedBits key) { return __is_float && !(key & __sign) ? ~key : key ^ __sign; }
  static T Max() { return cuda::std::numeric_limits<T>::max(); }
  static T Lowest() { return cuda::std::numeric_limits<T>::lowest(); }
};

unsigned LaneId() { return __hiplet::lane_id(); }

template <int Width, class T> T ShuffleIndex(T value, int lane, unsigned long long mask) {
  return __hiplet::shuffle_index(mask, value, lane, Width);
}

template <int Width, class T> T ShuffleUp(T value, int distance, int first_lane, unsigned long long mask) {
  T earlier = __hiplet::shuffle_up(mask, value, distance, Width);
  return int(LaneId() % Width) - distance >= first_lane ? earlier : value;
}

template <int Width, class T> T ShuffleDown(T value, int distance, int last_lane, unsigned long long mask) {
  T later = __hiplet::shuffle_down(mask, value, distance, Width);
  return int(LaneId() % Width) + distance <= last_lane ? later : value;
}
}

namespace hipcub = cub;

namespace __hiplet {
// Room for values that runs no constructor, as shared memory needs.
template <class T, int Count> struct room_for {
  alignas(T) unsigned char __bytes[Count * sizeof(T)];
  T& operator[](int index) { return ((T*)__bytes)[index]; }
};

// What CUB's block-wide classes share: the shape of the block, and their storage, given or their own.
template <class Storage, int X, int Y, int Z> class block_collective {
public:
  typedef Storage TempStorage;

  block_collective() : __storage(__own_storage()) {}
  block_collective(Storage& storage) : __storage(storage) {}

protected:
  Storage& __storage;

  static int __rank() { return Y * Z == 1 ? threadIdx.x : (threadIdx.z * Y + threadIdx.y) * X + threadIdx.x; }

private:
  static Storage& __own_storage() {
    __shared__ Storage storage;
    return storage;
  }
};

constexpr int warps_for(int threads) { return (threads + warpSize - 1) / warpSize; }

template <class T, int Count, class Operation> T fold(const T (&items)[Count], Operation operation) {
  T total = items[0];
  for (int index = 1; index < Count; index++) total = operation(total, items[index]);
  return total;
}
}
