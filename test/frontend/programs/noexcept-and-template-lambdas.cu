#include <type_traits>
#include <utility>

__device__ int plain() { return 1; }
__device__ int promised() noexcept { return 2; }
__device__ int older() throw() { return 3; }
template <class T> __device__ void small(T) noexcept(sizeof(T) < 8) {}
template <class F> __device__ auto relay(F f) noexcept(noexcept(f())) { return f(); }
struct Careful { __device__ Careful() noexcept {} __device__ Careful(Careful&&) noexcept {} __device__ ~Careful() {} };
struct Careless { __device__ Careless() {} };
struct Holder { Careless member; };

template <class Body, int... I> __device__ void forEach(Body body, std::integer_sequence<int, I...>) {
  (body.template operator()<I>(), ...);
}

__global__ void test(int* passed, int one) {
  CHECK(noexcept(one + 1) && !noexcept(plain()) && noexcept(promised() + older()) && !noexcept(promised() + plain()));
  CHECK(noexcept(small(1)) && !noexcept(small(1.0)) && !noexcept(small(plain())));
  CHECK(noexcept(Careful(std::declval<Careful>())) && !noexcept(Holder()) && noexcept(sizeof(plain())));
  auto safe = []() noexcept { return 1; };
  auto unsafe = [] { return 1; };
  CHECK(noexcept(relay(safe)) && !noexcept(relay(unsafe)));
  CHECK(noexcept(one++) && one == 1);

  auto size = []<class T>(const T* pointer, auto extra) { T copy = *pointer; return sizeof(copy) + extra; };
  CHECK(size("", 1) == 2 && size(&one, 0) == 4);
  int sum = 0;
  forEach([&]<int I>() { sum += I * one; }, std::make_integer_sequence<int, 5>());
  CHECK(sum == 10);
  CHECK([]<int... I>(std::integer_sequence<int, I...>) { return (I + ...); }(std::make_integer_sequence<int, 4>()) == 6);
}
