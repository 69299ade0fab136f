// Minimum, maximum and absolute value, for each pair of scalar types that CUDA accepts.

#define INTRINSIC(operation) __attribute__((intrinsic(operation)))

// A signed operand beside an unsigned one converts to unsigned.
#define INTEGER(name, type, if_signed, if_unsigned)                                                                    \
  type name(type, type) INTRINSIC(if_signed);                                                                          \
  unsigned type name(unsigned type, unsigned type) INTRINSIC(if_unsigned);                                             \
  unsigned type name(type, unsigned type) INTRINSIC(if_unsigned);                                                      \
  unsigned type name(unsigned type, type) INTRINSIC(if_unsigned);

#define EXTREMUM(name, if_signed, if_unsigned, if_float)                                                               \
  INTEGER(name, int, if_signed, if_unsigned)                                                                           \
  INTEGER(name, long, if_signed, if_unsigned)                                                                          \
  INTEGER(name, long long, if_signed, if_unsigned)                                                                     \
  float name(float, float) INTRINSIC(if_float);                                                                        \
  double name(double, double) INTRINSIC(if_float);                                                                     \
  double name(float x, double y) { return f##name((double)x, y); }                                                     \
  double name(double x, float y) { return f##name(x, (double)y); }                                                     \
  unsigned u##name(unsigned, unsigned) INTRINSIC(if_unsigned);                                                         \
  long long ll##name(long long, long long) INTRINSIC(if_signed);                                                       \
  unsigned long long ull##name(unsigned long long, unsigned long long) INTRINSIC(if_unsigned);

EXTREMUM(min, "smin", "umin", "minnum")
EXTREMUM(max, "smax", "umax", "maxnum")

float abs(float) INTRINSIC("fabs");
double abs(double) INTRINSIC("fabs");
long labs(long) INTRINSIC("abs");
long long llabs(long long) INTRINSIC("abs");

int __builtin_abs(int) INTRINSIC("abs");
long __builtin_labs(long) INTRINSIC("abs");
long long __builtin_llabs(long long) INTRINSIC("abs");

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}
