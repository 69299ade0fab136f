// cuRAND's device interface for its two common generators, with cuRAND's sequences and layouts.

// A normal deviate comes in pairs, and the second is kept for the next call.
#define SPARE_NORMALS                                                                                                  \
  int boxmuller_flag, boxmuller_flag_double;                                                                           \
  float boxmuller_extra;                                                                                               \
  double boxmuller_extra_double

// Marsaglia's xorshift on 160 bits ("Xorshift RNGs", 2003), added to a counter.
struct curandStateXORWOW {
  unsigned d, v[5];
  SPARE_NORMALS;
};

// Ten rounds of Philox on a counter (Salmon and others, "Parallel random numbers: as easy as 1, 2, 3", 2011).
struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;
  SPARE_NORMALS;
};

typedef curandStateXORWOW curandStateXORWOW_t;
typedef curandStateXORWOW curandState_t;
typedef curandStateXORWOW curandState;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

// A step of xorshift is a linear map T over the bits. To take n steps at once, reduce x^n modulo T's characteristic
// polynomial, and apply what is left, of degree below 160, to the state by Horner's rule.
namespace __hiplet::random {
typedef std::array<unsigned, 5> Bits;

void step(unsigned* v) {
  unsigned oldest = v[0] ^ v[0] >> 2;
  for (int index = 0; index < 4; index++) v[index] = v[index + 1];
  v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
}

void times_x(unsigned* polynomial) {
  const Bits x_to_the_160 = {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e};
  unsigned overflow = -(polynomial[4] >> 31);
  for (int index = 4; index >= 0; index--) {
    polynomial[index] =
        __funnelshift_l(index ? polynomial[index - 1] : 0, polynomial[index], 1) ^ (x_to_the_160[index] & overflow);
  }
}

// The sum, over the polynomial's terms x^k, of `advance` applied k times to `start`.
template <void advance(unsigned*)> __noinline__ Bits evaluate(Bits polynomial, Bits start) {
  Bits sum = {};
  for (int word = 4; word >= 0; word--) {
#pragma unroll 1
    for (int bit = 31; bit >= 0; bit--) {
      advance(sum.data());
      for (int index = 0; index < 5; index++) sum[index] ^= start[index] & -(polynomial[word] >> bit & 1);
    }
  }
  return sum;
}

// Takes `count` strides, each given as a polynomial.
void jump(curandStateXORWOW* state, Bits stride, unsigned long long count) {
  Bits v = reinterpret<Bits>(state->v);
  for (; count; count >>= 1) {
    if (count & 1) v = evaluate<step>(stride, v);
    if (count > 1) stride = evaluate<times_x>(stride, stride);
  }
  copy_bytes(state->v, &v, sizeof v);
}

// Adds to the 128-bit counter, and encrypts it afresh.
void jump(curandStatePhilox4_32_10* state, unsigned long long high, unsigned long long low) {
  ulonglong2 counter = reinterpret<ulonglong2>(state->ctr);
  counter.x += low;
  counter.y += high + (counter.x < low);
  uint4 block = state->ctr = reinterpret<uint4>(counter);
  uint2 key = state->key;
  for (int round = 0; round < 10; round++) {
    unsigned long long first = 0xd2511f53ull * block.x, second = 0xcd9e8d57ull * block.z;
    block = {unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second), unsigned(first >> 32) ^ block.w ^ key.y,
             unsigned(first)};
    key = {key.x + 0x9e3779b9, key.y + 0xbb67ae85};
  }
  state->output = block;
}

template <class State> unsigned long long next_53_bits(State* state) {
  unsigned low = curand(state);
  return low ^ (unsigned long long)curand(state) << 21;
}
}

unsigned curand(curandStateXORWOW* state) {
  __hiplet::random::step(state->v);
  state->d += 362437;
  return state->v[4] + state->d;
}

void skipahead(unsigned long long count, curandStateXORWOW* state) {
  __hiplet::random::jump(state, {2}, count);
  state->d += 362437 * (unsigned)count;
}

