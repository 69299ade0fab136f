/**
 * The macros that a program starts with. They imitate the device pass of nvcc 13.0 (over GCC 12) and of hipcc 6.4 on
 * x86-64 Linux. docs/preprocessor.md lists them.
 */
import type { Language } from "../../support/options.ts";
import type { Target } from "../../support/target.ts";
import { COMPUTED_MACROS } from "./computed-macros.ts";
import {
  CUDA_RUNTIME,
  FLOAT_LIMITS,
  HIP_RUNTIME,
  INTEGER_LIMITS,
  MATH,
  OPENCL,
  SIZED_INTEGERS,
  STANDARD_LIBRARY,
} from "./header-macros.ts";
import { type Definitions, definitions, forEachWord } from "./macro.ts";

/** The date and time are fixed, so that output depends on nothing but the input. */
const EVERYWHERE = definitions(`
  __HIPLET__ 1
  __STDC__ 1
  __STDC_HOSTED__ 1
  __DATE__ "Jan  1 1970"
  __TIME__ "00:00:00"
  __TIMESTAMP__ "Thu Jan  1 00:00:00 1970"
  __LP64__ 1
  _LP64 1
  __CHAR_BIT__ 8
  __SIZEOF_SHORT__ 2
  __SIZEOF_INT__ 4
  __SIZEOF_LONG__ 8
  __SIZEOF_LONG_LONG__ 8
  __SIZEOF_FLOAT__ 4
  __SIZEOF_DOUBLE__ 8
  __SIZEOF_POINTER__ 8
  __SIZEOF_SIZE_T__ 8
  __SIZE_TYPE__ unsigned long
  __PTRDIFF_TYPE__ long
  __INT_MAX__ 0x7fffffff
  __LONG_MAX__ 0x7fffffffffffffffL
  __LONG_LONG_MAX__ 0x7fffffffffffffffLL
  __FLT_MAX__ 3.4028234663852886e+38F
  __FLT_MIN__ 1.1754943508222875e-38F
  __FLT_EPSILON__ 1.1920928955078125e-7F
  __DBL_MAX__ 1.7976931348623157e+308
  __DBL_MIN__ 2.2250738585072014e-308
  __DBL_EPSILON__ 2.220446049250313e-16
  __ORDER_LITTLE_ENDIAN__ 1234
  __ORDER_BIG_ENDIAN__ 4321
  __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
  __ATOMIC_RELAXED 0
  __ATOMIC_CONSUME 1
  __ATOMIC_ACQUIRE 2
  __ATOMIC_RELEASE 3
  __ATOMIC_ACQ_REL 4
  __ATOMIC_SEQ_CST 5
`);

const CPLUSPLUS_ON_LINUX = definitions(`
  __cplusplus 201703L
  __cpp_constexpr 201603L
  __cpp_exceptions 199711L
  __cpp_fold_expressions 201603L
  __cpp_generic_lambdas 201304L
  __cpp_if_constexpr 201606L
  __cpp_inline_variables 201606L
  __cpp_lambdas 200907L
  __cpp_rvalue_references 200610L
  __cpp_static_assert 201411L
  __cpp_structured_bindings 201606L
  __cpp_variable_templates 201304L
  __cpp_variadic_templates 200704L
  __EXCEPTIONS 1
  __linux__ 1
  __linux 1
  __gnu_linux__ 1
  __unix__ 1
  __unix 1
  __ELF__ 1
  __x86_64__ 1
  __x86_64 1
  __amd64__ 1
  __SSE__ 1
  __SSE2__ 1
  __SIZEOF_INT128__ 16
  _GNU_SOURCE 1
`);

/** The toolkits define these as macros, and programs test for them. Here they are keywords, so each stands for itself. */
const KEYWORDS = definitions(
  forEachWord(
    "global device host shared constant managed forceinline noinline launch_bounds align grid_constant",
    (word) => `__${word}__ __${word}__`,
  ),
);

const NVCC = definitions(`
  __NVCC__ 1
  __CUDACC__ 1
  __CUDACC_VER_MAJOR__ 13
  __CUDACC_VER_MINOR__ 0
  __CUDACC_VER_BUILD__ 88
  __CUDA_API_VER_MAJOR__ 13
  __CUDA_API_VER_MINOR__ 0
  __GNUC__ 12
  __GNUC_MINOR__ 2
  __GNUC_PATCHLEVEL__ 0
  __GNUG__ 12
`);

const HIP_CLANG = definitions(`
  __HIP__ 1
  __clang__ 1
  __clang_major__ 19
  __clang_minor__ 0
  __clang_patchlevel__ 0
  __GNUC__ 4
  __GNUC_MINOR__ 2
  __GNUC_PATCHLEVEL__ 1
  __GNUG__ 4
`);

const HIPCC = definitions(`
  __HIPCC__ 1
  __HIP_DEVICE_COMPILE__ 1
`);

const merged = new Map<string, Definitions>();

/** Without a target, there are only those that the preprocessor computes. */
export function predefinedMacros(target: Target | undefined, language: Language, fastMath: boolean): Definitions {
  if (!target) return COMPUTED_MACROS;
  const key = `${target.arch} ${language} ${fastMath}`;
  if (!merged.has(key)) {
    const all = new Map(COMPUTED_MACROS);
    for (const group of groupsFor(target, language, fastMath)) group.forEach((text, name) => all.set(name, text));
    merged.set(key, all);
  }
  return merged.get(key)!;
}

function groupsFor(target: Target, language: Language, fastMath: boolean): Definitions[] {
  const chip = target.family === "nvptx" ? nvidiaMacros(target, language) : amdMacros(target, language);
  // nvcc keeps --use_fast_math from the preprocessor.
  const announcesFastMath = fastMath && (target.family === "amdgcn" || language === "cl");
  const common = [EVERYWHERE, definitions(chip), definitions(announcesFastMath ? "__FAST_MATH__ 1" : "")];
  if (language === "cl") return [...common, INTEGER_LIMITS, FLOAT_LIMITS, MATH, OPENCL];
  return [
    ...common,
    CPLUSPLUS_ON_LINUX,
    KEYWORDS,
    ...(target.family === "nvptx" ? [NVCC, CUDA_RUNTIME] : [HIP_CLANG]),
    ...(language === "hip" ? [HIPCC, HIP_RUNTIME, SIZED_INTEGERS] : []),
    // The implicit prelude: what the toolkit's runtime header brings in before the first line.
    STANDARD_LIBRARY,
    INTEGER_LIMITS,
    MATH,
  ];
}

function nvidiaMacros({ arch, generation }: Target, language: Language): string {
  if (language === "cl") return "__NVPTX__ 1";
  return `
    __CUDA_ARCH__ ${generation}
    __CUDA_ARCH_LIST__ ${generation}
    ${arch.endsWith("a") ? `__CUDA_ARCH_FEAT_SM${generation / 10}_ALL 1\n__CUDA_ARCH_SPECIFIC__ ${generation}` : ""}
    ${language === "hip" ? "__HIP_PLATFORM_NVIDIA__ 1" : ""}`;
}

function amdMacros({ arch, generation, warpSize }: Target, language: Language): string {
  return `
    __AMDGPU__ 1
    __AMDGCN__ 1
    __${arch}__ 1
    __GFX${Math.floor(generation / 100)}__ 1
    __amdgcn_processor__ "${arch}"
    __AMDGCN_WAVEFRONT_SIZE ${warpSize}
    __AMDGCN_WAVEFRONT_SIZE__ ${warpSize}
    ${language === "cl" ? "" : "__HIP_PLATFORM_AMD__ 1"}`;
}
