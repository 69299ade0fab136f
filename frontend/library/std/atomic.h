// <cuda/atomic>: atomic objects, and atomic views of plain ones.

namespace std {
enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst
};
}

#define ORDER ::std::memory_order order = ::std::memory_order_seq_cst

#define FETCH(name)                                                                                                    \
  T name(T value, ORDER) const { return ordered::name(__cell(), __Cell(value), order, Scope); }

// A pointer moves by whole elements.
#define FETCH_SUM(name)                                                                                                \
  T name(difference_type value, ORDER) const {                                                                         \
    if constexpr (std::is_pointer_v<T>) return T(ordered::name((long*)__cell(), value * sizeof *T(), order, Scope));   \
    else return ordered::name(__cell(), __Cell(value), order, Scope);                                                  \
  }

#define ASSIGN(op, name)                                                                                               \
  T operator op##=(difference_type value) const { return name(value) op value; }

#define STEP(op, name, sign)                                                                                           \
  T operator op() const { return name(1) sign 1; }                                                                     \
  T operator op(int) const { return name(1); }

#define COMPARE_EXCHANGE(name)                                                                                         \
  bool name(T& expected, T desired, ORDER, std::memory_order failure_order = std::memory_order_relaxed) const {        \
    __Cell seen = expected;                                                                                            \
    if (ordered::compare_exchange(__cell(), &seen, __Cell(desired), order, failure_order, Scope)) return true;         \
    return expected = seen, false;                                                                                     \
  }

namespace __hiplet {
// `Holder` is the value itself, or a reference to it.
template <class T, cuda::thread_scope Scope, class Holder> struct atomic_operations {
  typedef T value_type;
  typedef std::conditional_t<std::is_pointer_v<T>, long, T> difference_type;
  static constexpr bool is_always_lock_free = true;

  // libcu++ keeps a value in a whole, aligned word, and takes any bit of that word to make a bool true.
  typedef std::conditional_t<std::is_same_v<Holder, bool>, unsigned, T> __Cell;
  alignas(sizeof(Holder) > 4 ? 8 : 4) alignas(Holder)
    std::conditional_t<std::is_same_v<Holder, bool>, unsigned, Holder> __held;
  __Cell* __cell() const { return (__Cell*)&__held; }

  T load(ORDER) const { return ordered::load(__cell(), order, Scope); }
  void store(T value, ORDER) const { ordered::store(__cell(), __Cell(value), order, Scope); }
  operator T() const { return load(); }

  FETCH(exchange)
  FETCH_SUM(fetch_add)
  FETCH_SUM(fetch_sub)
  FETCH(fetch_and)
  FETCH(fetch_or)
  FETCH(fetch_xor)
  FETCH(fetch_min)
  FETCH(fetch_max)
  COMPARE_EXCHANGE(compare_exchange_strong)
  COMPARE_EXCHANGE(compare_exchange_weak)

  ASSIGN(+, fetch_add)
  ASSIGN(-, fetch_sub)
  ASSIGN(&, fetch_and)
  ASSIGN(|, fetch_or)
  ASSIGN(^, fetch_xor)
  STEP(++, fetch_add, +)
  STEP(--, fetch_sub, -)

  // Waiting spins, so there is nobody to wake.
  void wait(T old, ORDER) const {
    while (load(order) == old) {}
  }
  void notify_one() const {}
  void notify_all() const {}
};
}

namespace cuda {
namespace std {
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };
}

using std::thread_scope;
using std::thread_scope_block;
using std::thread_scope_device;
using std::thread_scope_system;
using std::thread_scope_thread;
using ::std::memory_order;
using ::std::memory_order_relaxed;
using ::std::memory_order_consume;
using ::std::memory_order_acquire;
using ::std::memory_order_release;
using ::std::memory_order_acq_rel;
using ::std::memory_order_seq_cst;

template <class T, thread_scope Scope = thread_scope_system> struct atomic : __hiplet::atomic_operations<T, Scope, T> {
  atomic() = default;
  constexpr atomic(T value) : __hiplet::atomic_operations<T, Scope, T>{value} {}
  atomic(const atomic&) = delete;
  T operator=(T value) { return this->store(value), value; }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : __hiplet::atomic_operations<T, Scope, T&> {
  explicit atomic_ref(T& object) : __hiplet::atomic_operations<T, Scope, T&>{object} {}
  T operator=(T value) const { return this->store(value), value; }
};

void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  __hiplet::ordered::thread_fence(order, scope);
}

namespace std {
template <class T> struct atomic : cuda::atomic<T> {
  using cuda::atomic<T>::atomic;
  using cuda::atomic<T>::operator=;
};
template <class T> using atomic_ref = cuda::atomic_ref<T>;
using cuda::atomic_thread_fence;
}
}
