// Reading a value from another lane of the warp. The hardware moves 32 bits at a time.

#define SHUFFLES(name, lane_type, operation)                                                                           \
  int name(unsigned long long mask, int value, lane_type lane, int width = warpSize)                                   \
      __attribute__((intrinsic(operation)));                                                                           \
  unsigned name(unsigned long long mask, unsigned value, lane_type lane, int width = warpSize)                         \
      __attribute__((intrinsic(operation)));                                                                           \
  float name(unsigned long long mask, float value, lane_type lane, int width = warpSize) {                             \
    return __int_as_float(name(mask, __float_as_int(value), lane, width));                                             \
  }                                                                                                                    \
  double name(unsigned long long mask, double value, lane_type lane, int width = warpSize) {                           \
    return __longlong_as_double(name(mask, __double_as_longlong(value), lane, width));                                 \
  }                                                                                                                    \
  IN_HALVES(name, lane_type, long)                                                                                     \
  IN_HALVES(name, lane_type, unsigned long)                                                                            \
  IN_HALVES(name, lane_type, long long)                                                                                \
  IN_HALVES(name, lane_type, unsigned long long)

#define IN_HALVES(name, lane_type, type)                                                                               \
  type name(unsigned long long mask, type value, lane_type lane, int width = warpSize) {                               \
    unsigned long long low = name(mask, (unsigned)value, lane, width);                                                 \
    unsigned long long high = name(mask, (unsigned)(value >> 32), lane, width);                                        \
    return high << 32 | low;                                                                                           \
  }

SHUFFLES(__shfl_sync, int, "shuffle.index")
SHUFFLES(__shfl_up_sync, unsigned, "shuffle.up")
SHUFFLES(__shfl_down_sync, unsigned, "shuffle.down")
SHUFFLES(__shfl_xor_sync, int, "shuffle.xor")
