// Conversions between floats and integers in a chosen rounding direction, and casts that keep the bits.

namespace __hiplet {
// The same bytes as another type of that size. Unlike the `bitcast` intrinsic, it takes classes too.
template <class To, class From> To reinterpret(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the two types must have the same size");
  To to;
  copy_bytes(&to, &from, sizeof to);
  return to;
}
}

#define BIT_CAST(name, from, to) constexpr to name(from) __attribute__((intrinsic("bitcast")));

BIT_CAST(__float_as_int, float, int)
BIT_CAST(__float_as_uint, float, unsigned)
BIT_CAST(__int_as_float, int, float)
BIT_CAST(__uint_as_float, unsigned, float)
BIT_CAST(__double_as_longlong, double, long long)
BIT_CAST(__longlong_as_double, long long, double)

int __double2hiint(double value) { return __double_as_longlong(value) >> 32; }
int __double2loint(double value) { return __double_as_longlong(value); }

double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

#define ROUNDED(name, from, to, operation)                                                                             \
  to name##_rn(from) __attribute__((intrinsic(operation, "nearest")));                                                 \
  to name##_rz(from) __attribute__((intrinsic(operation, "zero")));                                                    \
  to name##_rd(from) __attribute__((intrinsic(operation, "down")));                                                    \
  to name##_ru(from) __attribute__((intrinsic(operation, "up")));

#define SIGNED(name, from, to) ROUNDED(name, from, to, "rounded.convert")
#define UNSIGNED(name, from, to) ROUNDED(name, from, to, "rounded.convert.unsigned")

SIGNED(__float2int, float, int)
SIGNED(__float2ll, float, long long)
SIGNED(__double2int, double, int)
SIGNED(__double2ll, double, long long)
UNSIGNED(__float2uint, float, unsigned)
UNSIGNED(__float2ull, float, unsigned long long)
UNSIGNED(__double2uint, double, unsigned)
UNSIGNED(__double2ull, double, unsigned long long)

SIGNED(__int2float, int, float)
SIGNED(__ll2float, long long, float)
SIGNED(__ll2double, long long, double)
SIGNED(__double2float, double, float)
UNSIGNED(__uint2float, unsigned, float)
UNSIGNED(__ull2float, unsigned long long, float)
UNSIGNED(__ull2double, unsigned long long, double)

double __int2double_rn(int value) { return value; }
double __uint2double_rn(unsigned value) { return value; }
