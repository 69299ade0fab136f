// SIMD within a word: an unsigned taken as two 16-bit or four 8-bit lanes.

namespace __hiplet {
template <class Lane> constexpr int lane_of(unsigned word, int index) {
  return (Lane)(word >> index * 8 * sizeof(Lane));
}

// Applies `operation` to the lanes of the words, widened to int, and packs what fits of the results.
template <class Lane, class Operation, class... Words> unsigned for_each_lane(Operation operation, Words... words) {
  constexpr int bits = 8 * sizeof(Lane);
  unsigned packed = 0;
  for (int index = 0; index < 32 / bits; index++) {
    packed |= (operation(lane_of<Lane>(words, index)...) & ((1u << bits) - 1)) << index * bits;
  }
  return packed;
}

template <class Lane> int clamp_to(int value) {
  return min(max(value, (int)std::numeric_limits<Lane>::min()), (int)std::numeric_limits<Lane>::max());
}

template <class Lane> unsigned sum_of_lanes(unsigned word) {
  unsigned sum = 0;
  for (int index = 0; index < 4 / sizeof(Lane); index++) sum += lane_of<Lane>(word, index);
  return sum;
}

// Multiplies each lane of `a` by a byte of `b`, starting at byte `first`.
template <class Lane, class Byte> unsigned dot_product(unsigned a, unsigned b, int first, unsigned sum) {
  for (int index = 0; index < 4 / sizeof(Lane); index++) {
    sum += lane_of<Lane>(a, index) * lane_of<Byte>(b, first + index);
  }
  return sum;
}
}

#define UNARY(name, Lane, result)                                                                                      \
  unsigned name(unsigned word) {                                                                                       \
    return __hiplet::for_each_lane<Lane>([](int a) { return result; }, word);                                          \
  }

#define BINARY(name, Lane, result)                                                                                     \
  unsigned name(unsigned left, unsigned right) {                                                                       \
    return __hiplet::for_each_lane<Lane>([](int a, int b) { return result; }, left, right);                            \
  }

