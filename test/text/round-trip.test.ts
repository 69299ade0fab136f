import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Compilation } from "../../driver/compilation.ts";
import { compile } from "../../driver/compile.ts";
import { analyzeCfg } from "../../ir/analysis/cfg.ts";
import { Builder } from "../../ir/builder.ts";
import { addFunction, addGlobal, addParameter, constant, createBlock, createModule, zero } from "../../ir/create.ts";
import { Flag, type Instruction, type Module, type Value } from "../../ir/ir.ts";
import { F16, F32, F64, I1, I32, I64, POINTER, VOID } from "../../ir/types.ts";
import { verifyModule } from "../../ir/verify.ts";
import type { Target } from "../../support/target.ts";
import { printLlvm } from "../../targets/llvm.ts";
import { describeTarget } from "../../targets/targets.ts";
import { casesIn } from "../support/cases.ts";
import { readIr } from "../support/ir.ts";
import { testWith, verifyWithLlvm } from "../support/tools.ts";

const SPACES = ["global", "shared", "constant", "private", "parameter"] as const;
const name = fc
  .oneof(
    fc.constantFrom("", "x", "x.1", "0", "7up", "entry", "pair", 'a"\\\n;%'),
    fc.string({ unit: "grapheme", maxLength: 4 }),
  )
  .filter((text) => !text.includes("\0"));
const symbol = name.map((text) => `s${text}`);

const recipe = fc.record({
  symbols: fc.uniqueArray(symbol, { minLength: 4, maxLength: 4 }),
  names: fc.array(name, { minLength: 6, maxLength: 6 }),
  bytes: fc.uint8Array({ maxLength: 24 }),
  spare: fc.nat(80),
  align: fc.constantFrom(1, 4, 16),
  addend: fc.option(fc.integer(), { nil: undefined }),
  kernel: fc.record(
    { maxThreads: fc.integer({ min: 1, max: 1024 }), maxRegisters: fc.integer({ min: 16, max: 255 }) },
    { requiredKeys: [] },
  ),
  unroll: fc.constantFrom(undefined, 1, 5, "full" as const),
  steps: fc.array(
    fc.record({
      kind: fc.nat(7),
      space: fc.constantFrom(...SPACES),
      flag: fc.boolean(),
      whole: fc.integer(),
      real: fc.double(),
    }),
  ),
});

/** A kernel and a function, each with one loop of random instructions. */
function build({
  symbols,
  names,
  bytes,
  spare,
  align,
  addend,
  kernel,
  unroll,
  steps,
}: typeof recipe extends fc.Arbitrary<infer T> ? T : never): Module {
  const module = createModule();
  const table = addGlobal(module, symbols[0], "constant", bytes.length + spare + 8, align);
  const shared = addGlobal(module, symbols[1], "shared", spare, align);
  table.initializer = {
    bytes,
    relocations: addend === undefined ? [] : [{ offset: bytes.length, target: table, addend }],
  };
  table.immutable = spare % 2 === 0;
  table.linkage = spare % 3 === 0 ? "external" : "internal";
  for (const isKernel of [true, false]) {
    const fn = addFunction(module, symbols[isKernel ? 2 : 3], VOID);
    fn.kernel = isKernel ? kernel : undefined;
    const pointer = addParameter(fn, POINTER.generic, names[0]);
    pointer.noAlias = isKernel;
    if (isKernel) addParameter(fn, POINTER.parameter, names[1]).inPlace = { size: spare + 1, align };
    const [entry, loop, exit] = (fn.blocks = names.slice(2, 5).map((each) => createBlock(fn, each)));
    loop.unroll = unroll;
    const builder = new Builder(fn);
    const variable = builder.emit("alloca", POINTER.private, [], { size: spare, align, name: names[5] });
    builder.jump(loop);
    builder.block = loop;
    const phi = builder.phi(POINTER.generic, [pointer], [entry, loop]);
    let address: Value = phi;
    for (const { kind, space, flag, whole, real } of steps) {
      const specific = (): Value => builder.cast("addrspacecast", address, POINTER[space], flag ? Flag.NonNull : 0);
      const float = [F16, F32, F64][whole & 1 ? 2 : Number(flag)];
      if (kind === 0)
        address = builder.gep(address, constant(flag ? I32 : I64, whole), spare, flag ? spare : undefined);
      if (kind === 1) address = builder.load(POINTER.generic, specific(), align, flag ? Flag.Volatile : Flag.Invariant);
      if (kind === 2)
        address = builder.addressIn("generic", [variable, shared, table, fn.parameters[1] ?? table][whole & 3]);
      if (kind === 3)
        builder.store(
          address,
          builder.binary(
            "fmul",
            constant(float, real),
            constant(float, whole),
            flag ? Flag.Contract : Flag.FlushDenormals,
          ),
          align,
        );
      if (kind === 4) builder.store(address, builder.icmp("eq", specific(), zero(POINTER[space])), 1);
      if (kind === 5) builder.memcpy(address, align, specific(), 1, spare);
      if (kind === 6)
        builder.emit("cmpxchg", I32, [address, zero(I32), constant(I32, whole)], { scope: flag ? "block" : "system" });
      if (kind === 7) address = builder.cast("addrspacecast", specific(), POINTER.generic);
    }
    phi.operands.push(address);
    builder.branch(builder.load(I1, address, 1), loop, exit);
    builder.block = exit;
    builder.emit("ret", VOID, [], undefined);
    analyzeCfg(fn);
  }
  verifyModule(module);
  return module;
}

