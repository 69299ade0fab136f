import fc from "fast-check";
import { expect, test } from "vitest";
import type { Instruction, IrFunction, Value } from "../../ir/ir.ts";
import { meaningOf } from "../../ir/meanings.ts";
import { OPCODES } from "../../ir/opcodes.ts";
import { BITS, convert, evaluateBinary, type IntegerKind, type Scalar, wrap } from "../../support/arithmetic.ts";
import { runIr } from "../support/ir.ts";

/** Runs a function of one block and one integer. */
function evaluate(fn: IrFunction, argument: Scalar): Scalar {
  const results = new Map<Value, Scalar>([[fn.parameters[0], argument]]);
  const run = (instruction: Instruction) => {
    const { op, type, operands } = instruction as any;
    const values = operands.map((operand: Value) => (operand.op === "constant" ? operand.value : results.get(operand)));
    if (instruction.op === "intrinsic") return meaningOf(instruction)!(...values);
    if (OPCODES[instruction.op].group === "cast") return convert(op, operands[0].type.name, type.name, values[0]);
    return op === "ret" ? values[0] : evaluateBinary(op, type.name, values[0], values[1]);
  };
  for (const instruction of fn.blocks[0].instructions) results.set(instruction, run(instruction));
  return results.get(fn.blocks[0].instructions.at(-1)!)!;
}

const kinds: IntegerKind[] = ["i8", "i16", "i32", "i64"];
const operators = ["udiv", "sdiv", "urem", "srem"] as const;

test.each(kinds.flatMap((kind) => operators.map((op) => [op, kind] as const)))("%s %s by a constant", (op, kind) => {
  const bits = BigInt(BITS[kind]);
  const nearPowerOfTwo = fc.tuple(fc.bigInt(0n, bits), fc.bigInt(-2n, 2n)).map(([power, step]) => (1n << power) + step);
  const number = fc.oneof(fc.bigInt(-30n, 30n), nearPowerOfTwo, fc.bigInt(0n, 1n << bits));
  const divisors = number.filter((divisor) => Number(wrap(kind, divisor)) !== 0);
  // A dividend that is known to be small allows a shorter multiplier.
  const masks = fc.oneof(
    fc.constant(-1n),
    fc.bigInt(1n, bits - 1n).map((width) => (1n << width) - 1n),
  );

  const property = fc.property(divisors, masks, number, (divisor, mask, sample) => {
    const [fn] = runIr(
      `define ${kind} @f(${kind} %x) {
        %n = and ${kind} %x, ${mask}
        %q = ${op} ${kind} %n, ${wrap(kind, divisor)}
        ret ${kind} %q
      }`,
      ["divide-by-constants"],
    ).module.functions;
    expect(fn.blocks[0].instructions.map((each) => each.op)).not.toContain(op);

    // A multiplier that is too coarse goes wrong first beside the largest multiples of the divisor.
    const magnitude = op[0] === "s" ? BigInt(wrap(kind, divisor)) : BigInt.asUintN(BITS[kind], divisor);
    const limits = [sample, 0n, mask, (1n << bits) - 1n, 1n << (bits - 1n), -(1n << (bits - 1n))];
    const dividends = limits
      .flatMap((limit) => [limit, limit - (limit % magnitude)])
      .flatMap((n) => [n - 1n, n, n + 1n]);
    for (const dividend of dividends) {
      const expected = evaluateBinary(op, kind, wrap(kind, dividend & mask), wrap(kind, divisor));
      expect(evaluate(fn, wrap(kind, dividend))).toBe(expected);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
