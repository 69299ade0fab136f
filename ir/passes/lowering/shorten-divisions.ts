/**
 * A 64-bit division is a long subroutine, and its operands, most often a `size_t` index and a size, nearly always fit
 * in 32 bits. This tests for that, and then divides in 32.
 *
 *     %q = sdiv i64 %a, %b    =>    %q = (%a | %b) >> 32 == 0 ? zext (udiv i32 %a, %b) : sdiv i64 %a, %b
 */
import { constant, zero } from "../../create.ts";
import type { Instruction } from "../../ir.ts";
import { I32, I64 } from "../../types.ts";
import type { Pass } from "../pass.ts";
import { type Division, isDivision, isRemainder } from "./divide-by-constants.ts";
import { emitIfElse, expandEach } from "./expand.ts";

function isLongDivision(instruction: Instruction): instruction is Division {
  return instruction.type === I64 && isDivision(instruction);
}

export const shortenDivisions: Pass = {
  name: "shorten-divisions",
  scope: "function",
  run: (fn) =>
    expandEach(fn, isLongDivision, (builder, division) => {
      const [dividend, divisor] = division.operands;
      const highBits = builder.binary("and", builder.binary("or", dividend, divisor), constant(I64, -(2 ** 32)));
      const fits = builder.icmp("eq", highBits, zero(I64));
      const [result] = emitIfElse(builder, fits, ["divide.short", "divide.long", "divide.done"], (isShort) => {
        if (!isShort) return [builder.binary(division.op, dividend, divisor, division.flags)];
        const [first, second] = division.operands.map((operand) => builder.cast("trunc", operand, I32));
        return [builder.cast("zext", builder.binary(isRemainder(division) ? "urem" : "udiv", first, second), I64)];
      });
      return result;
    }),
};
