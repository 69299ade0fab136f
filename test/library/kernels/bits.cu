#include <cassert>
#include <climits>

__global__ void __launch_bounds__(1) counts() {
  assert(__clz(0) == 32 && __clz(-1) == 0 && __clzll(1) == 63 && __clzll(0) == 64);
  assert(__ffs(0) == 0 && __ffs(INT_MIN) == 32 && __ffs(12) == 3 && __ffsll(1ll << 40) == 41 && __ffsll(0) == 0);
  assert(__popc(0xf0f0) == 8 && __popcll(~0ull) == 64);
  assert(__brev(6) == 0x60000000 && __brevll(1) == 1ull << 63);
  assert(__fns(0xaaaaaaaa, 3, 1) == 3 && __fns(0xaaaaaaaa, 2, 2) == 5 && __fns(0xaaaaaaaa, 2, -1) == 1);
  assert(__fns(0xaaaaaaaa, 2, 0) == ~0u && __fns(0xaaaaaaaa, 30, 2) == ~0u && __fns(0xaaaaaaaa, 2, -2) == ~0u);
}

__global__ void __launch_bounds__(1) moves() {
  assert(__byte_perm(0x33221100, 0x77665544, 0x7140) == 0x77114400);
  assert(__byte_perm(0x332211f0, 0, 0x0008) == 0xf0f0f0f0);
  assert(__nv_bswap16(0x1234) == 0x3412 && __nv_bswap64(0x0102030405060708) == 0x0807060504030201);
  assert(__funnelshift_l(0xabcd0000, 0x1234, 16) == 0x1234abcd && __funnelshift_l(1, 2, 32) == 2);
  assert(__funnelshift_r(0xabcd0000, 0x1234, 16) == 0x1234abcd && __funnelshift_r(1, 2, 32) == 1);
  assert(__funnelshift_lc(1, 2, 40) == 1 && __funnelshift_rc(1, 2, 40) == 2);
}

__global__ void __launch_bounds__(1) arithmetic() {
  assert(__mul24(0x1ffffff, 5) == -5 && __umul24(0x1000002, 0xffffff) == 0x1fffffe);
  assert(__mulhi(-2, INT_MAX) == -1 && __umulhi(~0u, ~0u) == ~1u);
  assert(__mul64hi(LLONG_MIN, 4) == -2 && __umul64hi(1ull << 63, 6) == 3);
  assert(__hadd(INT_MAX, INT_MAX - 1) == INT_MAX - 1 && __rhadd(INT_MAX, INT_MAX - 1) == INT_MAX &&
         __hadd(-3, 0) == -2);
  assert(__uhadd(~0u, 2u) == 0x80000000 && __urhadd(~0u, 2u) == 0x80000001);
  assert(__sad(INT_MIN, INT_MAX, 1) == 0 && __usad(3, 10, 100) == 107);
}

__global__ void __launch_bounds__(1) packed() {
  assert(__vadd4(0xff017f80, 0x01010180) == 0x00028000 && __vsub2(0x00010000, 0x00020001) == 0xffffffff);
  assert(__vaddss4(0xff017f80, 0x01010180) == 0x00027f80 && __vaddus4(0xff017f80, 0x01010180) == 0xff0280ff);
  assert(__vsubss2(0x80007fff, 0x0001ffff) == 0x80007fff && __vsubus4(0x01020304, 0x03030303) == 1);
  assert(__vabs4(0x80ff017f) == 0x8001017f && __vabsss4(0x80ff017f) == 0x7f01017f);
  assert(__vneg2(0x80000001) == 0x8000ffff && __vnegss2(0x80000001) == 0x7fffffff);
  assert(__vavgu4(0xff000102, 0xfe010102) == 0xff010102 && __vhaddu4(0xff000102, 0xfe010102) == 0xfe000102);
  assert(__vavgs4(0xff01fe00, 0x0000ff00) == 0xff01fe00);
  assert(__vabsdiffs4(0x807f0001, 0x7f800100) == 0xffff0101 && __vabsdiffu4(0x807f0001, 0x7f800100) == 0x01010101);
  assert(__vsads4(0x807f0001, 0x7f800100) == 512 && __vsadu2(0xffff0000, 0x0000ffff) == 0x1fffe);
  assert(__vmaxs4(0x807f0001, 0x7f800100) == 0x7f7f0101 && __vminu2(0x80000001, 0x7fff0002) == 0x7fff0001);
  assert(__vcmplts4(0x807f0001, 0x7f800101) == 0xff00ff00 && __vsetgeu4(0x807f0001, 0x7f800101) == 0x01000001);
  assert(__vcmpeq2(0x12345678, 0x12340000) == 0xffff0000 && __vsetne4(0x12345678, 0x12340000) == 0x0101);

  bool high, low;
  assert(__vibmax_s16x2(0x0001ffff, 0x00010000, &high, &low) == 0x00010000 && high && !low);
  assert(__viaddmax_s32_relu(-5, 2, -9) == 0 && __vimin3_u32(7, 3, 5) == 3 && __vimax3_s16x2(0xffff0001, 2, 3) == 3);

  assert(__dp4a(0x01ff7f80, 0x02030180, 10) == 10 + 2 - 3 + 127 + 16384 &&
         __dp4a(0xff000002u, 0xff000003u, 0u) == 65031);
  assert(__dp2a_lo(make_short2(-300, 2), make_char4(2, -3, 9, 9), 1) == -605);
  assert(__dp2a_hi(make_ushort2(65535, 2), make_uchar4(9, 9, 255, 1), 0u) == 65535 * 255 + 2);
}
