// clang's `__builtin_amdgcn_` functions. Those with an instruction of their own also say what it does, for the CPU.

#define AXIS(axis)                                                                                                     \
  unsigned __builtin_amdgcn_workitem_id_##axis() { return threadIdx.axis; }                                            \
  unsigned __builtin_amdgcn_workgroup_id_##axis() { return blockIdx.axis; }                                            \
  unsigned short __builtin_amdgcn_workgroup_size_##axis() { return blockDim.axis; }                                    \
  unsigned __builtin_amdgcn_grid_size_##axis() { return gridDim.axis * blockDim.axis; }

AXIS(x)
AXIS(y)
AXIS(z)

constexpr unsigned __builtin_amdgcn_wavefrontsize() { return warpSize; }
bool __builtin_amdgcn_is_shared(const void* pointer) { return __isShared(pointer); }
bool __builtin_amdgcn_is_private(const void* pointer) { return __isLocal(pointer); }

// ---- Order and time. Each is at least as strong as clang's, and hints about scheduling are dropped.

void __builtin_amdgcn_s_barrier() __attribute__((intrinsic("barrier")));
void __builtin_amdgcn_wave_barrier() { __syncwarp(__activemask()); }
void __builtin_amdgcn_s_waitcnt(int) { __threadfence_block(); }
void __builtin_amdgcn_s_sleep(int periods) { __nanosleep(32 * periods); }
unsigned long __builtin_amdgcn_s_memtime() { return clock64(); }
void __builtin_amdgcn_s_setprio(short) {}
void __builtin_amdgcn_sched_barrier(int) {}
void __builtin_amdgcn_sched_group_barrier(int, int, int) {}

// A steady clock. It is the only one that the chips with 32 lanes have.
long long wall_clock64() {
  if constexpr (__hiplet_gcn && warpSize == 64) {
    long long ticks;
    asm volatile("s_memrealtime %0" : "=s"(ticks));
    return ticks;
  } else return clock64();
}
unsigned long __builtin_amdgcn_s_memrealtime() { return wall_clock64(); }

// The scope is "singlethread", "wavefront", "workgroup", "agent", or empty for the system.
void __builtin_amdgcn_fence(int order, const char* scope, const char* space = "", const char* other_space = "") {
  if (scope[0] == 's' || scope[0] == 'w') __threadfence_block();
  else if (scope[0] == 'a') __threadfence();
  else __threadfence_system();
}

// ---- Lanes

unsigned long __builtin_amdgcn_ballot_w64(bool vote) { return __ballot_sync(__activemask(), vote); }
unsigned __builtin_amdgcn_ballot_w32(bool vote) {
  static_assert(warpSize == 32, "__builtin_amdgcn_ballot_w32 needs a chip with 32 lanes");
  return __builtin_amdgcn_ballot_w64(vote);
}
unsigned long __builtin_amdgcn_read_exec() { return __activemask(); }
unsigned __builtin_amdgcn_read_exec_lo() { return __activemask(); }
unsigned __builtin_amdgcn_read_exec_hi() { return __activemask() >> 32; }

int __builtin_amdgcn_readfirstlane(int value) {
  if constexpr (__hiplet_gcn) {
    int first;
    asm volatile("v_readfirstlane_b32 %0, %1" : "=s"(first) : "v"(value));
    return first;
  } else return __shfl_sync(__activemask(), value, __hiplet::lowest_lane(__activemask()));
}

int __builtin_amdgcn_readlane(int value, int lane) {
  if constexpr (__hiplet_gcn) {
    int chosen;
    asm volatile("v_readlane_b32 %0, %1, %2" : "=s"(chosen) : "v"(value), "s"(lane));
    return chosen;
  } else return __shfl_sync(__activemask(), value, lane);
}

int __builtin_amdgcn_ds_bpermute(int address, int value) {
  return __shfl_sync(__activemask(), value, (unsigned)address / 4);
}

