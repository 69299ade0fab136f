/** The emulator is shown right on code that hiplet had no hand in. */
import { describe, expect } from "vitest";
import { Cpu } from "../../driver/cpu.ts";
import { chipNamed } from "../../targets/amdgcn/isa/chips.ts";
import { assembleAndLink } from "../amdgcn-isa/llvm.ts";
import { casesIn } from "../support/cases.ts";
import { assemblyFromClang, codeObjectFromClang } from "../support/clang.ts";
import { checkCase, run } from "../support/run.ts";
import { testWith } from "../support/tools.ts";

const test = testWith("clang-22", "llvm-mc-22", "ld.lld-22");
const CASES = casesIn("test/cases").filter(({ name }) => /^(c|apps|abi)\//.test(name));
const caseNamed = (name: string) => CASES.find((each) => each.name === name)!;

/** clang refuses the first, and passes the second's union as one member, without the bytes in that one's padding. */
const BEYOND_CLANG = ["abi/space-double-buffer", "abi/trap-union-padding"];

/** Floats of every exponent, denormals, infinities and NaNs among them, and some with few bits set. */
function patterns(count: number, seed: number): Uint32Array {
  const next = (): number => (seed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) + 0x9e3779b9) >>> 0;
  const masks = [-1, -1, -1, 0xfff00000, 0x83ffffff, 0x800fffff, 0x80000003];
  return Uint32Array.from({ length: count }, () => (next() & masks[next() % 7]) | (next() % 7 ? 0 : 0x7f000000));
}

describe.each(["gfx1100", "gfx942"])("clang's code for %s", (arch) => {
  const check = (name: string, code: Uint8Array): string[] =>
    checkCase(caseNamed(name), { arch, code, language: "hip" });

  test.each(CASES.filter(({ name }) => !BEYOND_CLANG.includes(name)))("$name", ({ name, source }) => {
    expect(check(name, codeObjectFromClang(source, arch))).toEqual([]);
  });

  test.each(["c/recursion-and-function-pointers", "abi/trap-mixed-select"])("%s, unoptimised", (name) => {
    expect(check(name, codeObjectFromClang(caseNamed(name).source, arch, "-O0"))).toEqual([]);
  });

  test.each([
    ["apps/saxpy-grid-stride", /^\s*s_waitcnt /, "missing wait"],
    ["c/divide-32-bit", arch === "gfx942" ? /^\s*s_nop / : /^\s*s_waitcnt_depctr /, "hazard"],
  ])("%s fails without any one of its %s", (name, pattern, message) => {
    const lines = assemblyFromClang(caseNamed(name).source, arch).split("\n");
    // The kernel comes after printf's allocator, which does not run.
    const start = lines.indexOf(".Lfunc_end0:");
    const needed = [...lines.keys()].filter((index) => index > start && pattern.test(lines[index])).slice(0, 6);
    expect(needed).not.toEqual([]);
    for (const index of needed) {
      const code = assembleAndLink(chipNamed(arch), lines.toSpliced(index, 1).join("\n"));
      expect(() => check(name, code), `line ${index + 1}`).toThrow(message);
    }
  });

  test.each([
    ["float", Float32Array, Math.fround],
    ["double", Float64Array, Number],
  ])("division and roots of %s are exact", (type, Floats, round) => {
    const source = `extern "C" __global__ void k(${type}* a, ${type}* b) {
      int i = blockIdx.x * 64 + threadIdx.x;
      ${type} x = a[i], y = b[i];
      a[i] = x / y;
      b[i] = __builtin_sqrt${type === "float" ? "f" : ""}(y);
    }`;
    const [a, b] = [1, 2].map((seed) => new Floats(patterns(2 ** 14, seed).buffer as ArrayBuffer));
    const [quotients, roots] = [a.slice(), b.slice()];
    const options = { arch, language: "hip", code: codeObjectFromClang(source, arch) } as const;
    const kernel = new Cpu().compile(source, options).kernel("k");
    kernel.launch({ grid: a.length / 64, block: 64 }, quotients, roots);
    const isRight = (i: number): boolean =>
      Object.is(quotients[i], round(a[i] / b[i])) && Object.is(roots[i], round(Math.sqrt(b[i])));
    const wrong = [...a.keys()].filter((i) => !isRight(i)).map((i) => [a[i], b[i], quotients[i], roots[i]]);
    expect(wrong.slice(0, 5)).toEqual([]);
  });

  test("printf's records are read, also after a trap", () => {
    const source = `extern "C" __global__ void k(int n) {
      printf("%d: %5.2f, %s %lld%%\\n", -n, 2.5f * threadIdx.x, n ? "née" : "longer than eight", -1ll << 40);
      printf(n ? "first %c\\n" : "second %c\\n", 'x');
      if (n > 1) __builtin_trap();
    }`;
    const options = { arch, language: "hip", code: codeObjectFromClang(source, arch) } as const;
    expect(run(source, { kernel: "k", block: [2], args: [0] }, options).stdout).toBe(
      "0:  0.00, longer than eight -1099511627776%\n0:  2.50, longer than eight -1099511627776%\nsecond x\nsecond x\n",
    );
    let printed = "";
    expect(() => run(source, { kernel: "k", args: [2] }, options, { print: (text) => (printed += text) })).toThrow(
      "trapped",
    );
    expect(printed).toBe("-2:  0.00, née -1099511627776%\nfirst x\n");
  });
});

test("code that does not fit the source or the chip is refused", () => {
  const code = codeObjectFromClang('extern "C" __global__ void k(int) {}', "gfx942");
  const launch = (parameter: string, arch: string, bytes = code) =>
    run(`extern "C" __global__ void k(${parameter}) {}`, { kernel: "k", args: [0] }, { arch, code: bytes });
  expect(() => launch("int", "gfx1100")).toThrow("code: it is for gfx942, so it needs --arch gfx942");
  expect(() => launch("int", "sm_90")).toThrow("a code object needs an AMD chip for --arch, not sm_90");
  expect(() => launch("long", "gfx942")).toThrow("has parameters of (4 at 0) bytes, but the source's has (8 at 0)");
  expect(() => launch("int", "gfx942", code.slice(0, 500))).toThrow("code: the code object is cut short or damaged");
});