#define COMPARISON(name, Lane, condition)                                                                              \
  BINARY(__vcmp##name, Lane, (condition) ? -1 : 0)                                                                     \
  BINARY(__vset##name, Lane, (condition) ? 1 : 0)

// What comes in a signed and an unsigned form. `kind` is s2, u2, s4 or u4, and `saturating` ss2, us2, ss4 or us4.
#define EITHER_SIGN(kind, saturating, Lane, UnsignedLane)                                                              \
  BINARY(__vadd##saturating, Lane, __hiplet::clamp_to<Lane>(a + b))                                                    \
  BINARY(__vsub##saturating, Lane, __hiplet::clamp_to<Lane>(a - b))                                                    \
  BINARY(__vavg##kind, Lane, (a + b + (a + b >= 0)) >> 1)                                                              \
  BINARY(__vabsdiff##kind, Lane, abs(a - b))                                                                           \
  BINARY(__vmin##kind, Lane, min(a, b))                                                                                \
  BINARY(__vmax##kind, Lane, max(a, b))                                                                                \
  COMPARISON(lt##kind, Lane, a < b)                                                                                    \
  COMPARISON(le##kind, Lane, a <= b)                                                                                   \
  COMPARISON(gt##kind, Lane, a > b)                                                                                    \
  COMPARISON(ge##kind, Lane, a >= b)                                                                                   \
  unsigned __vsad##kind(unsigned a, unsigned b) {                                                                      \
    unsigned sum = 0;                                                                                                  \
    if constexpr (__hiplet_ptx && __is_same(Lane, unsigned char))                                                      \
      asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));                                   \
    else sum = __hiplet::sum_of_lanes<UnsignedLane>(__vabsdiff##kind(a, b));                                           \
    return sum;                                                                                                        \
  }

// These need not take the word apart: with the top bit of each lane set aside, no carry leaves its lane.
#define WHOLE_WORD(count, bits, tops)                                                                                  \
  unsigned __vadd##count(unsigned a, unsigned b) { return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops); }            \
  unsigned __vsub##count(unsigned a, unsigned b) { return ((a | tops) - (b & ~tops)) ^ ((a ^ ~b) & tops); }            \
  unsigned __vhaddu##count(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1 & ~tops); }                        \
  unsigned __vsetne##count(unsigned a, unsigned b) {                                                                   \
    return (((((a ^ b) & ~tops) + ~tops) | (a ^ b)) & tops) >> (bits - 1);                                             \
  }                                                                                                                    \
  unsigned __vseteq##count(unsigned a, unsigned b) { return __vsetne##count(a, b) ^ tops >> (bits - 1); }              \
  unsigned __vcmpne##count(unsigned a, unsigned b) { return __vsetne##count(a, b) * ((1u << bits) - 1); }              \
  unsigned __vcmpeq##count(unsigned a, unsigned b) { return ~__vcmpne##count(a, b); }

#define LANES(count, Signed, Unsigned)                                                                                 \
  EITHER_SIGN(s##count, ss##count, Signed, Unsigned)                                                                   \
  EITHER_SIGN(u##count, us##count, Unsigned, Unsigned)                                                                 \
  UNARY(__vabs##count, Signed, abs(a))                                                                                 \
  UNARY(__vabsss##count, Signed, __hiplet::clamp_to<Signed>(abs(a)))                                                   \
  UNARY(__vneg##count, Signed, -a)                                                                                     \
  UNARY(__vnegss##count, Signed, __hiplet::clamp_to<Signed>(-a))

LANES(2, short, unsigned short)
LANES(4, signed char, unsigned char)
WHOLE_WORD(2, 16, 0x80008000u)
WHOLE_WORD(4, 8, 0x80808080u)

// The steps of dynamic programming: a minimum or maximum fused with an addition, a third operand or a floor of zero.
#define FUSED_EXTREME(extreme, holds)                                                                                  \
  int __vi##extreme##3_s32(int a, int b, int c) { return extreme(extreme(a, b), c); }                                  \
  int __viadd##extreme##_s32(int a, int b, int c) { return extreme((int)((unsigned)a + b), c); }                       \
  unsigned __vi##extreme##3_u32(unsigned a, unsigned b, unsigned c) { return extreme(extreme(a, b), c); }              \
  unsigned __viadd##extreme##_u32(unsigned a, unsigned b, unsigned c) { return extreme(a + b, c); }                    \
  int __vi##extreme##_s32_relu(int a, int b) { return max(extreme(a, b), 0); }                                         \
  int __vi##extreme##3_s32_relu(int a, int b, int c) { return max(__vi##extreme##3_s32(a, b, c), 0); }                 \
  int __viadd##extreme##_s32_relu(int a, int b, int c) { return max(__viadd##extreme##_s32(a, b, c), 0); }             \
  int __vib##extreme##_s32(int a, int b, bool* is_first) { return (*is_first = a holds b) ? a : b; }                   \
  unsigned __vib##extreme##_u32(unsigned a, unsigned b, bool* is_first) { return (*is_first = a holds b) ? a : b; }    \
  FUSED_PAIRS(extreme, s)                                                                                              \
  FUSED_PAIRS(extreme, u)                                                                                              \
  unsigned __vi##extreme##_s16x2_relu(unsigned a, unsigned b) { return __vmaxs2(__v##extreme##s2(a, b), 0); }          \
  unsigned __vi##extreme##3_s16x2_relu(unsigned a, unsigned b, unsigned c) {                                           \
    return __vmaxs2(__vi##extreme##3_s16x2(a, b, c), 0);                                                               \
  }                                                                                                                    \
  unsigned __viadd##extreme##_s16x2_relu(unsigned a, unsigned b, unsigned c) {                                         \
    return __vmaxs2(__viadd##extreme##_s16x2(a, b, c), 0);                                                             \
  }

#define FUSED_PAIRS(extreme, sign)                                                                                     \
  unsigned __vi##extreme##3_##sign##16x2(unsigned a, unsigned b, unsigned c) {                                         \
    return __v##extreme##sign##2(__v##extreme##sign##2(a, b), c);                                                      \
  }                                                                                                                    \
  unsigned __viadd##extreme##_##sign##16x2(unsigned a, unsigned b, unsigned c) {                                       \
    return __v##extreme##sign##2(__vadd2(a, b), c);                                                                    \
  }                                                                                                                    \
  unsigned __vib##extreme##_##sign##16x2(unsigned a, unsigned b, bool* high_is_first, bool* low_is_first) {            \
    unsigned result = __v##extreme##sign##2(a, b);                                                                     \
    *high_is_first = (result ^ a) >> 16 == 0;                                                                          \
    *low_is_first = (result ^ a) << 16 == 0;                                                                           \
    return result;                                                                                                     \
  }

FUSED_EXTREME(min, <=)
FUSED_EXTREME(max, >=)

#define DOT_PRODUCT(name, instruction, Word, Lane, Byte, first, Left, Right)                                           \
  Word name(Word a, Word b, Word sum) {                                                                                \
    if constexpr (__hiplet_ptx) asm(instruction " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));                      \
    else sum = __hiplet::dot_product<Lane, Byte>(a, b, first, sum);                                                    \
    return sum;                                                                                                        \
  }                                                                                                                    \
  Word name(Left a, Right b, Word sum) {                                                                               \
    return name(__hiplet::reinterpret<Word>(a), __hiplet::reinterpret<Word>(b), sum);                                  \
  }

DOT_PRODUCT(__dp4a, "dp4a.s32.s32", int, signed char, signed char, 0, char4, char4)
DOT_PRODUCT(__dp4a, "dp4a.u32.u32", unsigned, unsigned char, unsigned char, 0, uchar4, uchar4)
DOT_PRODUCT(__dp2a_lo, "dp2a.lo.s32.s32", int, short, signed char, 0, short2, char4)
DOT_PRODUCT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, unsigned short, unsigned char, 0, ushort2, uchar4)
DOT_PRODUCT(__dp2a_hi, "dp2a.hi.s32.s32", int, short, signed char, 2, short2, char4)
DOT_PRODUCT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, unsigned short, unsigned char, 2, ushort2, uchar4)
