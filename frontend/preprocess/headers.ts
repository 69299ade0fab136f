/** The headers that hiplet knows by name. Their declarations are in the library; here is what else including one does. */
import * as MACROS from "./header-macros.ts";
import type { Definitions } from "./macro.ts";

export interface BuiltInHeader {
  /** A toolkit's header is built in even where an include path has a file of that name. */
  fromToolkit?: boolean;
  /** Including it selects the HIP dialect. */
  hip?: boolean;
  /** It declares things that device code can use and that the library lacks, so errors list it as skipped. */
  absent?: boolean;
  macros: Definitions[];
}

const { SIZED_INTEGERS, FLOAT_LIMITS } = MACROS;

/** A large library brings in the standard limits, and programs come to rely on that. */
const LIMITS = [SIZED_INTEGERS, FLOAT_LIMITS];
const HALVES = [MACROS.HALF_CONSTANTS, MACROS.BFLOAT_CONSTANTS];
const CORE_LIBRARY = [...LIMITS, ...HALVES, MACROS.CORE_LIBRARY_VERSIONS];

export const UNKNOWN_HEADER: BuiltInHeader = { absent: true, macros: LIMITS };

const C_AND_POSIX = `complex ctype errno fenv iso646 limits locale math setjmp signal stdalign stdarg stdatomic stdbool
  stddef stdio stdlib string tgmath time uchar wchar wctype aio alloca byteswap dirent dlfcn endian err error execinfo
  fcntl features fnmatch getopt glob grp libgen malloc memory netdb omp poll pthread pwd regex sched search semaphore
  spawn strings syslog termios unistd utime cpuid [a-z]*intrin`;

/** The C++ headers that bring in neither kind of limits. */
const LIGHT_CPLUSPLUS = "algorithm array functional limits numeric tuple type_traits utility vector version";

const CPLUSPLUS = `any atomic barrier bit bitset charconv chrono codecvt compare complex concepts
  condition_variable deque exception execution filesystem format forward_list fstream future
  initializer_list iomanip ios iosfwd iostream istream iterator latch list locale map memory memory_resource mutex new
  numbers optional ostream queue random ranges ratio regex scoped_allocator semaphore set shared_mutex span
  sstream stack stdexcept streambuf string string_view system_error thread typeindex typeinfo unordered_map
  unordered_set valarray variant experimental/.+`;

const CUDA = `cuda_runtime cuda_runtime_api cuda_device_runtime_api cuda_profiler_api cudaProfiler cuda_occupancy
  cuda_\\w+_interop cudaTypedefs builtin_types channel_descriptor common_functions cuComplex device_atomic_functions
  device_functions device_launch_parameters device_types driver_functions driver_types host_config host_defines
  library_types math_functions sm_\\d+_\\w+ surface_types texture_types texture_\\w+_functions vector_functions
  vector_types nvrtc nvml nvToolsExt nvJitLink nvtx3/\\w+`;

const CUDA_HOST_LIBRARIES = "cublas\\w* cufft\\w* cusolver\\w* cusparse\\w* curand npp\\w* nvjpeg cupti\\w* cufile";

/**
 * Patterns for whole names, separated by white space. The first row that matches applies. The commonest come first,
 * because each row that is tried costs a cold process the compiling of a regular expression.
 */
const HEADERS: [string, BuiltInHeader][] = [
  ["assert\\.h cassert", { macros: [] }],
  ["hip/hip_math_constants\\.h", { fromToolkit: true, hip: true, macros: [MACROS.HIP_CONSTANTS] }],
  ["hip/.+\\.h", { fromToolkit: true, hip: true, macros: [] }],

  ["stdint\\.h cstdint", { macros: [SIZED_INTEGERS] }],
  ["inttypes\\.h cinttypes", { macros: [SIZED_INTEGERS, MACROS.INTEGER_FORMATS] }],
  ["float\\.h cfloat values\\.h", { macros: [FLOAT_LIMITS] }],
  [`(${C_AND_POSIX})\\.h c(${C_AND_POSIX}) ${LIGHT_CPLUSPLUS}`, { macros: [] }],
  ["(sys|arpa|netinet|net|linux|asm)/.+\\.h", { macros: [] }],
  ["bits/stdc\\+\\+\\.h", { macros: [...LIMITS, MACROS.INTEGER_FORMATS] }],
  [CPLUSPLUS, { macros: [SIZED_INTEGERS] }],

  ["cuda\\.h", { fromToolkit: true, macros: [MACROS.CUDA_DRIVER, SIZED_INTEGERS] }],
  ["math_constants\\.h", { fromToolkit: true, macros: [MACROS.CUDA_CONSTANTS] }],
  ["cuda_fp16\\.h(pp)?", { fromToolkit: true, macros: [MACROS.HALF_CONSTANTS] }],
  ["cuda_bf16\\.h(pp)? mma\\.h", { fromToolkit: true, macros: HALVES }],
  ["cooperative_groups.*\\.h", { fromToolkit: true, macros: [...LIMITS, ...HALVES] }],
  [`(${CUDA})\\.h`, { fromToolkit: true, macros: [] }],
  [`(${CUDA_HOST_LIBRARIES})\\.h`, { fromToolkit: true, macros: [SIZED_INTEGERS] }],
  ["cub/.+\\.cuh", { fromToolkit: true, macros: CORE_LIBRARY }],
  ["thrust/.+\\.h", { fromToolkit: true, absent: true, macros: CORE_LIBRARY }],
  ["cuda/[\\w/]+ nv/target", { fromToolkit: true, absent: true, macros: [...LIMITS, ...HALVES] }],
  ["(curand_\\w+|cuda_(fp[468]|pipeline\\w*|awbarrier\\w*))\\.h", { fromToolkit: true, absent: true, macros: LIMITS }],

  ["(hip|roc)(blas|blaslt|cub|fft|solver|sparse)(/.+)?\\.h(pp)?", { fromToolkit: true, hip: true, macros: LIMITS }],
  ["(hip|roc)(rand|prim|wmma)\\w*(/.+)?\\.h(pp)?", { fromToolkit: true, hip: true, absent: true, macros: LIMITS }],
];

const PATTERNS = HEADERS.map(([patterns]) => new RegExp(`^(?:${patterns.replace(/\s+/g, "|")})$`));

export function findBuiltInHeader(name: string): BuiltInHeader | undefined {
  return HEADERS[PATTERNS.findIndex((pattern) => pattern.test(name))]?.[1];
}
