// Split barriers, and copies to shared memory that a thread waits for later.
//
// Only the `__pipeline_` functions really copy in the background, on the chips that can. `cuda::memcpy_async` is done
// when it returns, which every correct use allows.

void __pipeline_memcpy_async(void* destination, const void* source, size_t size, size_t zeros = 0) {
  if constexpr (__hiplet_ptx >= 800) {
    unsigned to = __cvta_generic_to_shared(destination), copied = size - zeros;
    size_t from = __cvta_generic_to_global(source);
    if (size == 16) asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(to), "l"(from), "r"(copied));
    else if (size == 8)
      asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" : : "r"(to), "l"(from), "r"(copied));
    else asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" : : "r"(to), "l"(from), "r"(copied));
  } else {
    memcpy(destination, source, size - zeros);
    memset((char*)destination + size - zeros, 0, zeros);
  }
}

void __pipeline_commit() {
  if constexpr (__hiplet_ptx >= 800) asm volatile("cp.async.commit_group;");
}

// The instruction takes a constant. Leaving fewer batches in flight than allowed is safe.
void __pipeline_wait_prior(size_t in_flight) {
  if constexpr (__hiplet_ptx >= 800) {
    if (in_flight == 0) asm volatile("cp.async.wait_group 0;");
    else if (in_flight == 1) asm volatile("cp.async.wait_group 1;");
    else if (in_flight == 2) asm volatile("cp.async.wait_group 2;");
    else asm volatile("cp.async.wait_group 3;");
  }
}

namespace cuda {
template <thread_scope Scope> class barrier {
  // The top bit is the parity of the phase, and the rest counts the arrivals that the phase still waits for.
  static constexpr unsigned __parity = 0x80000000u;
  mutable unsigned __state;
  unsigned __expected;

public:
  typedef unsigned long arrival_token;

  barrier() = default;
  barrier(const barrier&) = delete;
  explicit barrier(ptrdiff_t expected) : __state(expected), __expected(expected) {}
  friend void init(barrier* self, ptrdiff_t expected) { self->__state = self->__expected = expected; }

  arrival_token arrive(ptrdiff_t count = 1) {
    atomic_ref<unsigned, Scope> state(__state);
    unsigned before = state.fetch_sub(count, memory_order_acq_rel);
    if ((before & ~__parity) == count)
      state.fetch_add(__parity + *(volatile unsigned*)&__expected, memory_order_release);
    return before >= __parity;
  }

  void wait_parity(bool parity) const {
    while ((atomic_ref<unsigned, Scope>(__state).load(memory_order_acquire) >= __parity) == parity) {}
  }
  void wait(arrival_token&& token) const { wait_parity(token); }
  void arrive_and_wait() { wait(arrive()); }
  void arrive_and_drop() {
    atomic_ref<unsigned, Scope>(__expected).fetch_sub(1, memory_order_relaxed);
    arrive();
  }
};

enum class pipeline_role { producer, consumer };

template <thread_scope Scope> struct __pipeline_stage {
  barrier<Scope> filled, emptied;
};

template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
  __pipeline_stage<Scope> __stages[Stages];
};

// Producers and consumers go round a ring of stages. Each counts its own steps, which gives its stage and the lap.
template <thread_scope Scope> struct pipeline {
  __pipeline_stage<Scope>* __stages;
  unsigned __count, __produced, __consumed;

  // On the first lap this waits for the phase before the first, which counts as over.
  void producer_acquire() { __stages[__produced % __count].emptied.wait_parity(__produced / __count % 2 == 0); }
  void producer_commit() { __stages[__produced++ % __count].filled.arrive(); }
  void consumer_wait() { __stages[__consumed % __count].filled.wait_parity(__consumed / __count % 2 == 1); }
  void consumer_release() { __stages[__consumed++ % __count].emptied.arrive(); }
};

template <> struct pipeline<thread_scope_thread> {
  void producer_acquire() {}
  void producer_commit() {}
  void consumer_wait() {}
  void consumer_release() {}
};

pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <unsigned char InFlight> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&) {}

template <class Group, thread_scope Scope, unsigned char Stages>
pipeline<Scope> __start_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, size_t producers,
                                 size_t consumers) {
  for (unsigned stage = group.thread_rank(); stage < Stages; stage += group.size()) {
    init(&state->__stages[stage].filled, producers);
    init(&state->__stages[stage].emptied, consumers);
  }
  group.sync();
  return {state->__stages, Stages, 0, 0};
}

template <class Group, class State> auto make_pipeline(const Group& group, State* state) {
  return __start_pipeline(group, state, group.size(), group.size());
}

template <class Group, class State> auto make_pipeline(const Group& group, State* state, size_t producers) {
  return __start_pipeline(group, state, producers, group.size() - producers);
}

template <class State>
auto make_pipeline(const cooperative_groups::thread_block& block, State* state, pipeline_role role) {
  return make_pipeline(block, state, size_t(__syncthreads_count(role == pipeline_role::producer)));
}

template <class T, class Source, class Size, class Completion>
void memcpy_async(T* destination, const Source* source, Size bytes, Completion&) {
  __hiplet::copy_together(0, 1, destination, source, bytes);
}

template <class Group, class T, class Source, class Size, class Completion>
void memcpy_async(const Group& group, T* destination, const Source* source, Size bytes, Completion&) {
  __hiplet::copy_together(group.thread_rank(), group.size(), destination, source, bytes);
}
}
