// In a template, only a call that depends on a parameter sees the overloads that are declared below it.
struct Base {};
struct Derived : Base { int field; };
enum Kind { First };
__device__ int pick(Base) { return 1; }
__device__ int pick(long) { return 1; }
__device__ Derived make(int) { return {}; }
template <int N> struct Sized : Base {};

template <class T> struct Holder {
  typedef Derived Fixed;
  typedef T Varying;
  Derived fixed, several[2];
  T varying;
  __device__ int early() { return pick(fixed) * pick(this->fixed) * pick(several[1]) * pick(Fixed()); }
  __device__ int late() { return pick(varying) + pick(this->varying) + pick(Varying()); }
};

template <class T, int N> __device__ int early(T, Derived* pointer) {
  Derived local, array[2];
  auto deduced = local;
  using Alias = Derived;
  int index = sizeof(T) - 3;
  int product = 1;
  for (auto element : array) product *= pick(element);
  return product * pick(deduced) * pick(array[index]) * pick(array[N - 1]) * pick(Alias()) * pick(make(index)) * pick(First) * pick(*pointer);
}

template <class T, T V, int N> __device__ int late(Derived value) {
  auto deduced = (T)0;
  const int size = N;
  Sized<size> sized;
  return pick(deduced) + pick(V) + pick(sized) + [&](auto each) { return pick(each); }(value);
}

__device__ int pick(Derived) { return 2; }
__device__ int pick(Kind) { return 2; }
__device__ int pick(Sized<3>) { return 2; }

const int where = 1;
template <class T> struct Hiding { static const int where = 2; };
template <class T> struct Outer {
  typedef T Same;
  struct Dependent : Hiding<Same> { static const int found = where; };
  struct Plain : Hiding<int> { static const int found = where; };
};

__global__ void test(int* passed, int one) {
  Holder<Derived> holder;
  CHECK(holder.early() == 1 && holder.late() == 6);
  CHECK(early<int, 2>(one, &holder.fixed) == 1 && late<Kind, First, 3>(holder.fixed) == 8);
  CHECK(Outer<int>::Dependent::found == 1 && Outer<int>::Plain::found == 2);
}
