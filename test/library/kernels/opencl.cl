#include <assert.h>

__kernel void work_items() {
  __local int count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&count, get_global_id(0));
  atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  assert(count == 36 && get_global_size(0) == 8 && get_local_size(5) == 1 && get_group_id(1) == 0);
}

__kernel void functions() {
  assert(clamp(7, 0, 5) == 5 && clamp(-0.5f, 0.0f, 1.0f) == 0 && mix(2.0f, 4.0f, 0.25f) == 2.5f &&
         mad(2.0, 3.0, 1.0) == 7);
  assert(sign(-3.0f) == -1 && step(1.0f, 0.5f) == 0 && smoothstep(0.0f, 2.0f, 1.0f) == 0.5f && pown(-2.0f, 3) == -8);
  assert(as_uint(1.0f) == 0x3f800000 && convert_int(-2.75f) == -2 && rotate(0x80000001u, 33u) == 3);
  assert(mul_hi(-2, 0x7fffffff) == -1 && abs_diff(-5, 7) == 12 && popcount(255ul << 40) == 8 && select(1, 2, 0) == 1);
}

__kernel void integers_keep_their_width() {
  assert(clz((uchar)1) == 7 && popcount((short)-1) == 16 && rotate((uchar)0x81, (uchar)1) == 3);
  assert(mul_hi((char)-128, (char)64) == -32 && mad_hi((ushort)0xffff, (ushort)0xffff, (ushort)1) == 0xffff);
  assert((long)abs(-0x7fffffff - 1) == 0x80000000 && abs(1) - abs(-2) > 0 && abs((char)-128) == 128);
}
