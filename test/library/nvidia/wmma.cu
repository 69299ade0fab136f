// Every shape and element type once. The test compares the instructions with nvcc's.
#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

template <int M, int N, int K, class Element, class Sum, class LayoutA, class LayoutB, class Stored = Element>
__device__ void product(void* memory) {
  fragment<matrix_a, M, N, K, Element, LayoutA> a;
  fragment<matrix_b, M, N, K, Element, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(a, (Stored*)memory, 32);
  load_matrix_sync(b, (Stored*)memory + 1024, 32);
  load_matrix_sync(sum, (Sum*)memory + 2048, 32, mem_col_major);
  mma_sync(sum, a, b, sum);
  if constexpr (sizeof(Stored) == 1) mma_sync(sum, a, b, sum, true);
  store_matrix_sync((Sum*)memory, sum, 32, mem_row_major);
}

template <int M, int N> __device__ void of_depth_16(void* memory) {
  product<M, N, 16, half, half, row_major, row_major>(memory);
  product<M, N, 16, half, float, col_major, col_major>(memory);
  product<M, N, 16, signed char, int, row_major, col_major>(memory);
  product<M, N, 16, unsigned char, int, col_major, row_major>(memory);
  product<M, N, 16, __nv_bfloat16, float, row_major, col_major>(memory);
}

static_assert(fragment<matrix_a, 8, 32, 16, half, row_major>::num_elements == 16);
static_assert(fragment<matrix_b, 32, 8, 16, signed char, row_major>::num_elements == 4);
static_assert(fragment<matrix_a, 32, 8, 16, __nv_bfloat16, row_major>::num_elements == 16);
static_assert(fragment<accumulator, 16, 16, 16, half>::num_elements == 8);

__global__ void products(void* memory) {
  of_depth_16<16, 16>(memory);
  of_depth_16<32, 8>(memory);
  of_depth_16<8, 32>(memory);
  product<16, 16, 8, precision::tf32, float, row_major, col_major, float>(memory);
  product<8, 8, 4, double, double, row_major, col_major>(memory);
}
