// Atomics that take a memory order: GCC's `__atomic_` functions, and nvcc's and HIP's scoped forms.
//
// Each is a relaxed operation between fences: one before it if it releases, and one after it if it acquires. Orders
// and scopes are ordinary arguments, and the tests of them fold away.

enum { __ATOMIC_RELAXED, __ATOMIC_CONSUME, __ATOMIC_ACQUIRE, __ATOMIC_RELEASE, __ATOMIC_ACQ_REL, __ATOMIC_SEQ_CST };
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
enum {
  __HIP_MEMORY_SCOPE_SINGLETHREAD = 1,
  __HIP_MEMORY_SCOPE_WAVEFRONT,
  __HIP_MEMORY_SCOPE_WORKGROUP,
  __HIP_MEMORY_SCOPE_AGENT,
  __HIP_MEMORY_SCOPE_SYSTEM
};

#define VALUE std::type_identity_t<T>

#define IN_EACH_SCOPE(name, operation, ...)                                                                            \
  template <class T> T name##_in_block(T*, __VA_ARGS__) __attribute__((intrinsic(operation, "block")));                \
  template <class T> T name##_in_device(T*, __VA_ARGS__) __attribute__((intrinsic(operation, "device")));              \
  template <class T> T name##_in_system(T*, __VA_ARGS__) __attribute__((intrinsic(operation, "system")));

#define CALL(name, ...)                                                                                                \
  (scope == cuda::thread_scope_system   ? name##_in_system(__VA_ARGS__)                                                \
   : scope == cuda::thread_scope_device ? name##_in_device(__VA_ARGS__)                                                \
                                        : name##_in_block(__VA_ARGS__))

#define BITWISE(name, operation)                                                                                       \
  template <class T> T relaxed_##name(T* address, T value, cuda::thread_scope scope) {                                 \
    return CALL(operation, address, value);                                                                            \
  }

