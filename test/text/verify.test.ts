import { expect, test } from "vitest";
import { addGlobal, constant, createModule } from "../../ir/create.ts";
import { Flag, type Instruction, type Module } from "../../ir/ir.ts";
import { F32, I32, I64, POINTER } from "../../ir/types.ts";
import { verifyModule } from "../../ir/verify.ts";
import { readIr } from "../support/ir.ts";

const VALID = `
@table = addrspace(1) global i32 1
define ptx_kernel void @k(ptr %p, i1 %c) {
entry:
  %slot = alloca i32, addrspace(5)
  br i1 %c, label %left, label %join
left:
  %x = load i32, ptr addrspace(1) @table
  %y = add i32 %x, 1
  br label %join
join:
  %z = phi i32 [ 0, %entry ], [ %y, %left ]
  store i32 %z, ptr %p
  ret void
}`;

function partsOf(module: Module) {
  const [fn] = module.functions;
  const [entry, left, join] = fn.blocks;
  const byOpcode = Object.fromEntries(fn.blocks.flatMap((block) => block.instructions).map((each) => [each.op, each]));
  return {
    module,
    table: module.globals[0],
    fn,
    entry,
    left,
    join,
    ...(byOpcode as Record<"alloca" | "load" | "add" | "phi" | "store" | "br", Instruction>),
  };
}

test.each<[string, (parts: ReturnType<typeof partsOf>) => unknown]>([
  ["'k' is defined twice", ({ table }) => (table.symbol = "k")],
  ["'table' has no initialiser", ({ table }) => (table.initializer = undefined)],
  ["'table' is smaller than its initialiser", ({ table }) => (table.size = 2)],
  ["'table' is in shared memory, which cannot be initialised", ({ table }) => (table.type = POINTER.shared)],
  [
    "in 'k', 'load' uses 'stray', which is not in the module",
    ({ load }) => (load.operands[0] = addGlobal(createModule(), "stray", "global", 4, 4)),
  ],
  ["in 'k', a kernel cannot return a value", ({ fn }) => (fn.returnType = I32)],
  [
    "in 'k', only a kernel's pointer into parameter space can be in place",
    ({ fn }) => (fn.parameters[0].inPlace = { size: 4, align: 4 }),
  ],
  ["in 'k', the predecessors of 'join' are out of date", ({ join }) => join.predecessors.pop()],
  ["in 'k', the entry block is the target of a branch", ({ br, entry }) => (br.targets = [entry])],
  ["in 'k', the block 'left' must have one terminator, at its end", ({ left }) => left.instructions.pop()],
  ["in 'k', 'br' names a block that is not in the function", ({ br, join }) => (br.targets = [{ ...join }])],
  ["in 'k', 'phi' must come first in its block", ({ join, phi, store }) => join.instructions.splice(0, 2, store, phi)],
  [
    "in 'k', 'alloca' must be in the entry block",
    ({ entry, left }) => left.instructions.unshift(Object.assign(entry.instructions.shift()!, { block: left })),
  ],
  ["in 'k', 'add' is not in the block that it names", ({ add, join }) => (add.block = join)],
  ["in 'k', the id 0 is used twice, or is out of range", ({ add }) => Object.assign(add, { id: 0 })],
  ["in 'k', a replacement has not been applied", ({ add, load }) => (add.replacement = load)],
  ["in 'k', 'phi' must have one value for each predecessor", ({ phi, left }) => (phi.targets = [left, left])],
  [
    "in 'k', 'store' uses the result of 'add', which does not dominate it",
    ({ store, add }) => (store.operands[1] = add),
  ],
  ["in 'k', 'phi' uses the result of 'add', which does not dominate it", ({ phi, add }) => (phi.operands[0] = add)],
  ["in 'k', 'add' uses the result of 'load', which is not in the function", ({ left }) => left.instructions.shift()],
  ["in 'k', 'add' cannot take (i32, i64) and give i32", ({ add }) => (add.operands[1] = constant(I64, 1))],
  ["in 'k', 'store' cannot take (f32, i32) and give void", ({ store }) => (store.operands[0] = constant(F32, 1))],
  ["in 'k', 'add' takes 2 operands, not 1", ({ add }) => add.operands.pop()],
  ["in 'k', 'add' cannot have the flag Volatile", ({ add }) => (add.flags = Flag.Volatile)],
  ["in 'k', 'load' has an invalid alignment", ({ load }) => (load.detail = { align: 3 })],
])("%s", (message, damage) => {
  const { module } = readIr(VALID);
  damage(partsOf(module));
  expect(() => verifyModule(module)).toThrow(expect.objectContaining({ message }));
});
