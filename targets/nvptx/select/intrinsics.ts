/** One row for each intrinsic. */
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import type { Instruction } from "../../../ir/ir.ts";
import { F64, I64 } from "../../../ir/types.ts";
import type { SystemCall } from "../system-calls.ts";
import { VERSION_FOR } from "../version.ts";
import type { Writer } from "../writer.ts";
import { selectSystemCall } from "./calls.ts";
import { selectConversion } from "./casts.ts";
import { lowWord } from "./extension.ts";
import { defineFloat, ROUNDINGS, selectDivision } from "./floats.ts";

type Call = Instruction<"intrinsic">;
type Row = (writer: Writer, call: Call) => void;

export function selectIntrinsic(writer: Writer, call: Call): void {
  ROWS[call.detail.name](writer, call);
}

/** The operands at these indices, by default all of them. */
function sourcesOf(writer: Writer, { operands }: Call, order?: readonly number[]): string {
  return (order?.map((index) => operands[index]) ?? operands).map((value) => writer.operand(value)).join(", ");
}

const widthOf = ({ operands }: Call): number => (operands.at(-1)!.type === I64 ? 64 : 32);
const modeOf = ({ detail }: Call): string => ROUNDINGS[detail.rounding ?? "nearest"];
const maskOf = (writer: Writer, call: Call): string => lowWord(writer, call, 0);

/** For instructions that give 32 bits where the intrinsic may give 64. */
function defineWord(writer: Writer, call: Call, opcode: string, sources?: string): void {
  const word = call.type === I64 ? writer.newRegister("b32") : writer.resultOf(call);
  writer.emit(opcode, sources === undefined ? word : `${word}, ${sources}`);
  if (call.type === I64) writer.define(call, "cvt.u64.u32", word);
}

function special(register: string): Row {
  return (writer, call) => writer.define(call, call.type === I64 ? "mov.u64" : "mov.u32", register);
}

function plain(opcode: string, order?: readonly number[]): Row {
  return (writer, call) => writer.define(call, opcode, sourcesOf(writer, call, order));
}

/** `opcode` lacks its width. */
function integer(opcode: string): Row {
  return (writer, call) => writer.define(call, opcode + widthOf(call), sourcesOf(writer, call));
}

function bitCount(opcode: string): Row {
  return (writer, call) => defineWord(writer, call, opcode + widthOf(call), sourcesOf(writer, call));
}

function float(opcode: string): Row {
  return (writer, call) => defineFloat(writer, call, opcode);
}

function rounded(opcode: string): Row {
  return (writer, call) => defineFloat(writer, call, `${opcode}.${modeOf(call)}`);
}

/** In double precision the quick guess exists only with `.ftz`. */
function guess(opcode: string): Row {
  return (writer, call) => defineFloat(writer, call, call.type === F64 ? `${opcode}.approx.ftz` : `${opcode}.approx`);
}

function conversion(signed: boolean): Row {
  return (writer, call) => selectConversion(writer, call, signed, call.detail.rounding ?? "nearest");
}

function barrierVote(opcode: string): Row {
  return (writer, call) => writer.define(call, opcode, `0, ${writer.register(call.operands[0])}`);
}

function warpVote(opcode: string): Row {
  return (writer, call) =>
    defineWord(writer, call, opcode, `${writer.register(call.operands[1])}, ${maskOf(writer, call)}`);
}

/** The fourth operand of `shfl` holds the lane bits that name a segment, above the segment's last (or first) lane. */
function shuffle(mode: string, limit: number): Row {
  return (writer, call) => {
    const width = call.operands[3];
    const segments =
      width.op === "constant"
        ? ((32 - Number(width.value)) << 8) | limit
        : writer.compute("b32", "mad.lo.s32", `${writer.operand(width)}, -256, ${(32 << 8) | limit}`);
    const sources = `${writer.register(call.operands[1])}, ${sourcesOf(writer, call, [2])}, ${segments}`;
    writer.define(call, `shfl.sync.${mode}.b32`, `${sources}, ${maskOf(writer, call)}`);
  };
}

function isInSpace(space: string): Row {
  return (writer, call) => writer.define(call, `isspacep.${space}`, writer.register(call.operands[0]));
}

function system(name: SystemCall, ...more: string[]): Row {
  return (writer, call) => selectSystemCall(writer, call, name, ...more);
}

