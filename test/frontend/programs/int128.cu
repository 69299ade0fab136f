// 128-bit integers. The digests are of every operator over operands at the edges of both halves.
typedef unsigned long long u64;
typedef unsigned __int128 u128;
constexpr u64 mulmod(u64 a, u64 b, u64 m) { return (u128)a * b % m; }
static_assert(mulmod(1ull << 63, 1ull << 62, 1000000007) == 659954039, "");

struct Digest {
  u64 value = 0;
  __device__ void word(u64 bits) { value = (value ^ bits ^ value >> 29) * 0x9e3779b97f4a7c15; }
  __device__ __attribute__((noinline)) void add(u128 wide) { word(wide), word(wide >> 64); }
};
template <class T> __device__ u64 digest(int one) {
  const u64 halves[] = {0, 1, 0x7fffffffffffffff, 0x8000008000000000, 0x123456789abcdef1, ~0ull - 2};
  Digest all;
  for (int i = 0; i < 36 * one; i++) {
    T a = (u128)halves[i / 6] << 64 | halves[i % 6];
    for (int j = i * 7 % 23; j < 36 * one; j += 23) {
      T b = (u128)halves[j / 6] << 64 | halves[j % 6];
      all.add((u128)a + b), all.add((u128)a - b), all.add((u128)a * b), all.add((a & b) ^ ~(a | 5));
      if (b) all.add(a / b), all.add(a % b);
      all.word((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b));
      all.add((u128)a << (i + 3 * j) % 128), all.add(a >> (i + 3 * j) % 128);
    }
    all.add(T((double)(a >> 1))), all.add(T((float)(a >> 1)));
  }
  return all.value;
}
struct Padded { char c; __int128 wide; };

__global__ void test(int* passed, int one) {
  CHECK(digest<u128>(one) == 0x36d3aabd2c019b5b);
  CHECK(digest<__int128>(one) == 0xe09d3455b79f3b87);
  CHECK(sizeof(Padded) == 32 && alignof(__uint128_t) == 16);
  __int128_t x = -one;
  CHECK(x < 0 && x < 1u && x < ~0ull && !(x < (u128)1) && -x == 1 && x * 0.5 == -0.5);
  CHECK((u64)((one ? x << 64 : 0) >> 64) == ~0ull && (u64)((!one ? 0 : x << 64) >> 64) == ~0ull);
  u128 carry = ~0ull;
  CHECK(carry++ == ~0ull && carry >> 64 == 1 && --carry == ~0ull && !!carry && (carry && one));
  u64 narrow = 5;
  narrow += carry * carry;
  carry *= 3, carry /= 2, carry %= 1000, carry <<= 100, carry >>= 99;
  CHECK(narrow == 6 && carry == 844 && (int)carry == 844 && (1 << (u128)3) == 8);
  volatile u128 kept = carry;
  kept = kept << 64;
  CHECK(kept >> 64 == 844 && (double)kept == 844 * 0x1p64);
}
