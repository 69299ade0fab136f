// The little of the C library that a device has: bytes, the heap, output, assertions and the clock.

namespace __hiplet {
void copy_bytes(void* destination, const void* source, size_t count) __attribute__((intrinsic("memcpy")));
void fill_bytes(void* destination, unsigned char byte, size_t count) __attribute__((intrinsic("memset")));
}

void* memcpy(void* destination, const void* source, size_t count) {
  __hiplet::copy_bytes(destination, source, count);
  return destination;
}

void* memset(void* destination, int byte, size_t count) {
  __hiplet::fill_bytes(destination, byte, count);
  return destination;
}

void* malloc(size_t size) __attribute__((intrinsic("malloc")));
void free(void* pointer) __attribute__((intrinsic("free")));

int printf(const char* format, ...) __attribute__((intrinsic("printf")));

void __assert_fail(const char* expression, const char* file, unsigned line, const char* function)
    __attribute__((intrinsic("assert.fail")));
void __trap() __attribute__((intrinsic("trap")));

long long clock64() __attribute__((intrinsic("clock")));
clock_t clock() { return clock64(); }
void __nanosleep(unsigned nanoseconds) __attribute__((intrinsic("sleep")));

namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}
