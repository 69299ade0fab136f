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

template <class F> struct Promise { static const int kind = 0; };
template <class R, class... A> struct Promise<R (*)(A...)> { static const int kind = 1; };
template <class R, class... A> struct Promise<R (*)(A...) noexcept> { static const int kind = 2; };
template <class R, bool B> __device__ bool promiseOf(R (*)() noexcept(B)) { return B; }
template <class R> __device__ R callPlain(R (*f)()) { return f(); }
__device__ int prefer(int (*)()) { return 1; }
__device__ int prefer(int (*)() noexcept) { return 2; }
struct Member {
  __device__ int get() const noexcept(sizeof(later) == 4) { return later; }
  int later;
};
template <class R, class C> __device__ R callMember(C object, R (C::*f)() const) { return (object.*f)(); }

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

  CHECK(!std::is_same<decltype(plain), decltype(promised)>::value && std::is_same<decltype(older), int() noexcept>::value);
  CHECK(Promise<decltype(&plain)>::kind == 1 && Promise<decltype(&promised)>::kind == 2);
  CHECK(Promise<decltype(&small<int>)>::kind == 2 && Promise<decltype(&small<double>)>::kind == 1);
  CHECK(Promise<decltype(+safe)>::kind == 2 && Promise<decltype(+unsafe)>::kind == 1);
  CHECK(prefer(plain) == 1 && prefer(promised) == 2 && prefer(+safe) == 2 && prefer(unsafe) == 1);
  CHECK(promiseOf(promised) && !promiseOf(plain) && callPlain(promised) == 2);
  auto keeps = promised;
  int (*forgets)() = keeps;
  int (&refers)() = *keeps;
  CHECK(noexcept(keeps()) && !noexcept(forgets()) && forgets == keeps && refers() == 2);
  CHECK((one ? plain : keeps)() == 1 && !std::is_convertible<int (*)(), int (*)() noexcept>::value);
  int (Member::*getter)() const = &Member::get;
  Member member{7};
  CHECK((member.*getter)() == 7 && callMember(member, &Member::get) == 7 && getter == &Member::get);
  CHECK(noexcept((member.*&Member::get)()) && !noexcept((member.*getter)()));

  auto size = []<class T>(const T* pointer, auto extra) { T copy = *pointer; return sizeof(copy) + extra; };
  CHECK(size("", 1) == 2 && size(&one, 0) == 4);
  int sum = 0;
  forEach([&]<int I>() { sum += I * one; }, std::make_integer_sequence<int, 5>());
  CHECK(sum == 10);
  CHECK([]<int... I>(std::integer_sequence<int, I...>) { return (I + ...); }(std::make_integer_sequence<int, 4>()) == 6);
}
