// Pointers whose spaces can all be found, so that no access is generic.
#include "common.h"

__constant__ int fixed[8] = {3, 1, 4, 1, 5, 9, 2, 6};
__device__ int variable[8] = {2, 7, 1, 8, 2, 8, 1, 8};

#define TILE(name)          \
  __shared__ int name[128]; \
  name[T] = X;              \
  name[64 + T] = I;         \
  __syncthreads()

template <class Align> __device__ void aligned(Align align, IO) {
  __shared__ __align__(64) int pool[128];
  int* p = (int*)align((uintptr_t)(pool + in[0] % 20));
  p[T] = X;
  __syncthreads();
  out[I] = p[63 - T] + (int)(p - pool);
}

KERNEL aligned_by_division(IO) { aligned([](uintptr_t a) { return (a + 31) / 32 * 32; }, in, out); }
KERNEL aligned_by_shifts(IO) { aligned([](uintptr_t a) { return (a + 15) >> 4 << 4; }, in, out); }
KERNEL aligned_by_negation(IO) { aligned([](uintptr_t a) { return a + (-a & 15); }, in, out); }
KERNEL aligned_by_remainder(IO) { aligned([](uintptr_t a) { return a + (16 - a % 16) % 16; }, in, out); }
KERNEL aligned_by_or(IO) { aligned([](uintptr_t a) { return ((a - 1) | 15) + 1; }, in, out); }
KERNEL aligned_downwards(IO) { aligned([](uintptr_t a) { return a - (a & 15); }, in, out); }
KERNEL aligned_on_a_branch(IO) { aligned([](uintptr_t a) { return a % 16 ? a + 16 - a % 16 : a; }, in, out); }
KERNEL aligned_by_a_loop(IO) { aligned([](uintptr_t a) { while (a & 31) a += 4; return a; }, in, out); }

CALLED int* align_up(int* p, size_t bytes) { return (int*)(((uintptr_t)p + bytes - 1) & ~(bytes - 1)); }

KERNEL aligned_by_a_callee(IO) { aligned([](uintptr_t a) { return align_up((int*)a, 32); }, in, out); }

KERNEL carved_at_run_time(int words, IO) {
  __shared__ __align__(128) int pool[192];
  uintptr_t alignment = 4u << words % 5;
  uintptr_t first = ((uintptr_t)(pool + words) + alignment - 1) & ~(alignment - 1);
  int *low = (int*)first, *high = (int*)(first + (64 + words) * sizeof(int));
  low[T] = X, high[T] = I;
  __syncthreads();
  out[I] = low[63 - T] - high[X % 64];
}

KERNEL aligned_global(IO) { out[I] = *(const int*)((uintptr_t)(in + I) & ~(uintptr_t)15); }

KERNEL three_rotating_buffers(IO) {
  __shared__ int a[64], b[64], c[64];
  int* buffers[3] = {a, b, c};
  a[T] = X, b[T] = I, c[T] = 0;
  for (int step = 0; step < in[0] % 5 + 2; step++) {
    __syncthreads();
    buffers[(step + 2) % 3][T] = buffers[step % 3][63 - T] + buffers[(step + 1) % 3][T];
  }
  __syncthreads();
  out[I] = buffers[X % 3][T];
}

KERNEL table_that_is_written(IO) {
  TILE(tile);
  int* rows[4] = {tile, tile + 8, tile + 16, nullptr};
  rows[X % 4] = rows[I % 3] + 1;
  out[I] = rows[T % 4] ? rows[T % 4][T] : -1;
}

KERNEL table_too_long_for_registers(IO) {
  TILE(tile);
  const int* rows[70];
  for (int k = 0; k < 70; k++) rows[k] = tile + in[k] % 64;
  out[I] = rows[X % 70][T];
}

struct View { int* scratch; const int* source; };

KERNEL table_of_two_spaces(IO) {
  TILE(tile);
  View views[3] = {{tile, in}, {tile + 5, in + 9}, {tile + 64, in + 1}};
  out[I] = views[X % 3].scratch[T] + views[I % 3].source[T];
}

CALLED int through(const View& view, int k) { return view.scratch[k] - view.source[k]; }
CALLED View advanced(View view, int k) { return {view.scratch + k, view.source + 2 * k}; }

KERNEL struct_of_two_spaces(IO) {
  TILE(tile);
  View view = {tile, in};
  for (int k = 0; k < X % 4; k++) view = advanced(view, k);
  out[I] = through(view, T);
}

