// Kernels whose symbols and parameter layouts must be those that nvcc and clang give.
namespace a { namespace b {
struct Inner { char c; double d; enum Mode { ON } mode; };
template <class T, int N> struct Fixed { T items[N]; typedef T Item; struct Part { T t; }; };
__global__ void nested(Inner, const Inner*, Inner::Mode, Fixed<Inner, 2>, Fixed<int, 3>::Part*) {}
} }
typedef struct { short s[3]; } Unnamed;
enum class Colour : char { RED = -2 };
template <class T> struct Traits { typedef T Type; };
static __global__ void internal(signed char, unsigned long, long long, bool, char16_t, void*, int (*)(int), int (*)[4]) {}
extern "C" __global__ void plain(const volatile float* __restrict__ p, Unnamed u, Colour c) {}
__global__ void vectors(float4, const float4*, int2, uchar3*, float**, const float* const*) {}
__global__ void nothing() {}
template <class T, class U> __global__ void types(T*, const T*, U, a::b::Fixed<T, 2>, typename Traits<U>::Type, typename T::Item) {}
template <int N, bool B, Colour C, unsigned long L> __global__ void values(a::b::Fixed<int, N>, float (*)[N], a::b::Fixed<char, N + 1>) {}
template <class... T> __global__ void packs(T... values) {}
template <template <class> class Box, int... N> __global__ void boxes(Box<int>) {}
__device__ int negate(int v) { return -v; }
template <int (*F)(int)> __global__ void pointers(int* out) { *out = F(1); }

template __global__ void types<a::b::Fixed<int, 1>, float2>(a::b::Fixed<int, 1>*, const a::b::Fixed<int, 1>*, float2, a::b::Fixed<a::b::Fixed<int, 1>, 2>, float2, int);
template __global__ void values<3, true, Colour::RED, 7>(a::b::Fixed<int, 3>, float (*)[3], a::b::Fixed<char, 4>);
template __global__ void packs<int, Unnamed, int*, int*>(int, Unnamed, int*, int*);
template __global__ void packs<>();
template __global__ void boxes<Traits, 1, -2>(Traits<int>);
template __global__ void pointers<negate>(int*);

struct Particle { float x, y; __device__ float energy(int) const { return x; } };
__global__ void exotic(float Particle::*a, float Particle::*b, float (Particle::*)(int) const, __int128, unsigned __int128*) {}
template <float Particle::*Field, float (Particle::*Method)(int) const> __global__ void members() {}
template __global__ void members<&Particle::y, &Particle::energy>();

namespace meta {
template <bool> struct When { typedef void type; };
template <class T> struct Small { static const bool value = sizeof(T) < 4; };
}
struct Shape { static const int rows = 2; };
template <class T> __global__ typename meta::When<!meta::Small<T>::value>::type guarded(float (*)[T::rows], char (*)[sizeof(T)]) {}
template __global__ void guarded<Shape>(float (*)[2], char (*)[1]);

template <class F> __global__ void promises(F, int (*)() noexcept, int (*)(), float (Particle::*)(int) const noexcept) {}
template __global__ void promises<int (*)() noexcept>(int (*)() noexcept, int (*)() noexcept, int (*)(), float (Particle::*)(int) const noexcept);

__global__ void qualified(float (Particle::*)() const&, float (Particle::*)() &&, float (Particle::*)() const volatile noexcept) {}
