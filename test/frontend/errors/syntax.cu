__global__ void statements(int* out) {
  int a = 1
  int b = 2;
  out[0] = a +;
  out[1] = min(a b);
  int c d;
  out[2] = a ? b;
  out[3] = a @ b;
  real e = 1;
  out[4] = 09 + e;
  out[5] = out[a, ];
}
__global__ void parameters(real* out) {}
__global__ void last_statement(int* out) { *out = 1 }
__global__ void no_parentheses(int* out) { if *out > 0 *out = 0; }
__global__ void stray_else(int* out) { *out = 1; else *out = 2; }
struct Unfinished { int a; }
__device__ void after_struct() {}