void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  __hiplet::random::Bits x_to_the_2_to_the_67 = {0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2};
  __hiplet::random::jump(state, x_to_the_2_to_the_67, count);
}

void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                 curandStateXORWOW* state) {
  unsigned low = 1099087573 * ((unsigned)seed ^ 0xaad26b49), high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefdd);
  *state = {6615241 + low + high, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  skipahead_sequence(sequence, state);
  skipahead(offset, state);
}

unsigned curand(curandStatePhilox4_32_10* state) {
  uint4 block = state->output;
  unsigned used = state->STATE;
  state->STATE = (used + 1) % 4;
  if (used == 3) __hiplet::random::jump(state, 0, 1);
  return used == 0 ? block.x : used == 1 ? block.y : used == 2 ? block.z : block.w;
}

uint4 curand4(curandStatePhilox4_32_10* state) {
  uint4 a = state->output;
  __hiplet::random::jump(state, 0, 1);
  uint4 b = state->output;
  unsigned used = state->STATE;
  return used == 0   ? a
         : used == 1 ? uint4{a.y, a.z, a.w, b.x}
         : used == 2 ? uint4{a.z, a.w, b.x, b.y}
                     : uint4{a.w, b.x, b.y, b.z};
}

void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  unsigned used = state->STATE + count % 4;
  state->STATE = used % 4;
  __hiplet::random::jump(state, 0, count / 4 + used / 4);
}

void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  __hiplet::random::jump(state, count, 0);
}

void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                 curandStatePhilox4_32_10* state) {
  *state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}, unsigned(offset % 4)};
  __hiplet::random::jump(state, sequence, offset / 4);
}

namespace __hiplet::random {
// The middle of the draw's own share of (0, range].
float spread(unsigned draw, float range = 1) { return draw * (range * 0x1p-32f) + range * 0x1p-33f; }

float2 box_muller(unsigned first, unsigned second) {
  float radius = sqrtf(-2 * logf(spread(first))), angle = spread(second, 6.2831855f);
  return {radius * __sinf(angle), radius * __cosf(angle)};
}

template <class Real, class Draw> Real with_spare(int& has_spare, Real& spare, Draw draw_pair) {
  has_spare = !has_spare;
  if (!has_spare) return spare;
  auto pair = draw_pair();
  spare = pair.y;
  return pair.x;
}
}

template <class State> float curand_uniform(State* state) { return __hiplet::random::spread(curand(state)); }
double curand_uniform_double(curandStateXORWOW* state) {
  return __hiplet::random::next_53_bits(state) * 0x1p-53 + 0x1p-54;
}
double curand_uniform_double(curandStatePhilox4_32_10* state) { return curand(state) * 0x1p-32 + 0x1p-32; }

float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  using __hiplet::random::spread;
  uint4 draws = curand4(state);
  return {spread(draws.x), spread(draws.y), spread(draws.z), spread(draws.w)};
}

template <class State> float2 curand_normal2(State* state) {
  unsigned first = curand(state);
  return __hiplet::random::box_muller(first, curand(state));
}

float4 curand_normal4(curandStatePhilox4_32_10* state) {
  uint4 draws = curand4(state);
  float2 low = __hiplet::random::box_muller(draws.x, draws.y), high = __hiplet::random::box_muller(draws.z, draws.w);
  return {low.x, low.y, high.x, high.y};
}

template <class State> double2 curand_normal2_double(State* state) {
  double radius = sqrt(-2 * log(__hiplet::random::next_53_bits(state) * 0x1p-53 + 0x1p-54)), sine, cosine;
  sincospi(__hiplet::random::next_53_bits(state) * 0x1p-52 + 0x1p-53, &sine, &cosine);
  return {radius * sine, radius * cosine};
}

template <class State> float curand_normal(State* state) {
  return __hiplet::random::with_spare(state->boxmuller_flag, state->boxmuller_extra,
                                      [=] { return curand_normal2(state); });
}

template <class State> double curand_normal_double(State* state) {
  return __hiplet::random::with_spare(state->boxmuller_flag_double, state->boxmuller_extra_double,
                                      [=] { return curand_normal2_double(state); });
}
