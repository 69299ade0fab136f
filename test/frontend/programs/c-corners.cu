// C and its GNU extensions, beyond what the recorded cases hold.
#define LARGER(a, b) ({ __typeof__(a) x = (a), y = (b); x > y ? x : y; })
typedef struct { int x, y, z; } Point;
typedef struct Node { struct Node* next; int value; } Node;
#pragma pack(push, 2)
struct Packed { char c; int i; long long wide : 40; };
struct Wider { long long wide; };
#pragma pack(1)
struct OnlyABase : Wider {};
#pragma pack(pop)
struct Built { int i; __device__ Built() {} };
struct HoldsBuilt { char c; Built built; char d; int i; } __attribute__((packed));
struct OnlyAGap { int : 0; };
struct AfterAGap : OnlyAGap { char c; };
struct Tight { char c; unsigned low : 12, high : 20; } __attribute__((packed));
struct Empty {};
struct FirstIsBase : Empty { Empty again; int i; };
enum Small : unsigned char { LOW = 200, HIGH };
enum class Scoped { A = -1, B };
enum Wide { HUGE_ONE = 1ll << 40 };
namespace outer { inline namespace v2 { constexpr int version = 2; } namespace inner { __device__ int get() { return version; } } }
namespace alias = outer::inner;
namespace { __device__ int hidden = 4; }
__device__ Node last = {0, 7};
__device__ Node head = {&last, 6};
__device__ const char* words[] = {"zero", "one"};
__device__ int count_calls() { static int calls; return ++calls; }
__device__ int width(unsigned char) { return 1; }
__device__ int width(int) { return 4; }
__device__ __attribute__((noinline)) int by_reference(const int& v) { return v; }
enum Truth : bool { NO, YES };
__device__ int duff(int n) {
  int total = 0;
  switch (n % 2) {
    case 0: do { total += 10;
    case 1: total++; } while ((n -= 2) > 0);
  }
  return total;
}

__global__ void test(int* passed, int one) {
  CHECK(LARGER(one + 1, 1) == 2);
  Point p = {.x = one, .z = 3};
  p = (Point){p.z, p.x, p.y};
  CHECK(p.x == 3 && p.y == 1 && p.z == 0);
  CHECK(sizeof(Packed) == 12 && alignof(Packed) == 2 && sizeof(Tight) == 5 && sizeof(FirstIsBase) == 8);
  Tight tight = {1, 0xabc, 0xdef12};
  tight.low += one;
  CHECK(tight.c == 1 && tight.low == 0xabd && tight.high == 0xdef12 && (tight.low = 0x1001) == 1);
  CHECK(-(unsigned)tight.low > 0 && -tight.low < 0 && -(tight.low = one) < 0 && -(tight.low += one) < 0);
  CHECK(-(one, tight.low) < 0 && -++tight.low < 0);
  CHECK(alignof(OnlyABase) == 1 && sizeof(AfterAGap) == 1 && sizeof(HoldsBuilt) == 16);
  struct { unsigned long word : 32; } narrowed = {1};
  CHECK(sizeof(narrowed.word + 0) == 4 && -narrowed.word == 0xffffffff);
  Packed packed = {0, 0, -one};
  Packed row[2] = {{}, {0, 7}};
  CHECK(packed.wide == -1 && by_reference(row[one].i) == 7 && Truth(one) == YES);
  CHECK(HIGH == 201 && width(LOW) == 1 && int(Scoped::B) == 0 && sizeof HUGE_ONE == 8);
  struct Node braced{nullptr, one};
  CHECK(braced.value == 1 && Scoped{-1} == Scoped::A);
  CHECK(alias::get() + outer::version + hidden == 8);
  CHECK(head.next->value == 7 && words[one][2] == 'e');
  CHECK(count_calls() + count_calls() == 3);
  CHECK(duff(3 * one) == 12 && duff(4 * one) == 22);
  int a = 1, b = 2;
  volatile long** deep = nullptr;
  long** plain = nullptr;
  CHECK(deep == plain && (one ? a : b)++ == 1 && a == 2);
  union { float real; unsigned bits; };
  real = one;
  CHECK(bits == 0x3f800000);
  int* cell = new int(one + 4);
  CHECK(*cell == 5);
  delete cell;
  CHECK(16777217.000000001f == 16777218.f && 0x1p-1074 > 0 && R"(a\n)"[1] == '\\' && sizeof u8"é" == 3);
}
