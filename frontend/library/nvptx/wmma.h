// nvcuda::wmma: a warp multiplies small matrices on the tensor cores.
//
// A fragment is one lane's share of a matrix, up to eight registers. Every `asm` here has eight operands for each
// fragment, so that their numbers never change, and its text names as many as the instruction takes.

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  typedef std::conditional_t<__is_same(T, precision::tf32), float, T> storage_element_type;
  typedef storage_element_type element_type;

  // Operands of half have every element in two lanes or more.
  enum {
    num_elements = __is_same(Use, accumulator) ? M * N / 32
                   : __is_same(T, __half)      ? 16
                                               : (__is_same(Use, matrix_a) ? M : N) * K / 32,
    num_storage_elements = num_elements
  };

  alignas(8) element_type x[num_elements];
};

template <class Use, int M, int N, int K, class T, class Layout>
void fill_fragment(fragment<Use, M, N, K, T, Layout>& matrix,
                   typename fragment<Use, M, N, K, T, Layout>::element_type value) {
  for (int index = 0; index < matrix.num_elements; index++) matrix.x[index] = value;
}

float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
}
}
}

namespace __hiplet {
template <class Word> struct fragment_registers {
  Word at[8];

  fragment_registers() = default;
  template <class Fragment> explicit fragment_registers(const Fragment& matrix) {
    copy_bytes(at, matrix.x, sizeof matrix.x);
  }
  template <class Fragment> void copy_to(Fragment& matrix) const { copy_bytes(matrix.x, at, sizeof matrix.x); }
};
}

#define FIRST_1(constraint, registers) constraint(registers.at[0])
#define FIRST_2(constraint, registers) FIRST_1(constraint, registers), constraint(registers.at[1])
#define FIRST_4(constraint, registers)                                                                                 \
  FIRST_2(constraint, registers), constraint(registers.at[2]), constraint(registers.at[3])
#define FIRST_8(constraint, registers)                                                                                 \
  FIRST_4(constraint, registers), constraint(registers.at[4]), constraint(registers.at[5]),                            \
      constraint(registers.at[6]), constraint(registers.at[7])

// Immediates fill the rest, since they take no register.
#define AFTER_8
#define AFTER_4 , "n"(0), "n"(0), "n"(0), "n"(0)
#define AFTER_2 , "n"(0), "n"(0)AFTER_4
#define AFTER_1 , "n"(0)AFTER_2

#define OUTPUTS(type, registers) FIRST_8("=" CONSTRAINT(type), registers)
#define INPUTS(type, count, registers) FIRST_##count(CONSTRAINT(type), registers) AFTER_##count

#define D1 "{%0}"
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define A1 "{%8}"
#define A2 "{%8, %9}"
#define A4 "{%8, %9, %10, %11}"
#define A8 "{%8, %9, %10, %11, %12, %13, %14, %15}"
#define B1 "{%16}"
#define B2 "{%16, %17}"
#define B4 "{%16, %17, %18, %19}"
#define B8 "{%16, %17, %18, %19, %20, %21, %22, %23}"
#define C2 "{%24, %25}"
#define C4 "{%24, %25, %26, %27}"
#define C8 "{%24, %25, %26, %27, %28, %29, %30, %31}"

// For each of PTX's element types: the type in a fragment, that in memory, that of a register, and its constraint.
#define TYPES_f16 __half, __half, unsigned, "r"
#define TYPES_bf16 __nv_bfloat16, __nv_bfloat16, unsigned, "r"
#define TYPES_s8 signed char, signed char, unsigned, "r"
#define TYPES_u8 unsigned char, unsigned char, unsigned, "r"
#define TYPES_s32 int, int, unsigned, "r"
#define TYPES_tf32 precision::tf32, float, unsigned, "r"
#define TYPES_f32 float, float, float, "f"
#define TYPES_f64 double, double, double, "d"

#define PICK(selector, ...) selector(__VA_ARGS__)
#define FIRST(a, b, c, d) a
#define SECOND(a, b, c, d) b
#define THIRD(a, b, c, d) c
#define FOURTH(a, b, c, d) d
#define ELEMENT(type) PICK(FIRST, TYPES_##type)
#define IN_MEMORY(type) PICK(SECOND, TYPES_##type)
#define REGISTERS(type) __hiplet::fragment_registers<PICK(THIRD, TYPES_##type)>
#define CONSTRAINT(type) PICK(FOURTH, TYPES_##type)

