/** Sources that can be made any size, each long in one way. */

export interface Shape {
  /** What there are `size` of. */
  name: string;
  /** The larger of the two sizes that are compared. */
  size: number;
  source(size: number): string;
}

function lines(count: number, line: (i: number) => string): string {
  return Array.from({ length: count }, (_, i) => line(i)).join("\n");
}

function kernel(body: string, name = "k"): string {
  return `__global__ void ${name}(int* out, const int* in, int n) {
    int x = in[threadIdx.x];
    ${body}
    out[threadIdx.x] = x;
  }`;
}

function shape(name: string, size: number, source: Shape["source"]): Shape {
  return { name, size, source };
}

/** Of one kernel's body. */
function statements(name: string, size: number, line: (i: number) => string): Shape {
  return shape(name, size, (count) => kernel(lines(count, line)));
}

export const SHAPES: Shape[] = [
  shape("kernels of ten lines", 1000, (count) =>
    lines(count, (i) =>
      kernel(
        `float sum = ${i};
        for (int j = 0; j < n; j++) {
          if (in[j] > x) sum += in[j] * 0.5f;
          else sum -= sqrtf(j + ${i});
        }
        x += sum;`,
        `k${i}`,
      ),
    ),
  ),
  statements("branches", 20_000, (i) => `if (x & ${i + 1}) out[${i}] = x; else x += n;`),
  statements("stores", 20_000, (i) => `out[${i}] = x + ${i};`),
  statements("loads and stores", 10_000, (i) => `out[n * ${i} + 1] = in[x + ${i}];`),
  statements("early returns", 5000, (i) => `if (in[${i}] == x) return;`),
  shape("labels in a tangle of gotos", 2000, (count) =>
    kernel(lines(count, (i) => `l${i}: x += in[${i}]; if (x & n) goto l${(i * 7919 + 13) % count};`)),
  ),
  statements("loops", 2000, (i) => `for (int j = 0; j < n; j++) x += in[j + ${i}];`),
  statements("loops to unroll", 2000, (i) => `for (int j = 0; j < 4; j++) x = x * ${i} + in[j];`),
  statements("private arrays", 1000, (i) => `int a${i}[4] = {x, n, ${i}, 1}; x += a${i}[x & 3];`),
  shape("arms of else-if", 5000, (count) => kernel(`${lines(count, (i) => `if (x < ${i}) x = in[${i}]; else`)} x++;`)),
  shape("cases", 10_000, (count) =>
    kernel(`switch (x) { ${lines(count, (i) => `case ${i * 3}: x = in[${i}] + n; break;`)} }`),
  ),
  shape("terms of a sum", 20_000, (count) => kernel(`x = ${lines(count, (i) => `in[${i}] * x +`)} 1;`)),
  shape("locals, all live", 5000, (count) =>
    kernel(`${lines(count, (i) => `int v${i} = out[${i}]; if (n == ${i}) v${i} += x;`)}
      __syncthreads();
      ${lines(count, (i) => `x = x * 3 + v${i};`)}`),
  ),
  shape(
    "functions to inline",
    5000,
    (count) => `${lines(count, (i) => `__device__ int f${i}(int x, int n) { return x > n ? x * ${i} : x - n; }`)}
      ${kernel(lines(count, (i) => `x = f${i}(x, n);`))}`,
  ),
  shape(
    "functions that stay calls",
    2000,
    (count) => `struct Pair { int a, b; };
      ${lines(count, (i) => `__device__ __noinline__ int f${i}(const Pair& p, const int* in) { return in[p.a] + p.b * ${i}; }`)}
      ${kernel(lines(count, (i) => `x = f${i}(Pair{x, n}, in);`))}`,
  ),
  shape(
    "levels of templates",
    200,
    (count) => `template <int N, int M> struct Sum {
        static __device__ int of(const int* in, int x) { return Sum<N - 1, M>::of(in, x) * x + in[N + M]; }
      };
      template <int M> struct Sum<0, M> { static __device__ int of(const int*, int x) { return x; } };
      ${kernel(lines(10, (i) => `x = Sum<${count}, ${i}>::of(in, x);`))}`,
  ),
  shape(
    "instances of a template",
    5000,
    (count) => `template <int N> struct Tag { int value; };
      template <class T> __device__ int get(T tag) { return tag.value * 3 + 1; }
      ${kernel(lines(count, (i) => `x ^= get(Tag<${i}>{x});`))}`,
  ),
  shape(
    "overloads of one name",
    1000,
    (
      count,
    ) => `${lines(count, (i) => `struct S${i} { int value; }; __device__ int f(S${i} s) { return s.value * ${i}; }`)}
      ${kernel(lines(count, (i) => `x ^= f(S${i}{x});`))}`,
  ),
  shape(
    "fields of a struct",
    5000,
    (count) => `struct Wide { ${lines(count, (i) => `int f${i};`)} };
      ${kernel(`Wide w = *(const Wide*)in; ${lines(count, (i) => `x = x * 3 + w.f${i};`)}`)}`,
  ),
  shape(
    "variables",
    5000,
    (count) => `${lines(count, (i) => `__device__ int g${i} = ${i};`)} ${kernel(lines(count, (i) => `x += g${i};`))}`,
  ),
  shape(
    "macros",
    20_000,
    (count) => `${lines(count, (i) => `#define M${i}(a) ((a) ^ ${i})\n#if M${i}(1) < 0\n#error\n#endif`)}
      ${kernel(lines(count, (i) => `x += M${i}(x);`))}`,
  ),
  shape(
    "entries of a table",
    200_000,
    (count) => `__device__ const float table[] = { ${lines(count, (i) => `${i}.5f,`)} }; ${kernel("x = table[x];")}`,
  ),
];
