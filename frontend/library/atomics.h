// Atomic operations. All are relaxed and give the old value.

#define ATOMIC(name, type, operation, scope) type name(type*, type) __attribute__((intrinsic(operation, scope)));

#define INTEGER_ATOMICS(name, signed_operation, unsigned_operation, scope)                                             \
  ATOMIC(name, int, signed_operation, scope)                                                                           \
  ATOMIC(name, unsigned, unsigned_operation, scope)                                                                    \
  ATOMIC(name, unsigned long long, unsigned_operation, scope)

#define COMPARE_AND_SWAP(name, type, scope)                                                                            \
  type name(type*, type expected, type desired) __attribute__((intrinsic("atomic.cmpxchg", scope)));

#define ATOMICS(suffix, scope)                                                                                         \
  INTEGER_ATOMICS(atomicAdd##suffix, "atomic.add", "atomic.add", scope)                                                \
  ATOMIC(atomicAdd##suffix, float, "atomic.fadd", scope)                                                               \
  ATOMIC(atomicAdd##suffix, double, "atomic.fadd", scope)                                                              \
  INTEGER_ATOMICS(atomicSub##suffix, "atomic.sub", "atomic.sub", scope)                                                \
  INTEGER_ATOMICS(atomicExch##suffix, "atomic.xchg", "atomic.xchg", scope)                                             \
  float atomicExch##suffix(float* address, float value) {                                                              \
    return __int_as_float(atomicExch##suffix((int*)address, __float_as_int(value)));                                   \
  }                                                                                                                    \
  INTEGER_ATOMICS(atomicMin##suffix, "atomic.min", "atomic.umin", scope)                                               \
  ATOMIC(atomicMin##suffix, long long, "atomic.min", scope)                                                            \
  INTEGER_ATOMICS(atomicMax##suffix, "atomic.max", "atomic.umax", scope)                                               \
  ATOMIC(atomicMax##suffix, long long, "atomic.max", scope)                                                            \
  INTEGER_ATOMICS(atomicAnd##suffix, "atomic.and", "atomic.and", scope)                                                \
  ATOMIC(atomicAnd##suffix, long long, "atomic.and", scope)                                                            \
  INTEGER_ATOMICS(atomicOr##suffix, "atomic.or", "atomic.or", scope)                                                   \
  ATOMIC(atomicOr##suffix, long long, "atomic.or", scope)                                                              \
  INTEGER_ATOMICS(atomicXor##suffix, "atomic.xor", "atomic.xor", scope)                                                \
  ATOMIC(atomicXor##suffix, long long, "atomic.xor", scope)                                                            \
  ATOMIC(atomicInc##suffix, unsigned, "atomic.uinc_wrap", scope)                                                       \
  ATOMIC(atomicDec##suffix, unsigned, "atomic.udec_wrap", scope)                                                       \
  COMPARE_AND_SWAP(atomicCAS##suffix, int, scope)                                                                      \
  COMPARE_AND_SWAP(atomicCAS##suffix, unsigned, scope)                                                                 \
  COMPARE_AND_SWAP(atomicCAS##suffix, unsigned long long, scope)

ATOMICS(, "device")
ATOMICS(_block, "block")
ATOMICS(_system, "system")

COMPARE_AND_SWAP(atomicCAS, unsigned short, "device")
