// <bit>, for unsigned integers of any width.

#define WIDTH int(8 * sizeof(T))

namespace std {
template <class To, class From> To bit_cast(const From& from) { return __hiplet::reinterpret<To>(from); }

template <class T> int popcount(T value) {
  if constexpr (sizeof(T) == 16) return __popcll(value >> 64) + __popcll(value);
  else return sizeof(T) == 8 ? __popcll(value) : __popc(value);
}

template <class T> int bit_width(T value) {
  if constexpr (sizeof(T) == 16) return value >> 64 ? 128 - __clzll(value >> 64) : 64 - __clzll(value);
  else return sizeof(T) == 8 ? 64 - __clzll(value) : 32 - __clz(value);
}

template <class T> int countl_zero(T value) { return WIDTH - bit_width(value); }
template <class T> int countr_zero(T value) { return popcount<T>(~value & (value - 1)); }
template <class T> int countl_one(T value) { return countl_zero<T>(~value); }
template <class T> int countr_one(T value) { return countr_zero<T>(~value); }

template <class T> constexpr bool has_single_bit(T value) { return value != 0 && (value & (value - 1)) == 0; }
template <class T> T bit_floor(T value) { return value == 0 ? 0 : T(1) << (bit_width(value) - 1); }
template <class T> T bit_ceil(T value) { return value <= 1 ? 1 : T(1) << bit_width<T>(value - 1); }

template <class T> constexpr T rotl(T value, int count) {
  return value << (count & (WIDTH - 1)) | value >> (-count & (WIDTH - 1));
}
template <class T> constexpr T rotr(T value, int count) { return rotl(value, -count); }
}
