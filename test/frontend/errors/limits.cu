constexpr int forever(int n) { while (n) {} return n; }
constexpr int deep(int n) { return deep(n + 1); }
__global__ void k(int* out) {
  constexpr int a = forever(1);
  constexpr int b = deep(0);
  char huge[1ll << 40];
}
