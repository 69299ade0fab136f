/** How LLVM's AMDGPU back end spells what the IR says. */
import { commonBodies, commonNative } from "../../ir/text/common-intrinsics.ts";
import { AXES, type Dialect, forEach, type Table, WORDS } from "../../ir/text/dialect.ts";
import { spellType } from "../../ir/text/spelling.ts";
import { POINTER } from "../../ir/types.ts";
import type { Target } from "../../support/target.ts";
import { amdgcnImports, HIDDEN_ARGUMENTS } from "./llvm-imports.ts";
import { PRINTF_SUPPORT } from "./llvm-printf.ts";
import { roundingBodies, roundingSupport } from "./llvm-rounding.ts";

export function amdgcnDialect(target: Target): Dialect {
  return {
    target,
    kernelConvention: "amdgpu_kernel",
    inPlaceAttribute: "byref",
    launchBounds: {
      maxThreads: ["amdgpu-flat-work-group-size", "1,"],
      minBlocks: ["amdgpu-waves-per-eu", ""],
      maxRegisters: ["amdgpu-num-vgpr", ""],
    },
    scopes: { block: "workgroup", device: "agent", system: "" },
    nullIsAddressZero: true,
    needsDetours: false,
    native: {
      ...commonNative(),
      ...forEach(AXES, (axis) => ({
        [`thread.id.${axis}`]: `llvm.amdgcn.workitem.id.${axis}`,
        [`block.id.${axis}`]: `llvm.amdgcn.workgroup.id.${axis}`,
      })),
      "approx.rcp.f64": "llvm.amdgcn.rcp.f64",
      "approx.rsqrt.f64": "llvm.amdgcn.rsq.f64",
      "is.shared": "llvm.amdgcn.is.shared",
      "is.private": "llvm.amdgcn.is.private",
      clock: "llvm.readcyclecounter",
    },
    bodies: {
      ...commonBodies(),
      ...blockBodies(target),
      ...warpBodies(target),
      ...arithmeticBodies(),
      ...roundingBodies(),
      ...runtimeBodies(target),
    },
    support: {
      ...roundingSupport(),
      ...PRINTF_SUPPORT,
      "hiplet.votes": "@hiplet.votes = internal addrspace(3) global i32 undef, align 4",
      __ockl_dm_alloc: "declare i64 @__ockl_dm_alloc(i64)",
      __ockl_dm_dealloc: "declare void @__ockl_dm_dealloc(i64)",
    },
    imports: amdgcnImports(target),
  };
}

function fenced(scope: string, barrier: string): string {
  return `fence syncscope("${scope}") release\ncall void @${barrier}()\nfence syncscope("${scope}") acquire`;
}

function blockBodies(target: Target): Table {
  const constant = spellType(POINTER.constant, target);
  const hidden = (offset: number, T: string): string => `%hidden = call ${constant} @llvm.amdgcn.implicitarg.ptr()
    %field = getelementptr i8, ${constant} %hidden, i64 ${offset}
    ${T === "i16" ? "%size = " : ""}load ${T}, ${constant} %field, !invariant.load !{}`;
  return {
    ...forEach(AXES, (axis, index) => ({
      [`grid.size.${axis}`]: hidden(HIDDEN_ARGUMENTS.gridSize + 4 * index, "i32"),
      [`block.size.${axis}`]: `${hidden(HIDDEN_ARGUMENTS.blockSize + 2 * index, "i16")}\nzext i16 %size to i32`,
    })),
    barrier: fenced("workgroup", "llvm.amdgcn.s.barrier"),
    // The first barrier lets every thread finish reading the last count.
    "barrier.count": `call void @hiplet.barrier()
      store atomic i32 0, ptr addrspace(3) @hiplet.votes syncscope("workgroup") monotonic, align 4
      call void @hiplet.barrier()
      %vote = zext i1 %a to i32
      %earlier = atomicrmw add ptr addrspace(3) @hiplet.votes, i32 %vote syncscope("workgroup") monotonic
      call void @hiplet.barrier()
      load i32, ptr addrspace(3) @hiplet.votes`,
    "barrier.or": "%count = call i32 @hiplet.barrier.count(i1 %a)\nicmp ne i32 %count, 0",
    "barrier.and": "%against = xor i1 %a, true\n%any = call i1 @hiplet.barrier.or(i1 %against)\nxor i1 %any, true",
  };
}

