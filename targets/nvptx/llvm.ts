/** How LLVM's NVPTX back end spells what the IR says. */
import { commonBodies, commonNative } from "../../ir/text/common-intrinsics.ts";
import { detourDefinitions } from "../../ir/text/detours.ts";
import { AXES, type Dialect, FLOATS, forEach, type Table, WORDS } from "../../ir/text/dialect.ts";
import type { Target } from "../../support/target.ts";
import { nvptxImports, ROUNDINGS, SHUFFLES } from "./llvm-imports.ts";

export function nvptxDialect(target: Target): Dialect {
  return {
    target,
    kernelConvention: "ptx_kernel",
    inPlaceAttribute: "byval",
    launchBounds: {
      maxThreads: ["nvvm.maxntid", ""],
      minBlocks: ["nvvm.minctasm", ""],
      maxRegisters: ["nvvm.maxnreg", ""],
    },
    scopes: { block: "block", device: "device", system: "" },
    nullIsAddressZero: false,
    needsDetours: true,
    native: { ...commonNative(), ...native(), ...nativeRounding() },
    bodies: { ...commonBodies(), ...bodies(), ...conversionBodies() },
    support: {
      ...detourDefinitions(target),
      vprintf: "declare i32 @vprintf(ptr, ptr)",
      __assertfail: "declare void @__assertfail(ptr, ptr, i32, ptr, i64)",
      malloc: "declare ptr @malloc(i64)",
      free: "declare void @free(ptr)",
    },
    imports: nvptxImports(target),
  };
}

function native(): Table {
  return {
    ...forEach(AXES, (axis) => ({
      [`thread.id.${axis}`]: `llvm.nvvm.read.ptx.sreg.tid.${axis}`,
      [`block.id.${axis}`]: `llvm.nvvm.read.ptx.sreg.ctaid.${axis}`,
      [`block.size.${axis}`]: `llvm.nvvm.read.ptx.sreg.ntid.${axis}`,
      [`grid.size.${axis}`]: `llvm.nvvm.read.ptx.sreg.nctaid.${axis}`,
    })),
    "lane.id": "llvm.nvvm.read.ptx.sreg.laneid",
    "smulhi.i32": "llvm.nvvm.mulhi.i",
    "umulhi.i32": "llvm.nvvm.mulhi.ui",
    "smulhi.i64": "llvm.nvvm.mulhi.ll",
    "umulhi.i64": "llvm.nvvm.mulhi.ull",
    "approx.exp2": "llvm.nvvm.ex2.approx.f32",
    "approx.log2": "llvm.nvvm.lg2.approx.f",
    "approx.sin": "llvm.nvvm.sin.approx.f",
    "approx.cos": "llvm.nvvm.cos.approx.f",
    "approx.sqrt": "llvm.nvvm.sqrt.approx.f",
    "approx.div": "llvm.nvvm.div.approx.f",
    "approx.rcp.f64": "llvm.nvvm.rcp.approx.ftz.d",
    "approx.rsqrt.f32": "llvm.nvvm.rsqrt.approx.f",
    "approx.rsqrt.f64": "llvm.nvvm.rsqrt.approx.ftz.d",
    "is.global": "llvm.nvvm.isspacep.global",
    "is.shared": "llvm.nvvm.isspacep.shared",
    "is.private": "llvm.nvvm.isspacep.local",
    clock: "llvm.nvvm.read.ptx.sreg.clock64",
    sleep: "llvm.nvvm.nanosleep",
  };
}

function nativeRounding(): Table {
  const integers = Object.entries({ i32: "i", i64: "ll" });
  const signs = Object.entries({ "": "", ".unsigned": "u" });
  return forEach(Object.entries(ROUNDINGS), ([rounding, mode]) => ({
    [`rounded.convert.${rounding}.f32.f64`]: `llvm.nvvm.d2f.${mode}`,
    ...forEach(Object.entries({ f32: "f", f64: "d" }), ([F, float]) => ({
      ...forEach(["fma", "sqrt", "rounded.add", "rounded.mul", "rounded.div"], (name) => ({
        [`${name}.${rounding}.${F}`]: `llvm.nvvm.${name.replace("rounded.", "")}.${mode}.${float}`,
      })),
      ...forEach(integers, ([I, integer]) =>
        forEach(signs, ([sign, u]) => ({
          [`rounded.convert${sign}.${rounding}.${I}.${F}`]: `llvm.nvvm.${float}2${u}${integer}.${mode}`,
          [`rounded.convert${sign}.${rounding}.${F}.${I}`]: `llvm.nvvm.${u}${integer}2${float}.${mode}`,
        })),
      ),
    })),
  }));
}

