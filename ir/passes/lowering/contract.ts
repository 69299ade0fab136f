/**
 * Fuses multiplications into the additions that use them. A fused result is rounded once, so programs can tell, and
 * this makes the choices that nvcc and `ptxas` make between them:
 *
 * - A product is fused only if every use of it is a sum or a difference, and then into each of them.
 * - Of two such products in one sum, the one with fewer uses is fused, and of equals the left. One that an earlier
 *   sum has left unfused comes last, so `p + q` and `q - p` take one multiplication between them.
 *
 *     %p = fmul %a, %b                %q = fmul %c, %d
 *     %q = fmul %c, %d          =>    %s = fma(%a, %b, fneg %q)
 *     %s = fsub %p, %q
 */
import { countUses } from "../../analysis/users.ts";
import type { Builder } from "../../builder.ts";
import { constant, undef } from "../../create.ts";
import { replace } from "../../edit.ts";
import { Flag, type Instruction, type IrFunction, type Value } from "../../ir.ts";
import { emptyTable, filled } from "../../tables.ts";
import type { Pass } from "../pass.ts";
import { expandEach } from "./expand.ts";

export const contract: Pass = {
  name: "contract",
  scope: "function",
  run: (fn, { options }) => options.contract && contractSums(fn),
};

/** An `fmul`, or the `fneg` of one. */
type Term = Instruction<"fmul" | "fneg">;

function productOf(value: Value): Instruction<"fmul"> | undefined {
  const inner = value.op === "fneg" ? value.operands[0] : value;
  return inner.op === "fmul" && inner.flags & Flag.Contract ? inner : undefined;
}

function isSum({ op, flags }: Instruction): boolean {
  return (op === "fadd" || op === "fsub") && (flags & Flag.Contract) !== 0;
}

function contractSums(fn: IrFunction): boolean {
  const sums: Instruction[] = [];
  /** By the id of a product: whether something other than a sum needs it. */
  const isNeeded = filled(fn.valueCount, false);
  for (const block of fn.blocks) {
    for (const user of block.instructions) {
      if (isSum(user)) sums.push(user);
      else if (user.op !== "fneg" || user.operands[0].op !== "fmul") {
        for (const operand of user.operands) {
          const product = productOf(operand);
          if (product) isNeeded[product.id] = true;
        }
      }
    }
  }
  if (sums.length === 0) return false;

  const uses = countUses(fn);
  /** By the id of a product: whether it is the addend of a fused sum, so that fusing it elsewhere saves nothing. */
  const isKept = filled(fn.valueCount, false);
  const costOf = (term: Value): number => {
    const product = productOf(term);
    if (!product || isNeeded[product.id]) return Infinity;
    return isKept[product.id] ? fn.valueCount : uses[product.id];
  };
  /** By the id of a sum: which operand it fuses. */
  const sides = emptyTable<0 | 1>(fn.valueCount);
  for (const { id, operands } of sums) {
    const [left, right] = [costOf(operands[0]), costOf(operands[1])];
    if (Math.min(left, right) === Infinity) continue;
    const side = (sides[id] = left <= right ? 0 : 1);
    const addend = productOf(operands[1 - side]);
    if (addend) isKept[addend.id] = true;
  }

  return expandEach(
    fn,
    ({ id }) => sides[id] !== undefined,
    (builder, sum) => {
      const fused = fuse(builder, sum, sides[sum.id]!);
      release(sum.operands[sides[sum.id]!] as Term, uses);
      return fused;
    },
  );
}

function fuse(builder: Builder, sum: Instruction, side: 0 | 1): Value {
  const term = sum.operands[side];
  const [first, second] = productOf(term)!.operands;
  const addend = sum.operands[1 - side];
  const negate = (value: Value): Value =>
    value.op === "constant" ? constant(value.type, -value.value) : builder.emit("fneg", value.type, [value], undefined);
  const isSubtracted = (index: number): boolean => sum.op === "fsub" && index === 1;
  const operands = [
    first,
    isSubtracted(side) === (term.op === "fneg") ? second : negate(second),
    isSubtracted(1 - side) ? negate(addend) : addend,
  ];
  return builder.intrinsic("fma", sum.type, operands, sum.flags & Flag.FlushDenormals);
}

/** Drops a term with its last use. Unoptimised builds remove no other dead code. */
function release(term: Term, uses: number[]): void {
  if (--uses[term.id] > 0) return;
  replace(term, undef(term.type));
  if (term.op === "fneg") release(term.operands[0] as Term, uses);
}
