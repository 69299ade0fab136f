// std::array, and the free functions that treat it and built-in arrays alike.

#define ACCESSORS(qualifier)                                                                                           \
  constexpr qualifier T& operator[](size_t index) qualifier { return __elements[index]; }                              \
  constexpr qualifier T& at(size_t index) qualifier {                                                                  \
    if (index >= Size) __trap();                                                                                       \
    return __elements[index];                                                                                          \
  }                                                                                                                    \
  constexpr qualifier T& front() qualifier { return __elements[0]; }                                                   \
  constexpr qualifier T& back() qualifier { return __elements[Size - 1]; }                                             \
  constexpr qualifier T* data() qualifier { return __elements; }                                                       \
  constexpr qualifier T* begin() qualifier { return __elements; }                                                      \
  constexpr qualifier T* end() qualifier { return __elements + Size; }                                                 \
  template <size_t Index> constexpr qualifier T& __get() qualifier {                                                   \
    static_assert(Index < Size, "the index is past the end of the array");                                             \
    return __elements[Index];                                                                                          \
  }

// libcu++'s is no subclass of the other, which would take one more pair of braces.
#define ARRAY(NoElements)                                                                                              \
  template <class T, size_t Size> struct array {                                                                       \
    typedef T value_type;                                                                                              \
    typedef size_t size_type;                                                                                          \
    typedef T& reference;                                                                                              \
    typedef const T& const_reference;                                                                                  \
    typedef T* iterator;                                                                                               \
    typedef const T* const_iterator;                                                                                   \
    conditional_t<Size == 0, NoElements, T[Size ? Size : 1]> __elements;                                               \
    ACCESSORS()                                                                                                        \
    ACCESSORS(const)                                                                                                   \
    constexpr const T* cbegin() const { return __elements; }                                                           \
    constexpr const T* cend() const { return __elements + Size; }                                                      \
    constexpr size_t size() const { return Size; }                                                                     \
    constexpr size_t max_size() const { return Size; }                                                                 \
    constexpr bool empty() const { return Size == 0; }                                                                 \
    constexpr void fill(const T& value) {                                                                              \
      for (size_t index = 0; index < Size; index++) __elements[index] = value;                                         \
    }                                                                                                                  \
    constexpr void swap(array& other) { ::std::swap(__elements, other.__elements); }                                   \
    friend constexpr bool operator==(const array& a, const array& b) {                                                 \
      return ::std::equal(a.begin(), a.end(), b.begin());                                                              \
    }                                                                                                                  \
    friend constexpr bool operator<(const array& a, const array& b) {                                                  \
      return ::std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());                                   \
    }                                                                                                                  \
    friend constexpr bool operator!=(const array& a, const array& b) { return !(a == b); }                             \
    friend constexpr bool operator>(const array& a, const array& b) { return b < a; }                                  \
    friend constexpr bool operator<=(const array& a, const array& b) { return !(b < a); }                              \
    friend constexpr bool operator>=(const array& a, const array& b) { return !(a < b); }                              \
  };                                                                                                                   \
  template <class T, class... Rest> array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

#define AS_TUPLE(array)                                                                                                \
  template <class T, size_t Size> constexpr void swap(array<T, Size>& a, array<T, Size>& b) { a.swap(b); }             \
  template <class T, size_t Size> struct tuple_size<array<T, Size>> : integral_constant<size_t, Size> {};              \
  template <size_t Index, class T, size_t Size> struct tuple_element<Index, array<T, Size>> : type_identity<T> {};

namespace __hiplet {
template <class T> struct no_elements {
  constexpr operator T*() const { return nullptr; }
};

// libcu++ keeps room for one element, and libstdc++ does not.
template <class T> struct alignas(T) unused_element {
  char __room[sizeof(T)];
  constexpr operator T*() const { return nullptr; }
};
}

namespace cuda::std {
ARRAY(__hiplet::unused_element<T>)
}

namespace std {
ARRAY(__hiplet::no_elements<T>)
AS_TUPLE(array)
AS_TUPLE(cuda::std::array)

template <class T, size_t Size> constexpr T* begin(T (&elements)[Size]) { return elements; }
template <class T, size_t Size> constexpr T* end(T (&elements)[Size]) { return elements + Size; }
template <class T, size_t Size> constexpr T* data(T (&elements)[Size]) { return elements; }
template <class T, size_t Size> constexpr size_t size(const T (&)[Size]) { return Size; }
template <class Range> constexpr auto begin(Range& range) -> decltype(range.begin()) { return range.begin(); }
template <class Range> constexpr auto end(Range& range) -> decltype(range.end()) { return range.end(); }
template <class Range> constexpr auto data(Range& range) -> decltype(range.data()) { return range.data(); }
template <class Range> constexpr auto size(const Range& range) -> decltype(range.size()) { return range.size(); }
}
