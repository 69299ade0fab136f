template <int N> struct Endless { static constexpr int value = Endless<N + 1>::value; };
__global__ void k(int* out) { *out = Endless<0>::value; }
