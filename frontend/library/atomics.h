// Atomic operations. All are relaxed and give the old value.

namespace __hiplet {
template <class Bits>
Bits compare_and_swap(Bits*, Bits expected, Bits desired) __attribute__((intrinsic("atomic.cmpxchg", "system")));

// Replaces the value with `update` of it, for what the hardware has no instruction for.
template <class T, class Update> T update_atomically(T* address, Update update) {
  typedef bits_for<T> Bits;
  Bits seen = *(volatile Bits*)address, expected;
  do {
    expected = seen;
    seen = compare_and_swap((Bits*)address, expected, reinterpret<Bits, T>(update(reinterpret<T>(expected))));
  } while (seen != expected);
  return reinterpret<T>(seen);
}
}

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

// Templates, so that the commonest atomic does not bring in these types.
template <class T> T atomicAdd(T* address, typename T::__small_float value) {
  return __hiplet::add_atomically(address, value);
}

// Each element is added atomically, but not the whole.
template <class Vector, class = typename Vector::__element> Vector atomicAdd(Vector* address, Vector value) {
  static_assert(__is_same(Vector, float2) || __is_same(Vector, float4),
                "atomicAdd takes only float2 and float4 vectors");
  Vector old;
  for (int index = 0; index < Vector::__size; index++) {
    ((float*)&old)[index] = atomicAdd((float*)address + index, ((float*)&value)[index]);
  }
  return old;
}
