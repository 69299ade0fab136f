/** The headers that hiplet knows by name. Their declarations are in the library; here is what else including one does. */
import * as MACROS from "./header-macros.ts";
import { type Definitions, forEachWord } from "./macro.ts";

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
  spawn strings syslog termios unistd utime cpuid`;

/** The C++ headers that bring in neither kind of limits. */
const LIGHT_CPLUSPLUS = "algorithm array functional limits numeric tuple type_traits utility vector version";

const CPLUSPLUS = `any atomic barrier bit bitset charconv chrono codecvt compare complex concepts
  condition_variable deque exception execution filesystem format forward_list fstream future
  initializer_list iomanip ios iosfwd iostream istream iterator latch list locale map memory memory_resource mutex new
  numbers optional ostream queue random ranges ratio regex scoped_allocator semaphore set shared_mutex span
  sstream stack stdexcept streambuf string string_view system_error thread typeindex typeinfo unordered_map
  unordered_set valarray variant`;

const CUDA = `cuda_runtime cuda_runtime_api cuda_device_runtime_api cuda_profiler_api cudaProfiler cuda_occupancy
  cudaTypedefs builtin_types channel_descriptor common_functions cuComplex device_atomic_functions device_functions
  device_launch_parameters device_types driver_functions driver_types host_config host_defines library_types
  math_functions surface_types texture_types vector_functions vector_types nvrtc nvml nvToolsExt nvJitLink`;

const PLAIN: BuiltInHeader = { macros: [] };
const WITH_INTEGERS: BuiltInHeader = { macros: [SIZED_INTEGERS] };

function toolkit(macros: Definitions[], rest?: Partial<BuiltInHeader>): BuiltInHeader {
  return { fromToolkit: true, macros, ...rest };
}

/** Whole names, separated by white space. */
const NAMED: [string, BuiltInHeader][] = [
  [forEachWord(`assert ${C_AND_POSIX}`, (word) => `${word}.h c${word}`), PLAIN],
  [LIGHT_CPLUSPLUS, PLAIN],
  [`stdint.h cstdint ${CPLUSPLUS}`, WITH_INTEGERS],
  ["inttypes.h cinttypes", { macros: [SIZED_INTEGERS, MACROS.INTEGER_FORMATS] }],
  ["float.h cfloat values.h", { macros: [FLOAT_LIMITS] }],
  ["bits/stdc++.h", { macros: [...LIMITS, MACROS.INTEGER_FORMATS] }],

  [forEachWord(CUDA, (word) => `${word}.h`), toolkit([])],
  ["cuda.h", toolkit([MACROS.CUDA_DRIVER, SIZED_INTEGERS])],
  ["math_constants.h", toolkit([MACROS.CUDA_CONSTANTS])],
  ["cuda_fp16.h cuda_fp16.hpp", toolkit([MACROS.HALF_CONSTANTS])],
  ["cuda_bf16.h cuda_bf16.hpp mma.h", toolkit(HALVES)],
  ["hip/hip_math_constants.h", toolkit([MACROS.HIP_CONSTANTS], { hip: true })],
];

const BY_NAME = new Map<string, BuiltInHeader>();
for (const [names, header] of NAMED) for (const name of names.split(/\s+/)) BY_NAME.set(name, header);

/** The first that matches applies. The commonest come first, because a cold process must compile each that it tries. */
const FAMILIES: [RegExp, BuiltInHeader][] = [
  [/^hip\/.+\.h$/, toolkit([], { hip: true })],
  [/^((sys|arpa|netinet|net|linux|asm)\/.+|[a-z]*intrin)\.h$/, PLAIN],
  [/^cooperative_groups.*\.h$/, toolkit([...LIMITS, ...HALVES])],
  [/^cub\/.+\.cuh$/, toolkit(CORE_LIBRARY)],
  [/^thrust\/.+\.h$/, toolkit(CORE_LIBRARY, { absent: true })],
  [/^((cublas|cufft|cusolver|cusparse|npp|cupti)\w*|curand|nvjpeg|cufile)\.h$/, toolkit([SIZED_INTEGERS])],
  [/^(cuda_\w+_interop|sm_\d+_\w+|texture_\w+_functions|nvtx3\/\w+)\.h$/, toolkit([])],
  [/^(cuda\/[\w/]+|nv\/target)$/, toolkit([...LIMITS, ...HALVES], { absent: true })],
  [/^(curand_\w+|cuda_(fp[468]|pipeline\w*|awbarrier\w*))\.h$/, toolkit(LIMITS, { absent: true })],
  [/^(hip|roc)(blas|blaslt|cub|fft|solver|sparse)(\/.+)?\.h(pp)?$/, toolkit(LIMITS, { hip: true })],
  [/^(hip|roc)(rand|prim|wmma)\w*(\/.+)?\.h(pp)?$/, toolkit(LIMITS, { hip: true, absent: true })],
  [/^experimental\/./, WITH_INTEGERS],
];

export function findBuiltInHeader(name: string): BuiltInHeader | undefined {
  return BY_NAME.get(name) ?? FAMILIES.find(([pattern]) => pattern.test(name))?.[1];
}
