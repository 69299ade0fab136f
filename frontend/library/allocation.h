// What `new[]` and `delete[]` do to each element.

namespace __hiplet {

// An array whose elements have destructors keeps its length just before them.
template <class T> constexpr size_t array_header = alignof(T) > sizeof(size_t) ? alignof(T) : sizeof(size_t);

template <class T> T* record_length(T* block, size_t length) {
  size_t* elements = (size_t*)((char*)block + array_header<T>);
  if (!block) return nullptr;
  elements[-1] = length;
  return (T*)elements;
}

template <class T> T* default_initialize(T* elements, size_t length) {
  for (size_t i = 0; elements && i < length; i++) ::new ((void*)(elements + i)) T;
  return elements;
}

template <class T> T* value_initialize(T* elements, size_t length) {
  for (size_t i = 0; elements && i < length; i++) ::new ((void*)(elements + i)) T();
  return elements;
}

// Gives the block that was allocated.
template <class T> void* destroy_elements(T* elements) {
  if (!elements) return nullptr;
  for (size_t i = ((size_t*)elements)[-1]; i > 0; i--) elements[i - 1].~T();
  return (char*)elements - array_header<T>;
}

}
