// Library types in kernels' signatures. The test compares the symbols and the parameters' layout with nvcc's.
#include <array>
#include <complex>
#include <cub/cub.cuh>
#include <cuComplex.h>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <thrust/complex.h>
#include <thrust/device_ptr.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>
#include <tuple>

__global__ void vectors(char, char3, short4, float3, double2, longlong4_32a, dim3, cuDoubleComplex) {}
__global__ void small_floats(char, half, half2, nv_bfloat16, nv_bfloat162, __nv_fp8_e4m3, __nv_fp8x4_e5m2,
                             __half2_raw) {}
__global__ void handles(cudaStream_t, cudaEvent_t, cudaError_t, cudaPitchedPtr, cudaExtent, cudaTextureObject_t,
                        cudaArray_t) {}
__global__ void standard(int, std::complex<float>, std::array<short, 3>, std::pair<char, int>,
                         std::tuple<char, char, int>) {}
__global__ void core(int, cuda::std::complex<float>, cuda::std::array<short, 3>, cuda::std::pair<char, int>,
                     cuda::std::plus<int>) {}
struct Span { int from, to; };
struct Flags { cuda::atomic<bool> isDone; cuda::std::atomic<short> count; char tag; cuda::atomic<Span> span; };
template <int Size> __global__ void sized() {}
template __global__ void sized<sizeof(Flags)>();
__global__ void atomics(cuda::atomic<int, cuda::thread_scope_device>*, cuda::std::atomic<float>*, cuda::maximum<int>) {}
__global__ void of_thrust(int, thrust::complex<double>, thrust::device_ptr<const int>,
                          thrust::tuple<char, int, char, char>) {}
__global__ void of_cub(cub::KeyValuePair<int, double>, cub::BlockScanAlgorithm, cub::KeyValuePair<int, int>*) {}