#define SHAPE(M, N, K) ".m" #M "n" #N "k" #K
#define FOR_CHIP(chip) static_assert(__hiplet_nvptx >= chip, "this element type needs tensor cores of sm_80 or later")

// Naming the space lets the assembler use much faster loads. The tests fold away wherever it is known.
#define IN_ITS_SPACE(ACCESS, ...)                                                                                      \
  do {                                                                                                                 \
    if (__hiplet::is_shared(address)) ACCESS(".shared", __cvta_generic_to_shared(address), __VA_ARGS__);               \
    else ACCESS(".global", __cvta_generic_to_global(address), __VA_ARGS__);                                            \
  } while (false)

#define LOAD(space, place, use, layout, M, N, K, type, count)                                                          \
  asm volatile("wmma.load." #use ".sync.aligned." #layout SHAPE(M, N, K) space "." #type " " D##count ", [%8], %9;"    \
               : OUTPUTS(type, registers)                                                                              \
               : "l"(place), "r"(stride))

#define STORE(space, place, layout, M, N, K, type, count)                                                              \
  asm volatile("wmma.store.d.sync.aligned." #layout SHAPE(M, N, K) space "." #type " [%8], " D##count ", %9;"          \
               :                                                                                                       \
               : INPUTS(type, count, registers), "l"(place), "r"(stride))

#define OPERAND(use, layout, M, N, K, type, count, chip)                                                               \
  void load_matrix_sync(fragment<matrix_##use, M, N, K, ELEMENT(type), layout##_major>& matrix,                        \
                        const IN_MEMORY(type)* address, unsigned stride) {                                             \
    FOR_CHIP(chip);                                                                                                    \
    REGISTERS(type) registers;                                                                                         \
    IN_ITS_SPACE(LOAD, use, layout, M, N, K, type, count);                                                             \
    registers.copy_to(matrix);                                                                                         \
  }

#define OPERANDS(M, N, K, type, a_count, b_count, chip)                                                                \
  OPERAND(a, row, M, N, K, type, a_count, chip)                                                                        \
  OPERAND(a, col, M, N, K, type, a_count, chip)                                                                        \
  OPERAND(b, row, M, N, K, type, b_count, chip)                                                                        \
  OPERAND(b, col, M, N, K, type, b_count, chip)

#define ACCUMULATOR(M, N, K, type, count, chip)                                                                        \
  void load_matrix_sync(fragment<accumulator, M, N, K, ELEMENT(type)>& matrix, const IN_MEMORY(type)* address,         \
                        unsigned stride, layout_t layout) {                                                            \
    FOR_CHIP(chip);                                                                                                    \
    REGISTERS(type) registers;                                                                                         \
    if (layout == mem_row_major) IN_ITS_SPACE(LOAD, c, row, M, N, K, type, count);                                     \
    else IN_ITS_SPACE(LOAD, c, col, M, N, K, type, count);                                                             \
    registers.copy_to(matrix);                                                                                         \
  }                                                                                                                    \
  void store_matrix_sync(IN_MEMORY(type)* address, const fragment<accumulator, M, N, K, ELEMENT(type)>& matrix,        \
                         unsigned stride, layout_t layout) {                                                           \
    FOR_CHIP(chip);                                                                                                    \
    REGISTERS(type) registers(matrix);                                                                                 \
    if (layout == mem_row_major) IN_ITS_SPACE(STORE, row, M, N, K, type, count);                                       \
    else IN_ITS_SPACE(STORE, col, M, N, K, type, count);                                                               \
  }

#define MULTIPLY(layouts, suffix, type, d_type, c_type, d, a, b, c)                                                    \
  asm volatile("wmma.mma.sync.aligned" layouts suffix " " D##d ", " A##a ", " B##b ", " C##c ";"                       \
               : OUTPUTS(d_type, result)                                                                               \
               : INPUTS(type, a, left), INPUTS(type, b, right), INPUTS(c_type, c, addend))

#define BY_LAYOUTS(...)                                                                                                \
  if constexpr (__is_same(LayoutA, row_major) && __is_same(LayoutB, row_major)) MULTIPLY(".row.row", __VA_ARGS__);     \
  else if constexpr (__is_same(LayoutA, row_major)) MULTIPLY(".row.col", __VA_ARGS__);                                 \
  else if constexpr (__is_same(LayoutB, row_major)) MULTIPLY(".col.row", __VA_ARGS__);                                 \
  else MULTIPLY(".col.col", __VA_ARGS__)

