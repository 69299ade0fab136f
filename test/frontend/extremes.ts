/** Sources that go past each stated limit, and others that stay just below one. */
import { repeat } from "../support/text.ts";

const kernel = (body: string) => `\n__global__ void k(int* out, int n) { ${body} }\n`;
const nested = (count: number, open: string, core: string, close: string) =>
  open.repeat(count) + core + close.repeat(count);
/** `link` defines one name in terms of the one before it. */
const chain = (count: number, link: (own: number, before: number) => string) =>
  repeat(count, (index) => link(index + 1, index));

const NODE = "struct Node { Node* next; int v; __device__ Node& f() { v++; return *this; } };";
const SUM = "struct V { int v; }; __device__ V operator+(const V& a, const V& b) { return {a.v + b.v}; }";

/** For the kernel of any of them. */
export const LAUNCH = {
  kernel: "k",
  grid: [1],
  block: [1],
  buffers: { out: { type: "i32", length: 2048 } },
  args: ["out", 1],
};

/** The source of size `below` compiles and runs, and that of size `past` is refused with `message`. */
interface Extreme {
  source(size: number): string;
  below?: number;
  past?: number;
  message?: RegExp;
}

const NESTING = /code is nested more than 1024 deep/;
const BRACKETS = /brackets are nested more than 256 deep/;
const DEPTH = /template instantiation is nested more than 200 deep/;
const WORK = /more than 1,000,000 steps of work/;
const STEPS = /takes more than 1048576 steps/;

