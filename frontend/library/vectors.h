// The vector types and their `make_` functions. Vectors of two and four elements are aligned to their size, but
// NVIDIA stops at 16 bytes.

// Templates over vectors recognise them by `__element` and `__size`.
#define VECTOR(name, type, size, alignment, ...)                                                                       \
  struct __attribute__((vector_type)) alignas(alignment) name {                                                        \
    type __VA_ARGS__;                                                                                                  \
    typedef type __element;                                                                                            \
    static constexpr int __size = size;                                                                                \
  };

#define VECTOR_OF_4(name, type, alignment)                                                                             \
  VECTOR(name, type, 4, alignment, x, y, z, w)                                                                         \
  constexpr name make_##name(type x, type y, type z, type w) { return {x, y, z, w}; }

#define VECTORS(name, type, alignment_of_2, alignment_of_4)                                                            \
  VECTOR(name##1, type, 1, sizeof(type), x)                                                                            \
  VECTOR(name##2, type, 2, alignment_of_2, x, y)                                                                       \
  VECTOR(name##3, type, 3, sizeof(type), x, y, z)                                                                      \
  constexpr name##1 make_##name##1(type x) { return {x}; }                                                             \
  constexpr name##2 make_##name##2(type x, type y) { return {x, y}; }                                                  \
  constexpr name##3 make_##name##3(type x, type y, type z) { return {x, y, z}; }                                       \
  VECTOR_OF_4(name##4, type, alignment_of_4)

#define WIDE_VECTORS(name, type)                                                                                       \
  VECTORS(name, type, 16, __hiplet_amdgcn ? 32 : 16)                                                                   \
  VECTOR_OF_4(name##4_16a, type, 16)                                                                                   \
  VECTOR_OF_4(name##4_32a, type, 32)

VECTORS(char, __hiplet::vector_char, 2, 4)
VECTORS(uchar, unsigned char, 2, 4)
VECTORS(short, short, 4, 8)
VECTORS(ushort, unsigned short, 4, 8)
VECTORS(int, int, 8, 16)
VECTORS(uint, unsigned, 8, 16)
VECTORS(float, float, 8, 16)
WIDE_VECTORS(long, long)
WIDE_VECTORS(ulong, unsigned long)
WIDE_VECTORS(longlong, long long)
WIDE_VECTORS(ulonglong, unsigned long long)
WIDE_VECTORS(double, double)
