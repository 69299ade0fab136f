// Private arrays that leave private memory, with no generic access.
#include <cuda_fp16.h>

#include "common.h"

template <class E, int N> __device__ int histogram(const int* in) {
  E bins[N] = {};
  for (int k = 0; k < X % 9 + 3; k++) bins[in[I + k] % N] += (E)(k + 1);
  return (int)bins[X % N] + 3 * (int)bins[in[I + 1] % N] + (int)bins[N - 1];
}

KERNEL few_bytes(IO) { out[I] = histogram<unsigned char, 3>(in); }
KERNEL packed_bytes(IO) { out[I] = histogram<signed char, 27>(in); }
KERNEL packed_shorts(IO) { out[I] = histogram<short, 13>(in); }
KERNEL halves(IO) { out[I] = histogram<__half, 9>(in); }
KERNEL floats(IO) { out[I] = histogram<float, 12>(in); }
KERNEL doubles(IO) { out[I] = histogram<double, 5>(in); }
BOUNDED many_bytes(IO) { out[I] = histogram<unsigned char, 201>(in); }
BOUNDED many_shorts(IO) { out[I] = histogram<short, 99>(in); }
BOUNDED many_words(IO) { out[I] = histogram<int, 48>(in); }
BOUNDED many_longs(IO) { out[I] = histogram<long long, 24>(in); }

KERNEL flags(IO) {
  bool seen[20] = {};
  int distinct = 0;
  for (int k = 0; k < X % 12; k++) {
    distinct += !seen[in[I + k] % 20];
    seen[in[I + k] % 20] = true;
  }
  out[I] = distinct;
}

struct Frame { int node; float distance; char side; };

template <int N> __device__ int walk(const int* in) {
  Frame stack[N];
  Frame* top = stack;
  *top++ = {1, 0.0f, 0};
  int sum = 0;
  while (top != stack) {
    Frame frame = *--top;
    sum += frame.node * frame.side + (int)frame.distance;
    if (frame.node > 12 || top + 2 > stack + N) continue;
    *top++ = {2 * frame.node, frame.distance + 1.5f, 1};
    if (in[I + frame.node] & 1) *top++ = {2 * frame.node + 1, frame.distance + 2.5f, -1};
  }
  return sum;
}

KERNEL short_stack_by_pointer(IO) { out[I] = walk<4>(in); }
BOUNDED long_stack_by_pointer(IO) { out[I] = walk<20>(in); }

BOUNDED swapped_rows(IO) {
  int one[17], other[17];
  int *previous = one, *current = other;
  for (int k = 0; k < 17; k++) previous[k] = k;
  for (int row = 1; row <= X % 6; row++) {
    current[0] = row;
    for (int k = 1; k <= X % 17; k++)
      current[k] = min(min(current[k - 1], previous[k]) + 1, previous[k - 1] + (in[k] + row) % 2);
    int* held = previous;
    previous = current;
    current = held;
  }
  out[I] = previous[X % 17];
}

KERNEL either_scalar(IO) {
  int even = 0, odd = 1;
  for (int k = 0; k < X % 7; k++) (in[I + k] & 1 ? odd : even) += k;
  out[I] = even * 100 + odd;
}

KERNEL vector_components(IO) {
  float4 v = make_float4(X, I, 3, -X);
  ((float*)&v)[X % 4] += 2;
  out[I] = (int)((&v.x)[X / 4 % 4] + v.w);
}

KERNEL array_of_vectors(IO) {
  int2 corner[4] = {{X, 1}, {2, I}, {3, 4}, {I, X}};
  corner[X % 4] = corner[X / 4 % 4];
  out[I] = corner[I % 4].x - corner[X % 3].y;
}

KERNEL bytes_of_words(IO) {
  unsigned words[3] = {X * 2654435761u, I * 40503u, 0x01020304u};
  ((unsigned char*)words)[X % 12] = 7;
  out[I] = words[I % 3] + ((unsigned char*)words)[I % 12];
}

KERNEL copied_in_and_out(IO) {
  int a[6], b[6];
  memcpy(a, in + I, sizeof a);
  a[X % 6] = -1;
  memcpy(b, a, sizeof b);
  b[I % 6] += a[X / 6 % 6];
  memcpy(out + I, b + X % 5, sizeof(int));
}

