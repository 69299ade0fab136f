// Outlines of the host's containers, with their true sizes. Device code cannot call them: they are here so that the
// template arguments of a launch can be deduced from host code that uses them.

#define SEQUENCE(name, Element, Pointer, ConstPointer, words)                                                          \
  void* __words[words];                                                                                                \
  typedef Element value_type;                                                                                          \
  template <class... Arguments> __host__ name(const Arguments&...);                                                    \
  __host__ Pointer data();                                                                                             \
  __host__ ConstPointer data() const;                                                                                  \
  __host__ Element& operator[](size_t);                                                                                \
  __host__ const Element& operator[](size_t) const;                                                                    \
  __host__ size_t size() const

#define SMART_POINTER(name, words)                                                                                     \
  typedef remove_extent_t<T> element_type;                                                                             \
  void* __words[words];                                                                                                \
  template <class... Arguments> __host__ name(const Arguments&...);                                                    \
  __host__ element_type* get() const;                                                                                  \
  __host__ element_type* operator->() const;                                                                           \
  __host__ element_type& operator*() const

namespace std {
template <class T> struct allocator {};

template <class T, class Allocator = allocator<T>> struct vector {
  SEQUENCE(vector, T, T*, const T*, (__is_same(T, bool) ? 5 : 3));
};

struct string {
  SEQUENCE(string, char, char*, const char*, 4);
  __host__ const char* c_str() const;
};

template <class T, class Deleter = allocator<T>> struct unique_ptr {
  SMART_POINTER(unique_ptr, (__is_empty(Deleter) ? 1 : 2));
};

template <class T> struct shared_ptr {
  SMART_POINTER(shared_ptr, 2);
};
}

namespace thrust {
// This one is whole, since kernels take it.
template <class T> struct device_ptr {
  T* __raw = nullptr;

  device_ptr() = default;
  explicit device_ptr(T* raw) : __raw(raw) {}
  template <class Other> device_ptr(const device_ptr<Other>& other) : __raw(other.__raw) {}

  T* get() const { return __raw; }
  T& operator*() const { return *__raw; }
  T& operator[](ptrdiff_t index) const { return __raw[index]; }
  device_ptr operator+(ptrdiff_t offset) const { return device_ptr(__raw + offset); }
};

template <class T> device_ptr<T> device_pointer_cast(T* raw) { return device_ptr<T>(raw); }
template <class T> T* raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> T* raw_pointer_cast(T* pointer) { return pointer; }

template <class T> struct device_vector {
  SEQUENCE(device_vector, T, device_ptr<T>, device_ptr<const T>, 4);
};

template <class T> struct host_vector {
  SEQUENCE(host_vector, T, T*, const T*, 4);
};
}
