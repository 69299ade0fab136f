// When things are evaluated, made and destroyed, and whose allocator is called.
__device__ long long trace;
__device__ int note(int digit) { return trace = trace * 10 + digit, digit; }
__device__ long long take() { long long all = trace; trace = 0; return all; }
struct Last { int v[2]; __device__ ~Last() { note(9); } };
struct Counted { int id = note(trace % 10 + 1); __device__ ~Counted() { note(id); } };
struct Sink {
  __device__ void operator=(int) {}
  __device__ void operator+=(int) {}
  __device__ void operator<<(int) {}
};
__device__ Sink sink(int digit) { return note(digit), Sink(); }
__device__ long pool[4];
struct Pooled {
  int v;
  __device__ void* operator new(decltype(sizeof 0)) { return note(1), pool; }
  __device__ void* operator new(decltype(sizeof 0), int slot, int digit) { return note(digit), pool + slot; }
  __device__ void operator delete(void*, decltype(sizeof 0) size) { note(size); }
};
struct Copied { __device__ Copied() {} __device__ Copied(const Copied&) { note(1); } __device__ void operator=(const Copied&) { note(2); } };
struct Outside {
  int v = 5;
  Copied c;
  __device__ Outside();
  __device__ Outside(const Outside&);
  __device__ Outside& operator=(const Outside&);
  __device__ ~Outside();
};
__device__ Outside::Outside() = default;
__device__ Outside::Outside(const Outside&) = default;
__device__ Outside& Outside::operator=(const Outside&) = default;
__device__ Outside::~Outside() = default;
__device__ int fallback(...) { return note(2); }

__global__ void test(int* passed, int one) {
  const int folded = Last{3}.v[0];
  CHECK(folded == 3 && take() == 9);
  {
    const Last& cast = static_cast<const Last&>(Last{});
    const int& element = Last{}.v[1];
    note(1);
  }
  CHECK(take() == 199);
  sink(2) = note(1), sink(4) += note(3), sink(5) << note(6);
  CHECK(take() == 123456);
  note(1)[(note(2), pool)] = 0;
  CHECK(take() == 12);
  Counted* many = new Counted[one + 2];
  delete[] many;
  CHECK(take() == 123321);
  int *zeros = new int[one + 3](), *listed = new int[3]{1, 2};
  CHECK(zeros[3] == 0 && listed[1] == 2 && listed[2] == 0);
  delete[] zeros, delete[] listed;
  Pooled *first = new Pooled{4}, *second = new (2, 7) Pooled{5};
  CHECK((long*)first == pool && (long*)second == pool + 2 && second->v == 5);
  delete first;
  CHECK(take() == 174);
  Outside a, b = a;
  b.v++, a = b;
  CHECK(a.v == 6 && take() == 12);
  CHECK(fallback(note(1), 2.0) == 2 && take() == 12);
}
