// The integer typedefs of <stddef.h>, <stdint.h> and <sys/types.h>, as 64-bit Linux has them.

typedef unsigned long size_t;
typedef long ssize_t;
typedef long ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
typedef long off_t;
typedef long clock_t;
typedef long time_t;

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned char u_char;
typedef unsigned short u_short;
typedef unsigned int u_int;
typedef unsigned long u_long;

#define EXACT_WIDTH(bits, type)                                                                                        \
  typedef signed type int##bits##_t;                                                                                   \
  typedef unsigned type uint##bits##_t;                                                                                \
  typedef signed type int_least##bits##_t;                                                                             \
  typedef unsigned type uint_least##bits##_t;                                                                          \
  typedef signed type __int##bits##_t;                                                                                 \
  typedef unsigned type __uint##bits##_t;                                                                              \
  typedef unsigned type u_int##bits##_t;                                                                               \
  namespace std {                                                                                                      \
  using ::int##bits##_t;                                                                                               \
  using ::uint##bits##_t;                                                                                              \
  using ::int_least##bits##_t;                                                                                         \
  using ::uint_least##bits##_t;                                                                                        \
  }

EXACT_WIDTH(8, char)
EXACT_WIDTH(16, short)
EXACT_WIDTH(32, int)
EXACT_WIDTH(64, long)

#define SIGNED_AND_UNSIGNED(name, type)                                                                                \
  typedef signed type name;                                                                                            \
  typedef unsigned type u##name;                                                                                       \
  namespace std {                                                                                                      \
  using ::name;                                                                                                        \
  using ::u##name;                                                                                                     \
  }

SIGNED_AND_UNSIGNED(int_fast8_t, char)
SIGNED_AND_UNSIGNED(int_fast16_t, long)
SIGNED_AND_UNSIGNED(int_fast32_t, long)
SIGNED_AND_UNSIGNED(int_fast64_t, long)
SIGNED_AND_UNSIGNED(intptr_t, long)
SIGNED_AND_UNSIGNED(intmax_t, long)

struct alignas(16) max_align_t {
  long long __bytes[4];
};

namespace std {
using ::clock_t;
using ::max_align_t;
using ::nullptr_t;
using ::ptrdiff_t;
using ::size_t;

enum class byte : unsigned char {};
}