#define EXTREME(name, beats)                                                                                           \
  template <class T> T relaxed_fetch_##name(T* address, T value, cuda::thread_scope scope) {                           \
    if constexpr (std::is_unsigned_v<T>) return CALL(unsigned_##name, address, value);                                 \
    else if constexpr (std::is_integral_v<T>) return CALL(signed_##name, address, value);                              \
    else return update_atomically(address, [=](T held) { return value beats held ? value : held; });                   \
  }

#define BETWEEN_FENCES(name)                                                                                           \
  template <class T> T name(volatile T* cell, VALUE value, int order, cuda::thread_scope scope) {                      \
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomic updates are supported only on values of 4 or 8 bytes");    \
    before(order, scope);                                                                                              \
    T old = relaxed_##name((T*)cell, value, scope);                                                                    \
    after(order, scope);                                                                                               \
    return old;                                                                                                        \
  }

namespace __hiplet::ordered {
IN_EACH_SCOPE(swap, "atomic.xchg", T)
IN_EACH_SCOPE(swap_if, "atomic.cmpxchg", T, T)
IN_EACH_SCOPE(add, "atomic.add", T)
IN_EACH_SCOPE(add_float, "atomic.fadd", T)
IN_EACH_SCOPE(bitwise_and, "atomic.and", T)
IN_EACH_SCOPE(bitwise_or, "atomic.or", T)
IN_EACH_SCOPE(bitwise_xor, "atomic.xor", T)
IN_EACH_SCOPE(signed_min, "atomic.min", T)
IN_EACH_SCOPE(signed_max, "atomic.max", T)
IN_EACH_SCOPE(unsigned_min, "atomic.umin", T)
IN_EACH_SCOPE(unsigned_max, "atomic.umax", T)

void thread_fence(int order, cuda::thread_scope scope) {
  if (order == std::memory_order_relaxed) return;
  if (scope == cuda::thread_scope_system) __threadfence_system();
  else if (scope == cuda::thread_scope_device) __threadfence();
  else __threadfence_block();
}

void before(int order, cuda::thread_scope scope) {
  if (order >= std::memory_order_release) thread_fence(order, scope);
}

void after(int order, cuda::thread_scope scope) {
  if (order != std::memory_order_release) thread_fence(order, scope);
}

template <class T> T load(const volatile T* cell, int order, cuda::thread_scope scope) {
  static_assert(sizeof(T) <= 8, "atomic loads are supported only on values of up to 8 bytes");
  before(order, scope);
  bits_for<T> bits = *(const volatile bits_for<T>*)cell;
  after(order, scope);
  return reinterpret<T>(bits);
}

template <class T> void store(volatile T* cell, VALUE value, int order, cuda::thread_scope scope) {
  static_assert(sizeof(T) <= 8, "atomic stores are supported only on values of up to 8 bytes");
  before(order, scope);
  *(volatile bits_for<T>*)cell = reinterpret<bits_for<T>>(value);
}

// The order for failure can be stronger than that for success.
template <class T>
bool compare_exchange(volatile T* cell, T* expected, VALUE desired, int order, int failure_order,
                      cuda::thread_scope scope) {
  typedef bits_for<T> Word;
  before(order, scope);
  Word wanted = reinterpret<Word>(*expected);
  Word seen = CALL(swap_if, (Word*)cell, wanted, reinterpret<Word>(desired));
  after(failure_order == std::memory_order_relaxed ? order : failure_order, scope);
  if (seen != wanted) *expected = reinterpret<T>(seen);
  return seen == wanted;
}

template <class T> T relaxed_exchange(T* address, T value, cuda::thread_scope scope) {
  return reinterpret<T>(CALL(swap, (bits_for<T>*)address, reinterpret<bits_for<T>>(value)));
}

template <class T> T relaxed_fetch_add(T* address, T value, cuda::thread_scope scope) {
  static_assert(std::is_arithmetic_v<T>, "atomic addition is supported only on integers, float and double");
  if constexpr (std::is_floating_point_v<T>) return CALL(add_float, address, value);
  else return CALL(add, address, value);
}

template <class T> T relaxed_fetch_sub(T* address, T value, cuda::thread_scope scope) {
  if constexpr (std::is_floating_point_v<T>) return relaxed_fetch_add(address, -value, scope);
  else return relaxed_fetch_add(address, T(0ull - value), scope);
}

BITWISE(fetch_and, bitwise_and)
BITWISE(fetch_or, bitwise_or)
BITWISE(fetch_xor, bitwise_xor)
EXTREME(min, <)
EXTREME(max, >)

BETWEEN_FENCES(exchange)
BETWEEN_FENCES(fetch_add)
BETWEEN_FENCES(fetch_sub)
BETWEEN_FENCES(fetch_and)
BETWEEN_FENCES(fetch_or)
BETWEEN_FENCES(fetch_xor)
BETWEEN_FENCES(fetch_min)
BETWEEN_FENCES(fetch_max)

cuda::thread_scope nvcc_scope(int scope) {
  return scope == __NV_THREAD_SCOPE_SYSTEM  ? cuda::thread_scope_system
         : scope <= __NV_THREAD_SCOPE_BLOCK ? cuda::thread_scope_block
                                            : cuda::thread_scope_device;
}

cuda::thread_scope hip_scope(int scope) {
  return scope == __HIP_MEMORY_SCOPE_SYSTEM  ? cuda::thread_scope_system
         : scope == __HIP_MEMORY_SCOPE_AGENT ? cuda::thread_scope_device
                                             : cuda::thread_scope_block;
}
}

// The three families differ in their names and in how they number scopes. GCC's has none, which means the system.
#define UPDATE(name, function, scope_of, widest)                                                                       \
  template <class T> T name(volatile T* cell, VALUE value, int order, int scope = widest) {                            \
    return __hiplet::ordered::function(cell, value, order, __hiplet::ordered::scope_of(scope));                        \
  }

#define FAMILY(prefix, suffix, scope_of, widest)                                                                       \
  template <class T> T prefix##load##suffix(const volatile T* cell, int order, int scope = widest) {                   \
    return __hiplet::ordered::load(cell, order, __hiplet::ordered::scope_of(scope));                                   \
  }                                                                                                                    \
  template <class T> void prefix##store##suffix(volatile T* cell, VALUE value, int order, int scope = widest) {        \
    __hiplet::ordered::store(cell, value, order, __hiplet::ordered::scope_of(scope));                                  \
  }                                                                                                                    \
  UPDATE(prefix##exchange##suffix, exchange, scope_of, widest)                                                         \
  UPDATE(prefix##fetch_add, fetch_add, scope_of, widest)                                                               \
  UPDATE(prefix##fetch_sub, fetch_sub, scope_of, widest)                                                               \
  UPDATE(prefix##fetch_and, fetch_and, scope_of, widest)                                                               \
  UPDATE(prefix##fetch_or, fetch_or, scope_of, widest)                                                                 \
  UPDATE(prefix##fetch_xor, fetch_xor, scope_of, widest)                                                               \
  UPDATE(prefix##fetch_min, fetch_min, scope_of, widest)                                                               \
  UPDATE(prefix##fetch_max, fetch_max, scope_of, widest)

#define GCC_STYLE(prefix)                                                                                              \
  FAMILY(prefix, _n, nvcc_scope, __NV_THREAD_SCOPE_SYSTEM)                                                             \
  template <class T>                                                                                                   \
  bool prefix##compare_exchange_n(volatile T* cell, T* expected, VALUE desired, bool is_weak, int order,               \
                                  int failure_order, int scope = __NV_THREAD_SCOPE_SYSTEM) {                           \
    return __hiplet::ordered::compare_exchange(cell, expected, desired, order, failure_order,                          \
                                               __hiplet::ordered::nvcc_scope(scope));                                  \
  }                                                                                                                    \
  void prefix##thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {                                         \
    __hiplet::ordered::thread_fence(order, __hiplet::ordered::nvcc_scope(scope));                                      \
  }

#define HIP_COMPARE_EXCHANGE(name)                                                                                     \
  template <class T>                                                                                                   \
  bool name(volatile T* cell, T* expected, VALUE desired, int order, int failure_order, int scope) {                   \
    return __hiplet::ordered::compare_exchange(cell, expected, desired, order, failure_order,                          \
                                               __hiplet::ordered::hip_scope(scope));                                   \
  }

GCC_STYLE(__atomic_)
GCC_STYLE(__nv_atomic_)
FAMILY(__hip_atomic_, , hip_scope, __HIP_MEMORY_SCOPE_SYSTEM)
HIP_COMPARE_EXCHANGE(__hip_atomic_compare_exchange_strong)
HIP_COMPARE_EXCHANGE(__hip_atomic_compare_exchange_weak)
