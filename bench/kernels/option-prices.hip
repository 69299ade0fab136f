// Black and Scholes's prices in double precision: bound by log, exp, sqrt and erfc.
#include <hip/hip_runtime.h>

__device__ double normal(double d) { return 0.5 * erfc(-d * 0.7071067811865476); }

__global__ void price(const double* spot, const double* strike, const double* years, double* call, double* put,
                      double rate, double volatility, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double s = spot[i], k = strike[i], t = years[i];
  double spread = volatility * sqrt(t);
  double d1 = (log(s / k) + (rate + 0.5 * pow(volatility, 2)) * t) / spread, d2 = d1 - spread;
  double discounted = k * exp(-rate * t);
  call[i] = s * normal(d1) - discounted * normal(d2);
  put[i] = discounted * (1.0 - normal(d2)) - s * (1.0 - normal(d1));
}
