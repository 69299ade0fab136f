// Reading a value from another lane of the warp. The hardware moves 32 bits at a time.

#define IN_WORDS(name, shuffle, Lane, type)                                                                            \
  type name(unsigned long long mask, type value, Lane lane, int width = warpSize) {                                    \
    return __hiplet::shuffle(mask, value, lane, width);                                                                \
  }

// `__hiplet::shuffle_up` and its kin take a value of any type; the public names, only those that CUDA's take.
#define SHUFFLES(name, shuffle, operation, Lane)                                                                       \
  int name(unsigned long long mask, int value, Lane lane, int width = warpSize) __attribute__((intrinsic(operation))); \
  unsigned name(unsigned long long mask, unsigned value, Lane lane, int width = warpSize)                              \
      __attribute__((intrinsic(operation)));                                                                           \
  float name(unsigned long long mask, float value, Lane lane, int width = warpSize) {                                  \
    return __int_as_float(name(mask, __float_as_int(value), lane, width));                                             \
  }                                                                                                                    \
  namespace __hiplet {                                                                                                 \
  template <class T> T shuffle(unsigned long long mask, T value, Lane lane, int width = warpSize) {                    \
    if constexpr (__is_same(T, int) || __is_same(T, unsigned) || __is_same(T, float)) {                                \
      return name(mask, value, lane, width);                                                                           \
    } else {                                                                                                           \
      unsigned words[(sizeof(T) + 3) / 4] = {};                                                                        \
      copy_bytes(words, &value, sizeof(T));                                                                            \
      for (unsigned index = 0; index < (sizeof(T) + 3) / 4; index++)                                                   \
        words[index] = name(mask, words[index], lane, width);                                                          \
      copy_bytes(&value, words, sizeof(T));                                                                            \
      return value;                                                                                                    \
    }                                                                                                                  \
  }                                                                                                                    \
  }                                                                                                                    \
  IN_WORDS(name, shuffle, Lane, long)                                                                                  \
  IN_WORDS(name, shuffle, Lane, unsigned long)                                                                         \
  IN_WORDS(name, shuffle, Lane, long long)                                                                             \
  IN_WORDS(name, shuffle, Lane, unsigned long long)                                                                    \
  IN_WORDS(name, shuffle, Lane, double)                                                                                \
  template <class T>                                                                                                   \
  typename T::__small_float name(unsigned long long mask, T value, Lane lane, int width = warpSize) {                  \
    return __hiplet::shuffle(mask, value, lane, width);                                                                \
  }

SHUFFLES(__shfl_sync, shuffle_index, "shuffle.index", int)
SHUFFLES(__shfl_up_sync, shuffle_up, "shuffle.up", unsigned)
SHUFFLES(__shfl_down_sync, shuffle_down, "shuffle.down", unsigned)
SHUFFLES(__shfl_xor_sync, shuffle_xor, "shuffle.xor", int)
