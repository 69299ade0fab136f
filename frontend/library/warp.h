// What the lanes of a warp do together, shuffles aside: barriers, votes, matches and reductions.

namespace __hiplet {
unsigned lane_id() __attribute__((intrinsic("lane.id")));
unsigned long long active_lanes() __attribute__((intrinsic("warp.active")));
unsigned long long ballot(unsigned long long mask, bool) __attribute__((intrinsic("warp.ballot")));
bool all_lanes(unsigned long long mask, bool) __attribute__((intrinsic("warp.all")));
bool any_lane(unsigned long long mask, bool) __attribute__((intrinsic("warp.any")));
template <class Bits> unsigned long long match(unsigned long long mask, Bits) __attribute__((intrinsic("warp.match")));

// The mask of the first `count` lanes, for a count from 1 to `warpSize`.
constexpr lane_mask first_lanes(unsigned count) { return ~lane_mask(0) >> (8 * sizeof(lane_mask) - count); }
constexpr lane_mask whole_warp = first_lanes(warpSize);

lane_mask lanes_below() { return (lane_mask(1) << lane_id()) - 1; }
int lowest_lane(lane_mask lanes) { return set_bits(~lanes & (lanes - 1)); }
int highest_lane(lane_mask lanes) { return 8 * sizeof lanes - 1 - leading_zeros(lanes); }

// Every lane gets the result for its aligned group of `width` lanes, a power of two.
template <class T, class Operation> T reduce_aligned(lane_mask mask, int width, T value, Operation operation) {
  for (int distance = width / 2; distance > 0; distance /= 2) {
    value = operation(value, shuffle_xor(mask, value, distance, width));
  }
  return value;
}

// An inclusive scan of each aligned group of `width` lanes, a power of two.
template <class T, class Operation> T scan_aligned(lane_mask mask, int width, T value, Operation operation) {
  for (int distance = 1; distance < width; distance *= 2) {
    T earlier = shuffle_up(mask, value, distance, width);
    if ((lane_id() & (width - 1)) >= distance) value = operation(earlier, value);
  }
  return value;
}

// An inclusive scan over any set of lanes, by pointer jumping: each lane knows the last member before the run that
// it has combined, and takes over both that member's run and its pointer, so runs double. `operation` gets
// the later run first.
template <class T, class Operation> T scan_lanes(lane_mask mask, T value, Operation operation) {
  int before = highest_lane(mask & lanes_below());
  for (int run = 1; run < set_bits(mask); run *= 2) {
    int source = before < 0 ? lane_id() : before;
    T earlier = shuffle_index(mask, value, source);
    if (before >= 0) value = operation(value, earlier);
    before = shuffle_index(mask, before, source);
  }
  return value;
}

template <class T, class Operation> T reduce_lanes(lane_mask mask, T value, Operation operation) {
  mask &= whole_warp;
  if (mask == whole_warp) return reduce_aligned(mask, warpSize, value, operation);
  return shuffle_index(mask, scan_lanes(mask, value, operation), highest_lane(mask));
}
}

void __syncwarp(unsigned long long mask = __hiplet::whole_warp) __attribute__((intrinsic("warp.barrier")));

__hiplet::lane_mask __activemask() { return __hiplet::active_lanes(); }
__hiplet::lane_mask __ballot_sync(unsigned long long mask, int predicate) { return __hiplet::ballot(mask, predicate); }
int __all_sync(unsigned long long mask, int predicate) { return __hiplet::all_lanes(mask, predicate); }
int __any_sync(unsigned long long mask, int predicate) { return __hiplet::any_lane(mask, predicate); }
int __uni_sync(unsigned long long mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}

template <class T> __hiplet::lane_mask __match_any_sync(unsigned long long mask, T value) {
  if constexpr (sizeof(T) < 4)
    return __hiplet::match(mask, (unsigned)__hiplet::reinterpret<__hiplet::bits_for<T>>(value));
  else return __hiplet::match(mask, __hiplet::reinterpret<__hiplet::bits_for<T>>(value));
}

template <class T> __hiplet::lane_mask __match_all_sync(unsigned long long mask, T value, int* all_match) {
  // The vote leaves out the lanes of the mask that have exited.
  *all_match = __match_any_sync(mask, value) == __ballot_sync(mask, true);
  return *all_match ? mask : 0;
}

#define REDUCE(name, type, instruction, result)                                                                        \
  type name(unsigned long long mask, type value) {                                                                     \
    if constexpr (__hiplet_ptx >= 800) {                                                                               \
      asm volatile("redux.sync." instruction " %0, %0, %1;" : "+r"(value) : "r"((unsigned)mask));                      \
      return value;                                                                                                    \
    } else {                                                                                                           \
      return __hiplet::reduce_lanes(__ballot_sync(mask, true), value, [](type a, type b) -> type { return result; });  \
    }                                                                                                                  \
  }

REDUCE(__reduce_add_sync, int, "add.s32", (unsigned)a + b)
REDUCE(__reduce_add_sync, unsigned, "add.u32", a + b)
REDUCE(__reduce_min_sync, int, "min.s32", min(a, b))
REDUCE(__reduce_min_sync, unsigned, "min.u32", min(a, b))
REDUCE(__reduce_max_sync, int, "max.s32", max(a, b))
REDUCE(__reduce_max_sync, unsigned, "max.u32", max(a, b))
REDUCE(__reduce_and_sync, unsigned, "and.b32", (a & b))
REDUCE(__reduce_or_sync, unsigned, "or.b32", a | b)
REDUCE(__reduce_xor_sync, unsigned, "xor.b32", a ^ b)
