// What the evaluator must work out by itself: each of these is needed as a constant.
template <long long N> constexpr long long known = N;
struct Bits { unsigned low : 3; int high : 5; };
struct Base { int b; };
struct Other { int o; };
struct Derived : Base, Other { int d; };
struct Text {
  const char* start;
  int length;
  template <int N> constexpr Text(const char (&literal)[N]) : start(literal), length(N - 1) {}
  constexpr int count(char c) const {
    int found = 0;
    for (const char* p = start; p != start + length; ++p) found += *p == c;
    return found;
  }
};
constexpr int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
constexpr int classify(int n) {
  switch (n) {
    case 0: n = 5;
    case 1: n += 2; break;
    default: return -1;
  }
  return n;
}
constexpr int through_base() {
  Derived d{{1}, {2}, 3};
  const Other* o = &d;
  return o->o * 10 + static_cast<const Derived*>(o)->d;
}
constexpr int wraps() {
  Bits bits{9, -3};
  bits.high -= 20;
  return bits.low * 100 + bits.high;
}
constexpr int sum_of_range() {
  int items[] = {1, 2, 3}, sum = 0;
  for (int& item : items) sum += item *= 2;
  return [sum](int more) { return sum + more; }(items[2]);
}

struct Ring {
  int value = 5;
  Ring* next = this;
};
__device__ Ring ring;

__global__ void test(int* passed, int one) {
  CHECK(known<fibonacci(15)> == 610);
  CHECK(known<classify(0) * 100 + classify(1) * 10 + classify(2)> == 729);
  CHECK(known<through_base()> == 23 && known<wraps()> == 109 && known<sum_of_range()> == 18);
  CHECK(known<Text("banana").count('a')> == 3);
  CHECK(known<(0u - 1) / 2> == 2147483647 && known<int(-7.9)> == -7 && known<(unsigned char)300> == 44);
  constexpr Text text("abc");
  CHECK(text.start[one] == 'b');
  CHECK(ring.next == &ring && ring.next->value == 5);
  if constexpr (constexpr int found = fibonacci(5)) CHECK(found == 5);
}
