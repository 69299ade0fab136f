/** Rewrites the operations that have no short sequence of instructions into IR that has. It may add blocks. */
import { addGlobal, constant, zero } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import { Flag, type Global, type Instruction, type IrFunction, type Module, type Value } from "../../../ir/ir.ts";
import { expandEach } from "../../../ir/passes/lowering/expand.ts";
import { F16, F32, I64, POINTER, VOID } from "../../../ir/types.ts";
import type { Chip } from "../isa/chips.ts";
import { HIDDEN_OFFSETS } from "../launch.ts";
import { isNativeAtomic, loopUntilSwapped } from "./atomics.ts";
import { APPROXIMATIONS, convert, divideRoughly, isNativeConversion, squareRoot, throughFloat } from "./floats.ts";
import { type Expansion, Formula } from "./formula.ts";
import { divide, LONG_INTRINSICS, WORD_INTRINSICS } from "./integers.ts";
import { roundAsAsked } from "./rounding.ts";
import { ALL_LANES, forEachDistinct, warpExpansions } from "./warps.ts";

/** The device library's functions that stand for an intrinsic. */
export type RuntimeFunction = "print" | "print_assertion" | "use_heap";

/** Adds the function to the module, optimised. */
export type LinkRuntime = (name: RuntimeFunction) => IrFunction;

export class Legalizer {
  private readonly chip: Chip;
  /** The pointers to functions that are known to be the same in all lanes. */
  private readonly picked = new Set<Value>();
  private readonly intrinsics: Partial<Record<IntrinsicName, Expansion>>;

  constructor(module: Module, chip: Chip, link: LinkRuntime) {
    let counter: Global | undefined;
    const callRuntime = (f: Formula, name: RuntimeFunction, operands: Value[]): Value => {
      const callee = link(name);
      return f.builder.emit("call", callee.returnType, [callee, ...operands], undefined);
    };
    const print = (f: Formula, name: RuntimeFunction, operands: Value[]): Value => {
      const field = f.builder.offset(f.native("hidden_arguments", POINTER.constant), HIDDEN_OFFSETS.printfBuffer);
      return callRuntime(f, name, [f.builder.load(POINTER.generic, field, 8), ...operands]);
    };
    this.chip = chip;
    this.intrinsics = {
      ...WORD_INTRINSICS,
      ...APPROXIMATIONS,
      ...warpExpansions(chip.lanes, () => (counter ??= addGlobal(module, "hiplet.votes", "shared", 4, 4))),
      "rounded.div": roundAsAsked,
      "rounded.convert": roundAsAsked,
      "rounded.convert.unsigned": roundAsAsked,
      printf: (f, operands) => print(f, "print", operands),
      "assert.fail"(f, operands) {
        print(f, "print_assertion", operands);
        f.builder.intrinsic("trap", VOID, []);
      },
      malloc: (f, [size]) => callRuntime(f, "use_heap", [zero(POINTER.generic), size]),
      // With null, it is asked for more than there is.
      free: (f, [pointer]) => void callRuntime(f, "use_heap", [pointer, constant(I64, -1)]),
    };
  }

  /** Returns whether anything changed. */
  run(fn: IrFunction): boolean {
    // What one expansion emits may need another. Ids only grow, so each round looks at what the last one added.
    let [start, changed] = [0, false];
    const needsWork = (instruction: Instruction): boolean =>
      instruction.id >= start && this.expansionOf(instruction) !== undefined;
    for (let end = fn.valueCount; ; [start, end, changed] = [end, fn.valueCount, true]) {
      const expanded = expandEach(fn, needsWork, (builder, instruction) =>
        this.expansionOf(instruction)!(new Formula(builder), instruction.operands, instruction),
      );
      if (!expanded) return changed;
    }
  }

  /** A wave has one program counter, so lanes with different callees take turns. */
  private readonly callEachTarget: Expansion = (f, [callee, ...rest], { type }) =>
    forEachDistinct(f, f.cast("ptrtoint", callee, I64), (address) => {
      const picked = f.cast("inttoptr", address, callee.type);
      this.picked.add(picked);
      return f.builder.emit("call", type, [picked, ...rest], undefined);
    });

  private expansionOf(instruction: Instruction): Expansion | undefined {
    const { type, operands } = instruction;
    switch (instruction.op) {
      case "udiv":
      case "sdiv":
      case "urem":
      case "srem":
        return divide;
      case "fdiv":
        return type === F16
          ? throughFloat
          : type === F32 && instruction.flags & Flag.Approximate
            ? divideRoughly
            : undefined;
      case "fpext":
      case "fptrunc":
      case "fptosi":
      case "fptoui":
      case "sitofp":
      case "uitofp":
        return isNativeConversion(operands[0].type, type) ? undefined : convert;
      case "atomicrmw":
      case "cmpxchg":
        return isNativeAtomic(instruction, this.chip) ? undefined : loopUntilSwapped;
      case "call":
        return operands[0].op === "function" || this.picked.has(operands[0]) ? undefined : this.callEachTarget;
      case "intrinsic": {
        const { name, rounding = "nearest" } = instruction.detail;
        if (name === "sqrt") return rounding !== "nearest" ? roundAsAsked : type === F16 ? throughFloat : squareRoot;
        if (name === "warp.ballot" && operands[0] === ALL_LANES) return undefined;
        return (type === I64 && LONG_INTRINSICS[name]) || this.intrinsics[name];
      }
      default:
        return undefined;
    }
  }
}