export const EXTREMES: Record<string, Extreme> = {
  parentheses: {
    source: (n) => kernel(`*out = ${nested(n, "n * (out[1] + ", "n", ")")};`),
    below: 250,
    past: 1e5,
    message: BRACKETS,
  },
  calls: { source: (n) => kernel(`*out = ${nested(n, "max(n--, ", "n", ")")};`), below: 250 },
  blocks: {
    source: (n) => kernel(nested(n, "if (out[n++]) {", "*out = 1;", "n--; }")),
    below: 250,
    past: 300,
    message: BRACKETS,
  },
  loops: { source: (n) => kernel(nested(n, "for (int i = 0; i < out[1]; i++) {", "++*out;", "}")), below: 250 },
  lambdas: {
    source: (n) => kernel(`*out = ${nested(n, "[&] { return ", "n", "; }()")};`),
    below: 90,
    past: 250,
    message: /nested/,
  },
  statements: {
    source: (n) => kernel(`${"if (out[n++]) ".repeat(n)}*out = 1;`),
    below: 250,
    past: 1e5,
    message: /statements are nested more than 256 deep/,
  },
  "prefix operators": {
    source: (n) => kernel(`*out = ${"- ~".repeat(n / 2)}n;`),
    below: 1000,
    past: 1e5,
    message: NESTING,
  },
  conditionals: {
    source: (n) => kernel(`*out = ${repeat(n, (i) => `n == ${i} ? ${3 * i} :`)} 1;`),
    below: 1000,
    past: 1e5,
    message: NESTING,
  },
  assignments: { source: (n) => kernel(`${"out[n] = ".repeat(n)}1;`), below: 1000, past: 1e5, message: NESTING },
  members: {
    source: (n) => NODE + kernel(`Node a; a.next = &a; a.v = n; *out = a.next${"->next".repeat(n)}->v;`),
    below: 1000,
    past: 1e5,
    message: NESTING,
  },
  "member calls": {
    source: (n) => NODE + kernel(`(*(Node*)out)${".f()".repeat(n / 2)};`),
    below: 1000,
    past: 1e5,
    message: NESTING,
  },
  "template arguments": {
    source: (n) => `template <class T> struct A {};${kernel(`*out = sizeof(${nested(n, "A<", "int", " >")});`)}`,
    below: 250,
    past: 1e5,
    message: /nested/,
  },
  pointers: {
    source: (n) => kernel(`int ${"*".repeat(n)}p = 0; *out = !p;`),
    below: 1000,
    past: 1e5,
    message: /more than 1,024 pointers/,
  },
  "function types": {
    source: (n) =>
      `typedef int F0; ${chain(n, (a, b) => `typedef void (*F${a})(F${b}, F${b});`)} __device__ __noinline__ int g(F${n} f) { return !f; }${kernel("*out = g(0);")}`,
    below: 8,
    past: 60,
    message: /more than 1,024 pointers/,
  },

  "a sum": { source: (n) => kernel(`*out = n${repeat(n, (i) => ` + out[${i % 64}] * ${i}`)};`), below: 10_000 },
  "a sum of structs": { source: (n) => SUM + kernel(`V a{n}; *out = (a${" + a".repeat(n)}).v;`), below: 10_000 },
  "a conjunction": { source: (n) => kernel(`if (n${repeat(n, (i) => ` && n != ${3 * i}`)}) *out = 1;`), below: 10_000 },
  "else-if": {
    source: (n) => kernel(repeat(n, (i) => `if (n == ${i}) out[${i % 64}] = ${i};`, " else\n")),
    below: 5000,
  },
  "a chain of functions": {
    source: (n) =>
      `__device__ int f0(int x) { return x; } ${chain(n, (a, b) => `__device__ int f${a}(int x) { return f${b}(x) + 1; }`)}${kernel(`*out = f${n}(n);`)}`,
    below: 3000,
  },

  "class templates": {
    source: (n) =>
      `template <int N> struct A { static const int v = A<N - 1>::v + 1; }; template <> struct A<0> { static const int v = 0; };${kernel(`*out = A<${n}>::v;`)}`,
    below: 190,
    past: 1e6,
    message: DEPTH,
  },
  bases: {
    source: (n) =>
      `template <int N> struct A : A<N - 1> {}; template <> struct A<0> { int v; };${kernel(`A<${n}> a{}; *out = a.v;`)}`,
    below: 190,
    past: 1e6,
    message: DEPTH,
  },
  "function templates": {
    source: (n) =>
      `template <int N> __device__ int f(int x) { if constexpr (N) return f<N - 1>(x) + 1; else return x; }${kernel(`*out = f<${n}>(n);`)}`,
    below: 1000,
    past: 1e6,
    message: /more than 1024 deep/,
  },
  "doubling class templates": {
    source: (n) =>
      `template <int N, long M> struct A { static const int v = A<N - 1, 2 * M>::v + A<N - 1, 2 * M + 1>::v; }; template <long M> struct A<0, M> { static const int v = 1; };${kernel(`*out = A<${n}, 0>::v;`)}`,
    past: 50,
    message: WORK,
  },
  "doubling function templates": {
    source: (n) =>
      `template <int N, long M> __device__ int f() { if constexpr (N) return f<N - 1, 2 * M>() + f<N - 1, 2 * M + 1>(); else return 1; }${kernel(`*out = f<${n}, 0>();`)}`,
    past: 50,
    message: WORK,
  },
  "doubling packs": {
    source: (n) =>
      `template <int N, class... T> struct A : A<N - 1, T..., T...> {}; template <class... T> struct A<0, T...> {};${kernel(`A<${n}, int> a;`)}`,
    past: 50,
    message: WORK,
  },
  "doubling names": {
    source: (n) =>
      `template <class A, class B> struct P {}; typedef int T0; ${chain(n, (a, b) => `typedef P<T${b}, T${b}> T${a};`)} template <class T> __device__ __noinline__ int f() { return 1; }${kernel(`*out = f<T${n}>();`)}`,
    below: 60,
  },
  "doubling structs": {
    source: (n) =>
      `struct S0 { char v = 1; }; ${chain(n, (a, b) => `struct S${a} { S${b} a, b; };`)}${kernel(`S${n} s; *out = ((char*)&s)[n];`)}`,
    below: 8,
    past: 30,
    message: WORK,
  },
  "doubling default arguments": {
    source: (n) =>
      `__device__ int f0() { return 1; } ${chain(n, (a, b) => `__device__ int f${a}(int x = f${b}() + f${b}()) { return x; }`)}${kernel(`*out = f${n}();`)}`,
    past: 50,
    message: WORK,
  },
  "doubling inlining": {
    source: (n) =>
      `__device__ int f0(int x) { return x * x + 1; } ${chain(n, (a, b) => `__device__ __forceinline__ int f${a}(int x) { return f${b}(f${b}(x)); }`)}${kernel(`if (n < 0) *out = f${n}(n);`)}`,
    below: 40,
  },
  "nested unrolling": {
    source: (n) =>
      kernel(
        `if (n < 0) ${nested(n, '_Pragma("unroll") for (int i = 0; i < 16; i++) {', "*out = *out * n + i;", "}")}`,
      ),
    below: 10,
  },
  "a long unrolled loop": {
    source: (n) => kernel(`if (n < 0) _Pragma("unroll") for (int i = 0; i < ${n}; i++) out[i] = i;`),
    below: 1e9,
  },
  "doubling macros": {
    source: (n) => `#define M0 n++;\n${chain(n, (a, b) => `#define M${a} M${b} M${b}`)}${kernel(`M${n}`)}`,
    past: 50,
    message: /tokens/,
  },
  "doubling arguments": {
    source: (n) => `#define TWICE(x) x x${kernel(nested(n, "TWICE(", "n++;", ")"))}`,
    past: 50,
    message: /tokens/,
  },
  "macro calls": {
    source: (n) => `#define SAME(x) x${kernel(nested(n, "SAME(", "*out = n;", ")"))}`,
    below: 500,
    past: 1e4,
    message: /512|tokens/,
  },
  includes: {
    source: (n) => `#if __INCLUDE_LEVEL__ < ${n}\n#include __FILE__\n#else${kernel("*out = n;")}#endif\n`,
    below: 195,
    past: 1e6,
    message: /200/,
  },

  "constexpr calls": {
    source: (n) =>
      `constexpr int f(int n) { if (n) { return f(n - 1) + 1; } return 0; }${kernel(`constexpr int c = f(${n}); *out = c;`)}`,
    below: 500,
    past: 1e6,
    message: /more than 512 deep/,
  },
  "constexpr steps": {
    source: (n) =>
      `constexpr int f() { int s = 0; for (int i = 0; i < ${n}; i++) s ^= i; return s; }${kernel("constexpr int c = f(); *out = c;")}`,
    below: 250_000,
    past: 2e9,
    message: STEPS,
  },
  "constexpr recursion that doubles": {
    source: (n) =>
      `constexpr int f(int n) { return n ? f(n - 1) ^ f(n - 1) : 1; }${kernel(`constexpr int c = f(${n}); *out = c;`)}`,
    past: 60,
    message: STEPS,
  },
  "constexpr arrays": {
    source: (n) => `constexpr int f() { for (;;) { int a[${n}] = {}; } }${kernel("constexpr int c = f(); *out = c;")}`,
    past: 1e7,
    message: STEPS,
  },

  "a variable": {
    source: (n) => `__device__ char a[${n}] = {0};${kernel("*out = a[n];")}`,
    below: 2e9,
    past: 3e9,
    message: /larger than the limit/,
  },
  "an initialised variable": {
    source: (n) => `__device__ char a[${n}] = {1};${kernel("*out = a[n];")}`,
    below: 6e7,
    past: 2e9,
    message: /at most 67108864 bytes/,
  },
  "constructed elements": {
    source: (n) => `struct S { char v = 1; }; __device__ S a[${n}];${kernel("*out = a[n].v;")}`,
    below: 1e5,
    past: 6e7,
    message: STEPS,
  },
  "a local array": {
    source: (n) => kernel(`char a[${n}] = {1}; a[n] = 2; *out = a[n + 1];`),
    below: 1e5,
    past: 3e9,
    message: /larger than the limit/,
  },
  "a type": {
    source: (n) => kernel(`*out = sizeof(char${"[1 << 30]".repeat(n)});`),
    past: 40,
    message: /array is too large/,
  },
  "a list": {
    source: (n) => `__device__ int a[] = {${repeat(n, String, ",")}};${kernel("*out = a[n];")}`,
    below: 200_000,
  },
};
