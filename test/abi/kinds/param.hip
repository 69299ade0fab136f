// Struct arguments that need no copy, in private or in shared memory, and no generic access.
#include "common.h"

struct Table { int count; int cell[80]; int bias; };
struct Two { int first[70]; int state; int second[70]; };
struct Part { int length; int knot[70]; };
struct Nested { int offset; Part part[3]; };
struct Pair { Part rise; int state; Part fall; };
struct Item { short tag; char flag; double weight; };
struct Items { int used; Item item[40]; };
struct Grid { int row; int cell[9][10]; };
struct __attribute__((packed)) Packed { char mark; int cell[70]; };
struct Header { int kind; };
struct Derived : Header { int cell[80]; };
struct Bits { unsigned low : 5, high : 11; int cell[80]; };
struct Pointers { int current; const int* source[40]; };
struct Both { int small[4]; int large[80]; };

__device__ const int& larger(const int& a, const int& b) { return a < b ? b : a; }

KERNEL written_on_both_sides(Table t, IO) {
  t.count += X;
  t.bias ^= I;
  out[I] = t.cell[t.count % 80] + t.cell[t.bias % 80];
}

KERNEL written_between_two_walks(Two t, IO) {
  t.state = X;
  for (const int* p = t.first; p != t.first + X % 70; ++p) t.state += *p;
  for (const int* p = t.second + X % 70; p >= t.second + 1; --p) t.state ^= *p;
  out[I] = t.state;
}

KERNEL range_for(Two t, IO) {
  t.state += X;
  for (int value : t.second) t.state = t.state * 3 % 1009 + value;
  out[I] = t.state + t.first[X % 70];
}

KERNEL select_of_members(Two t, IO) {
  t.state += X;
  out[I] = (X & 1 ? t.first : t.second)[t.state % 70];
}

KERNEL select_of_structs(Pair p, IO) {
  p.state *= X;
  const Part& part = X & 1 ? p.rise : p.fall;
  out[I] = part.knot[p.state % 70] + part.length;
}

KERNEL select_of_arguments(Table a, Table b, IO) {
  const Table* chosen = X & 2 ? &a : &b;
  out[I] = chosen->cell[X % 80] + chosen->bias;
}

KERNEL scalars_by_reference(Table t, IO) {
  t.count += X % 4;
  out[I] = larger(t.count, t.bias) + t.cell[X % 80];
}

KERNEL two_dimensions(Grid g, IO) {
  g.row = (g.row + X) % 9;
  const int* row = g.cell[g.row];
  out[I] = row[X % 10] + g.cell[X % 9][g.row];
}

KERNEL array_of_structs(Items s, IO) {
  s.used += X;
  Item item = s.item[s.used % 40];
  out[I] = item.tag + item.flag + (int)item.weight + s.item[X % 40].tag;
}

KERNEL packed(Packed p, IO) {
  p.mark += X % 50;
  Packed copy = p;
  out[I] = copy.cell[X % 70] + copy.mark;
}

KERNEL written_base_class(Derived d, IO) {
  d.kind += X;
  out[I] = d.cell[d.kind % 80];
}

KERNEL written_bit_field(Bits b, IO) {
  b.high += X;
  out[I] = b.cell[b.high % 80] + b.low;
}

KERNEL table_of_pointers(Pointers p, IO) {
  p.current += X;
  out[I] = p.source[p.current % 40][T];
}

KERNEL small_written_array(Both b, IO) {
  b.small[X % 4] += I;
  out[I] = b.large[b.small[X / 4 % 4] % 80];
}

KERNEL byte_access(Table t, IO) { out[I] = ((const unsigned char*)&t)[X % sizeof t]; }

KERNEL copied_out(Table t, IO) {
  t.count = X;
  int four[4];
  memcpy(four, t.cell + 20, sizeof four);
  out[I] = four[0] + four[t.count % 4];
}

KERNEL chain_of_copies(Table t, IO) {
  t.bias += t.cell[3];
  Table a = t;
  a.count += X;
  Table b = a;
  Table c = b;
  c.bias -= b.cell[7];
  out[I] = c.cell[c.count % 80] + c.bias;
}

KERNEL copy_of_an_element(Nested n, IO) {
  int sum = 0;
  for (int k = 0; k < X % 5; k++) {
    Part part = n.part[(X + k) % 3];
    part.length += k;
    sum += part.knot[(X + part.length) % 70];
  }
  out[I] = sum;
}

KERNEL copy_from_either(Pair p, IO) {
  Part part;
  if (X & 1) part = p.rise;
  else part = p.fall;
  out[I] = part.knot[X % 70] + part.length;
}

KERNEL assigned_from_another(Table a, Table b, IO) {
  if (X & 1) a = b;
  out[I] = a.cell[X % 80] + a.bias;
}