function warpBodies({ warpSize }: Target): Table {
  // A lane whose source lies outside its group of `%d` lanes keeps its own value.
  const shuffle = (source: string, isInside: string): string => `%lane = call i32 @hiplet.lane.id()
    %last = add i32 %d, -1
    %place = and i32 %lane, %last
    %first = sub i32 %lane, %place
    %end = add i32 %first, %d
    %by = and i32 %c, ${warpSize - 1}
    %wrapped = and i32 %c, %last
    %source = ${source}
    %inside = ${isInside}
    %chosen = select i1 %inside, i32 %source, i32 %lane
    %address = shl i32 %chosen, 2
    call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %b)`;
  const beforeEnd = "icmp slt i32 %source, %end";
  return {
    "lane.id":
      warpSize === 32
        ? "call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)"
        : "%low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)\ncall i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)",
    "warp.barrier": fenced("wavefront", "llvm.amdgcn.wave.barrier"),
    "warp.active": "call i64 @llvm.amdgcn.ballot.i64(i1 true)",
    "warp.ballot": "%votes = call i64 @llvm.amdgcn.ballot.i64(i1 %b)\nand i64 %votes, %a",
    "warp.any": "%votes = call i64 @hiplet.warp.ballot(i64 %a, i1 %b)\nicmp ne i64 %votes, 0",
    "warp.all": "%against = xor i1 %b, true\n%any = call i1 @hiplet.warp.any(i64 %a, i1 %against)\nxor i1 %any, true",
    ...forEach(WORDS, (T) => ({
      [`warp.match.${T}`]: `entry:
        %active = call i64 @hiplet.warp.ballot(i64 %a, i1 true)
        br label %compare
        compare:
        %lane = phi i32 [ 0, %entry ], [ %next, %compare ]
        %found = phi i64 [ 0, %entry ], [ %more, %compare ]
        %read = call ${T} @llvm.amdgcn.readlane.${T}(${T} %b, i32 %lane)
        %theirs = freeze ${T} %read
        %same = icmp eq ${T} %theirs, %b
        %one = zext i1 %same to i64
        %place = zext i32 %lane to i64
        %bit = shl i64 %one, %place
        %more = or i64 %found, %bit
        %next = add i32 %lane, 1
        %again = icmp ult i32 %next, ${warpSize}
        br i1 %again, label %compare, label %done
        done:
        and i64 %more, %active`,
    })),
    "shuffle.index": shuffle("add i32 %first, %wrapped", beforeEnd),
    "shuffle.up": shuffle("sub i32 %lane, %by", "icmp sge i32 %source, %first"),
    "shuffle.down": shuffle("add i32 %lane, %by", beforeEnd),
    "shuffle.xor": shuffle("xor i32 %lane, %by", beforeEnd),
  };
}

function arithmeticBodies(): Table {
  const approximate = (name: string): string => `call afn float @llvm.${name}.f32(float %a)`;
  const highHalf = (bits: number, extend: string): string => `%x = ${extend} i${bits} %a to i${2 * bits}
    %y = ${extend} i${bits} %b to i${2 * bits}
    %product = mul i${2 * bits} %x, %y
    %high = lshr i${2 * bits} %product, ${bits}
    trunc i${2 * bits} %high to i${bits}`;
  return {
    ...forEach([32, 64], (bits) => ({
      [`smulhi.i${bits}`]: highHalf(bits, "sext"),
      [`umulhi.i${bits}`]: highHalf(bits, "zext"),
    })),
    // The hardware's selectors are bytes, where CUDA's are half that.
    "byte.permute": `%short = trunc i32 %c to i16
      %nibbles = bitcast i16 %short to <4 x i4>
      %bytes = zext <4 x i4> %nibbles to <4 x i8>
      %selectors = bitcast <4 x i8> %bytes to i32
      call i32 @llvm.amdgcn.perm(i32 %b, i32 %a, i32 %selectors)`,
    ...forEach(["exp2", "log2", "sin", "cos"], (name) => ({ [`approx.${name}`]: approximate(name) })),
    "approx.tanh": `%scaled = fmul float %a, 0x4007154760000000
      %power = call float @hiplet.approx.exp2(float %scaled)
      %sum = fadd float %power, 1.0
      %share = call float @hiplet.approx.div(float 2.0, float %sum)
      %far = fsub float 1.0, %share
      %size = call float @llvm.fabs.f32(float %a)
      %isSmall = fcmp olt float %size, 0.015625
      select i1 %isSmall, float %a, float %far`,
    // A stated error, unlike `afn`, keeps denormals.
    "approx.sqrt": "call float @llvm.sqrt.f32(float %a), !fpmath !{float 1.0}",
    "approx.div": "fdiv float %a, %b, !fpmath !{float 2.5}",
    "approx.rcp.f32": "fdiv float 1.0, %a, !fpmath !{float 1.0}",
    "approx.rsqrt.f32": `%root = call contract float @llvm.sqrt.f32(float %a), !fpmath !{float 1.0}
      fdiv contract float 1.0, %root, !fpmath !{float 1.0}`,
  };
}

function runtimeBodies(target: Target): Table {
  const ptr = spellType(POINTER.generic, target);
  return {
    "is.global": `%shared = call i1 @llvm.amdgcn.is.shared(${ptr} %a)
      %private = call i1 @llvm.amdgcn.is.private(${ptr} %a)
      %either = or i1 %shared, %private
      xor i1 %either, true`,
    sleep: "call void @llvm.amdgcn.s.sleep(i32 1)",
    printf: `call i32 @hiplet.print(${ptr} %a, ${ptr} %b)`,
    "assert.fail": "call void @llvm.trap()",
    malloc: `%address = call i64 @__ockl_dm_alloc(i64 %a)\ninttoptr i64 %address to ${ptr}`,
    free: `%address = ptrtoint ${ptr} %a to i64\ncall void @__ockl_dm_dealloc(i64 %address)`,
  };
}
