// Rules that choose between two meanings, where the wrong one would compile as well.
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
}
