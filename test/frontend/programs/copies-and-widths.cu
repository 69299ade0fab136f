#include <stddef.h>

struct Traced {
  int how = 0;
  const Traced* self = this;
  __device__ Traced() {}
  __device__ Traced(const Traced&) : how(1) {}
  __device__ Traced(Traced&&) : how(2) {}
};
__device__ Traced castToLvalue() { Traced local; return static_cast<Traced&>(local); }
__device__ Traced castToRvalue() { Traced local; return static_cast<Traced&&>(local); }
__device__ Traced chosen() { Traced first, second; return true ? first : second; }
struct Maker { __device__ operator Traced() const { return Traced(); } };

struct Greedy { int copies = 0; Greedy() = default; __device__ Greedy(Greedy& other) : copies(other.copies + 1) {} };
struct HoldsGreedy { Greedy member; };
struct Wrapper { int& target; __device__ operator int&() const { return target; } };

__device__ int events;
struct Event { __device__ ~Event() { events = 10 * events + 1; } };
struct Ordered { int first = (Event(), 0), second = (events = 10 * events + 2); };

enum class Level : unsigned char { Low, High };
struct Bits { unsigned small : 3; Level level : 2; };
struct Aligned { char before; __attribute__((aligned(8))) int field : 3; char after; };
struct Packed { char before; int a : 20 __attribute__((packed)), b : 20 __attribute__((packed)); char after; };
template <class... T> struct alignas(T...) Widest { char byte; };
template <int... N> struct Largest { alignas(N...) char byte; };
enum { One = 1u, Two, Wraps = Two - 3 > 0 };

namespace ranges {
struct Span { int begin[3]; };
__device__ int* begin(Span& span) { return span.begin; }
__device__ int* end(Span& span) { return span.begin + 3; }
}

__global__ void test(int* passed, int one) {
  CHECK(castToLvalue().how == 1 && castToRvalue().how == 2 && chosen().how == 1);
  Traced converted(Maker{});
  Traced computed = __extension__({ Traced inner; inner; });
  CHECK(converted.how == 0 && computed.self == &computed);
  HoldsGreedy original, copy = original;
  CHECK(copy.member.copies == 1);
  int left = 1, right = 2;
  CHECK(&(one ? Wrapper{left} : right) == &left);
  Ordered ordered;
  CHECK(events == 12);

  Bits bits{1, Level::High};
  CHECK(unsigned{bits.small} - 5 > 0 && bits.small - 5 < 0 && Wraps);
  switch (bits.level) {
    case Level::Low: break;
    case Level::High: CHECK(true);
  }
  CHECK(offsetof(Aligned, after) == 9 && offsetof(Packed, after) == 6);
  CHECK(alignof(Widest<char, double>) == 8 && alignof(Widest<>) == 1 && alignof(Largest<2, 16>) == 16);

  ranges::Span span{1, 2, 3};
  int end = 0;
  for (int each : span) end += each;
  int(*rows)[3] = new int[one + 1][3]();
  rows[1][2] += end;
  CHECK(rows[1][2] == 6);
  delete[] rows;
}
