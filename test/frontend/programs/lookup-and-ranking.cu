// Which declaration a name finds, and which overload wins.
#include <initializer_list>
#include <type_traits>
constexpr int shadowed = 3;
__device__ int sized(long) { return 1; }
__device__ int sized(const char*) { return 2; }
template <int N> __device__ int sizedBy() { return sized(N); }
__device__ int truth(bool) { return 1; }
__device__ int truth(void*) { return 2; }
template <class T, class... Rest> __device__ int arity(T, Rest...) { return 1; }
template <class T> __device__ int arity(T) { return 2; }
template <class T, std::enable_if_t<sizeof(T) == 1, int> = 0> __device__ int later(T);
template <class T, std::enable_if_t<sizeof(T) != 1, int> = 0> __device__ int later(T);
template <class T, std::enable_if_t<sizeof(T) != 1, int>> __device__ int later(T) { return 2; }
template <class T, std::enable_if_t<sizeof(T) == 1, int>> __device__ int later(T) { return 1; }
template <int I, class T> struct Leaf { T value; };
struct Leaves : Leaf<0, int>, Leaf<1, float>, Leaf<2, char> {};
template <int I, class T> __device__ T at(Leaf<I, T>& leaf) { return leaf.value; }
template <class T, int I> __device__ int indexOf(Leaf<I, T>&) { return I; }
template <class T> __device__ int rows(const T* const*) { return sizeof(T); }
template <class T> __device__ T same(T x) { return x; }
struct Listed {
  int n;
  template <class T> __device__ Listed(std::initializer_list<T> list) : n(list.size()) {}
  __device__ Listed(int, int) : n(-1) {}
};
struct Handle {
  int* p;
  __device__ operator int*() { return p; }
  __device__ operator const int*() const { return p + 1; }
};
struct Cell { int v; __device__ operator int&() { return v; } };
struct Callable { using F = int (*)(int); __device__ operator F() const { return &same; } };
struct Scaler { template <int N> __device__ int operator()(int x) { return N * x; } template <int N> __device__ int by() { return N; } };
template <class T> struct Span {
  T* first;
  int count;
  template <int N> __device__ Span(T (&array)[N]) : first(array), count(N) {}
};
namespace events { struct Click {}; __device__ int subscribe(void (*)(Click)) { return 1; } }
__device__ void onClick(events::Click) {}
struct Arrow { Scaler* p; __device__ Scaler* operator->() { return p; } };

__global__ void test(int* passed, int one) {
  auto generic = [](auto x) { return x + shadowed; };
  struct Local { __device__ int get() { return shadowed; } };
  const int shadowed = 10;
  CHECK(generic(1) == 4 && Local().get() == 3);
  CHECK(sizedBy<0>() == 1 && truth("text") == 1);
  CHECK(arity(1) == 2 && arity(1, 2) == 1 && later('c') == 1 && later(1) == 2);
  Leaves leaves{{1}, {2.5f}, {3}};
  CHECK(at<1>(leaves) == 2.5f && indexOf<char>(leaves) == 2);
  short** table = nullptr;
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  auto(*row)[3] = grid;
  CHECK(rows(table) == 2 && row[1][1] == 5);
  CHECK(Listed{1, 2}.n == 2 && Listed(1, 2).n == -1);
  Handle handle{grid[0]};
  const Handle& fixed = handle;
  CHECK(handle[0] == 1 && *fixed == 2);
  Cell cell{1};
  ++cell, cell += 3, cell++;
  CHECK(cell.v == 6 && Callable()(4) == 4);
  Span span(grid[1]);
  CHECK(span.count == 3 && span.first[2] == 6 && subscribe(onClick) == 1);
  auto chosen = one ? [](int) { return 1; } : [](int) { return 2; };
  CHECK(chosen(0) == 1);
  Scaler scaler;
  CHECK(scaler.operator()<3>(2) == 6 && Arrow{&scaler}->by<4>() == 4);
}
