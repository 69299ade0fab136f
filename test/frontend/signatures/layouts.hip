// Kernels whose symbols and parameter layouts are easy to get wrong.
#include <hip/hip_runtime.h>

struct Padded { char c; double d; short s; };
struct alignas(16) Wide { int i; };
struct Empty {};
struct Derived : Empty { char bytes[3]; };
union Either { long l; char c[9]; };
enum Plain { first };
enum class Small : unsigned char { first };
typedef struct { float x, y; } Unnamed;
namespace outer { namespace inner { template <class T, int N> struct Box { T items[N]; }; } }

__global__ void scalars(bool, char, signed char, unsigned short, int, unsigned long, long long, float, double) {}
__global__ void pointers(void*, const float*, float* const, const float* __restrict__, volatile int**, int (*)[4]) {}
__global__ void records(char, Padded, char, Wide, Derived, Either, Plain, Small, Unnamed, const Padded*) {}
__global__ void vectors(char, float2, char, float4, uchar4, int3, const float4*, float2*, double2) {}
extern "C" __global__ void plain(int, void (*)(int, Padded*)) {}

namespace outer {
__global__ void nested(inner::Box<short, 3>, inner::Box<inner::Box<char, 2>, 1>*, inner::Box<short, 3>*) {}
template <class T, bool B, int N, Small S> __global__ void generic(T, const T*, inner::Box<T, 2>) {}
template __global__ void generic<Padded, true, -3, Small::first>(Padded, const Padded*, inner::Box<Padded, 2>);
}

template <class... Ts> __global__ void variadic(Ts...) {}
template __global__ void variadic<char, float*, float*>(char, float*, float*);

struct __attribute__((packed)) OneScalar { long long only[1]; };
struct __attribute__((packed)) TwoScalars { int first, second; };
__global__ void packed(char, OneScalar, char, TwoScalars) {}
