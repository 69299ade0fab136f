// What the threads of a group compute and copy together.

#define OPERATION(name, ...)                                                                                           \
  template <class T> struct name {                                                                                     \
    T operator()(T a, T b) const { return __VA_ARGS__; }                                                               \
  };

namespace cooperative_groups {
OPERATION(plus, a + b)
OPERATION(less, b < a ? b : a)
OPERATION(greater, a < b ? b : a)
OPERATION(bit_and, (a & b))
OPERATION(bit_or, a | b)
OPERATION(bit_xor, a ^ b)

template <class Group, class T, class Operation> auto reduce(const Group& group, T value, Operation operation) {
  return group.__reduce((decltype(operation(value, value)))value, operation);
}

template <class Group, class T, class Operation = plus<T>>
auto inclusive_scan(const Group& group, T value, Operation operation = {}) {
  return group.__scan((decltype(operation(value, value)))value, operation);
}

// The first thread gets zero, whatever the operation.
template <class Group, class T, class Operation = plus<T>>
auto exclusive_scan(const Group& group, T value, Operation operation = {}) {
  auto before = group.shfl_up(inclusive_scan(group, value, operation), __hiplet::one_thread());
  return group.thread_rank() == 0 ? decltype(before)() : before;
}

template <class Group, class Function, class... Arguments>
void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  decltype(function(static_cast<Arguments&&>(arguments)...)) result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

// These copies are done when they return, which leaves only the barrier for `wait`.
template <class Group, class T, class Size>
void memcpy_async(const Group& group, T* destination, const T* source, Size bytes) {
  __hiplet::copy_together(group.thread_rank(), group.size(), destination, source, bytes);
}

template <class Group, class T>
void memcpy_async(const Group& group, T* destination, size_t room, const T* source, size_t count) {
  memcpy_async(group, destination, source, min(room, count) * sizeof(T));
}

template <class Group> void wait(const Group& group) { group.sync(); }
template <unsigned Pending, class Group> void wait_prior(const Group& group) { group.sync(); }
}

namespace cuda {
// A size in bytes, with the promise that it and both addresses are multiples of `Alignment`.
template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;

  constexpr explicit aligned_size_t(size_t value) : value(value) {}
  constexpr operator size_t() const { return value; }
};
}

namespace __hiplet {
// The reductions that take one instruction.
template <class T, class Operation>
constexpr bool reduces_at_once =
    __hiplet_ptx >= 800 && is_one_of<T, int, unsigned> &&
    is_one_of<Operation, cooperative_groups::plus<T>, cooperative_groups::less<T>, cooperative_groups::greater<T>>;

template <class T, class Operation> T reduce_at_once(lane_mask lanes, T value, Operation) {
  if constexpr (__is_same(Operation, cooperative_groups::plus<T>)) return __reduce_add_sync(lanes, value);
  else if constexpr (__is_same(Operation, cooperative_groups::less<T>)) return __reduce_min_sync(lanes, value);
  else return __reduce_max_sync(lanes, value);
}

template <class T> constexpr size_t alignment_of_pointee = alignof(std::conditional_t<std::is_void_v<T>, char, T>);

template <class Size> constexpr size_t promised_alignment = 1;
template <size_t Alignment> constexpr size_t promised_alignment<cuda::aligned_size_t<Alignment>> = Alignment;

// Thread `rank` of `threads` copies its share, in the widest pieces that the alignment of both sides allows.
template <class T, class Source, class Size>
void copy_together(unsigned rank, unsigned threads, T* destination, const Source* source, Size size) {
  constexpr size_t natural = std::min(alignment_of_pointee<T>, alignment_of_pointee<Source>);
  constexpr size_t alignment = promised_alignment<Size> > natural ? promised_alignment<Size> : natural;
  typedef typename bytes_of_size<(alignment < 16 ? alignment : 16)>::type Piece;
  size_t bytes = size, pieces = bytes / sizeof(Piece);
  for (size_t index = rank; index < pieces; index += threads)
    ((Piece*)destination)[index] = ((const Piece*)source)[index];
  for (size_t index = pieces * sizeof(Piece) + rank; index < bytes; index += threads) {
    ((char*)destination)[index] = ((const char*)source)[index];
  }
}
}
