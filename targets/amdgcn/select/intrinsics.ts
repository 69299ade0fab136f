/** The intrinsics that legalisation leaves. */
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import type { Instruction, Value } from "../../../ir/ir.ts";
import { F32, I32 } from "../../../ir/types.ts";
import type { FloatKind } from "../../../support/arithmetic.ts";
import { bug } from "../../../support/diagnostics.ts";
import { constant, type Virtual } from "../isa/machine.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import { axisOf } from "../layout.ts";
import { wordsOf } from "../virtual-code.ts";
import { asMask, combineMasks, compareWords, lanesWhere } from "./conditions.ts";
import { changeSign, emitFloat, emitRounded } from "./floats.ts";
import { apertureOf, selectBitCount } from "./integers.ts";
import { keepOrder, selectFence } from "./memory.ts";
import type { Selection } from "./selection.ts";
import { compute } from "./words.ts";
import { type Word, ZERO } from "./writer.ts";

const FLOAT_NAMES = {
  minnum: "min",
  maxnum: "max",
  floor: "floor",
  ceil: "ceil",
  trunc: "trunc",
  rint: "rndne",
} as const;

const EXTREMES_OF_THREE: Partial<Record<IntrinsicName, Mnemonic>> = {
  smin: "v_min3_i32",
  smax: "v_max3_i32",
  umin: "v_min3_u32",
  umax: "v_max3_u32",
  minnum: "v_min3_f32",
  maxnum: "v_max3_f32",
};

/** The trap handler's number for a fault that ends the kernel. */
const ABORT = constant(2);
/** gfx11's own cycle counter has 20 bits, so a message asks for the steady clock. */
const GET_REALTIME = constant(131);

export function selectIntrinsic(s: Selection, call: Instruction<"intrinsic">): readonly Word[] | void {
  const { out, inputs } = s;
  const { operands } = call;
  const { name } = call.detail;
  switch (name) {
    case "thread.id.x":
    case "thread.id.y":
    case "thread.id.z":
      return [inputs.threadId(axisOf(name))];
    case "block.id.x":
    case "block.id.y":
    case "block.id.z":
      return [inputs.blockId(axisOf(name))];
    case "block.size.x":
    case "block.size.y":
    case "block.size.z":
      return [inputs.blockSize(axisOf(name))];
    case "grid.size.x":
    case "grid.size.y":
    case "grid.size.z":
      return [inputs.gridSize(axisOf(name))];

    case "barrier":
      return selectFence(out, "block", true);
    case "warp.barrier":
      return keepOrder(out);
    case "warp.ballot":
      return [...wordsOf(lanesWhere(s, operands[1], true) as Virtual), ZERO].slice(0, 2);

    case "smin":
    case "smax":
    case "umin":
    case "umax":
      return selectExtreme(s, call) ?? [compute(out, name, s.word(operands[0]), s.word(operands[1]))];
    case "smulhi":
    case "umulhi":
      return [compute(out, name, s.word(operands[0]), s.word(operands[1]))];
    case "abs":
    case "ctpop":
    case "ctlz":
    case "bitreverse":
      return [selectBitCount(s, name, operands[0])];

    case "fabs":
      return changeSign(s, "clear", operands);
    case "copysign":
      return changeSign(s, "copy", operands);
    case "minnum":
    case "maxnum":
      return selectExtreme(s, call) ?? emitFloat(s, `v_${FLOAT_NAMES[name]}_${call.type.name as FloatKind}`, operands);
    case "floor":
    case "ceil":
    case "trunc":
    case "rint":
      return emitFloat(s, `v_${FLOAT_NAMES[name]}_${call.type.name as FloatKind}`, operands);
    case "fma":
      return emitRounded(s, name, call);
    case "rounded.add":
      return emitRounded(s, "add", call);
    case "rounded.mul":
      return emitRounded(s, "mul", call);

    case "is.shared":
      return [testAperture(s, "eq", operands[0], "shared")];
    case "is.private":
      return [testAperture(s, "eq", operands[0], "private")];
    case "is.global":
      return [
        combineMasks(
          s,
          "and",
          testAperture(s, "ne", operands[0], "shared"),
          testAperture(s, "ne", operands[0], "private"),
        ),
      ];

    case "clock":
      return wordsOf(out.has("s_memtime") ? out.op("s_memtime") : out.op("s_sendmsg_rtn_b64", GET_REALTIME));
    case "sleep":
      return void out.put("s_sleep", [], [constant(1)]);
    case "trap":
      return void out.put("s_trap", [], [ABORT]);
    default:
      bug(`'${name}' should have been legalised`);
  }
}

/** The least or greatest of three, where an operand is itself that of two. */
function selectExtreme(s: Selection, { type, operands, detail }: Instruction<"intrinsic">): Word[] | undefined {
  if (type !== I32 && type !== F32) return undefined;
  for (const [side, operand] of operands.entries()) {
    const inner = s.absorb(operand);
    if (inner?.op !== "intrinsic" || inner.detail.name !== detail.name) continue;
    if (!s.out.isVector(s.word(inner)) || s.fused.has(s.word(inner))) continue;
    const words = emitFloat(s, EXTREMES_OF_THREE[detail.name]!, [...inner.operands, operands[1 - side]]);
    s.fused.add(words[0]);
    return words;
  }
  return undefined;
}

function testAperture(s: Selection, predicate: "eq" | "ne", pointer: Value, space: "shared" | "private"): Word {
  return asMask(s, compareWords(s, predicate, [apertureOf(s, space)], [s.words(pointer)[1]]));
}
