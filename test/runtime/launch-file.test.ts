import { describe, expect, test } from "vitest";
import { parseLaunch } from "../../runtime/launch/file.ts";
import { readNpy, writeNpy } from "../../runtime/launch/npy.ts";
import { findMismatches, formatResult, parseResult } from "../../runtime/launch/result.ts";
import { run } from "../support/run.ts";

const launchOf = (rest: object) => parseLaunch(JSON.stringify({ kernel: "k", grid: [1], block: [1], ...rest }));
const bufferOf = (x: object) => launchOf({ buffers: { x } }).buffers.get("x")!.data;

describe("a mistake is named by its key", () => {
  test.each([
    [{ kernel: 3 }, "kernel: expected a string, found 3"],
    [
      { gird: [1] },
      "gird: unknown key; the keys are kernel, grid, block, sharedBytes, buffers, globals, args, tolerance",
    ],
    [{ grid: undefined }, "grid: expected one to three sizes, found nothing"],
    [{ grid: [1, 0] }, "grid[1]: expected a whole number of at least 1, found 0"],
    [{ grid: [1, 70000] }, "grid[1]: 70000 is more than the limit of 65535"],
    [{ block: [64, 32] }, "block: 2048 threads are more than the 1024 that a block can have"],
    [{ tolerance: "1" }, 'tolerance: expected a number of at least 0, found "1"'],
    [{ buffers: [] }, "buffers: expected an object, found a list"],
    [{ buffers: { x: { type: "float", length: 1 } } }, "buffers.x.type: expected i8, u8, i16"],
    [{ buffers: { x: { type: "f32" } } }, "buffers.x: needs data, length or file"],
    [{ buffers: { x: { type: "f32", length: 2 ** 31 } } }, "buffers.x.length: 2147483648 is more than the limit"],
    [{ buffers: { x: { type: "f32", length: 2, data: [1] } } }, "buffers.x.length: its data has 1 elements"],
    [{ buffers: { x: { type: "f32", data: [1], fill: 1 } } }, "buffers.x.fill: cannot be given together with data"],
    [{ buffers: { x: { type: "i32", data: [1, 1.5] } } }, "buffers.x.data[1]: expected a whole number, found 1.5"],
    [{ buffers: { x: { type: "u8", data: [256] } } }, "buffers.x.data[0]: 256 does not fit in 8 bits"],
    [{ buffers: { x: { type: "i32", length: 1, random: [2, 2] } } }, "buffers.x.random: expected [low, high]"],
    [{ buffers: { x: { file: "x.npy" } } }, 'buffers.x.file: cannot read "x.npy"'],
  ])("%j", (rest, message) => expect(() => launchOf(rest)).toThrow(message));

  const source = `struct S { int n; float w[2]; unsigned flag : 2; }; __constant__ int bias[2];
    __global__ void k(S s, int* out) { *out = s.n + bias[1]; }`;
  test.each([
    [{ kernel: "j" }, "kernel: "],
    [{ args: [{}] }, "args: k(S s, int * out) takes 2, but 1 are given"],
    [{ args: [{ m: 1 }, "out"] }, "args[0].m: there is no such field among { n, w, flag }"],
    [{ args: [{ w: [1, 2, 3] }, "out"] }, "args[0].w: has 3 elements, but only 2 fit"],
    [{ args: [{ n: "out" }, "out"] }, 'args[0].n: expected a whole number, found "out"'],
    [{ args: [{ flag: 4 }, "out"] }, "args[0].flag: 4 does not fit in 2 bits"],
    [{ args: [{}, "y"] }, 'args[1]: there is no buffer "y"'],
    [{ args: [{}, 7] }, "args[1]: expected a buffer or null, found 7"],
    [{ globals: { bais: [] } }, "globals.bais: the program has no 'bais'; it has bias"],
    [{ globals: { bias: 1 } }, "globals.bias: expected a list of up to 2, found 1"],
    [{ buffers: { p: { type: "ptr", data: [null, "q"] } } }, 'buffers.p.data[1]: there is no buffer "q"'],
    [{ sharedBytes: 1e6 }, "sharedBytes: 1000000 bytes are more than the 65536 that a block can have on sm_75"],
  ])("%j", (rest, message) => {
    const launch = { kernel: "k", buffers: { out: { type: "i32", length: 1 } }, args: [{}, "out"], ...rest };
    expect(() => run(source, launch)).toThrow(message);
  });

  test("or by its line, if it is not JSON", () => {
    expect(() => parseLaunch('{\n"kernel": "k",\n}')).toThrow(/^not valid JSON: .* on line 3$/);
  });
});