// The pattern's top bits choose among four ways to permute each 32 lanes: for an FFT, by rotating, within each four,
// and with masks to and, or and xor a lane's number with.
int __builtin_amdgcn_ds_swizzle(int value, int pattern) {
  unsigned lane = __hiplet::lane_id(), mask = pattern & 31, amount = pattern >> 5 & 31, source;
  if (pattern >= 0xe000) source = __brev(lane) >> 27 >> __popc(mask) | (lane & mask);
  else if (pattern >= 0xc000) source = (lane & mask) | ((pattern & 0x400 ? lane - amount : lane + amount) & ~mask);
  else if (pattern >= 0x8000) source = (lane & ~3) | (pattern >> 2 * (lane & 3) & 3);
  else source = ((lane & mask) | amount) ^ pattern >> 10;
  return __shfl_sync(__activemask(), value, (lane & 32) | (source & 31));
}

namespace __hiplet {
// The lane that a DPP control has this one read, or -1. A row is 16 lanes.
int dpp_source(int control) {
  int lane = lane_id(), row = lane & ~15, column = lane & 15, amount = control & 15;
  switch (control & ~15) {
  case 0x100: return column + amount < 16 ? lane + amount : -1;
  case 0x110: return column >= amount ? lane - amount : -1;
  case 0x120: return row + (column - amount & 15);
  case 0x150: return row + amount;
  case 0x160: return lane ^ amount;
  }
  switch (control) {
  case 0x130: return lane < 63 ? lane + 1 : -1;
  case 0x134: return lane + 1 & 63;
  case 0x138: return lane - 1;
  case 0x13c: return lane - 1 & 63;
  case 0x140: return lane ^ 15;
  case 0x141: return lane ^ 7;
  case 0x142: return row - 1;
  case 0x143: return lane >= 32 ? 31 : -1;
  default: return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
  }
}
}

// A lane outside the masks keeps `old`. So does one with no active lane to read, unless `gives_zero`.
template <class Old, class T>
T __builtin_amdgcn_update_dpp(Old old, T value, int control, int rows, int banks, bool gives_zero) {
  int lane = __hiplet::lane_id(), source = __hiplet::dpp_source(control);
  unsigned long active = __activemask();
  bool is_there = source >= 0 && active >> source & 1;
  T moved = __shfl_sync(active, value, is_there ? source : lane);
  bool is_enabled = rows >> lane / 16 & banks >> lane / 4 % 4 & 1;
  return is_enabled && is_there ? moved : is_enabled && gives_zero ? T() : T(old);
}

template <class T> T __builtin_amdgcn_mov_dpp(T value, int control, int rows, int banks, bool gives_zero) {
  return __builtin_amdgcn_update_dpp(value, value, control, rows, banks, gives_zero);
}

// ---- Integers

#define NATIVE(type, name, parameters, instruction, meaning, ...)                                                      \
  type __builtin_amdgcn_##name parameters {                                                                            \
    if constexpr (__hiplet_gcn) {                                                                                      \
      type result;                                                                                                     \
      asm(instruction : "=v"(result) : __VA_ARGS__);                                                                   \
      return result;                                                                                                   \
    } else return meaning;                                                                                             \
  }

NATIVE(unsigned, mbcnt_lo, (unsigned mask, unsigned start), "v_mbcnt_lo_u32_b32 %0, %1, %2",
       start + __popc(mask & __hiplet::lanes_below()), "v"(mask), "v"(start))
NATIVE(unsigned, mbcnt_hi, (unsigned mask, unsigned start), "v_mbcnt_hi_u32_b32 %0, %1, %2",
       start + __popc(mask & __hiplet::lanes_below() >> 32), "v"(mask), "v"(start))
NATIVE(unsigned, ubfe, (unsigned value, unsigned first, unsigned width), "v_bfe_u32 %0, %1, %2, %3",
       value >> (first & 31) & ((1u << (width & 31)) - 1), "v"(value), "v"(first), "v"(width))
NATIVE(unsigned, sbfe, (unsigned value, unsigned first, unsigned width), "v_bfe_i32 %0, %1, %2, %3",
       width & 31 ? (int)((unsigned)((int)value >> (first & 31)) << (-width & 31)) >> (-width & 31) : 0, "v"(value),
       "v"(first), "v"(width))