/** What the text must keep, seen without the printer. */
function essence({ globals, functions }: Module) {
  const operand = (value: Value) => [value.op, value.type.name, value.op === "constant" ? value.value : undefined];
  const instruction = ({ op, type, flags, detail, operands }: Instruction) => [
    op,
    type.name,
    flags,
    op === "alloca" ? detail.size : detail,
    operands.map(operand),
  ];
  return [
    globals.map(({ symbol, size, align, immutable, linkage, initializer }) => {
      const bytes = Array.from({ length: size }, (_, index) => initializer?.bytes[index] ?? 0);
      return [
        symbol,
        align,
        immutable,
        linkage,
        bytes,
        initializer?.relocations.map(({ offset, addend }) => [offset, addend]),
      ];
    }),
    functions.map(({ symbol, kernel, parameters, blocks }) => [
      symbol,
      { ...kernel },
      parameters.map(({ type, noAlias, inPlace }) => [type.name, noAlias, inPlace]),
      blocks.map(({ unroll, instructions }) => [unroll, instructions.map(instruction)]),
    ]),
  ];
}

describe.each<[string, Target]>([
  ["NVIDIA", describeTarget("sm_90")],
  ["AMD", describeTarget("gfx942")],
  ["AMD with private space as 0", describeTarget("gfx1100", "private-zero")],
])("text for %s", (title, target) => {
  test("reads back to the same IR and the same text", () => {
    fc.assert(
      fc.property(recipe, (parts) => {
        const original = build(parts);
        const text = printLlvm(original, target);
        const { module } = readIr(text, { arch: target.arch });
        expect(essence(module)).toEqual(essence(original));
        expect(printLlvm(module, target)).toBe(text);
      }),
      { numRuns: 200, seed: 1 },
    );
  });

  if (title.includes("private")) return;
  testWith("opt-22")("is accepted by LLVM, whatever the names and numbers", () => {
    for (const parts of fc.sample(recipe, { numRuns: 20, seed: 1 }))
      expect(() => verifyWithLlvm(printLlvm(build(parts), target))).not.toThrow();
  });
});

test.each(casesIn("test/cases/abi"))("$name reads back to itself", ({ path, source, kernel }) => {
  for (const arch of ["sm_90", "gfx1100"]) {
    const text = compile(source, { fileName: path, kernels: [kernel], arch, emit: "llvm" }).code;
    const reading = new Compilation(text, { language: "llvm", emit: "llvm" });
    expect(reading.emit(reading.translate().module)).toBe(text);
  }
});