KERNEL copied_by_a_loop(Table t, IO) {
  int local[24];
#pragma unroll
  for (int k = 0; k < 24; k++) local[k] = t.cell[k + 5];
  out[I] = local[X % 24];
}

KERNEL private_table_of_members(Two t, IO) {
  t.state += X;
  const int* rows[2] = {t.first, t.second};
  out[I] = rows[X & 1][t.state % 70];
}

struct Span { const int* data; int size; __device__ int at(int k) const { return data[k % size]; } };

KERNEL through_a_view(Table t, IO) {
  t.count += 60;
  Span span{t.cell, t.count};
  out[I] = span.at(X);
}

CALLED int sum_of(const int* first, const int* last) {
  int sum = 0;
  while (first != last) sum += *first++;
  return sum;
}

KERNEL range_to_a_callee(Two t, IO) {
  t.state += X;
  out[I] = sum_of(t.first, t.first + t.state % 70) + sum_of(t.second + 3, t.second + 9) + sum_of(in, in + 3);
}

CALLED const int* skip(const int* p) { return p + 1 + (*p & 1); }

KERNEL cursor_from_a_callee(Table t, IO) {
  t.bias += X;
  const int* p = t.cell;
  for (int k = 0; k < t.bias % 20; k++) p = skip(p);
  out[I] = *p + (int)(p - t.cell);
}

CALLED const int* find(const int* p, int count, int key) {
  for (int k = 0; k < count; k++)
    if (p[k] == key) return p + k;
  return nullptr;
}

KERNEL null_from_a_callee(Table t, IO) {
  const int* found = find(t.cell, X % 80, X % 11);
  out[I] = found ? (int)(found - t.cell) : -1;
}

CALLED int look_up(const Table& t, int x) { return t.cell[(x + t.count) % 80] * t.bias; }
CALLED int look_up_twice(const Table& t, int x) { return look_up(t, x) + look_up(t, x + t.count); }

KERNEL written_then_passed(Table t, IO) {
  t.count += X;
  out[I] = look_up_twice(t, I);
}

CALLED int by_value(Table t, int x) {
  t.count += x;
  return t.cell[t.count % 80];
}
CALLED int by_value_twice(Table t, int x) {
  t.bias = by_value(t, x);
  return by_value(t, t.bias) + t.count;
}

KERNEL by_value_and_not_inlined(Table t, IO) { out[I] = by_value_twice(t, X) + t.bias; }

struct Generator {
  unsigned state;
  unsigned table[80];
  CALLED unsigned next() { return state = state * 69069u + table[state % 80]; }
};

KERNEL method_that_writes(Generator g, IO) {
  g.state += X;
  for (int k = 0; k < X % 5; k++) g.next();
  out[I] = g.next() + g.state;
}

CALLED int descend(const Table& t, int node) { return node >= 80 ? 0 : t.cell[node] + descend(t, 2 * node + 1 + t.cell[node] % 2); }

KERNEL recursion(Table t, IO) { out[I] = descend(t, X % 8); }

template <class F> CALLED int repeat(F f, int count) {
  int sum = 0;
  for (int k = 0; k < count; k++) sum += f(k);
  return sum;
}

KERNEL closure_by_value(Table t, IO) {
  int x = X;
  t.bias += x;
  out[I] = repeat([=](int k) { return t.cell[(x + k) % 80] + t.bias; }, x % 6);
}

KERNEL closure_by_reference(Table t, IO) {
  int x = X;
  out[I] = repeat([&](int k) { return t.cell[(x + k) % 80] + t.count++; }, x % 6) + t.count;
}

KERNEL closure_in_a_closure(Two t, IO) {
  auto inner = [t](int k) { return t.first[k % 70] - t.second[k / 2 % 70]; };
  auto outer = [inner](int k) { return inner(k) * inner(k + 1); };
  t.state = X;
  out[I] = outer(t.state);
}

CALLED int span_sum(const Span& span, int x) { return span.at(x) + span.at(x + 7); }

KERNEL view_to_a_callee(Table t, IO) {
  t.count += 50;
  out[I] = span_sum(Span{t.cell, t.count}, X);
}

CALLED Span tail_of(const Table& t, int skipped) { return {t.cell + skipped, 80 - skipped}; }

KERNEL view_from_a_callee(Table t, IO) { out[I] = tail_of(t, X % 70).at(I); }

KERNEL grid_constant(const __grid_constant__ Table t, IO) { out[I] = look_up(t, X) + t.cell[X % 80]; }

KERNEL chosen_and_written(Table a, Table b, IO) {
  a.count += X;
  const Table& chosen = X & 1 ? a : b;
  out[I] = chosen.cell[chosen.count % 80];
}

KERNEL chosen_member_written(Pair p, IO) {
  p.rise.length += X;
  const Part& part = X & 1 ? p.rise : p.fall;
  out[I] = part.knot[part.length % 70];
}

