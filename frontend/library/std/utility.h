// <utility> and <initializer_list>.

namespace std {
template <class T> T&& declval();

template <class T> constexpr remove_reference_t<T>&& move(T&& value) {
  return static_cast<remove_reference_t<T>&&>(value);
}
template <class T> constexpr T&& forward(remove_reference_t<T>& value) { return static_cast<T&&>(value); }
template <class T> constexpr T&& forward(remove_reference_t<T>&& value) { return static_cast<T&&>(value); }
template <class T> constexpr const T& as_const(T& value) { return value; }
template <class T> constexpr T* launder(T* pointer) { return pointer; }
template <class T> T* addressof(T& object) { return (T*)&reinterpret_cast<const volatile char&>(object); }

template <class T> constexpr void swap(T& a, T& b) {
  T held = static_cast<T&&>(a);
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(held);
}

template <class T, size_t Size> constexpr void swap(T (&a)[Size], T (&b)[Size]) {
  for (size_t index = 0; index < Size; index++) swap(a[index], b[index]);
}

template <class T, class Value = T> constexpr T exchange(T& object, Value&& value) {
  T old = static_cast<T&&>(object);
  object = static_cast<Value&&>(value);
  return old;
}

template <class T, T... Values> struct integer_sequence {
  typedef T value_type;
  static constexpr size_t size() { return sizeof...(Values); }
};
}

namespace __hiplet {
template <class Sequence, bool AndOneMore> struct doubled;
template <class T, T... Values> struct doubled<std::integer_sequence<T, Values...>, false> {
  typedef std::integer_sequence<T, Values..., T(sizeof...(Values) + Values)...> type;
};
template <class T, T... Values> struct doubled<std::integer_sequence<T, Values...>, true> {
  typedef std::integer_sequence<T, Values..., T(sizeof...(Values) + Values)..., T(2 * sizeof...(Values))> type;
};

// By doubling, so that a long sequence is not a deep instantiation.
template <class T, size_t Count> struct count_to : doubled<typename count_to<T, Count / 2>::type, Count % 2 == 1> {};
template <class T> struct count_to<T, 0> {
  typedef std::integer_sequence<T> type;
};
}

namespace std {
template <size_t... Values> using index_sequence = integer_sequence<size_t, Values...>;
template <class T, T Count> using make_integer_sequence = typename __hiplet::count_to<T, Count>::type;
template <size_t Count> using make_index_sequence = make_integer_sequence<size_t, Count>;
template <class... Types> using index_sequence_for = make_index_sequence<sizeof...(Types)>;

// The compiler fills in the two members.
template <class T> class initializer_list {
  const T* __first;
  size_t __count;

public:
  typedef T value_type;
  typedef const T* iterator;
  typedef const T* const_iterator;
  typedef size_t size_type;

  constexpr initializer_list() : __first(nullptr), __count(0) {}
  constexpr size_t size() const { return __count; }
  constexpr const T* begin() const { return __first; }
  constexpr const T* end() const { return __first + __count; }
};
}
