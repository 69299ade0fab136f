// Integer intrinsics: counting and moving bits, and the parts of products and sums that C drops.

namespace __hiplet {
template <class T> T leading_zeros(T) __attribute__((intrinsic("ctlz")));
template <class T> T set_bits(T) __attribute__((intrinsic("ctpop")));
unsigned permute_bytes(unsigned low, unsigned high, unsigned selectors) __attribute__((intrinsic("byte.permute")));
unsigned funnel_left(unsigned high, unsigned low, unsigned count) __attribute__((intrinsic("fshl")));
unsigned funnel_right(unsigned high, unsigned low, unsigned count) __attribute__((intrinsic("fshr")));
}

int __clz(int) __attribute__((intrinsic("ctlz")));
int __clzll(long long value) { return __hiplet::leading_zeros(value); }
int __popc(unsigned) __attribute__((intrinsic("ctpop")));
int __popcll(unsigned long long value) { return __hiplet::set_bits(value); }
int __ffs(int value) { return 32 - __clz(value & -(unsigned)value); }
int __ffsll(long long value) { return 64 - __clzll(value & -(unsigned long long)value); }
unsigned __brev(unsigned) __attribute__((intrinsic("bitreverse")));
unsigned long long __brevll(unsigned long long) __attribute__((intrinsic("bitreverse")));

// The position of the `offset`th set bit from `base` upwards, or downwards if `offset` is negative; else all ones.
unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  int step = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += step) {
    if (mask >> position & 1) offset -= step;
    if (offset == 0) return position;
  }
  return ~0u;
}

unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  return __hiplet::permute_bytes(low, high, selectors & 0x7777);
}

unsigned short __nv_bswap16(unsigned short value) { return value << 8 | value >> 8; }
unsigned __nv_bswap32(unsigned value) { return __hiplet::permute_bytes(value, 0, 0x0123); }
unsigned long long __nv_bswap64(unsigned long long value) {
  return (unsigned long long)__nv_bswap32(value) << 32 | __nv_bswap32(value >> 32);
}

unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
  return __hiplet::funnel_left(high, low, count);
}
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
  return __hiplet::funnel_right(high, low, count);
}
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) {
  return count < 32 ? __funnelshift_l(low, high, count) : low;
}
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) {
  return count < 32 ? __funnelshift_r(low, high, count) : high;
}

int __mulhi(int, int) __attribute__((intrinsic("smulhi")));
unsigned __umulhi(unsigned, unsigned) __attribute__((intrinsic("umulhi")));
long long __mul64hi(long long, long long) __attribute__((intrinsic("smulhi")));
unsigned long long __umul64hi(unsigned long long, unsigned long long) __attribute__((intrinsic("umulhi")));

unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __mul24(int a, int b) { return (unsigned)((int)((unsigned)a << 8) >> 8) * ((int)((unsigned)b << 8) >> 8); }

// Averages that cannot overflow, rounded down and up.
int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? (unsigned)a - b : (unsigned)b - a); }
unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
