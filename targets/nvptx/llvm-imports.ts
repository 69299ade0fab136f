/** What clang's calls of NVVM's intrinsics mean, where no intrinsic of the IR takes the same operands. */
import type { Rounding } from "../../ir/ir.ts";
import { commonImports } from "../../ir/text/common-imports.ts";
import { detourImports } from "../../ir/text/detours.ts";
import { forEach, type Import, type Snippet, type Table, WORDS } from "../../ir/text/dialect.ts";
import type { Target } from "../../support/target.ts";

export const ROUNDINGS: Record<Rounding, string> = { nearest: "rn", zero: "rz", down: "rm", up: "rp" };

/** `clamp` is the low part of PTX's control word as CUDA's functions set it. `source` is PTX's rule for the lane. */
export const SHUFFLES = {
  index: { mode: "idx", clamp: 31, source: "or i32 %first, %inside" },
  up: { mode: "up", clamp: 0, source: "sub i32 %lane, %by" },
  down: { mode: "down", clamp: 31, source: "add i32 %lane, %by" },
  xor: { mode: "bfly", clamp: 31, source: "xor i32 %lane, %by" },
};

const withMask = (lines: string): Snippet => `%mask = zext i32 %a to i64\n${lines}`;
const asMask = (call: string): Snippet => `%lanes = ${call}\ntrunc i64 %lanes to i32`;

export function nvptxImports(target: Target): Table<Import> {
  const intrinsics = Object.entries({ ...threadImports(), ...shuffleImports(), ...arithmeticImports() });
  return {
    ...commonImports(),
    ...detourImports(target),
    ...Object.fromEntries(intrinsics.map(([name, row]) => [`llvm.nvvm.${name}`, row])),
    __assertfail: "call void @hiplet.assert.fail(ptr %a, ptr %b, i32 %c, ptr %d)",
  };
}

function threadImports(): Table<Import> {
  const firstBarrier =
    (call: Snippet): Import =>
    ([barrier]) =>
      barrier === 0 ? call : undefined;
  const namedBarrier = (opcode: string): Snippet => `call void asm sideeffect "${opcode}.sync $0;", "r"(i32 %a)`;
  const reductions = {
    add: "add.s32",
    min: "min.s32",
    max: "max.s32",
    umin: "min.u32",
    umax: "max.u32",
    and: "and.b32",
    or: "or.b32",
    xor: "xor.b32",
  };
  const lanesBelow = (own: number): Snippet => `%lane = call i32 @hiplet.lane.id()
    %bit = shl i32 ${own}, %lane
    add i32 %bit, -1`;
  return {
    "read.ptx.sreg.warpsize": "freeze i32 32",
    "read.ptx.sreg.clock": "%ticks = call i64 @hiplet.clock()\ntrunc i64 %ticks to i32",
    "read.ptx.sreg.lanemask.lt": lanesBelow(1),
    "read.ptx.sreg.lanemask.le": lanesBelow(2),
    barrier0: "call void @hiplet.barrier()",
    "barrier.cta.sync.aligned.all": ([barrier]) =>
      barrier === 0 ? "call void @hiplet.barrier()" : namedBarrier("bar"),
    "barrier.cta.sync.all": namedBarrier("barrier"),
    "barrier.cta.red.popc.aligned.all": firstBarrier("call i32 @hiplet.barrier.count(i1 %b)"),
    "barrier.cta.red.and.aligned.all": firstBarrier("call i1 @hiplet.barrier.and(i1 %b)"),
    "barrier.cta.red.or.aligned.all": firstBarrier("call i1 @hiplet.barrier.or(i1 %b)"),
    "membar.cta": 'fence syncscope("block") seq_cst',
    "membar.gl": 'fence syncscope("device") seq_cst',
    "membar.sys": "fence seq_cst",
    ...forEach(Object.entries(reductions), ([name, operation]) => ({
      [`redux.sync.${name}`]: `call i32 asm sideeffect "redux.sync.${operation} $0, $1, $2;", "=r,r,r"(i32 %a, i32 %b)`,
    })),
    "bar.warp.sync": withMask("call void @hiplet.warp.barrier(i64 %mask)"),
    activemask: asMask("call i64 @hiplet.warp.active()"),
    "vote.ballot.sync": withMask(asMask("call i64 @hiplet.warp.ballot(i64 %mask, i1 %b)")),
    "vote.all.sync": withMask("call i1 @hiplet.warp.all(i64 %mask, i1 %b)"),
    "vote.any.sync": withMask("call i1 @hiplet.warp.any(i64 %mask, i1 %b)"),
    ...forEach(WORDS, (T) => ({
      [`match.all.sync.${T}p`]: `%same = call i32 @llvm.nvvm.match.any.sync.${T}(i32 %a, ${T} %b)
        %present = call i32 @llvm.nvvm.vote.ballot.sync(i32 %a, i1 true)
        %all = icmp eq i32 %same, %present
        %lanes = select i1 %all, i32 %same, i32 0
        %half = insertvalue { i32, i1 } poison, i32 %lanes, 0
        insertvalue { i32, i1 } %half, i1 %all, 1`,
      [`match.any.sync.${T}`]: withMask(asMask(`call i64 @hiplet.warp.match.${T}(i64 %mask, ${T} %b)`)),
    })),
  };
}

