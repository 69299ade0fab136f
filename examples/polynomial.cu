// The kernel of all the examples. It takes a struct by value and indexes the array in it.
struct Polynomial {
  int degree;
  float coefficients[8];
};

extern "C" __global__ void evaluate(Polynomial p, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int power = p.degree; power >= 0; power--) sum = sum * x[i] + p.coefficients[power];
  y[i] = sum;
}
