import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { finish } from "../../targets/amdgcn/finish/finish.ts";
import { type Chip, CHIPS } from "../../targets/amdgcn/isa/chips.ts";
import type { MachineModule } from "../../targets/amdgcn/isa/machine.ts";
import { printAssembly } from "../../targets/amdgcn/object/assembly.ts";
import { readCodeObject } from "../../targets/amdgcn/object/read.ts";
import { writeCodeObject } from "../../targets/amdgcn/object/write.ts";
import { scratchFolder, testWith } from "../support/tools.ts";
import { functionOf, moduleOf, RESOURCES } from "./build.ts";
import { assembleAndLink, contentsOf } from "./llvm.ts";

const withLlvm = testWith("llvm-mc-22", "ld.lld-22");

/** Something of everything, with names and formats that an assembler or YAML could take for something else. */
function sample(chip: Chip): MachineModule {
  const calls = `p_address s4:5 = @helper; s_swappc_b64 s30:31 = s4:5; L1:; p_address s6:7 = @table
    p_address s8:9 = @v0; p_address s8:9 = @größe; s_cbranch_scc0 L1; s_endpgm`;
  const module = moduleOf(
    chip,
    functionOf(chip, "helper", "v_mov_b32 v0 = 1000; s_setpc_b64 s30:31"),
    functionOf(chip, "_Z1kPf", calls, {
      ...RESOURCES,
      sgprs: 99,
      vgprs: 131,
      sharedBytes: 400,
      scratchBytes: 48,
      dynamicStack: true,
      argumentBytes: 32,
      dispatchPointer: true,
      blockIds: [true, false, true],
      threadIds: 3,
      argumentAlign: 8,
      arguments: [
        { valueKind: "global_buffer", addressSpace: "global", offset: 0, size: 8 },
        { valueKind: "by_value", offset: 8, size: 12 },
        { valueKind: "hidden_printf_buffer", offset: 24, size: 8 },
      ],
    }),
    ...["on", "inf", "s1", "vcc", "größer"].map((name) =>
      functionOf(chip, name, "s_endpgm", { ...RESOURCES, usesVcc: false }),
    ),
  );
  const plain = { align: 8, exported: true, writable: true, addresses: [] };
  const addresses = [
    { offset: 16, symbol: "helper", addend: 0 },
    { offset: 0, symbol: "table", addend: 3 },
  ];
  module.variables = [
    { ...plain, symbol: "table", size: 21, exported: false, writable: false, bytes: new Uint8Array(21).fill(7) },
    { ...plain, symbol: "v0", size: 100_000, align: 256 },
    { ...plain, symbol: "größe", size: 28, bytes: new Uint8Array(28).fill(9, 8, 16), addresses },
  ];
  module.printfFormats = ['0:0:1a,%d; // "x" #\t\\ /* é\n.end_amdgpu_metadata\n', "1:1:4:%d\\n"];
  finish(module);
  return module;
}

describe.each(CHIPS)("$name", (chip) => {
  withLlvm("writes the code object that LLVM makes of the assembly", () => {
    const module = sample(chip);
    const [ours, theirs] = [writeCodeObject(module), assembleAndLink(chip, printAssembly(module))];
    expect(contentsOf(ours)).toEqual(contentsOf(theirs));
    expect([...ours.subarray(0, 24), ...ours.subarray(48, 52)]).toEqual([
      ...theirs.subarray(0, 24),
      ...theirs.subarray(48, 52),
    ]);
  });

  testWith("llvm-readelf-22")("has sound headers, and a hash table that finds what it exports", () => {
    const cwd = scratchFolder({ code: writeCodeObject(sample(chip)) });
    const readelf = (option: string) => spawnSync("llvm-readelf-22", [option, "code"], { cwd, encoding: "utf8" });
    expect(readelf("--all").stderr).toBe("");
    const hashed = [...readelf("--hash-symbols").stdout.matchAll(/PROTECTED +\d+ (\S+)/g)].map(([, name]) => name);
    const kernels = ["_Z1kPf", "on", "inf", "s1", "vcc", "größer"];
    expect(hashed.sort()).toEqual([...kernels, ...kernels.map((name) => `${name}.kd`), "v0", "größe"].sort());
  });

  test("refuses what is no whole code object", () => {
    const bytes = writeCodeObject(sample(chip));
    expect(() => readCodeObject(bytes.subarray(1))).toThrow("not an ELF code object");
    expect(() => readCodeObject(bytes.subarray(0, 900))).toThrow("the code object is cut short or damaged");
    expect(() => readCodeObject(bytes.with(48, 0x30))).toThrow("a chip that hiplet does not know (0x30)");
  });
});
