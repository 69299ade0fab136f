// Rules that choose between two meanings, where the wrong one would compile as well.
#include <algorithm>
#include <functional>
#include <initializer_list>
#include <stddef.h>
#include <tuple>
#include <type_traits>
#include <utility>

template <class T> __device__ int pointed(T) { return 1; }
template <class T> __device__ int pointed(T*) { return 2; }
__device__ int listed(int) { return 1; }
__device__ int listed(std::initializer_list<long>) { return 2; }
__device__ int precise(double) { return 1; }
__device__ int precise(long double) { return 2; }

template <class To, class From, class = void> constexpr bool widens = false;
template <class To, class From> constexpr bool widens<To, From, std::void_t<decltype(To{std::declval<From>()})>> = true;
template <int N> __device__ int odd(char (*)[N % 2]) { return 1; }
template <int N> __device__ int odd(...) { return 0; }

namespace outer {
struct Plain {};
inline namespace version {
struct Versioned {};
__device__ int find(int) { return 2; }
__device__ int find(Plain) { return 3; }
}
__device__ int find(long) { return 1; }
__device__ int find(Versioned) { return 4; }
}
__device__ int find(...) { return 0; }

template <class T> struct Holder {
  struct Inner { enum { value = 1 }; };
};
template <> struct Holder<int>::Inner { enum { value = 2 }; };

using Wide __attribute__((aligned(8))) = int;
template <class T> using Wider __attribute__((aligned(16))) = T;
struct alignas(16) Declared;
struct Declared { int value; };

struct Either {
  enum { constant = 7 };
  __device__ int which() { return 1; }
  __device__ int which() const { return 2; }
};
__device__ Either counted(int& calls) { return ++calls, Either(); }

struct MoveOnly {
  MoveOnly(MoveOnly&&) = default;
};
struct HoldsMoveOnly { MoveOnly member; };
struct HoldsReference { int& member; };

struct Tracked {
  int origin = 0;
  __device__ Tracked() {}
  __device__ Tracked(const Tracked&) : origin(1) {}
  __device__ Tracked(Tracked&&) : origin(2) {}
  __device__ friend void swap(Tracked& a, Tracked&) { a.origin = 3; }
};

struct NoRoom {
  __device__ static void* operator new(size_t) noexcept { return nullptr; }
  __device__ NoRoom(int& calls) { calls++; }
};

struct PackedTooLate {
#pragma pack(push, 1)
  char c;
  int i;
#pragma pack(pop)
};

__device__ int null(void*) { return 1; }
__device__ int null(...) { return 2; }

namespace hidden {
struct Key {};
__device__ int local(Key) { return 1; }
}
__device__ int local(...) { return 2; }
__device__ int declaresLocally() {
  __device__ int local(...);
  return local(hidden::Key());
}

struct Early {};
__device__ int late(...) { return 1; }
template <class T> __device__ int callsLate(T dependent) {
  Early fixed;
  T copy;
  return 1000 * late(Early()) + 100 * late(fixed) + 10 * late(dependent) + late(copy);
}
__device__ int late(Early) { return 2; }

template <class T, class = void> constexpr bool steps = false;
template <class T> constexpr bool steps<T, std::void_t<decltype(++std::declval<T&>())>> = true;

struct StartsTwice : Early { Early first; };
struct Point {
  int x;
  __device__ int plus(int y) const { return x + y; }
};
struct HoldsPair { std::pair<int, int> pairs[2]; };

struct Listed {
  int size = -1;
  __device__ Listed() {}
  __device__ Listed(std::initializer_list<int> list) : size(list.size()) {}
};
struct Greedy {
  int origin = 0;
  Greedy() = default;
  template <class T> __device__ Greedy(T&&) : origin(1) {}
};
struct GivesRvalue {
  int value;
  __device__ operator int&&() { return std::move(value); }
};
__device__ int bound(const int&) { return 1; }
__device__ int bound(int&&) { return 2; }

struct Adds {
  __device__ int operator+(int) { return 1; }
};
struct Inherits : Adds {};
__device__ int operator+(Inherits&, int) { return 2; }

__global__ void test(int* passed, int one) {
  int (*pointer)(int*) = pointed;
  CHECK(pointer(nullptr) == 2 && listed({1}) == 2 && precise(1.0L) == 2);
  CHECK(widens<long, int> && !widens<int, long> && !widens<int, float>);
  CHECK(odd<3>(nullptr) == 1 && odd<4>(nullptr) == 0);
  CHECK(outer::find(1) == 2 && find(outer::Plain()) == 3 && find(outer::Versioned()) == 4);
  CHECK(Holder<char>::Inner::value == 1 && Holder<int>::Inner::value == 2);
  CHECK(alignof(Wide) == 8 && alignof(Wider<int>) == 16 && sizeof(Declared) == 16);

  const Either fixed{};
  CHECK((one ? fixed : Either()).which() == 2 && static_cast<const Either>(Either()).which() == 2);
  int calls = 0;
  CHECK(counted(calls).constant == 7 && calls == 1);
  CHECK(new NoRoom(calls) == nullptr && calls == 1);

  CHECK(!std::is_copy_constructible_v<MoveOnly> && !std::is_copy_constructible_v<HoldsMoveOnly>);
  CHECK(std::is_move_constructible_v<HoldsMoveOnly> && !std::is_default_constructible_v<HoldsReference>);

  std::tuple<Tracked> tuple;
  std::tuple<Tracked> moved = std::move(tuple);
  std::pair<Tracked, int> pair, other;
  std::pair<Tracked, long> converted = std::move(pair);
  std::swap(pair, other);
  CHECK(std::get<0>(moved).origin == 2 && converted.first.origin == 2 && pair.first.origin == 3);

  const int zero = 0;
  CHECK(null(0) == 1 && null(NULL) == 1 && null(zero) == 2 && null(1 - 1) == 2);
  CHECK(sizeof(PackedTooLate) == 8 && declaresLocally() == 2 && callsLate(Early()) == 1122);
  CHECK(steps<int> && steps<int*> && !steps<bool> && !steps<void*>);
#ifdef __CUDACC__
  static_assert(std::is_same_v<decltype(threadIdx), const uint3> && std::is_same_v<decltype(blockDim), const dim3>);
#endif
  CHECK(!std::is_standard_layout_v<StartsTwice> && !std::is_trivially_copyable_v<HoldsPair>);
  CHECK((!std::is_convertible_v<std::nullptr_t, bool> && !bool(nullptr) && !bool{nullptr}));
  Point point{one};
  CHECK((std::is_invocable_v<int Point::*, Point> && !std::is_invocable_v<int Point::*, int>));
  CHECK(std::invoke(&Point::x, point) == 1 && std::invoke(&Point::plus, &point, 2) == 3);
  Inherits inherits;
  CHECK(inherits + 1 == 2 && std::minmax({3, one, 2}) == std::make_pair(1, 3));
  Greedy greedy[1];
  auto [copied] = greedy;
  CHECK(Listed({}).size == 0 && Listed{}.size == -1 && copied.origin == 1 && bound(GivesRvalue()) == 2);
  CHECK(std::make_tuple(1, 2) < std::make_tuple(1.5, 2) && std::tie(one, zero) == std::make_tuple(1.0, 0L));
}