test("random buffers never change", () => {
  expect([...bufferOf({ type: "i32", length: 6, random: [-5, 1000] })]).toMatchInlineSnapshot(`
    [
      336,
      842,
      638,
      850,
      202,
      99,
    ]
  `);
  expect([...bufferOf({ type: "f32", length: 2, random: [-1, 1] })]).toMatchInlineSnapshot(`
    [
      -0.3210863471031189,
      0.6870946288108826,
    ]
  `);
  expect([...bufferOf({ type: "f64", length: 2, random: [0, 1] })]).toMatchInlineSnapshot(`
    [
      0.3394568190222055,
      0.8435473134200988,
    ]
  `);
  expect([...bufferOf({ type: "u64", length: 2, random: [0, 1e19] })]).toMatchInlineSnapshot(`
    [
      3394568190222054964n,
      8435473134200989010n,
    ]
  `);
});

test("random buffers cover their range and stay inside it", () => {
  expect(new Set(bufferOf({ type: "i8", length: 200, random: [-2, 2] }))).toEqual(new Set([-2, -1, 0, 1]));
  const narrow = bufferOf({ type: "f32", length: 200, random: [1, 1 + 2 ** -22] });
  expect(new Set(narrow)).toEqual(new Set([1, 1 + 2 ** -23]));
});

test("NaN, infinities, -0 and 64-bit integers survive a launch file and a result", () => {
  const launch = parseLaunch(`{ "kernel": "k", "grid": 1, "block": 1, "buffers": {
    "f": { "type": "f32", "data": [NaN, "Infinity", -Infinity, -0.0, 0.1, 1e-45, 16777216] },
    "u": { "type": "u64", "data": [18446744073709551615, "9007199254740993"] } } }`);
  const result = { buffers: new Map([...launch.buffers].map(([name, { data }]) => [name, data])), stdout: "" };
  const text = formatResult(result);
  expect(text).toContain('"f": ["NaN", "Infinity", "-Infinity", -0.0, 0.1, 1e-45, 16777216]');
  expect(text).toContain('"u": [18446744073709551615, 9007199254740993]');
  expect(parseResult(text, launch)).toEqual(result);
});

test("a result is compared within the tolerance, and what is not listed must be unchanged", () => {
  const buffers = { x: { type: "f32", length: 4 }, n: { type: "i32", data: [1] } };
  const launch = launchOf({ buffers, tolerance: 0.01 });
  const expected = parseResult('{ "buffers": { "x": [1000, 0, "NaN", "Infinity"] }, "stdout": "a\\nb\\n" }', launch);
  const compare = (x: number[], n: number, stdout: string) => {
    const arrays = Object.entries({ x: Float32Array.from(x), n: Int32Array.of(n) });
    return findMismatches({ buffers: new Map(arrays), stdout }, expected, launch);
  };
  expect(compare([1009, 0.009, NaN, Infinity], 1, "a\nb\n")).toEqual([]);
  expect(compare([1011, NaN, 0, 3e38], 2, "a\n")).toEqual([
    "x[0] is 1011, expected 1000",
    "x[1] is NaN, expected 0",
    "x[2] is 0, expected NaN",
    "x[3] is 3e+38, expected Infinity",
    "n[0] is 2, expected 1",
    'stdout line 2 is nothing, expected "b\\n"',
  ]);
});

describe(".npy", () => {
  // As NumPy saves `arange(6, dtype=int16).reshape(2, 3)`.
  const header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }".padEnd(117);
  const saved = `\x93NUMPY\x01\x00v\x00${header}\n\0\0\x01\0\x02\0\x03\0\x04\0\x05\0`;
  const bytes = (text: string) => new Uint8Array(Buffer.from(text, "latin1"));

  test("is read and written as NumPy does", () => {
    const { data, shape } = readNpy(bytes(saved), "x");
    expect(data).toEqual(Int16Array.of(0, 1, 2, 3, 4, 5));
    expect(writeNpy(data, shape)).toEqual(bytes(saved));
  });

  test.each([
    [saved.replace("<i2", ">i2"), "little-endian"],
    [saved.replace("False", "True "), "Fortran order"],
    [saved.slice(0, -1), "cut short"],
    ["0, 1, 2, 3, 4, 5", "not a .npy file"],
  ])("is refused if it cannot be read rightly (%#)", (text, cause) => {
    expect(() => readNpy(bytes(text), "x")).toThrow(cause);
  });
});

test("a kernel is named as C++ would find it, or by its symbol", () => {
  const source = `namespace { template <int A, int B = 2> __global__ void t(int* x) { *x = A * B; } }
    __global__ void k(int* x) { *x = 1; } __global__ void k(float* x) { *x = 0; }`;
  const result = (kernel: string) => run(source, { kernel, buffers: { x: { type: "i32", length: 1 } }, args: ["x"] });
  expect(result("t<1 + 2>").buffers.x).toEqual([6]);
  expect(result("_Z1kPi").buffers.x).toEqual([1]);
  expect(() => result("k")).toThrow("kernel: 'k' is overloaded; name one of _Z1kPi, _Z1kPf");
});

test("blames the launch file for an unknown kernel, even after a warning", () => {
  const source = "#warning first\n__global__ void k() {}";
  expect(() => run(source, { kernel: "j", args: [] })).toThrow("kernel: no kernel is named 'j'; the file has k");
});