/** A constant control word that CUDA could have made is one shuffle of the IR. Any other has its lane worked out. */
function shuffleImports(): Table<Import> {
  return forEach(Object.entries(SHUFFLES), ([name, { mode, clamp, source }]) => ({
    [`shfl.sync.${mode}.i32`]: ([, , , control]) => {
      const width = [1, 2, 4, 8, 16, 32].find((each) => control === (((32 - each) << 8) | clamp));
      if (width) return withMask(`call i32 @hiplet.shuffle.${name}(i64 %mask, i32 %b, i32 %c, i32 ${width})`);
      return withMask(`%lane = call i32 @hiplet.lane.id()
        %by = and i32 %c, 31
        %segment = lshr i32 %d, 8
        %first = and i32 %lane, %segment
        %flipped = xor i32 %segment, 31
        %within = and i32 %flipped, 31
        %inside = and i32 %by, %within
        %clamp = and i32 %d, %within
        %limit = or i32 %first, %clamp
        %source = ${source}
        %valid = icmp ${name === "up" ? "sge" : "sle"} i32 %source, %limit
        %chosen = select i1 %valid, i32 %source, i32 %lane
        call i32 @hiplet.shuffle.index(i64 %mask, i32 %b, i32 %chosen, i32 32)`);
    },
    [`shfl.sync.${mode}.f32`]: `%bits = bitcast float %b to i32
      %moved = call i32 @llvm.nvvm.shfl.sync.${mode}.i32(i32 %a, i32 %bits, i32 %c, i32 %d)
      bitcast i32 %moved to float`,
  }));
}

/** These are what NVIDIA's own math library is written in. */
function arithmeticImports(): Table<Import> {
  const operands = (T: string, count: number): string =>
    ["%a", "%b", "%c"]
      .slice(0, count)
      .map((name) => `${T} ${name}`)
      .join(", ");
  const floats = (variants: Table<[variant: string, count: number]>): Table =>
    forEach(Object.entries(variants), ([name, [variant, count]]) => ({
      [`${name}.f`]: `call float @hiplet.${variant}.f32(${operands("float", count)})`,
      [`${name}.ftz.f`]: `call float @hiplet.${variant}.f32(${operands("float", count)}), !hiplet.ftz !{}`,
      [`${name}.d`]: `call double @hiplet.${variant}.f64(${operands("double", count)})`,
    }));
  const flushing = (variant: string, count = 1): Snippet =>
    `call float @hiplet.${variant}(${operands("float", count)}), !hiplet.ftz !{}`;
  const word = (shift: number): Snippet => `%bits = bitcast double %a to i64
    %word = lshr i64 %bits, ${shift}
    trunc i64 %word to i32`;
  const low24 = (shift: string): Snippet => `%highA = shl i32 %a, 8
    %highB = shl i32 %b, 8
    %x = ${shift} i32 %highA, 8
    %y = ${shift} i32 %highB, 8
    mul i32 %x, %y`;
  return {
    ...floats({ fmin: ["minnum", 2], fmax: ["maxnum", 2], floor: ["floor", 1], ceil: ["ceil", 1] }),
    ...floats({ trunc: ["trunc", 1], round: ["rint", 1], sqrt: ["sqrt", 1] }),
    ...forEach(Object.entries(ROUNDINGS), ([rounding, mode]) => ({
      ...floats({
        [`add.${mode}`]: [`rounded.add.${rounding}`, 2],
        [`mul.${mode}`]: [`rounded.mul.${rounding}`, 2],
        [`div.${mode}`]: [`rounded.div.${rounding}`, 2],
        [`fma.${mode}`]: [`fma.${rounding}`, 3],
        [`sqrt.${mode}`]: [`sqrt.${rounding}`, 1],
      }),
      [`rcp.${mode}.f`]: `call float @hiplet.rounded.div.${rounding}.f32(float 1.0, float %a)`,
      [`rcp.${mode}.d`]: `call double @hiplet.rounded.div.${rounding}.f64(double 1.0, double %a)`,
    })),
    "fabs.f32": "call float @hiplet.fabs.f32(float %a)",
    "fabs.ftz.f32": flushing("fabs.f32"),
    "fabs.f64": "call double @hiplet.fabs.f64(double %a)",
    "ex2.approx.ftz.f32": flushing("approx.exp2"),
    "lg2.approx.ftz.f": flushing("approx.log2"),
    "sin.approx.ftz.f": flushing("approx.sin"),
    "cos.approx.ftz.f": flushing("approx.cos"),
    "sqrt.approx.ftz.f": flushing("approx.sqrt"),
    "rcp.approx.ftz.f": flushing("approx.rcp.f32"),
    "rsqrt.approx.ftz.f": flushing("approx.rsqrt.f32"),
    "div.approx.ftz.f": flushing("approx.div", 2),
    "rsqrt.approx.d": "%root = call double @hiplet.sqrt.f64(double %a)\nfdiv double 1.0, %root",
    "saturate.f": `%positive = call float @hiplet.maxnum.f32(float %a, float 0.0)
      call float @hiplet.minnum.f32(float %positive, float 1.0)`,
    "d2i.lo": word(0),
    "d2i.hi": word(32),
    "lohi.i2d": `%low = insertelement <2 x i32> poison, i32 %a, i32 0
      %both = insertelement <2 x i32> %low, i32 %b, i32 1
      bitcast <2 x i32> %both to double`,
    "mul24.i": low24("ashr"),
    "mul24.ui": low24("lshr"),
    // A selector's top bit asks for the sign of the byte in place of the byte.
    prmt: `%selectors = and i32 %c, 30583
      %bytes = call i32 @hiplet.byte.permute(i32 %a, i32 %b, i32 %selectors)
      %tops = lshr i32 %bytes, 7
      %ones = and i32 %tops, 16843009
      %signs = mul i32 %ones, 255
      %asked = lshr i32 %c, 1
      %fromSigns = and i32 %asked, 17476
      %choice = or i32 %fromSigns, 12816
      call i32 @hiplet.byte.permute(i32 %bytes, i32 %signs, i32 %choice)`,
  };
}
