// <new>: objects on the device's heap, or at a given address.

void* operator new(size_t size) { return malloc(size); }
void* operator new[](size_t size) { return malloc(size); }
void* operator new(size_t, void* address) { return address; }
void* operator new[](size_t, void* address) { return address; }
void operator delete(void* pointer) { free(pointer); }
void operator delete[](void* pointer) { free(pointer); }

namespace std {
template <class T> constexpr T* launder(T* pointer) { return pointer; }
}