function bodies(): Table {
  const withMask = (lines: string): string => `%mask = trunc i64 %a to i32\n${lines}`;
  const asMask = (call: string): string => `%lanes = ${call}\nzext i32 %lanes to i64`;
  return {
    barrier: "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)",
    "barrier.count": "call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %a)",
    "barrier.and": "call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 %a)",
    "barrier.or": "call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 %a)",
    "warp.barrier": withMask("call void @llvm.nvvm.bar.warp.sync(i32 %mask)"),
    "warp.active": asMask("call i32 @llvm.nvvm.activemask()"),
    "warp.ballot": withMask(asMask("call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %b)")),
    "warp.all": withMask("call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %b)"),
    "warp.any": withMask("call i1 @llvm.nvvm.vote.any.sync(i32 %mask, i1 %b)"),
    ...forEach(WORDS, (T) => ({
      [`warp.match.${T}`]: withMask(asMask(`call i32 @llvm.nvvm.match.any.sync.${T}(i32 %mask, ${T} %b)`)),
    })),
    ...forEach(Object.entries(SHUFFLES), ([name, { mode, clamp }]) => ({
      [`shuffle.${name}`]: withMask(`%outside = sub i32 32, %d
        %segment = shl i32 %outside, 8
        %control = or i32 %segment, ${clamp}
        call i32 @llvm.nvvm.shfl.sync.${mode}.i32(i32 %mask, i32 %b, i32 %c, i32 %control)`),
    })),
    "byte.permute": "call i32 @llvm.nvvm.prmt(i32 %a, i32 %b, i32 %c)",
    "approx.rcp.f32": 'call float asm "rcp.approx.f32 $0, $1;", "=f,f"(float %a) memory(none)',
    "approx.tanh": 'call float asm "tanh.approx.f32 $0, $1;", "=f,f"(float %a) memory(none)',
    printf: "call i32 @vprintf(ptr %a, ptr %b)",
    "assert.fail": "call void @__assertfail(ptr %a, ptr %b, i32 %c, ptr %d, i64 1)",
    malloc: "call ptr @malloc(i64 %a)",
    free: "call void @free(ptr %a)",
  };
}

/** LLVM has no intrinsics that round halves, and none without a named rounding. */
function conversionBodies(): Table {
  const registers: Table = { f16: "h", f32: "f", f64: "d", i32: "r", i64: "l" };
  const types: Table = { ...Object.fromEntries(FLOATS), i32: "i32", i64: "i64" };
  const kinds = Object.keys(types);
  const pairs = kinds.flatMap((to) =>
    kinds.filter((from) => (to[0] === from[0] ? to[0] === "f" && to < from : true)).map((from) => [to, from]),
  );
  const modes = [["", "rn"], ...Object.entries(ROUNDINGS).map(([rounding, mode]) => [`.${rounding}`, mode])];
  return forEach(pairs, ([to, from]) =>
    forEach(modes, ([rounding, mode]) =>
      forEach(Object.entries({ "": "s", ".unsigned": "u" }), ([sign, letter]) => {
        const instruction = `cvt.${mode}${to[0] === "i" ? "i" : ""}${`.${to}.${from}`.replace("i", letter)}`;
        const assembly = `asm "${instruction} $0, $1;", "=${registers[to]},${registers[from]}"`;
        return {
          [`rounded.convert${sign}${rounding}.${to}.${from}`]: `call ${types[to]} ${assembly}(${types[from]} %a) memory(none)`,
        };
      }),
    ),
  );
}
