// hipRAND, which on NVIDIA is cuRAND. On AMD it is rocRAND, whose sequences differ.

#define NVIDIA_ONLY static_assert(__hiplet_nvptx, "hipRAND is supported only on NVIDIA")

#define STATE(name, Generator)                                                                                         \
  struct name : Generator {};                                                                                          \
  typedef name name##_t;

STATE(hiprandState, curandStateXORWOW)
STATE(hiprandStateXORWOW, curandStateXORWOW)
STATE(hiprandStatePhilox4_32_10, curandStatePhilox4_32_10)

template <class State>
void hiprand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset, State* state) {
  NVIDIA_ONLY;
  curand_init(seed, sequence, offset, state);
}

#define DRAW(suffix)                                                                                                   \
  template <class State> auto hiprand##suffix(State* state) {                                                          \
    NVIDIA_ONLY;                                                                                                       \
    return curand##suffix(state);                                                                                      \
  }

DRAW()
DRAW(4)
DRAW(_uniform)
DRAW(_uniform4)
DRAW(_uniform_double)
DRAW(_normal)
DRAW(_normal2)
DRAW(_normal4)
DRAW(_normal_double)
DRAW(_normal2_double)
