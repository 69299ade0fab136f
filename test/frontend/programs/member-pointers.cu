// Pointers to members: as values, as template arguments, and in deduction.
struct Tag { long id; };
struct Point {
  int x, y;
  __device__ int scaled(int by) const { return x * by; }
  __device__ int shifted(int by) const { return x + by; }
  __device__ Point& flip() { return *this = {y, x}; }
};
struct Tagged : Tag, Point {};
typedef int (Point::*Measure)(int) const;
__device__ int Point::*axes[] = {&Point::x, &Point::y};

template <int Point::*Axis> __device__ int along(const Point& p) { return p.*Axis; }
template <auto Method> __device__ int twice(Point p) { return (p.*Method)(2); }
template <class T, class Owner> __device__ T& pick(Owner* owner, T Owner::*member) { return owner->*member; }
template <class F> struct Arity;
template <class R, class Owner, class... A> struct Arity<R (Owner::*)(A...) const> { enum { value = sizeof...(A) }; };
template <class T> __device__ char flips(decltype(&T::flip));
template <class T> __device__ long flips(...);

__global__ void test(int* passed, int one) {
  Tagged t{{7}, {3, 4}};
  CHECK(t.*axes[one] == 4 && along<&Point::x>(t) == 3 && along<&Point::y>(t) == 4);
  pick<int, Point>(&t, &Tagged::y) += 5;
  CHECK(t.y == 9);
  Measure measure = one ? &Point::scaled : &Point::shifted;
  CHECK((t.*measure)(5) == 15 && measure == &Point::scaled && twice<&Point::shifted>(t) == 5);
  CHECK(((&t)->*&Point::flip)().x == 9 && t.id == 7);
  int Point::*none = nullptr;
  CHECK(!none && none == 0 && axes[0] && axes[0] != none && sizeof none == 8 && sizeof measure == 16);
  auto lambda = [](int, float) {};
  CHECK(Arity<decltype(&decltype(lambda)::operator())>::value == 2);
  CHECK(sizeof(flips<Point>(0)) == 1 && sizeof(flips<Tag>(0)) == 8);
  constexpr Point fixed{1, 2};
  static_assert(fixed.*&Point::y == 2, "");
}
