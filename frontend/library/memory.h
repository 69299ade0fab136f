// Loads and stores that tell the caches what to do, and questions about where a pointer points.

namespace __hiplet {
template <class T> T load_invariant(const T* address) __attribute__((intrinsic("load.invariant")));

template <int Size> struct bytes_of_size;
template <> struct bytes_of_size<1> {
  typedef unsigned char type;
};
template <> struct bytes_of_size<2> {
  typedef unsigned short type;
};
template <> struct bytes_of_size<4> {
  typedef unsigned type;
};
template <> struct bytes_of_size<8> {
  typedef unsigned long long type;
};
template <> struct bytes_of_size<16> {
  typedef uint4 type;
};

// A type that the hardware moves in one access, of the size of `T`.
template <class T> using bits_for = typename bytes_of_size<sizeof(T)>::type;

template <class Bits> Bits load_volatile(const volatile Bits* address) { return *address; }
uint4 load_volatile(const volatile uint4* address) { return {address->x, address->y, address->z, address->w}; }

template <class Bits> void store_volatile(volatile Bits* address, Bits bits) { *address = bits; }
void store_volatile(volatile uint4* address, uint4 bits) {
  address->x = bits.x;
  address->y = bits.y;
  address->z = bits.z;
  address->w = bits.w;
}
}

template <class T> T __ldg(const T* address) {
  if constexpr (__is_class(T) || __is_union(T)) {
    typedef typename __hiplet::bytes_of_size<(alignof(T) < 16 ? alignof(T) : 16)>::type Piece;
    Piece pieces[sizeof(T) / sizeof(Piece)];
    for (unsigned index = 0; index < sizeof(T) / sizeof(Piece); index++)
      pieces[index] = __hiplet::load_invariant((const Piece*)address + index);
    return __hiplet::reinterpret<T>(pieces);
  } else {
    return __hiplet::load_invariant(address);
  }
}

// PTX has no 8-bit registers.
#define ACCESS_BY_SIZE(ACCESS, instruction)                                                                            \
  if constexpr (sizeof(T) == 1) {                                                                                      \
    ACCESS##_BYTE(instruction ".u8");                                                                                  \
  } else if constexpr (sizeof(T) == 2) {                                                                               \
    ACCESS(instruction ".u16", "h", bits);                                                                             \
  } else if constexpr (sizeof(T) == 4) {                                                                               \
    ACCESS(instruction ".u32", "r", bits);                                                                             \
  } else if constexpr (sizeof(T) == 8) {                                                                               \
    ACCESS(instruction ".u64", "l", bits);                                                                             \
  } else {                                                                                                             \
    ACCESS##_VECTOR(instruction ".v4.u32");                                                                            \
  }

#define LOAD(instruction, constraint, result)                                                                          \
  asm volatile(instruction " %0, [%1];" : "=" constraint(result) : "l"(address))
#define LOAD_BYTE(instruction)                                                                                         \
  unsigned short widened;                                                                                              \
  LOAD(instruction, "h", widened);                                                                                     \
  bits = widened
#define LOAD_VECTOR(instruction)                                                                                       \
  asm volatile(instruction " {%0, %1, %2, %3}, [%4];"                                                                  \
               : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)                                                \
               : "l"(address))

#define STORE(instruction, constraint, operand)                                                                        \
  asm volatile(instruction " [%0], %1;" : : "l"(address), constraint(operand))
#define STORE_BYTE(instruction) STORE(instruction, "h", (unsigned short)bits)
#define STORE_VECTOR(instruction)                                                                                      \
  asm volatile(instruction " [%0], {%1, %2, %3, %4};"                                                                  \
               :                                                                                                       \
               : "l"(address), "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w))

// Programs rely on the hints that go past the first-level cache to see other blocks' writes. Without PTX those are
// volatile accesses, and the rest plain ones.
#define HINTED_LOAD(hint, is_coherent)                                                                                 \
  template <class T> T __ld##hint(const T* address) {                                                                  \
    typedef __hiplet::bits_for<T> Bits;                                                                                \
    Bits bits;                                                                                                         \
    if constexpr (__hiplet_ptx) {                                                                                      \
      ACCESS_BY_SIZE(LOAD, "ld.global." #hint)                                                                         \
    } else if constexpr (is_coherent) {                                                                                \
      bits = __hiplet::load_volatile((const volatile Bits*)address);                                                   \
    } else {                                                                                                           \
      bits = *(const Bits*)address;                                                                                    \
    }                                                                                                                  \
    return __hiplet::reinterpret<T>(bits);                                                                             \
  }

#define HINTED_STORE(hint, is_coherent)                                                                                \
  template <class T> void __st##hint(T* address, std::type_identity_t<T> value) {                                      \
    typedef __hiplet::bits_for<T> Bits;                                                                                \
    Bits bits = __hiplet::reinterpret<Bits>(value);                                                                    \
    if constexpr (__hiplet_ptx) {                                                                                      \
      ACCESS_BY_SIZE(STORE, "st.global." #hint)                                                                        \
    } else if constexpr (is_coherent) {                                                                                \
      __hiplet::store_volatile((volatile Bits*)address, bits);                                                         \
    } else {                                                                                                           \
      *(Bits*)address = bits;                                                                                          \
    }                                                                                                                  \
  }

HINTED_LOAD(ca, false)
HINTED_LOAD(cs, false)
HINTED_LOAD(lu, false)
HINTED_LOAD(cg, true)
HINTED_LOAD(cv, true)
HINTED_STORE(wb, false)
HINTED_STORE(cs, false)
HINTED_STORE(cg, true)
HINTED_STORE(wt, true)

namespace __hiplet {
bool is_global(const void*) __attribute__((intrinsic("is.global")));
bool is_shared(const void*) __attribute__((intrinsic("is.shared")));
bool is_private(const void*) __attribute__((intrinsic("is.private")));
}

unsigned __isGlobal(const void* pointer) { return __hiplet::is_global(pointer); }
unsigned __isShared(const void* pointer) { return __hiplet::is_shared(pointer); }
unsigned __isLocal(const void* pointer) { return __hiplet::is_private(pointer); }
