// The vector types and their `make_` functions. Vectors of two and four elements are aligned to their size, but
// NVIDIA stops at 16 bytes.

#define VECTOR_OF_4(name, type, alignment)                                                                             \
  struct __attribute__((vector_type)) alignas(alignment) name {                                                        \
    type x, y, z, w;                                                                                                   \
  };                                                                                                                   \
  constexpr name make_##name(type x, type y, type z, type w) { return {x, y, z, w}; }

#define VECTORS(name, type, alignment_of_2, alignment_of_4)                                                            \
  struct __attribute__((vector_type)) name##1 {                                                                        \
    type x;                                                                                                            \
  };                                                                                                                   \
  struct __attribute__((vector_type)) alignas(alignment_of_2) name##2 {                                                \
    type x, y;                                                                                                         \
  };                                                                                                                   \
  struct __attribute__((vector_type)) name##3 {                                                                        \
    type x, y, z;                                                                                                      \
  };                                                                                                                   \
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
