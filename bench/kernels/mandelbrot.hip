// Escape times, coloured by a switch: a loop with two exits and no memory.
#include <hip/hip_runtime.h>

struct Complex {
  float re, im;
  __device__ Complex operator*(const Complex& z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
  __device__ Complex operator+(const Complex& z) const { return {re + z.re, im + z.im}; }
  __device__ float norm() const { return re * re + im * im; }
};

__global__ void mandelbrot(uchar4* image, int width, int height, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  Complex c = {3.0f * x / width - 2.0f, 2.0f * y / height - 1.0f}, z = {0.0f, 0.0f};
  int steps = 0;
  while (steps < limit && z.norm() < 4.0f) {
    z = z * z + c;
    steps++;
  }
  unsigned char r = 0, g = 0, b = 0, ramp = steps * 8;
  switch (steps / 32 % 4) {
    case 0: b = ramp; break;
    case 1: g = ramp, b = 255; break;
    case 2: g = 255, b = 255 - ramp; break;
    case 3: r = ramp, g = 255; break;
  }
  image[y * width + x] = make_uchar4(r, g, b, 255);
}