NATIVE(unsigned, perm, (unsigned high, unsigned low, unsigned selectors), "v_perm_b32 %0, %1, %2, %3",
       __hiplet::pick_bytes((unsigned long)high << 32 | low, selectors), "v"(high), "v"(low), "v"(selectors))

unsigned __builtin_amdgcn_alignbit(unsigned high, unsigned low, unsigned bits) {
  return __funnelshift_r(low, high, bits);
}
unsigned __builtin_amdgcn_alignbyte(unsigned high, unsigned low, unsigned bytes) {
  return __funnelshift_r(low, high, 8 * bytes);
}

namespace __hiplet {
// Selectors 8 to 11 spread the sign of a 16-bit part, 12 gives zeros, and the rest ones.
unsigned pick_bytes(unsigned long bytes, unsigned selectors) {
  unsigned result = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    unsigned selector = selectors >> shift & 255;
    bool is_full = selector < 12 ? bytes >> (16 * (selector & 3) + 15) & 1 : selector > 12;
    result |= (selector < 8 ? bytes >> 8 * selector & 255 : is_full ? 255 : 0) << shift;
  }
  return result;
}

int dot_of_bytes(bool a_signed, int a, bool b_signed, int b) {
  int sum = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    sum += (a_signed ? (signed char)(a >> shift) : a >> shift & 255) *
           (b_signed ? (signed char)(b >> shift) : b >> shift & 255);
  }
  return sum;
}
}

int __builtin_amdgcn_sudot4(bool a_signed, int a, bool b_signed, int b, int addend, bool clamp) {
  long sum = (long)addend + __hiplet::dot_of_bytes(a_signed, a, b_signed, b);
  return clamp ? max(min(sum, 0x7fffffffl), -0x80000000l) : sum;
}
int __builtin_amdgcn_sdot4(int a, int b, int addend, bool clamp) {
  return __builtin_amdgcn_sudot4(true, a, true, b, addend, clamp);
}
unsigned __builtin_amdgcn_udot4(unsigned a, unsigned b, unsigned addend, bool clamp) {
  unsigned long sum = (unsigned long)addend + __hiplet::dot_of_bytes(false, a, false, b);
  return clamp ? min(sum, 0xfffffffful) : sum;
}

// ---- Floats. The hardware's sine and cosine take whole turns, and its logarithm is to base 2.

float __builtin_amdgcn_rcpf(float) __attribute__((intrinsic("approx.rcp", "ftz")));
double __builtin_amdgcn_rcp(double) __attribute__((intrinsic("approx.rcp")));
float __builtin_amdgcn_rsqf(float) __attribute__((intrinsic("approx.rsqrt", "ftz")));
double __builtin_amdgcn_rsq(double) __attribute__((intrinsic("approx.rsqrt")));
float __builtin_amdgcn_sqrtf(float) __attribute__((intrinsic("approx.sqrt", "ftz")));
double __builtin_amdgcn_sqrt(double) __attribute__((intrinsic("sqrt")));
float __builtin_amdgcn_exp2f(float) __attribute__((intrinsic("approx.exp2", "ftz")));
float __builtin_amdgcn_logf(float) __attribute__((intrinsic("approx.log2", "ftz")));
float __builtin_amdgcn_ldexpf(float value, int exponent) { return ldexpf(value, exponent); }
double __builtin_amdgcn_ldexp(double value, int exponent) { return ldexp(value, exponent); }

NATIVE(float, sinf, (float turns), "v_sin_f32 %0, %1", sinpif(2 * turns), "v"(turns))
NATIVE(float, cosf, (float turns), "v_cos_f32 %0, %1", cospif(2 * turns), "v"(turns))
NATIVE(float, fractf, (float value), "v_fract_f32 %0, %1",
       value - floorf(value) == 1 ? 0x1.fffffep-1f : value - floorf(value), "v"(value))
NATIVE(float, fmed3f, (float a, float b, float c), "v_med3_f32 %0, %1, %2, %3",
       a != a || b != b || c != c ? fminf(fminf(a, b), c) : fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)), "v"(a), "v"(b),
       "v"(c))
