// Specialisation, deduction and two-phase lookup.
#include <initializer_list>
template <class T> struct Traits { static constexpr int id = 0; };
template <class T> struct Traits<T*> { static constexpr int id = 1; };
template <class T> struct Traits<const T*> { static constexpr int id = 2; };
template <class T, int N> struct Traits<T[N]> { static constexpr int id = N; };
template <class R, class... A> struct Traits<R(A...)> { static constexpr int id = 10 + sizeof...(A); };

template <class T> struct Stack {
  typedef T Item;
  struct Node;
  static const int capacity;
  Item top;
  __device__ Stack(Item first);
  __device__ Item peek() const;
  template <class U> __device__ U as() const;
  __device__ int never_checked() { return T::missing; }
};
template <class U> struct Stack<U>::Node { U value; };
template <class U> const int Stack<U>::capacity = sizeof(U);
template <class U> __device__ Stack<U>::Stack(Item first) : top(first) {}
template <class U> __device__ typename Stack<U>::Item Stack<U>::peek() const { return top; }
template <class U> template <class V> __device__ V Stack<U>::as() const { return V(top); }
template <> __device__ char Stack<char>::peek() const { return 'c'; }

template <class T> __device__ int later(T v);
template <> __device__ int later<short>(short) { return -1; }
__device__ int uses_later() { return later(1.5f) + later<short>(0); }
template <class U> __device__ int later(U v) { return v * 2; }

__device__ int bound_early(long) { return 1; }
template <class T> __device__ int calls_early(T v) { return bound_early(v); }
__device__ int bound_early(int) { return 2; }

__device__ int name_in_base() { return 1; }
struct HasName { __device__ int name_in_base() { return 2; } };
template <class Base> struct FromBase : Base {
  __device__ int both() { return name_in_base() * 10 + this->name_in_base(); }
};

template <template <class> class Box, class T> __device__ int unbox(Box<T> box) { return box.top + sizeof(T); }
template <int (*F)(int)> __device__ int apply(int v) { return F(v); }
__device__ int negate(int v) { return -v; }
template <auto V> constexpr int size_of_value = sizeof(V);
template <class T> constexpr int rank = 0;
template <class T, int N> constexpr int rank<T[N]> = 1 + rank<T>;
template <class T> __device__ auto has_peek(const T& v, int) -> decltype(v.peek(), true) { return true; }
template <class T> __device__ bool has_peek(const T&, ...) = delete;
template <class T> __device__ bool has_peek(const T&, long) { return false; }
template <class T> __device__ decltype(auto) first(T& items) { return items[0]; }

template <class Base> struct Forwards : Base {
  template <class T> __device__ T as() { return Base::template as<T>() + 1; }
};
template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class... F> __device__ Overloaded(F...) -> Overloaded<F...>;
template <class T> struct Nest { template <class U> struct Inner final { __device__ static int size(); }; };
template <class T> template <class U> __device__ int Nest<T>::Inner<U>::size() { return sizeof(T) + sizeof(U); }
template <class T> constexpr bool is_const = false;
template <class T> constexpr bool is_const<const T> = true;

template <class A, class B> struct Pair { A a; B b; };
template <class A, class B> __device__ Pair(A, B) -> Pair<A, B>;
template <class... T> struct All : T... { __device__ All(T... parts) : T(parts)... {} };
template <class T> struct Boxed {
  T value;
  __device__ friend Boxed operator+(Boxed x, Boxed y) { return {x.value + y.value}; }
  template <class U> __device__ explicit operator U*() { return (U*)&value; }
};

__global__ void test(int* passed, int one) {
  CHECK(Traits<int>::id == 0 && Traits<int*>::id == 1 && Traits<const int*>::id == 2 && Traits<int[5]>::id == 5);
  CHECK(Traits<void(int, char)>::id == 12);
  Stack<short> s(one + 2);
  CHECK(s.peek() == 3 && s.as<float>() / 2 == 1.5f && s.capacity == 2 && Stack<int>::Node{4}.value == 4);
  CHECK(Stack<char>(0).peek() == 'c');
  CHECK(uses_later() == 2);
  CHECK(calls_early(one) == 1);
  CHECK(FromBase<HasName>().both() == 12);
  CHECK(unbox(s) == 5 && apply<negate>(one) == -1);
  CHECK(size_of_value<'a'> == 1 && size_of_value<97L> == 8 && rank<int[2][3]> == 2);
  CHECK(has_peek(s, 0) && !has_peek(one, 0));
  int items[2] = {1, 2};
  first(items) = 8;
  CHECK(items[0] == 8);
  CHECK(Forwards<Stack<int>>{{4}}.as<int>() == 5 && is_const<const int> && !is_const<int()>);
  Pair pair{one, 2.5};
  Stack deduced(2.5f);
  CHECK(sizeof pair == 16 && pair.b == 2.5 && deduced.peek() == 2.5f);
  All<HasName, Stack<int>> all({}, 6);
  CHECK(all.name_in_base() + all.top == 8);
  Boxed<int> boxed{one};
  CHECK((boxed + boxed).value == 2 && *static_cast<char*>(boxed) == 1);
  Overloaded either{[](int) { return 1; }, [](float) { return 2; }};
  CHECK(either(0) == 1 && either(0.f) == 2 && Nest<int>::Inner<char>::size() == 5);
  int (*doubled)(int) = [](int v) { return 2 * v; };
  auto listed = {one, 4};
  CHECK(doubled(one) == 2 && listed.size() == 2 && listed.begin()[one] == 4);
  auto sum = [one](auto... values) { return (one + ... + values); };
  CHECK(sum() == 1 && sum(2, 0.5) == 3.5);
}
