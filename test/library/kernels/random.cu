// The expected values are cuRAND's own, from its host-callable generators.
#include <cassert>
#include <curand_kernel.h>

static_assert(sizeof(curandState) == 48 && sizeof(curandStatePhilox4_32_10_t) == 64);

__device__ bool near(double value, double expected, double tolerance) { return fabs(value - expected) < tolerance; }

__global__ void __launch_bounds__(1) xorwow() {
  curandState state;
  curand_init(0x123456789abcdef, 0, 0, &state);
  assert(curand(&state) == 440680976 && curand(&state) == 1070377272);
  curand_init(7, 1000003, 12345678903, &state);
  assert(curand(&state) == 3558226032 && curand(&state) == 1211817513);
  assert(curand_uniform(&state) == 0.697340667f && curand_uniform_double(&state) == 0.87236477275648516);
  assert(near(curand_normal(&state), -0.0818459019, 1e-5) && near(curand_normal(&state), 0.0781739652, 1e-5));
  assert(near(curand_normal_double(&state), 1.2402321933181084, 1e-14));
  assert(near(curand_normal_double(&state), -0.64728586114078812, 1e-14));
  skipahead(7ull, &state);
  skipahead_sequence(3ull, &state);
  assert(curand(&state) == 4071797169);
}

__global__ void __launch_bounds__(1) philox() {
  curandStatePhilox4_32_10_t state;
  curand_init(0x123456789abcdef, 0, 0, &state);
  assert(curand(&state) == 3092259374 && curand(&state) == 3314331723);
  curand_init(7, 1000003, 12345678903, &state);
  assert(curand(&state) == 1438602402 && curand(&state) == 841207453);
  assert(curand_uniform(&state) == 0.445009619f && curand_uniform_double(&state) == 0.077238050987944007);
  assert(near(curand_normal(&state), -0.713204443, 1e-5) && near(curand_normal(&state), 0.207949191, 1e-5));
  assert(near(curand_normal_double(&state), -1.1426948667367931, 1e-14));
  assert(near(curand_normal_double(&state), -0.19470987309574278, 1e-14));
  skipahead(7ull, &state);
  skipahead_sequence(3ull, &state);
  assert(curand(&state) == 1545169511);
  uint4 draws = curand4(&state);
  assert(draws.x == 4249235483 && draws.w == 1397187637 && curand_uniform4(&state).z == 0.881707013f);
  assert(near(curand_normal4(&state).w, 1.29077399, 1e-5));
}