KERNEL three_dimensions(IO) {
  short cube[2][3][2] = {};
  for (int k = 0; k < X % 8; k++) cube[k & 1][in[k] % 3][in[I + k] & 1] += k;
  out[I] = cube[X & 1][I % 3][0] + cube[1][X % 3][I & 1];
}

KERNEL constant_tables(IO) {
  const float weights[12] = {0.5f, 1, 2, 4, 8, -3, 7, 9, 11, 13, 0.25f};
  int sparse[100] = {1, 2, 3};
  const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
  const int dx[4] = {1, 0, -1, 0};
  out[I] = (int)(4 * weights[X % 12]) + sparse[X % 100] + digits[X % 36] + dx[X % 4];
}

KERNEL constant_table_of_structs(IO) {
  const Frame frames[5] = {{1, 2.0f, 3}, {4, 5.0f, 6}, {7, 8.0f, 9}, {10, 11.0f, 12}, {13, 14.0f, 15}};
  Frame frame = frames[X % 5];
  out[I] = frame.node + (int)frame.distance * frame.side;
}

KERNEL constant_table_by_a_loop(IO) {
  int squares[30];
#pragma unroll
  for (int k = 0; k < 30; k++) squares[k] = k * k;
  out[I] = squares[X % 30];
}

CALLED int pick(const int* values, int count, int x) { return values[x % count] - values[x / 3 % count]; }
CALLED void scatter(int* values, int count, int x) {
  for (int k = 0; k < x % 5; k++) values[(x + k) % count] += k;
}

KERNEL constant_table_to_a_callee(IO) {
  int primes[20] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};
  out[I] = pick(primes, 20, X);
}

KERNEL small_array_to_callees(IO) {
  int values[5] = {X, I, 3};
  scatter(values, 5, X);
  out[I] = pick(values, 5, I);
}

BOUNDED large_array_to_callees(IO) {
  int values[40];
  for (int k = 0; k < 40; k++) values[k] = in[I + k];
  scatter(values, 40, X);
  out[I] = pick(values, 40, I);
}

CALLED int median_of_five(const int* p) {
  int sorted[5];
  for (int n = 0; n < 5; n++) {
    int k = n;
    for (; k > 0 && sorted[k - 1] > p[n]; k--) sorted[k] = sorted[k - 1];
    sorted[k] = p[n];
  }
  return sorted[2];
}

KERNEL array_in_a_callee(IO) { out[I] = median_of_five(in + I); }

struct Queue {
  int head = 0, tail = 0;
  int slot[24];
  __device__ void push(int x) { slot[tail++ % 24] = x; }
  __device__ int pop() { return slot[head++ % 24]; }
};

BOUNDED queue_beside_shared_memory(IO) {
  __shared__ int tile[64];
  tile[T] = X;
  __syncthreads();
  Queue queue;
  for (int k = 0; k < 1 + X % 20; k++) queue.push(tile[(T + k) % 64]);
  int hash = 0;
  while (queue.head < queue.tail) hash = hash * 31 % 10007 + queue.pop();
  out[I] = hash;
}

KERNEL table_of_private_rows(IO) {
  int a[3] = {X, 1, 2}, b[3] = {3, I, 4};
  int* rows[2] = {a, b};
  rows[X & 1][X % 3] += 10;
  out[I] = a[I % 3] + 2 * rows[I & 1][X % 3];
}

KERNEL sorted_in_step(IO) {
  int values[12], count = 1 + X % 12;
  for (int k = 0; k < count; k++) values[k] = in[I + k];
  for (int pass = 0; pass < count; pass++)
    for (int k = 0; k + 1 < count - pass; k++)
      if (values[k] > values[k + 1]) {
        int held = values[k];
        values[k] = values[k + 1];
        values[k + 1] = held;
      }
  out[I] = values[count / 2];
}

KERNEL one_helper_inlined_many_times(IO) {
  int sum = histogram<int, 16>(in) + histogram<int, 15>(in) + histogram<int, 14>(in);
  out[I] = sum + histogram<int, 16>(in + 1) + histogram<int, 15>(in + 2);
}
