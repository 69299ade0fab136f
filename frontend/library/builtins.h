// The `__builtin_` functions of GCC and clang that are not about floating point.

constexpr long __builtin_expect(long value, long expected) { return value; }
constexpr long __builtin_expect_with_probability(long value, long expected, double probability) { return value; }
constexpr void __builtin_assume(bool) {}
constexpr void __assume(bool) {}
void* __builtin_assume_aligned(const void* pointer, size_t alignment, size_t offset = 0) { return (void*)pointer; }
void __builtin_prefetch(const void*, int for_writing = 0, int locality = 3) {}
void __builtin_unreachable() __attribute__((intrinsic("unreachable")));
void __builtin_trap() __attribute__((intrinsic("trap")));

void* __builtin_memcpy(void* destination, const void* source, size_t count) {
  return memcpy(destination, source, count);
}
void* __builtin_memset(void* destination, int byte, size_t count) { return memset(destination, byte, count); }

#define BIT_COUNTS(suffix, type)                                                                                       \
  int __builtin_clz##suffix(type value) { return __hiplet::leading_zeros(value); }                                     \
  int __builtin_ctz##suffix(type value) { return __hiplet::set_bits(~value & (value - 1)); }                           \
  int __builtin_ffs##suffix(type value) { return 8 * sizeof value - __hiplet::leading_zeros(value & -value); }         \
  int __builtin_popcount##suffix(type value) { return __hiplet::set_bits(value); }                                     \
  int __builtin_parity##suffix(type value) { return __hiplet::set_bits(value) & 1; }

BIT_COUNTS(, unsigned)
BIT_COUNTS(l, unsigned long)
BIT_COUNTS(ll, unsigned long long)

unsigned short __builtin_bswap16(unsigned short value) { return __nv_bswap16(value); }
unsigned __builtin_bswap32(unsigned value) { return __nv_bswap32(value); }
unsigned long __builtin_bswap64(unsigned long value) { return __nv_bswap64(value); }
unsigned __builtin_bitreverse32(unsigned) __attribute__((intrinsic("bitreverse")));
unsigned long __builtin_bitreverse64(unsigned long) __attribute__((intrinsic("bitreverse")));
unsigned __builtin_rotateleft32(unsigned value, unsigned count) { return __funnelshift_l(value, value, count); }
unsigned __builtin_rotateright32(unsigned value, unsigned count) { return __funnelshift_r(value, value, count); }

template <class T> T __builtin_nontemporal_load(const T* address) { return __ldcs(address); }
template <class Value, class T> void __builtin_nontemporal_store(Value value, T* address) { __stcs(address, value); }