CALLED const int* next(const int* p) { return p + 1 + (*p & 1); }

KERNEL returned_round_a_loop(IO) {
  TILE(tile);
  const int *s = tile, *g = in, *c = fixed;
  for (int k = 0; k < X % 4; k++) s = next(s), g = next(g), c = next(c);
  out[I] = *s + *g + *c;
}

CALLED int total(const int* p, int count) { return count == 1 ? *p : total(p, count / 2) + total(p + count / 2, count - count / 2); }

KERNEL recursion_in_each_space(IO) {
  TILE(tile);
  out[I] = total(tile + T, 5) + total(in + T, 3) + total(fixed, 1 + X % 8) + total(variable, 4);
}

CALLED int* own_tile() {
  __shared__ int tile[64];
  return tile;
}
CALLED void point_at(int** p, int* target) { *p = target; }

KERNEL returned_and_set(IO) {
  int* p;
  point_at(&p, own_tile());
  p[T] = X;
  __syncthreads();
  out[I] = p[63 - T];
}

CALLED int value_or(const int* p, int otherwise) { return p ? *p : otherwise; }

KERNEL only_null(IO) { out[I] = value_or(nullptr, 5) + value_or(X & 1 ? in + I : nullptr, 7); }

CALLED void bump(int* p, int x) { atomicAdd(p, x); }

KERNEL atomics_in_a_callee(IO) {
  TILE(tile);
  bump(tile + X % 8, I);
  __syncthreads();
  bump(out + I, tile[T % 8]);
}

struct Quad { int lane[12]; };
CALLED void copy(Quad* to, const Quad* from) { *to = *from; }

KERNEL copies_in_a_callee(IO) {
  __shared__ Quad quads[64];
  copy(quads + T, (const Quad*)(in + I));
  __syncthreads();
  out[I] = quads[63 - T].lane[X % 12];
}

struct Sources { const int* data[3]; };
__device__ const int* remembered[128];

KERNEL global_pointer_stored(Sources sources, IO) {
  TILE(tile);
  remembered[I] = sources.data[X % 3] + (tile + T - (tile + T / 2));
  __syncthreads();
  out[I] = *remembered[I ^ 1] + tile[T];
}

KERNEL arguments_staged_in_shared_memory(Sources sources, IO) {
  __shared__ Sources staged;
  if (T == 0) staged = sources;
  __syncthreads();
  out[I] = staged.data[X % 3][T];
}

KERNEL tagged_global_pointer(IO) {
  remembered[I] = (const int*)((uintptr_t)(in + I) | (X & 1));
  __syncthreads();
  uintptr_t tagged = (uintptr_t)remembered[I ^ 3];
  out[I] = *(const int*)(tagged & ~(uintptr_t)3) + (int)(tagged & 3);
}

KERNEL walked_down_past_the_start(IO) {
  TILE(tile);
  int sum = 0;
  for (const int* p = tile + T % 9; p >= tile; --p) sum += *p;
  out[I] = sum;
}

KERNEL space_tests(IO) {
  TILE(tile);
  const int* p = tile + T;
  out[I] = __isShared(p) ? *p : *(const int*)((uintptr_t)p & ~(uintptr_t)3) + 1;
}

struct Arena {
  char* next;
  template <class E> CALLED E* take(int count) {
    E* first = (E*)(((uintptr_t)next + alignof(E) - 1) & ~(alignof(E) - 1));
    next = (char*)(first + count);
    return first;
  }
};

KERNEL allocator_that_is_not_inlined(IO) {
  __shared__ __align__(8) char pool[1024];
  Arena arena{pool};
  short* narrow = arena.take<short>(64 + in[0] % 3);
  double* wide = arena.take<double>(64);
  narrow[T] = X, wide[T] = I;
  __syncthreads();
  out[I] = narrow[63 - T] + (int)wide[X % 64];
}

__device__ int first_of(const int* p) { return p[0]; }
__device__ int second_of(const int* p) { return p[1]; }

KERNEL global_through_a_function_pointer(IO) { out[I] = (X & 1 ? first_of : second_of)(in + I); }

KERNEL table_in_shared_memory(IO) {
  __shared__ int left[64], right[64];
  __shared__ int* side[2];
  if (T == 0) side[0] = left, side[1] = right;
  left[T] = X;
  right[T] = I;
  __syncthreads();
  out[I] = side[X & 1][63 - T];
}
