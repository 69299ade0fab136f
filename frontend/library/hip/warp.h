// HIP's warp operations without a mask, in which the lanes that are active take part.

#define SHUFFLE(name, Lane)                                                                                            \
  template <class T> auto name(T value, Lane lane, int width = warpSize) -> decltype(name##_sync(0, value, lane)) {    \
    return name##_sync(__hiplet::active_lanes(), value, lane, width);                                                  \
  }

SHUFFLE(__shfl, int)
SHUFFLE(__shfl_up, unsigned)
SHUFFLE(__shfl_down, unsigned)
SHUFFLE(__shfl_xor, int)

unsigned long long __ballot(int predicate) { return __hiplet::ballot(__hiplet::active_lanes(), predicate); }
unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
int __all(int predicate) { return __hiplet::all_lanes(__hiplet::active_lanes(), predicate); }
int __any(int predicate) { return __hiplet::any_lane(__hiplet::active_lanes(), predicate); }

template <class T> unsigned long long __match_any(T value) { return __match_any_sync(__activemask(), value); }
template <class T> unsigned long long __match_all(T value, int* all_match) {
  return __match_all_sync(__activemask(), value, all_match);
}

unsigned __lane_id() __attribute__((intrinsic("lane.id")));
unsigned long __lanemask_eq() { return 1ul << __lane_id(); }
unsigned long __lanemask_lt() { return __lanemask_eq() - 1; }
unsigned long __lanemask_gt() { return __hiplet::whole_warp & ~(__lanemask_lt() | __lanemask_eq()); }
