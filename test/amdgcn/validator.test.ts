import { expect, test } from "vitest";
import { chipNamed } from "../../targets/amdgcn/isa/chips.ts";
import { constant, instruction, vgpr } from "../../targets/amdgcn/isa/machine.ts";
import { opcodeOf } from "../../targets/amdgcn/isa/opcodes.ts";
import { validateAssignment, validateSelection } from "../../targets/amdgcn/validate.ts";
import { VirtualCode } from "../../targets/amdgcn/virtual-code.ts";

const chip = chipNamed("gfx942");
const codeWith = (write: (code: VirtualCode) => [string, unknown[], unknown[]][]) => {
  const code = new VirtualCode(chip, true);
  const instructions = write(code).map(([name, defs, uses]) => instruction(opcodeOf(chip, name), defs, uses));
  code.regions.push({ blocks: [{ id: 0, instructions }], predecessors: [], loopDepth: 0 });
  return code;
};

test("finds a read before its write, and the wrong bank", () => {
  const early = codeWith((code) => [["v_mov_b32", [code.create("vgpr")], [code.create("vgpr")]]]);
  expect(() => validateSelection(early)).toThrow(/read before it is written/);
  const misplaced = codeWith((code) => [["s_mov_b32", [code.create("vgpr")], [constant(0)]]]);
  expect(() => validateSelection(misplaced)).toThrow(/cannot be in a vgpr/);
});

test("finds two live values in one register", () => {
  const sum = codeWith((code) => {
    const [first, second] = [code.create("vgpr"), code.create("vgpr")];
    return [
      ["v_mov_b32", [first], [constant(1)]],
      ["v_mov_b32", [second], [constant(2)]],
      ["v_add_nc_u32", [code.create("vgpr")], [first, second]],
    ];
  });
  expect(() => validateAssignment(sum, ({ id }) => vgpr(id))).not.toThrow();
  expect(() => validateAssignment(sum, () => vgpr(0))).toThrow(/was overwritten/);
});