const ROWS: Record<IntrinsicName, Row> = {
  "thread.id.x": special("%tid.x"),
  "thread.id.y": special("%tid.y"),
  "thread.id.z": special("%tid.z"),
  "block.id.x": special("%ctaid.x"),
  "block.id.y": special("%ctaid.y"),
  "block.id.z": special("%ctaid.z"),
  "block.size.x": special("%ntid.x"),
  "block.size.y": special("%ntid.y"),
  "block.size.z": special("%ntid.z"),
  "grid.size.x": special("%nctaid.x"),
  "grid.size.y": special("%nctaid.y"),
  "grid.size.z": special("%nctaid.z"),
  "lane.id": special("%laneid"),

  barrier: (writer) => writer.emit("bar.sync", "0"),
  "barrier.count": barrierVote("bar.red.popc.u32"),
  "barrier.and": barrierVote("bar.red.and.pred"),
  "barrier.or": barrierVote("bar.red.or.pred"),

  "warp.barrier": (writer, call) => writer.emit("bar.warp.sync", maskOf(writer, call)),
  "warp.active": (writer, call) => defineWord(writer, call, "activemask.b32"),
  "warp.ballot": warpVote("vote.sync.ballot.b32"),
  "warp.all": warpVote("vote.sync.all.pred"),
  "warp.any": warpVote("vote.sync.any.pred"),
  "warp.match": (writer, call) => warpVote(`match.any.sync.b${widthOf(call)}`)(writer, call),
  "shuffle.index": shuffle("idx", 31),
  "shuffle.up": shuffle("up", 0),
  "shuffle.down": shuffle("down", 31),
  "shuffle.xor": shuffle("bfly", 31),

  smin: integer("min.s"),
  smax: integer("max.s"),
  umin: integer("min.u"),
  umax: integer("max.u"),
  abs: integer("abs.s"),
  smulhi: integer("mul.hi.s"),
  umulhi: integer("mul.hi.u"),
  ctpop: bitCount("popc.b"),
  ctlz: bitCount("clz.b"),
  bitreverse: integer("brev.b"),
  fshl: plain("shf.l.wrap.b32", [1, 0, 2]),
  fshr: plain("shf.r.wrap.b32", [1, 0, 2]),
  "byte.permute": plain("prmt.b32"),

  fabs: float("abs"),
  copysign: (writer, call) => {
    const [magnitude, sign] = call.operands;
    defineFloat(writer, call, "copysign", [sign, magnitude]);
  },
  minnum: (writer, call) => {
    const raised = writer.absorbed(call, 0);
    if (raised) defineFloat(writer, call, "cvt.sat", [raised.operands[0]]);
    else defineFloat(writer, call, "min");
  },
  maxnum: float("max"),
  floor: float("cvt.rmi"),
  ceil: float("cvt.rpi"),
  trunc: float("cvt.rzi"),
  rint: float("cvt.rni"),

  fma: rounded("fma"),
  sqrt: rounded("sqrt"),
  "rounded.add": rounded("add"),
  "rounded.mul": rounded("mul"),
  "rounded.div": (writer, call) => selectDivision(writer, call, modeOf(call)),
  "rounded.convert": conversion(true),
  "rounded.convert.unsigned": conversion(false),

  "approx.exp2": float("ex2.approx"),
  "approx.log2": float("lg2.approx"),
  "approx.sin": float("sin.approx"),
  "approx.cos": float("cos.approx"),
  "approx.tanh": (writer, call) => {
    writer.context.needVersion(VERSION_FOR.tanh);
    writer.define(call, "tanh.approx.f32", sourcesOf(writer, call));
  },
  "approx.sqrt": float("sqrt.approx"),
  "approx.div": float("div.approx"),
  "approx.rcp": guess("rcp"),
  "approx.rsqrt": guess("rsqrt"),

  "is.global": isInSpace("global"),
  "is.shared": isInSpace("shared"),
  "is.private": isInSpace("local"),

  clock: special("%clock64"),
  sleep: (writer, call) => writer.emit("nanosleep.u32", sourcesOf(writer, call)),
  printf: system("vprintf"),
  // The last argument is the size of a character.
  "assert.fail": system("__assertfail", "1"),
  trap: (writer) => writer.emit("trap"),
  malloc: system("malloc"),
  free: system("free"),
};
