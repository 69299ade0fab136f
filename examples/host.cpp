// Loads hiplet's PTX through NVIDIA's driver. Any C++ compiler builds it, given cuda.h and -lcuda.
//
//   hiplet polynomial.cu -o polynomial.ptx
//   c++ host.cpp -I/usr/local/cuda/include -lcuda -o host && ./host
#include <cstdio>
#include <cstdlib>
#include <cuda.h>

struct Polynomial {
  int degree;
  float coefficients[8];
};

static void check(CUresult status) {
  if (status == CUDA_SUCCESS) return;
  const char* text = "unknown error";
  cuGetErrorString(status, &text);
  std::fprintf(stderr, "CUDA: %s\n", text);
  std::exit(1);
}

int main() {
  CUdevice device;
  CUcontext context;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));

  CUmodule module;
  CUfunction evaluate;
  check(cuModuleLoad(&module, "polynomial.ptx"));
  check(cuModuleGetFunction(&evaluate, module, "evaluate"));

  Polynomial polynomial = {2, {1, 2, 3}};
  float values[] = {0, 1, 2, 3};
  int count = 4;
  CUdeviceptr x, y;
  check(cuMemAlloc(&x, sizeof values));
  check(cuMemAlloc(&y, sizeof values));
  check(cuMemcpyHtoD(x, values, sizeof values));

  void* arguments[] = {&polynomial, &x, &y, &count};
  check(cuLaunchKernel(evaluate, 1, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr));
  check(cuMemcpyDtoH(values, y, sizeof values));
  std::printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);  // 1 6 17 34

  check(cuDevicePrimaryCtxRelease(device));
}
