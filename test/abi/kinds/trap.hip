// Kernels that look as if they could lose a copy or a generic access, and would be wrong if they did.
#include "common.h"

struct Table { int count; int cell[40]; int bias; };
struct Two { int first[20]; int second[20]; int state; };
struct Part { int knot[20]; };
struct Parts { Part part[3]; };
struct Sources { const int* data[3]; };
union Words { int word[20]; short half[40]; };

__device__ const int* slots[128];
__device__ uintptr_t numbers[128];
__constant__ int fixed[64] = {3, 1, 4, 1, 5, 9, 2, 6};
__device__ const int* initial = fixed;

#define TILE               \
  __shared__ int tile[64]; \
  tile[T] = 5000 + X;      \
  __syncthreads()

KERNEL members_keep_their_distance(Two t, IO) {
  t.state += X;
  t.second[X % 20] = I;
  int sum = 0;
  for (const int* p = t.first + X % 20; p != t.second; p++) sum += *p;
  out[I] = sum + (int)((uintptr_t)(t.second + I % 3) - (uintptr_t)(t.first + X % 3)) + t.second[I % 20] + t.state;
}

CALLED bool same(const int* a, const int* b) { return a == b; }

KERNEL a_copy_has_its_own_address(Table t, IO) {
  Table copy = t;
  const int* p = X & 1 ? copy.cell : t.cell;
  out[I] = (p + I % 2 == t.cell) + 2 * same(copy.cell + X % 2, t.cell + X % 2) + 4 * p[X % 40];
}

KERNEL pointer_outlives_a_second_copy(Parts p, IO) {
  Part part = p.part[X % 3];
  const int* kept = part.knot + X % 20;
  int sum = *kept;
  for (int k = 0; k < X % 4; k++) {
    part = p.part[(I + k) % 3];
    sum = sum * 10 + *kept;
  }
  out[I] = sum;
}

KERNEL half_of_a_copy_replaced(Parts p, IO) {
  Part part = p.part[0];
  if (X & 1) memcpy(part.knot + 10, p.part[X % 3].knot, 10 * sizeof(int));
  out[I] = part.knot[I % 20];
}

KERNEL arguments_swapped(Table a, Table b, IO) {
  for (int k = 0; k < X % 3; k++) {
    Table held = a;
    a = b;
    b = held;
  }
  out[I] = a.cell[X % 40] * 10 + b.cell[I % 40];
}

KERNEL written_through_a_union(Words w, IO) {
  w.half[X % 40] = (short)I;
  out[I] = w.word[X % 40 / 2] + w.word[I % 20];
}

KERNEL written_through_a_cast(Table t, IO) {
  ((int*)&t)[X % 42] = 7;
  out[I] = t.count + t.cell[I % 40] + t.bias;
}

KERNEL written_through_a_select(Table t, IO) {
  __shared__ int spare[64];
  *(X & 1 ? t.cell + X % 40 : spare + T) = I;
  out[I] = t.cell[X % 40];
}

KERNEL argument_or_global(Table t, IO) { out[I] = (X & 1 ? t.cell : in)[X % 40]; }

CALLED int read_either(const int* a, const int* b, int x) { return (x & 1 ? a : b)[x % 40]; }

KERNEL argument_or_global_in_a_callee(Table t, IO) { out[I] = read_either(t.cell, in, X); }

CALLED int own_copy(Table t, int x) {
  t.cell[x % 40] = x;
  return t.cell[x / 2 % 40];
}

KERNEL callee_writes_its_own_copy(Table t, IO) { out[I] = own_copy(t, X) + own_copy(t, I) + t.cell[X % 40]; }

CALLED int write_then_read(int* to, const int* from) {
  *to += 100;
  return *from;
}

KERNEL one_object_passed_twice(Table t, IO) {
  int x = X, y = I;
  out[I] = write_then_read(&x, &x) + write_then_read(&t.count, X & 1 ? &t.count : &y) + x;
}

CALLED int read_behind(int* p) {
  *p += 1;
  return *slots[I];
}

KERNEL object_reached_two_ways(IO) {
  int x = X;
  slots[I] = &x;
  out[I] = read_behind(&x);
  slots[I] = nullptr;
}

KERNEL table_read_half_written(IO) {
  int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  int before = table[X % 8];
  table[2] = 30, table[5] = 60;
  out[I] = before * 100 + table[X % 8];
}

KERNEL published_as_an_integer(IO) {
  TILE;
  numbers[I] = X & 1 ? (uintptr_t)(tile + T) : (uintptr_t)(in + I);
  __syncthreads();
  out[I] = **(const int**)(numbers + (I ^ 1));
}

KERNEL published_byte_by_byte(IO) {
  TILE;
  for (int k = 0; k < 8; k++) ((unsigned char*)(slots + I))[k] = (uintptr_t)(tile + T) >> 8 * k & 255;
  __syncthreads();
  out[I] = *slots[I ^ 1];
}

KERNEL published_by_a_copy(IO) {
  TILE;
  const int* mine[3] = {tile, tile + 1, tile + 2};
  mine[X % 3] = tile + T;
  memcpy(slots + I, mine + I % 3, sizeof(int*));
  __syncthreads();
  out[I] = *slots[I ^ 1];
}

CALLED void publish(const int* p) { slots[I] = p; }
CALLED int fetch() { return *slots[I ^ 1]; }

KERNEL published_by_a_callee(IO) {
  TILE;
  publish(tile + T);
  __syncthreads();
  out[I] = fetch();
}

CALLED void ignore(const int*) {}

