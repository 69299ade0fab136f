import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

const KERNEL = "template <class T, int N = 1> __global__ void k(T* out, int n) { *out = N; }\n";

const namesOf = (host, options = {}) => compile(KERNEL + host, options).kernels.map((kernel) => kernel.name);

test.each([
  ["literal arguments", "int main() { k<float, 4><<<1, 1>>>(0, 1); }", ["k<float, 4>"]],
  [
    "local constants and typedefs",
    "int main() { const int n = 2 * 4; typedef short S; S* p; k<S, n><<<1, n>>>(p, atoi(argv[1])); }",
    ["k<short, 8>"],
  ],
  [
    "deduction, in a loop, under a condition that is unknown",
    "void f(double* p, Options& o) { for (auto& x : o.items) if (o.verbose()) k<<<o.grid, 1>>>(p + 1, x); }",
    ["k<double, 1>"],
  ],
  [
    "host templates, called from a stream expression",
    `template <class T> std::string run(const Config& c) { T* p = (T*)allocate(c); k<<<1, 1>>>(p, 1); }
     template <class T> void both(Config c) { std::cout << run<T>(c) << run<long>(c); }
     int main() { both<int>(load("file")); }`,
    ["k<int, 1>", "k<long, 1>"],
  ],
  [
    "a member of a class template that holds host data",
    `template <class T> class Solver { Logger log; T* data; public: void step(); };
     template <class T> void Solver<T>::step() { k<T, 2><<<1, 1>>>(data, log.level); }
     int main() { Solver<char> solver; solver.step(); }`,
    ["k<char, 2>"],
  ],
  [
    "an explicit instantiation of a class",
    "template <class T> struct Layer { void run(T* p) { k<<<1, 1>>>(p, 1); } }; template struct Layer<char>;",
    ["k<char, 1>"],
  ],
  [
    "a virtual function",
    `struct Task { virtual void run() = 0; };
     template <class T> struct Fill : Task { void run() override { k<T, 7><<<1, 1>>>(0, 1); } };
     int main() { Task* task = new Fill<int>; task->run(); }`,
    ["k<int, 7>"],
  ],
  ["a table", "void (*table[])(int*, int) = { k<int, 1>, k<int, 2> };", ["k<int, 1>", "k<int, 2>"]],
  ["an object of an unknown type", "int main() { Registry all = { k<int, 4> }; }", ["k<int, 4>"]],
  ["a lambda", "int main() { float* p; time([&] { k<<<1, 1>>>(p, 1); }); }", ["k<float, 1>"]],
  ["a mention", "int main() { CHECK(cudaFuncSetCacheConfig(k<int, 3>, 0)); }", ["k<int, 3>"]],
  ["an explicit instantiation", "template __global__ void k<long, 5>(long*, int);", ["k<long, 5>"]],
  [
    "hipLaunchKernelGGL",
    "#include <hip/hip_runtime.h>\nvoid f(int* p) { hipLaunchKernelGGL(HIP_KERNEL_NAME(k<int, 6>), 1, 1, 0, 0, p, 1); }",
    ["k<int, 6>"],
  ],
])("a kernel template is instantiated through %s", (_, host, names) => {
  expect(namesOf(host)).toEqual(names);
});

test("a constant that is not known is not taken for zero", () => {
  const { kernels, diagnostics } = compile(`${KERNEL}int main() { const int n = size(); k<int, n><<<1, 1>>>(0, 1); }`);
  expect(kernels).toEqual([]);
  expect(diagnostics.map(({ message }) => message)).toEqual([
    "cannot work out the template arguments of this launch of 'k'; instantiate each one that you need, or name it with --kernel 'k<T, N>'",
  ]);
});

test("a file never compiles to nothing in silence", () => {
  expect(compile(KERNEL).diagnostics[0].message).toMatch(/found no use of the kernel template 'k'.*--kernel/);
  expect(compile("int main() {}").diagnostics[0].message).toBe("the file defines no kernel");
});

test("--kernel compiles only what it names", () => {
  const host = "__global__ void broken() { throw 1; } int main() { k<float><<<1, 1>>>(0, 1); }";
  expect(namesOf(host, { kernels: ["k<unsigned, 2 + 1>"] })).toEqual(["k<unsigned int, 3>"]);
  expect(namesOf(host, { kernels: ["k"] })).toEqual(["k<float, 1>"]);
  expect(() => namesOf(host, { kernels: ["missing"] })).toThrow(
    "no kernel is named 'missing'; the file has broken, k<…>",
  );
});
