// Rarer ways to declare and to spell things, GNU's among them.
#include <tuple>
#include <type_traits>
#include <utility>
typedef int Unary(int);
__device__ Unary next;
struct Holder { enum Kind : int; enum class Mode; static const int base = 3; };
enum Holder::Kind : int { plain, fancy };
enum class Holder::Mode { fast = base };
enum __attribute__((packed)) Small { low = -1, high = 100 };
enum Flag : bool { off, on };
template <class T = int> struct Plain { T v = 1; };
struct Fixed { const int v; };
struct Hollow { int none[0]; };
struct Defaulted { int a; char b; Defaulted() = default; };
struct After : Defaulted { char c; };
struct Nameless { union { int a; float b; }; struct { int c, d; }; };
namespace two { constexpr int first = 1, second = 2; }
using two::first, two::second;
constexpr unsigned long long operator""_k(unsigned long long n) { return n * 1024; }
constexpr float operator"" _half(long double x) { return x / 2; }
constexpr int operator""_length(const char*, decltype(sizeof 0) n) { return n; }
constexpr char operator""_lead(const char* digits) { return *digits; }
template <char... Digits> constexpr int operator""_digits() { return sizeof...(Digits); }
__device__ int classify(int x) {
  switch (x) {
    case -2 ... 2: return 1;
    case 'a' ... 'z': return 2;
    default: return 3;
  }
}

__global__ void test(int* passed, int one) {
  CHECK(next(one) == 2 && first + second == 3);
  CHECK(Holder::fancy == 1 && (int)Holder::Mode::fast == 3);
  CHECK(sizeof(Small) == 1 && Small(-one) < 0 && sizeof(After) == 12 && sizeof(Hollow) == 0);
  Nameless n = {.a = 1, .c = 0, .d = 4};
  CHECK(n.a == 1 && n.d == 4);
  CHECK(2_k == 2048 && 3.0_half == 1.5f && "ab" "c"_length == 3 && 72_lead == '7' && 0x1f_digits == 4);
  CHECK(L'a' == 97 && sizeof u'é' == 2 && u'é' == 0xe9 && U'\U0001F600' == 0x1f600 && L'\xfff' == 4095);
  CHECK(classify(-2 * one) == 1 && classify('z' * one) == 2 && classify(3 * one) == 3);
  Flag flags[2] = {Flag(one), off};
  Plain plain;
  CHECK(flags[one - 1] == on && *(char*)flags == 1 && plain.v == 1);
  const auto [v] = plain;
  auto [left, right] = std::make_pair(1, 2.f);
  CHECK(std::is_same_v<decltype(v), const int> && std::is_same_v<decltype(right), float>);
  auto [tied] = std::tie(one);
  CHECK(std::is_same_v<decltype(tied), int&>);
  CHECK(std::is_pod_v<Defaulted> && !std::is_standard_layout_v<After> && !std::is_copy_assignable_v<Fixed>);
  int calls = 0;
  CHECK((calls++ ?: 5) == 5 && (calls++ ?: 5) == 1 && calls == 2);
}
__device__ int next(int x) { return x + 1; }
