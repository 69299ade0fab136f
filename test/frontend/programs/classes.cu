// Construction, destruction, copies and conversions, in the corners that whole programs rarely reach.
struct Log {
  long long digits = 0;
  __device__ void add(int digit) { digits = digits * 10 + digit; }
  __device__ long long take() { long long all = digits; digits = 0; return all; }
};
struct Noisy {
  Log& log;
  int id;
  __device__ Noisy(Log& l, int i) : log(l), id(i) { log.add(id); }
  __device__ Noisy(const Noisy& other) : Noisy(other.log, other.id + 1) {}
  __device__ ~Noisy() { log.add(id); }
  __device__ explicit operator bool() const { return id > 2; }
};
struct Holder { Noisy first, rest[2]; };
__device__ Noisy named_result(Log& log) { Noisy other(log, 1), result(log, 5); return result; }
__device__ int by_value(Noisy n) { return n.id; }

struct Padded { long long wide; char tail; __device__ Padded(char t) : wide(1), tail(t) {} };
struct InPadding : Padded { char mine; __device__ InPadding(char t, char m) : Padded(t), mine(m) {} };

struct Meters {
  float value;
  __device__ Meters(float v) : value(v) {}
  __device__ operator float() const { return value; }
};
struct Sizes { int wide, narrow; };
struct Ruler {
  __device__ explicit operator Sizes() const { return {int(operator long()), operator char()}; }
  __device__ operator long() const { return 8; }
  __device__ operator char() const { return 1; }
};
struct Pointerish {
  Padded* target;
  __device__ Padded* operator->() const { return target; }
  __device__ Padded& operator*() const { return *target; }
};
struct Counter {
  int n = 0;
  __device__ Counter& operator++() { return ++n, *this; }
  __device__ Counter operator++(int) { return {n++}; }
  __device__ int kind() & { return 1; }
  __device__ int kind() && { return 2; }
  __device__ friend bool operator==(Counter a, Counter b) { return a.n == b.n; }
  static constexpr int limits[2] = {7, 9};
};
struct Defaults { int a = 2, b = a * 3; union { int i = 5; float f; }; };
struct Variant {
  union { int whole; struct { short low, high; }; };
  __device__ Variant(short l, short h) : low(l), high(h) {}
};
struct Outer {
  struct Inner;
  typedef int Count;
  static const Count size;
  __device__ Outer(Count n);
  __device__ Count twice(Count extra = 1) const;
  Count n;
};
struct Outer::Inner { Count m; };
const int Outer::size = 11;
__device__ Outer::Outer(Count count) : n(count) {}
__device__ Outer::Count Outer::twice(Count extra) const { return 2 * n + extra; }

struct Spaced { char plain; alignas(16) char raised; };
struct __attribute__((packed)) Squeezed { char first; int lowered; };
alignas(32) __device__ char raised_variable;
static_assert(__alignof__(raised_variable) == 32 && __alignof__(Spaced::raised) == 16, "");
static_assert(__alignof__(((Spaced*)0)->plain) == 1 && __alignof__(((Squeezed*)0)->lowered) == 1, "");

// The second Tag cannot share the first's address, and a derived class leaves its byte alone.
namespace crowded {
struct Tag {};
struct Left : Tag {};
struct Right : Tag {};
struct Byte { char byte; };
struct Both : Left, Right, Byte {};
struct Longer : Both { char more; };
static_assert(sizeof(Both) == 2 && sizeof(Longer) == 3, "");
}

__global__ void test(int* passed, int one) {
  Log log;
  for (int i = 0; i < 2; i++) one > i && Noisy(log, 3) ? log.add(8) : log.add(9);
  CHECK(log.take() == 3839);
  if (Noisy(log, 1) || Noisy(log, 2)) log.add(7);
  CHECK(log.take() == 1221);
  { Holder a{{log, 1}, {{log, 3}, {log, 5}}}; Holder b = a; }
  CHECK(log.take() == 135246642531);
  { Noisy n(log, 1); log.add(by_value(n) + 5); }
  CHECK(log.take() == 12721);
  for (int i = 0; i < 3; i++) { Noisy n(log, i + 1); if (i == 0) continue; if (i == 1) goto out; }
out:
  CHECK(log.take() == 1122);
  named_result(log);
  CHECK(log.take() == 1515);
  int left = 4;
  while (Noisy n{log, left--}) log.add(0);
  CHECK(log.take() == 40430322);

  InPadding derived(1, 2);
  static_cast<Padded&>(derived) = Padded(9);
  CHECK(sizeof derived == 16 && derived.tail == 9 && derived.mine == 2);
  Meters m = 2 * one;
  CHECK(m * 3 == 6 && -m < 0 && (one ? m : Meters(0)) == 2);
  CHECK(Sizes(Ruler()).wide == 8 && ((Sizes)Ruler()).narrow == 1);
  Pointerish p{&derived};
  CHECK(p->tail + (*p).wide == 10);
  Counter c;
  CHECK(c++ == Counter{} && ++c == Counter{2} && c.kind() == 1 && Counter().kind() == 2 && c.limits[one] == 9);
  Defaults d, e{4};
  CHECK(d.b == 6 && e.b == 12 && e.i == 5);
  CHECK(Variant(1, 2).whole == 0x20001);
  CHECK(Outer(3).twice() + Outer::size + Outer::Inner{one}.m == 19);
}