// The last arguments count the registers of the result, the two factors and the addend.
#define PRODUCT(name, M, N, K, type, d_type, c_type, suffix, chip, ...)                                                \
  template <class LayoutA, class LayoutB>                                                                              \
  void name(fragment<accumulator, M, N, K, ELEMENT(d_type)>& d,                                                        \
            const fragment<matrix_a, M, N, K, ELEMENT(type), LayoutA>& a,                                              \
            const fragment<matrix_b, M, N, K, ELEMENT(type), LayoutB>& b,                                              \
            const fragment<accumulator, M, N, K, ELEMENT(c_type)>& c) {                                                \
    FOR_CHIP(chip);                                                                                                    \
    REGISTERS(type) left(a), right(b);                                                                                 \
    REGISTERS(c_type) addend(c);                                                                                       \
    REGISTERS(d_type) result;                                                                                          \
    BY_LAYOUTS(SHAPE(M, N, K) suffix, type, d_type, c_type, __VA_ARGS__);                                              \
    result.copy_to(d);                                                                                                 \
  }

#define HALF_PRODUCT(M, N, d_type, d_count, c_type, c_count)                                                           \
  PRODUCT(mma_sync, M, N, 16, f16, d_type, c_type, "." #d_type "." #c_type, 700, d_count, 8, 8, c_count)

#define BYTE_PRODUCT(name, M, N, type, modifier, a_count, b_count)                                                     \
  PRODUCT(name, M, N, 16, type, s32, s32, ".s32." #type "." #type ".s32" modifier, 720, 8, a_count, b_count, 8)

#define BYTES(M, N, type, a_count, b_count)                                                                            \
  OPERANDS(M, N, 16, type, a_count, b_count, 720)                                                                      \
  BYTE_PRODUCT(mma_sync, M, N, type, "", a_count, b_count)                                                             \
  BYTE_PRODUCT(__saturating_mma_sync, M, N, type, ".satfinite", a_count, b_count)

#define OF_DEPTH_16(M, N, a_bytes, b_bytes, a_bfloats, b_bfloats)                                                      \
  ACCUMULATOR(M, N, 16, f16, 4, 700)                                                                                   \
  ACCUMULATOR(M, N, 16, f32, 8, 700)                                                                                   \
  ACCUMULATOR(M, N, 16, s32, 8, 720)                                                                                   \
  OPERANDS(M, N, 16, f16, 8, 8, 700)                                                                                   \
  HALF_PRODUCT(M, N, f16, 4, f16, 4)                                                                                   \
  HALF_PRODUCT(M, N, f16, 4, f32, 8)                                                                                   \
  HALF_PRODUCT(M, N, f32, 8, f16, 4)                                                                                   \
  HALF_PRODUCT(M, N, f32, 8, f32, 8)                                                                                   \
  BYTES(M, N, s8, a_bytes, b_bytes)                                                                                    \
  BYTES(M, N, u8, a_bytes, b_bytes)                                                                                    \
  OPERANDS(M, N, 16, bf16, a_bfloats, b_bfloats, 800)                                                                  \
  PRODUCT(mma_sync, M, N, 16, bf16, f32, f32, ".f32.bf16.bf16.f32", 800, 8, a_bfloats, b_bfloats, 8)

namespace nvcuda {
namespace wmma {
OF_DEPTH_16(16, 16, 2, 2, 4, 4)
OF_DEPTH_16(32, 8, 4, 1, 8, 2)
OF_DEPTH_16(8, 32, 1, 4, 2, 8)

ACCUMULATOR(16, 16, 8, f32, 8, 800)
OPERANDS(16, 16, 8, tf32, 4, 4, 800)
PRODUCT(mma_sync, 16, 16, 8, tf32, f32, f32, ".f32.tf32.tf32.f32", 800, 8, 4, 4, 8)

ACCUMULATOR(8, 8, 4, f64, 2, 800)
OPERANDS(8, 8, 4, f64, 1, 1, 800)
PRODUCT(mma_sync, 8, 8, 4, f64, f64, f64, ".f64.f64.f64.f64.rn", 800, 2, 1, 1, 2)

template <class Sum, class A, class B> void mma_sync(Sum& d, const A& a, const B& b, const Sum& c, bool saturate) {
  static_assert(__is_same(typename Sum::element_type, int), "only products of integers can saturate");
  if (saturate) __saturating_mma_sync(d, a, b, c);
  else mma_sync(d, a, b, c);
}
}
}