KERNEL published_through_a_function_pointer(IO) {
  TILE;
  void (*action)(const int*) = in[0] < 0 ? ignore : publish;
  action(tile + T);
  __syncthreads();
  out[I] = *slots[I ^ 1];
}

KERNEL distance_between_spaces(IO) {
  TILE;
  numbers[I] = (uintptr_t)(in + I) - (uintptr_t)tile;
  __syncthreads();
  out[I] = *(const int*)((uintptr_t)tile + numbers[I ^ 1]);
}

KERNEL masked_with_a_number(IO) {
  TILE;
  numbers[I] = (uintptr_t)(in + I);
  __syncthreads();
  uintptr_t mask = (uintptr_t)0 - (X & 1);
  out[I] = *(const int*)(((uintptr_t)(tile + T) & mask) + (numbers[I ^ 1] & ~mask));
}

KERNEL table_filled_with_integers(IO) {
  TILE;
  numbers[I] = (uintptr_t)(in + I);
  __syncthreads();
  const int* table[70];
  for (int k = 0; k < 70; k++) table[k] = tile + in[k] % 64;
  memcpy(table + X % 70, numbers + (I ^ 1), sizeof(int*));
  out[I] = *table[X % 70] + *table[I % 70];
}

KERNEL constant_address_in_an_initialiser(IO) { out[I] = initial[X % 8]; }

KERNEL shared_address_in_an_initialiser(IO) {
  TILE;
  const int* const rows[6] = {tile, tile + 1, in, tile + 3, fixed, tile + 5};
  out[I] = rows[X % 6][I % 8];
}

KERNEL phi_of_only_null(IO) {
  TILE;
  const int *p = nullptr, *q = nullptr;
  for (int k = 0; k < X % 4; k++) {
    const int* held = p;
    p = q;
    q = held;
  }
  const int* r = X & 4 ? p : tile + T;
  out[I] = r ? *r : -1;
}

BOUNDED large_array_in_three_dimensions(IO) {
  int mine[40];
  for (int k = 0; k < 40; k++) mine[in[k] % 40] = mine[k] = I;
  __syncthreads();
  out[I] = mine[X % 40];
}

CALLED int scratch_user(int x) {
  volatile int scratch[30];
  for (int k = 0; k < 30; k++) scratch[k] = x + k;
  return scratch[x % 30];
}

KERNEL only_the_callee_needs_a_stack(IO) { out[I] = scratch_user(X); }

KERNEL bits_that_are_not_a_float(IO) {
  union { float real; unsigned bits; } cells[4];
  for (int k = 0; k < 4; k++) cells[k].real = k;
  cells[X % 4].bits = 0xffc00000u + X;
  out[I] = cells[I % 4].bits;
}

struct Row {
  int count;
  int cell[100];
  int sum;
};

KERNEL many_elements_written_by_one_store(Row r, IO) {
  for (int k = 0; k < X % 9; k++) r.cell[in[I + k] % 5] += k;
  out[I] = r.cell[X % 5];
}

KERNEL part_of_a_written_element(Row r, IO) {
  r.cell[1] = 77 * X;
  out[I] = ((unsigned char*)r.cell)[X % 12];
}

CALLED int take_turns(Row& first, Row& second, int depth) {
  if (depth == 0) return first.count;
  first.count += second.cell[depth];
  return 3 * take_turns(second, first, depth - 1) + second.sum;
}

KERNEL recursion_that_swaps_its_arguments(Row a, Row b, IO) { out[I] = take_turns(a, b, X % 6); }

CALLED int creep(const int* p, int depth) { return depth ? 2 * creep(p + 1, depth - 1) + *p : *p; }

KERNEL recursion_that_reaches_further(Row r, IO) {
  r.sum = X;
  out[I] = creep((int*)&r + 97, X % 5);
}

CALLED void point(const int** pointer, const int* at) { *pointer = at; }

KERNEL shared_table_filled_out_of_sight(IO) {
  __shared__ int cell[64];
  __shared__ const int *by_callee[2], *by_integer[2];
  cell[T] = X;
  if (T == 0) {
    by_callee[0] = by_integer[0] = cell;
    point(by_callee + 1, in);
    ((uintptr_t*)by_integer)[1] = (uintptr_t)in;
  }
  __syncthreads();
  out[I] = by_callee[X & 1][63 - T] + by_integer[I & 1][T];
}

struct Cells {
  int cell[100];
};

KERNEL two_elements_that_may_meet_in_a_loop(Cells c, IO) {
  int one = X % 3, other = I % 3;
  for (int k = 0; k < X % 9; k++) {
    c.cell[one] += k;
    if (in[k] & 1) c.cell[other] *= 3;
  }
  out[I] = c.cell[T % 3];
}

KERNEL element_that_moves_in_a_loop(Cells c, IO) {
  for (int k = 0; k < X % 9; k++) c.cell[(k + T) % 3] += k;
  out[I] = c.cell[X % 3];
}

KERNEL saved_before_a_write_in_a_loop(Cells c, IO) {
  int sum = 0;
  for (int k = 0; k < X % 9; k++) {
    Cells saved = c;
    c.cell[k % 3] += X;
    sum += saved.cell[in[k] % 3];
  }
  out[I] = sum;
}

KERNEL elements_in_turn_with_a_look_back(Cells c, IO) {
  int sum = 0;
  for (int k = 2; k < X % 9; k++) sum += c.cell[k] += c.cell[k - 2];
  out[I] = sum;
}

KERNEL elements_in_turn_twice_over(Cells c, IO) {
  int sum = 0;
  for (int round = 0; round < X % 3; round++)
    for (int k = 0; k < X % 7; k++) sum += c.cell[k] += T;
  out[I] = sum;
}
