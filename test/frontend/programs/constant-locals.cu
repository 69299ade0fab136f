// A constant local is one value, but each call and each copy in a lambda is an object of its own.
struct Pair {
  int a, b;
  __device__ constexpr const Pair* self() const { return this; }
};
struct Counter { mutable int count; int step; };
__device__ const Counter shared{1, 1};
struct Heir : Counter {};
__device__ const Heir heirs[1] = {{{2, 1}}};

__device__ bool same(const int& a, const int& b) { return &a == &b; }
__device__ constexpr int larger(const int& a, const int& b) { return a < b ? b : a; }

__device__ constexpr bool scalarRepeats(const int* outer, int depth) {
  const int value = 3;
  return depth ? scalarRepeats(&value, depth - 1) : outer == &value;
}
__device__ int tableRepeats(const int* outer, int depth) {
  constexpr int table[] = {1, 2, 3, 4, 5, 6};
  return depth ? tableRepeats(table, depth - 1) : (outer + 1 == &table[1]) + outer[5] + table[depth];
}
__device__ bool objectRepeats(const Pair* outer, int depth, bool (*again)(const Pair*, int)) {
  constexpr Pair pair{1, 2};
  return depth ? again(pair.self(), 0) : outer == pair.self();
}
__device__ bool viaPointer(const Pair* outer, int depth) { return objectRepeats(outer, depth, viaPointer); }
__device__ bool lambdaRepeats(const int* outer, int depth) {
  const int value = 3;
  const int* own = [&](auto) { return &value; }(0);
  return own != &value || (depth ? lambdaRepeats(own, 0) : same(*outer, depth ? *own : value));
}
__device__ int bump() {
  constexpr Counter counter{1, 2};
  static_assert(counter.step == 2, "");
  return counter.count += counter.step;
}

__global__ void test(int* passed, int one) {
  CHECK(!scalarRepeats(nullptr, one) && tableRepeats(nullptr, one) == 7 && !viaPointer(nullptr, one));
  CHECK(!lambdaRepeats(nullptr, one));
  static_assert(!scalarRepeats(nullptr, 1), "");

  const int size = 4;
  constexpr int table[] = {5, 6, 7};
  const int* outside = &size;
  CHECK([=] { return &size != outside; }() && [size](const int* p) { return &size != p; }(outside));
  CHECK([&] { return &size; }() == outside && [&] { return [&] { return &size; }(); }() == outside);
  CHECK([=](auto p) { return !same(size, *p); }(outside) && [=](const int* p) { return p != table; }(table));
  CHECK([] { int array[size] = {size}; return array[0]; }() == 4 && [=] { return table[one]; }() == 6);
  CHECK([=] { constexpr int twice = 2 * size; return twice; }() == 8);
  const int largest = larger(size, table[0]);
  char bytes[largest];
  CHECK(sizeof bytes == 5 && &table[1] == table + 1);

  CHECK(bump() == 3 && bump() == 3);
  shared.count = 5;
  const int count = shared.count;
  CHECK(count == 5);
  heirs[0].count = 6;
  CHECK(heirs[0].count == 6);
}
