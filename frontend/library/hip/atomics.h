// The atomics that HIP has and CUDA lacks: those on `unsigned long`, and more on floats.

#define ATOMIC(name, type, operation, scope) type name(type*, type) __attribute__((intrinsic(operation, scope)));

#define FLOAT_ATOMICS(suffix, type, Bits)                                                                              \
  type atomicSub##suffix(type* address, type value) { return atomicAdd##suffix(address, -value); }                     \
  type atomicMin##suffix(type* address, type value) {                                                                  \
    return __hiplet::update_atomically(address, [=](type old) { return value < old ? value : old; });                  \
  }                                                                                                                    \
  type atomicMax##suffix(type* address, type value) {                                                                  \
    return __hiplet::update_atomically(address, [=](type old) { return value > old ? value : old; });                  \
  }                                                                                                                    \
  type atomicCAS##suffix(type* address, type expected, type desired) {                                                 \
    using __hiplet::reinterpret;                                                                                       \
    return reinterpret<type>(                                                                                          \
        atomicCAS##suffix((Bits*)address, reinterpret<Bits>(expected), reinterpret<Bits>(desired)));                   \
  }

#define ATOMICS(suffix, scope)                                                                                         \
  ATOMIC(atomicAdd##suffix, unsigned long, "atomic.add", scope)                                                        \
  ATOMIC(atomicSub##suffix, unsigned long, "atomic.sub", scope)                                                        \
  ATOMIC(atomicExch##suffix, unsigned long, "atomic.xchg", scope)                                                      \
  ATOMIC(atomicMin##suffix, unsigned long, "atomic.umin", scope)                                                       \
  ATOMIC(atomicMax##suffix, unsigned long, "atomic.umax", scope)                                                       \
  ATOMIC(atomicAnd##suffix, unsigned long, "atomic.and", scope)                                                        \
  ATOMIC(atomicOr##suffix, unsigned long, "atomic.or", scope)                                                          \
  ATOMIC(atomicXor##suffix, unsigned long, "atomic.xor", scope)                                                        \
  unsigned long atomicCAS##suffix(unsigned long*, unsigned long expected, unsigned long desired)                       \
      __attribute__((intrinsic("atomic.cmpxchg", scope)));                                                             \
  FLOAT_ATOMICS(suffix, float, unsigned)                                                                               \
  FLOAT_ATOMICS(suffix, double, unsigned long long)                                                                    \
  double atomicExch##suffix(double* address, double value) {                                                           \
    return __longlong_as_double(atomicExch##suffix((unsigned long long*)address, __double_as_longlong(value)));        \
  }

ATOMICS(, "device")
ATOMICS(_system, "system")

// These choose between two ways to reach one result on AMD's chips.
#define SAFE_OR_NOT(prefix, operation)                                                                                 \
  template <class T> T prefix##Atomic##operation(T* address, std::type_identity_t<T> value) {                          \
    return atomic##operation(address, value);                                                                          \
  }

SAFE_OR_NOT(safe, Add)
SAFE_OR_NOT(safe, Min)
SAFE_OR_NOT(safe, Max)
SAFE_OR_NOT(unsafe, Add)
SAFE_OR_NOT(unsafe, Min)
SAFE_OR_NOT(unsafe, Max)

void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }
