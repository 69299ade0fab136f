/** The macros of the built-in headers: those that kernels use, or choose their code by. */
import { type Definitions, definitions, forEachWord } from "./macro.ts";

/** The lines that `define` gives for each row of a name and a value. */
function forEachRow(rows: string, define: (name: string, value: string) => string): string {
  return rows.replace(/(\w+) (.+)/g, (_, name, value) => define(name, value));
}

export const STANDARD_LIBRARY = definitions(`
  NULL 0L
  offsetof(type, member) __builtin_offsetof(type, member)
  RAND_MAX 2147483647
  EXIT_SUCCESS 0
  EXIT_FAILURE 1
  EOF (-1)
  BUFSIZ 8192
  FILENAME_MAX 4096
  PATH_MAX 4096
  CLOCKS_PER_SEC 1000000L
  __WORDSIZE 64
  __GLIBC__ 2
  __GLIBC_MINOR__ 36
  __LITTLE_ENDIAN 1234
  __BIG_ENDIAN 4321
  __BYTE_ORDER __LITTLE_ENDIAN
  LITTLE_ENDIAN __LITTLE_ENDIAN
  BIG_ENDIAN __BIG_ENDIAN
  BYTE_ORDER __BYTE_ORDER
`);

export const ASSERT_ENABLED = definitions(
  "assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))",
);
export const ASSERT_DISABLED = definitions("assert(...) ((void)0)");

export const INTEGER_LIMITS = definitions(`
  CHAR_BIT 8
  SCHAR_MIN (-128)
  SCHAR_MAX 127
  UCHAR_MAX 255
  CHAR_MIN (-128)
  CHAR_MAX 127
  SHRT_MIN (-32768)
  SHRT_MAX 32767
  USHRT_MAX 65535
  INT_MIN (-2147483647 - 1)
  INT_MAX 2147483647
  UINT_MAX 4294967295U
  LONG_MIN (-9223372036854775807L - 1)
  LONG_MAX 9223372036854775807L
  ULONG_MAX 18446744073709551615UL
  LLONG_MIN (-9223372036854775807LL - 1)
  LLONG_MAX 9223372036854775807LL
  ULLONG_MAX 18446744073709551615ULL
  LONG_LONG_MIN LLONG_MIN
  LONG_LONG_MAX LLONG_MAX
  ULONG_LONG_MAX ULLONG_MAX
  SSIZE_MAX LONG_MAX
`);

export const SIZED_INTEGERS = definitions(`
  INT8_MIN (-128)
  INT8_MAX 127
  UINT8_MAX 255
  INT16_MIN (-32768)
  INT16_MAX 32767
  UINT16_MAX 65535
  INT32_MIN (-2147483647 - 1)
  INT32_MAX 2147483647
  UINT32_MAX 4294967295U
  INT64_MIN (-9223372036854775807L - 1)
  INT64_MAX 9223372036854775807L
  UINT64_MAX 18446744073709551615UL
  INTPTR_MIN INT64_MIN
  INTPTR_MAX INT64_MAX
  UINTPTR_MAX UINT64_MAX
  INTMAX_MIN INT64_MIN
  INTMAX_MAX INT64_MAX
  UINTMAX_MAX UINT64_MAX
  PTRDIFF_MIN INT64_MIN
  PTRDIFF_MAX INT64_MAX
  SIZE_MAX UINT64_MAX
  INT8_C(value) value
  INT16_C(value) value
  INT32_C(value) value
  INT64_C(value) value ## L
  INTMAX_C(value) value ## L
  UINT8_C(value) value
  UINT16_C(value) value
  UINT32_C(value) value ## U
  UINT64_C(value) value ## UL
  UINTMAX_C(value) value ## UL
`);

export const INTEGER_FORMATS = definitions(
  forEachWord(
    "d i o u x X",
    (letter) => `
    ${forEachWord("8 16 32", (size) => `PRI${letter}${size} "${letter}"`)}
    ${forEachWord("64 PTR MAX", (size) => `PRI${letter}${size} "l${letter}"`)}`,
  ),
);

export const FLOAT_LIMITS = definitions(`
  FLT_RADIX 2
  FLT_EVAL_METHOD 0
  FLT_MANT_DIG 24
  FLT_DIG 6
  FLT_DECIMAL_DIG 9
  FLT_MIN_EXP (-125)
  FLT_MAX_EXP 128
  FLT_MIN_10_EXP (-37)
  FLT_MAX_10_EXP 38
  FLT_MAX __FLT_MAX__
  FLT_MIN __FLT_MIN__
  FLT_TRUE_MIN 1.401298464324817e-45F
  FLT_EPSILON __FLT_EPSILON__
  DBL_MANT_DIG 53
  DBL_DIG 15
  DBL_DECIMAL_DIG 17
  DBL_MIN_EXP (-1021)
  DBL_MAX_EXP 1024
  DBL_MIN_10_EXP (-307)
  DBL_MAX_10_EXP 308
  DBL_MAX __DBL_MAX__
  DBL_MIN __DBL_MIN__
  DBL_TRUE_MIN 4.9406564584124654e-324
  DBL_EPSILON __DBL_EPSILON__
`);

const MATH_CONSTANTS = `
  M_E 2.718281828459045
  M_LOG2E 1.4426950408889634
  M_LOG10E 0.4342944819032518
  M_LN2 0.6931471805599453
  M_LN10 2.302585092994046
  M_PI 3.141592653589793
  M_PI_2 1.5707963267948966
  M_PI_4 0.7853981633974483
  M_1_PI 0.3183098861837907
  M_2_PI 0.6366197723675814
  M_2_SQRTPI 1.1283791670955126
  M_SQRT2 1.4142135623730951
  M_SQRT1_2 0.7071067811865476`;

export const MATH = definitions(`
  ${MATH_CONSTANTS}
  ${forEachRow(MATH_CONSTANTS, (name, value) => `${name}f ${value}f`)}
  INFINITY (__builtin_inff())
  NAN (__builtin_nanf(""))
  HUGE_VAL (__builtin_huge_val())
  HUGE_VALF (__builtin_inff())
  MAXFLOAT __FLT_MAX__
  FP_NAN 0
  FP_INFINITE 1
  FP_ZERO 2
  FP_SUBNORMAL 3
  FP_NORMAL 4
  FP_ILOGB0 (-2147483647 - 1)
  FP_ILOGBNAN (-2147483647 - 1)
`);

const TOOLKIT_CONSTANTS = `
  ZERO 0.0
  NEG_ZERO -0.0
  ONE 1.0
  THIRD 0.3333333333333333
  SQRT_HALF 0.7071067811865476
  SQRT_TWO 1.4142135623730951
  PIO4 0.7853981633974483
  PIO2 1.5707963267948966
  3PIO4 2.356194490192345
  PI 3.141592653589793
  2_OVER_PI 0.6366197723675814
  SQRT_2_OVER_PI 0.7978845608028654
  SQRT_2OPI 0.7978845608028654
  SQRT_2PI 2.5066282746310007
  L2E 1.4426950408889634
  L2T 3.321928094887362
  LG2 0.3010299956639812
  LGE 0.4342944819032518
  LN2 0.6931471805599453
  LNT 2.302585092994046
  LNPI 1.1447298858494002
  TWO_TO_23 8388608.0
  TWO_TO_24 16777216.0
  TWO_TO_31 2147483648.0
  TWO_TO_32 4294967296.0`;

/** `math_constants.h`, which HIP has under another prefix. */
function toolkitConstants(prefix: string): Definitions {
  return definitions(`
    ${forEachRow(TOOLKIT_CONSTANTS, (name, value) => `${prefix}_${name} (${value})`)}
    ${forEachRow(TOOLKIT_CONSTANTS, (name, value) => `${prefix}_${name}_F (${value}f)`)}
    ${prefix}_INF (__builtin_huge_val())
    ${prefix}_INF_F (__builtin_inff())
    ${prefix}_NAN __longlong_as_double(0xfff8000000000000ULL)
    ${prefix}_NAN_F __int_as_float(0x7fffffff)
    ${prefix}_MIN_DENORM 4.9406564584124654e-324
    ${prefix}_MIN_DENORM_F 1.401298464324817e-45F
    ${prefix}_MAX_NORMAL_F __FLT_MAX__
    ${prefix}_NORM_HUGE_F __FLT_MAX__`);
}

export const CUDA_CONSTANTS = toolkitConstants("CUDART");
export const HIP_CONSTANTS = toolkitConstants("HIP");

export const HALF_CONSTANTS = definitions(`
  __CUDA_FP16_H__
  __CUDA_FP16_TYPES_EXIST__
  CUDART_ZERO_FP16 __ushort_as_half((unsigned short)0)
  CUDART_NEG_ZERO_FP16 __ushort_as_half((unsigned short)0x8000)
  CUDART_ONE_FP16 __ushort_as_half((unsigned short)0x3c00)
  CUDART_INF_FP16 __ushort_as_half((unsigned short)0x7c00)
  CUDART_NAN_FP16 __ushort_as_half((unsigned short)0x7fff)
  CUDART_MIN_DENORM_FP16 __ushort_as_half((unsigned short)1)
  CUDART_MAX_NORMAL_FP16 __ushort_as_half((unsigned short)0x7bff)
`);

export const BFLOAT_CONSTANTS = definitions(`
  __CUDA_BF16_H__
  __CUDA_BF16_TYPES_EXIST__
  CUDART_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0)
  CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0x8000)
  CUDART_ONE_BF16 __ushort_as_bfloat16((unsigned short)0x3f80)
  CUDART_INF_BF16 __ushort_as_bfloat16((unsigned short)0x7f80)
  CUDART_NAN_BF16 __ushort_as_bfloat16((unsigned short)0x7fff)
  CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16((unsigned short)1)
  CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16((unsigned short)0x7f7f)
`);

export const CUDA_RUNTIME = definitions(`
  CUDART_VERSION 13000
  __CUDA_RUNTIME_H__
  __CUDA_RUNTIME_API_H__
  __DRIVER_TYPES_H__
  __VECTOR_TYPES_H__
  CUDARTAPI
  CUDART_CB
  __builtin_align__(bytes) __align__(bytes)
  __device_builtin__
`);

export const CUDA_DRIVER = definitions(`
  CUDA_VERSION 13000
  __cuda_cuda_h__
  CUDAAPI
  CUDA_CB
`);

export const CORE_LIBRARY_VERSIONS = definitions(`
  CCCL_VERSION 3000001
  CUB_VERSION 300001
  THRUST_VERSION 300001
`);

const HIP_FEATURES = `GLOBAL_INT32_ATOMICS SHARED_INT32_ATOMICS GLOBAL_INT64_ATOMICS SHARED_INT64_ATOMICS FLOAT_ATOMIC_ADD
  DOUBLES WARP_VOTE WARP_BALLOT WARP_SHUFFLE THREAD_FENCE_SYSTEM 3DGRID`;

export const HIP_RUNTIME = definitions(`
  HIP_VERSION_MAJOR 6
  HIP_VERSION_MINOR 4
  HIP_VERSION_PATCH 43482
  HIP_VERSION 60443482
  ${forEachWord("x y z", (axis) => `hipThreadIdx_${axis} (threadIdx.${axis})`)}
  ${forEachWord("x y z", (axis) => `hipBlockIdx_${axis} (blockIdx.${axis})`)}
  ${forEachWord("x y z", (axis) => `hipBlockDim_${axis} (blockDim.${axis})`)}
  ${forEachWord("x y z", (axis) => `hipGridDim_${axis} (gridDim.${axis})`)}
  HIP_KERNEL_NAME(...) __VA_ARGS__
  HIP_SYMBOL(symbol) symbol
  HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
  HIP_DYNAMIC_SHARED_ATTRIBUTE
  hipLaunchKernelGGL(kernel, ...) __hiplet_launch((kernel), __VA_ARGS__)
  __hiplet_launch(kernel, grid, block, bytes, stream, ...) __hiplet_kernel kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
  __hiplet_kernel(...) __hiplet_unparenthesize(__VA_ARGS__)
  ${forEachWord(HIP_FEATURES, (feature) => `__HIP_ARCH_HAS_${feature}__ 1`)}
`);

export const OPENCL = definitions(`
  __OPENCL_VERSION__ 200
  __OPENCL_C_VERSION__ 200
  CL_VERSION_1_0 100
  CL_VERSION_1_1 110
  CL_VERSION_1_2 120
  CL_VERSION_2_0 200
  __ENDIAN_LITTLE__ 1
  cl_khr_fp64 1
  NULL 0L
  kernel __kernel
  global __global
  local __local
  constant __constant
  private __private
  generic __generic
  CLK_LOCAL_MEM_FENCE 1
  CLK_GLOBAL_MEM_FENCE 2
  ${forEachRow(MATH_CONSTANTS, (name, value) => `${name}_F ${value}f`)}
`);
