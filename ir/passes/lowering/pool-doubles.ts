/**
 * An instruction has room for only the upper half of a double. From sm_90 on, `ptxas` builds any other with two moves at
 * each use, so that a polynomial spends more instructions on its coefficients than on arithmetic. From constant memory
 * each takes one load, and none inside a loop.
 *
 *     p = fma(p, x, 0.1666666666666667);      =>      p = fma(p, x, doubles[3]);
 */
import type { Target } from "../../../support/target.ts";
import { addGlobal } from "../../create.ts";
import type { Constant, Global, Instruction, IrFunction, Module } from "../../ir.ts";
import { F64 } from "../../types.ts";
import { patchEach } from "../abi/patch.ts";
import { SymbolTable } from "../abi/symbols.ts";
import type { Pass, PassContext } from "../pass.ts";

export const poolDoubles: Pass = { name: "pool-doubles", scope: "module", run: pool };

const FIRST_GENERATION = 900;
/** Fewer are no polynomial. */
const MIN_USES = 6;
/** More would not stay in the cache that is nearest. */
const MAX_BYTES = 2048;

interface Use {
  readonly user: Instruction;
  readonly operand: number;
  readonly number: number;
}

function pool({ module, target }: PassContext): boolean {
  if (target.family !== "nvptx" || target.generation < FIRST_GENERATION) return false;
  const places = new Map<number, number>();
  const room = roomIn(module, target);
  const chosen = module.functions.flatMap((fn) => {
    const uses = usesIn(fn);
    if (uses.length < MIN_USES) return [];
    const added = new Set(uses.map(({ number }) => number).filter((number) => !places.has(number)));
    if (8 * (places.size + added.size) > room) return [];
    for (const number of added) places.set(number, 8 * places.size);
    return { fn, uses };
  });
  if (chosen.length === 0) return false;
  const table = addTable(module, Float64Array.from(places.keys()));
  for (const { fn, uses } of chosen) {
    patchEach(fn, uses, ({ user, operand, number }, patch) => {
      const builder = patch.before(user);
      user.operands[operand] = builder.load(F64, builder.offset(table, places.get(number)!), 8);
    });
  }
  return true;
}

/** A second constant in one instruction would be loaded into a register of every thread, so those stay. */
function usesIn(fn: IrFunction): Use[] {
  const uses: Use[] = [];
  for (const { instructions } of fn.blocks) {
    for (const user of instructions) {
      if (user.type !== F64 || !isArithmetic(user)) continue;
      const constants = user.operands.filter((value): value is Constant => value.op === "constant");
      const number = constants.length === 1 ? Number(constants[0].value) : 0;
      if (needsLowerHalf(number)) uses.push({ user, operand: user.operands.indexOf(constants[0]), number });
    }
  }
  return uses;
}

function isArithmetic(instruction: Instruction): boolean {
  if (instruction.op === "intrinsic") return ["fma", "rounded.add", "rounded.mul"].includes(instruction.detail.name);
  return instruction.op === "fadd" || instruction.op === "fsub" || instruction.op === "fmul";
}

function needsLowerHalf(number: number): boolean {
  return Number.isFinite(number) && new Uint32Array(Float64Array.of(number).buffer)[0] !== 0;
}

/** The user's variables come first, with the most padding that they could need. */
function roomIn({ globals }: Module, { maxConstantBytes }: Target): number {
  const constants = globals.filter(({ type }) => type.space === "constant");
  return Math.min(
    MAX_BYTES,
    constants.reduce((room, { size, align }) => room - size - align, maxConstantBytes - 8),
  );
}

function addTable(module: Module, numbers: Float64Array): Global {
  const table = addGlobal(
    module,
    new SymbolTable(module).derive("hiplet", "doubles"),
    "constant",
    numbers.byteLength,
    8,
  );
  table.initializer = { bytes: new Uint8Array(numbers.buffer), relocations: [] };
  table.immutable = true;
  return table;
}
