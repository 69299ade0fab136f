// Choices that compile either way, so that only the result shows a wrong one.
#include <initializer_list>
#include <type_traits>

template <class T> __device__ int print(const T&) { return 1; }
__device__ int print(const char*) { return 2; }
__device__ int deep(const int* const*) { return 1; }
__device__ int deep(int* const*) { return 2; }
template <class T> __device__ int listed(std::initializer_list<T>) { return 1; }
__device__ int listed(int) { return 2; }
__device__ int shortest(const int (&)[2]) { return 2; }
__device__ int shortest(const int (&)[3]) { return 3; }

struct Plain { int x; };
struct FromPlain { __device__ FromPlain(Plain) {} };
__device__ int braced(Plain) { return 1; }
__device__ int braced(FromPlain) { return 2; }

enum Flag { Read = 1, Write = 2 };
__device__ int operator|(Flag, Flag) { return 77; }
struct HoldsFlag { Flag flag; __device__ operator Flag() const { return flag; } };

template <class T> struct Box { __device__ Box(T&&) {} __device__ Box(const T&) {} };
Box(double) -> Box<char>;
template <class T> struct Row {
  int length;
  __device__ Row(std::initializer_list<T> list) : length(list.size()) {}
  __device__ Row(int, T) : length(9) {}
};

template <class T> struct Tag {};
struct TwoTags : Tag<int>, Tag<char> {};
template <class T> __device__ int tagged(Tag<T>*) { return 1; }
__device__ int tagged(const void*) { return 2; }

template <class... T> __device__ int count(T...) { return sizeof...(T); }
template <class... T> __device__ int last(T..., int value) { return 10 * sizeof...(T) + value; }
template <class... T> __device__ int total(T... values) {
  int sum = 0;
  ([&] { sum += values; }(), ...);
  return sum;
}
__device__ int overloaded(int) { return 1; }
__device__ int overloaded(char*) { return 2; }
template <class R, class A> __device__ int viaPointer(R (*f)(A*)) { return f(nullptr); }

template <class T, class = decltype(T())> __device__ bool hasDefault(int) { return true; }
template <class T> __device__ bool hasDefault(long) { return false; }
struct Refers { int& target; };
struct NoDefault { NoDefault() = delete; };
struct MoveOnly { MoveOnly(const MoveOnly&) = delete; MoveOnly(MoveOnly&&) = default; };
union Nothing {};
struct Secret : private Plain {};

struct Methods : Plain {
  __device__ int get(int) const { return 1; }
  __device__ int get(int) { return 2; }
  __device__ int kept() & { return 3; }
  __device__ int moved() && { return 4; }
};
template <class T, int (T::*)(int) const> struct Exactly;
template <class T> __device__ bool hasGet(Exactly<T, &T::get>*) { return true; }
template <class T> __device__ bool hasGet(...) { return false; }
template <class Member, class Owner> __device__ bool isConstMethod(Member Owner::*) {
  return std::is_same<Member, int(int) const>::value && !std::is_const<Owner>::value;
}

template <class T> struct Outer { template <class U> struct Inner { static const int which = 1; }; };
template <> template <class U> struct Outer<int>::Inner { static const int which = 2; };
__device__ int table[5];
template <auto& Object> __device__ int bytesOf() { return sizeof(Object) * std::is_reference<decltype(Object)>::value; }

template <class T> struct Sized {
  typedef char Element;
  int count = 7;
  template <class Element, int count> __device__ int bytes();
  struct Index { int row, column; };
  __device__ int operator[](Index index) { return 10 * index.row + index.column; }
};
template <class T> template <class Element, int count> __device__ int Sized<T>::bytes() { return count * sizeof(Element); }

template <bool> struct Switch {};
template <int N> __device__ int numbered(Switch<N>) { return 1; }
__device__ int numbered(...) { return 2; }
__device__ int twice(int x) { return 2 * x; }
template <auto Function> __device__ int apply(int x) { return Function(x); }
struct Slot { int bits; template <class T> __device__ operator T&() { return *(T*)&bits; } };

__global__ void test(int* passed, int one) {
  char buffer[3];
  int** pointers = nullptr;
  CHECK(print(buffer) == 1 && print(+buffer) == 1 && print("text") == 2 && deep(pointers) == 2);
  Plain plain{};
  CHECK(listed({1}) == 1 && shortest({1, 2}) == 2 && braced({plain}) == 1);
  CHECK((HoldsFlag{Read} | HoldsFlag{Write}) == 77);

  Box ofVariable(one);
  Box ofDouble(1.0);
  CHECK(std::is_same<decltype(ofVariable), Box<int>>::value && std::is_same<decltype(ofDouble), Box<char>>::value);
  CHECK(Row{1, 2}.length == 2 && Row(1, 2).length == 9 && Row<int>{}.length == 0);

  TwoTags tags;
  CHECK(tagged(&tags) == 2 && viaPointer(overloaded) == 2);
  CHECK(count<long>(1, 2.0) == 2 && last<int, int>(1, 2, 3) == 23 && last(4) == 4 && total() == 0 && total(1, 2) == 3);

  CHECK(std::is_same<decltype(Plain()), Plain>::value && std::is_same<decltype(int()), int>::value);
  CHECK(hasDefault<Plain>(0) && !hasDefault<Refers>(0) && !hasDefault<NoDefault>(0));
  CHECK(std::is_trivially_copyable<MoveOnly>::value && !std::is_aggregate<Secret>::value);
  CHECK(!std::is_empty<Nothing>::value && !std::is_base_of<Nothing, Nothing>::value);

  Methods methods{{5}};
  int (Methods::*changing)(int) = &Methods::get;
  int (Methods::*reading)(int) const = &Methods::get;
  int Methods::*field = &Methods::x;
  CHECK((methods.*changing)(0) == 2 && (methods.*reading)(0) == 1 && methods.*field == 5);
  CHECK(hasGet<Methods>(nullptr) && !hasGet<Plain>(nullptr) && isConstMethod(reading) && !isConstMethod(changing));
  CHECK(!std::is_same<decltype(&Methods::kept), decltype(&Methods::moved)>::value && (methods.*&Methods::kept)() == 3);

  CHECK(Outer<int>::Inner<char>::which == 2 && Outer<long>::Inner<char>::which == 1 && bytesOf<table>() == 20);

  CHECK(Sized<int>().bytes<long, 2>() == 16 && Sized<int>()[{1, 2}] == 12 && std::is_trivial<int Plain::*>::value);

  Slot slot{3};
  unsigned& bits = slot;
  CHECK(numbered(Switch<true>()) == 2 && apply<twice>(bits) == 6);

  decltype(auto) copy(one);
  int& alias = one;
  CHECK(&copy != &one && [=] { return std::is_same<decltype((one)), const int&>::value; }());
  CHECK([=] { return std::is_same<decltype(one), int>::value && std::is_same<decltype(alias), int&>::value; }());
}
