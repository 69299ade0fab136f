struct Point { int x, y; };
struct Later;
__constant__ float table[4];
__global__ void k(const float* in, Point p, Later* later, int n) {
  const int fixed = n;
  fixed = 2;
  in[0] = 1;
  table[n] = 1;
  n + 1 = 2;
  float* writable = in;
  int number = p;
  p.z = p + p;
  p.z = later->x;
  in.x = 1;
  n[0] = 1;
  *n = in[0.5f];
  n = in[0] % 2;
  int& reference = 3;
  int sized[n];
  Point three = {1, 2, 3};
  n = static_cast<int>(in);
  Later whole;
}
