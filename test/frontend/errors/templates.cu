template <class T> struct Box { typename T::type value; };
template <class T> __device__ int inner(T v) { return v.size; }
template <class T> __device__ int outer(T v) { return inner(v); }
template <class T> __device__ T same(T a, T b) { return a; }
template <int N> __device__ int positive() { static_assert(N > 0, "N must be positive"); return N; }
template <int N> struct Even { typedef int Type; static_assert(N % 2 == 0, "N must be even"); };
__global__ void k(int* out, int n) {
  Box<int> box;
  Even<3>::Type odd;
  out[0] = outer(1.0f) + positive<0>();
  out[1] = same(1, 2.0);
  out[2] = positive<n>();
  out[3] = [] { return n; }();
}