KERNEL one_variable_for_two_copies(Pair p, IO) {
  Part part = p.rise;
  int first = part.knot[X % 70];
  part = p.fall;
  out[I] = first * 10 + part.knot[I % 70];
}

CALLED const int& element(const Table& t, int k) { return t.cell[k + t.count]; }
CALLED int if_given(const Table* t, int k) { return t ? t->cell[k] + t->count : 0; }

KERNEL reference_from_a_callee(Table t, IO) {
  t.count = X % 9;
  out[I] = element(t, I % 70) + if_given(&t, X % 80) + if_given(nullptr, 0);
}

KERNEL cast_with_a_bounded_index(Table t, IO) {
  t.count += X;
  long long wide;
  memcpy(&wide, t.cell + (X & 63), sizeof wide);
  out[I] = ((const short*)t.cell)[t.count % 160u] + (int)(wide >> 30);
}

struct Row {
  int count;
  int cell[100];
  int sum;
  CALLED Row& grow(int by) {
    count += by;
    return *this;
  }
};

KERNEL sentinel_written(Row r, IO) {
  r.cell[99] = 1000;
  int k = 0;
  while (r.cell[k] < X % 12) k++;
  out[I] = k;
}

KERNEL elements_written_in_order(Row r, IO) {
  r.cell[X % 3] += X;
  int first = r.cell[I % 3];
  if (X & 4) r.cell[I % 4] = -first;
  r.cell[1] = 7;
  out[I] = first + 3 * r.cell[X % 4] + r.cell[0];
}

KERNEL fixed_elements_written_in_a_loop(Row r, IO) {
  for (int k = 0; k < X % 9; k++) {
    if (k & 1) r.cell[0] += r.cell[in[k] % 3];
    else r.cell[1] ^= r.cell[k % 2] + k;
  }
  out[I] = r.cell[X % 3];
}

KERNEL own_element_written_in_a_loop(Row r, IO) {
  int& own = r.cell[I % 3];
  for (int k = 0; k < X % 9; k++) {
    if (k & 1) own += r.cell[in[k] % 3];
    else if (in[k] & 1) own = k;
  }
  out[I] = r.cell[X % 3];
}

KERNEL own_element_found_anew_in_a_loop(Row r, IO) {
  for (int k = 0; k < in[0] % 9; k++) r.cell[threadIdx.x & 3] += r.cell[in[k] % 3];
  out[I] = r.cell[in[1] % 3];
}

KERNEL written_and_read_as_bytes(Table t, IO) {
  t.bias = X * 0x01030507;
  t.cell[I % 2] = -X;
  out[I] = ((const unsigned char*)&t)[T & 1 ? X % 12 : sizeof t - 1 - X % 8];
}

KERNEL written_and_read_as_words(Items items, IO) {
  items.item[I % 2].weight = X / 7.0;
  out[I] = ((const int*)&items)[4 + 4 * (X & 1) + (T >> 1 & 1)];
}

KERNEL each_element_in_turn(Items items, IO) {
  int sum = 0;
  for (int k = 0; k < X % 40; k++) {
    if (in[k] & 1) items.item[k].tag += T;
    items.item[k].flag ^= X;
    sum += items.item[k].tag * items.item[k].flag + items.item[in[k] % 3].weight;
  }
  out[I] = sum;
}

KERNEL swapped_if_asked(Row a, Row b, IO) {
  if (X & 1) {
    Row kept = a;
    a = b;
    b = kept;
  }
  out[I] = 9 * a.cell[X % 100] + b.cell[I % 100] + a.count;
}

KERNEL original_saved(Row r, IO) {
  Row original = r;
  r.cell[X % 3] = X;
  out[I] = 9 * original.cell[I % 3] + r.cell[I % 3];
}

__device__ int with_own_element(Row r, int k, int index) {
  if (k & 1) r.cell[2] = k;
  return r.cell[index];
}

KERNEL written_copy_made_anew(Row r, IO) {
  int sum = 0;
  for (int k = 0; k < X % 7; k++) sum = 3 * sum + with_own_element(r, k, in[k] % 4);
  out[I] = sum;
}

KERNEL written_and_read_through_a_cast(Row r, IO) {
  r.count = X;
  int copied;
  memcpy(&copied, &r.cell[X % 100], sizeof copied);
  out[I] = copied + ((const unsigned*)&r)[X % 3];
}

CALLED int unwind(Row& r, int depth) {
  if (depth == 0) return r.count;
  r.count += r.cell[depth];
  r.sum ^= depth;
  return 3 * unwind(r, depth - 1) + r.sum;
}

KERNEL written_in_a_recursion(Row r, IO) {
  int result = unwind(r, X % 6);
  out[I] = result + r.count;
}

KERNEL method_that_returns_this(Row r, IO) {
  int index = r.grow(X % 3).grow(1).count;
  out[I] = r.cell[index];
}
