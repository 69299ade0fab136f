/** What clang's calls of AMDGPU's intrinsics and of ROCm's kernel library mean. */
import { commonImports } from "../../ir/text/common-imports.ts";
import { AXES, FLOATS, forEach, type Import, type Snippet, type Table } from "../../ir/text/dialect.ts";
import type { Target } from "../../support/target.ts";

/** Offsets among the hidden arguments of code objects from version 5 on. */
export const HIDDEN_ARGUMENTS = { gridSize: 0, blockSize: 12, remainder: 18, globalOffset: 40 };

/** Offsets in the dispatch packet, whose grid is counted in threads. */
const DISPATCH_PACKET = { blockSize: 4, threads: 12 };

export function amdgcnImports(target: Target): Table<Import> {
  const intrinsics = Object.entries({ ...launchImports(), ...warpImports(target), ...arithmeticImports() });
  return {
    ...commonImports(),
    ...Object.fromEntries(intrinsics.map(([name, row]) => [`llvm.amdgcn.${name}`, row])),
    __ockl_get_local_id: byAxis("thread.id", 0),
    __ockl_get_group_id: byAxis("block.id", 0),
    __ockl_get_local_size: byAxis("block.size", 1),
    __ockl_get_num_groups: byAxis("grid.size", 1),
    __ockl_lane_u32: "call i32 @hiplet.lane.id()",
  };
}

function byAxis(name: string, beyond: number): Import {
  return ([axis]) => {
    const choices = AXES.map(
      (each, index) => `%${each} = call i32 @hiplet.${name}.${each}()
        %is${index} = icmp eq i32 %a, ${index}
        %chosen${index} = select i1 %is${index}, i32 %${each}, i32 ${index === 0 ? beyond : `%chosen${index - 1}`}`,
    );
    const known = AXES[axis ?? -1];
    return `${known ? `%chosen2 = call i32 @hiplet.${name}.${known}()` : choices.join("\n")}\nzext i32 %chosen2 to i64`;
  };
}

/** A launch is always of whole blocks, from thread 0. */
function launchImports(): Table {
  return forEach(AXES, (axis, index) => {
    const blockSize = `%size = call i32 @hiplet.block.size.${axis}()`;
    const gridSize = `call i32 @hiplet.grid.size.${axis}()`;
    const short = `${blockSize}\ntrunc i32 %size to i16`;
    return {
      [`implicitarg.ptr+${HIDDEN_ARGUMENTS.gridSize + 4 * index}.i32`]: gridSize,
      [`implicitarg.ptr+${HIDDEN_ARGUMENTS.blockSize + 2 * index}.i16`]: short,
      [`implicitarg.ptr+${HIDDEN_ARGUMENTS.remainder + 2 * index}.i16`]: "freeze i16 0",
      [`implicitarg.ptr+${HIDDEN_ARGUMENTS.globalOffset + 8 * index}.i64`]: "freeze i64 0",
      [`dispatch.ptr+${DISPATCH_PACKET.blockSize + 2 * index}.i16`]: short,
      [`dispatch.ptr+${DISPATCH_PACKET.threads + 4 * index}.i32`]: `${blockSize}
        %blocks = ${gridSize}
        mul i32 %size, %blocks`,
    };
  });
}

function warpImports({ warpSize }: Target): Table<Import> {
  const active = "%active = call i64 @hiplet.warp.active()";
  const fromLane = (lane: string, value: string): Snippet => `${active}
    %lane = ${lane}
    call i32 @hiplet.shuffle.index(i64 %active, i32 ${value}, i32 %lane, i32 ${warpSize})`;
  const countBelow = (shift: number): Snippet => `%lane = call i32 @hiplet.lane.id()
    %wide = zext i32 %lane to i64
    %own = shl i64 1, %wide
    %below = add i64 %own, -1
    %shifted = lshr i64 %below, ${shift}
    %half = trunc i64 %shifted to i32
    %chosen = and i32 %half, %a
    %count = call i32 @hiplet.ctpop.i32(i32 %chosen)
    add i32 %count, %b`;
  const ballot = "call i64 @hiplet.warp.ballot(i64 %active, i1 %a)";
  return {
    "s.barrier": "call void @hiplet.barrier()",
    "wave.barrier": `${active}\ncall void @hiplet.warp.barrier(i64 %active)`,
    wavefrontsize: `freeze i32 ${warpSize}`,
    "ballot.i64": `${active}\n${ballot}`,
    "ballot.i32": `${active}\n%votes = ${ballot}\ntrunc i64 %votes to i32`,
    "mbcnt.lo": countBelow(0),
    "mbcnt.hi": countBelow(32),
    "ds.bpermute": fromLane("lshr i32 %a, 2", "%b"),
    "readlane.i32": fromLane("freeze i32 %b", "%a"),
    "readfirstlane.i32": `%lanes = call i64 @hiplet.warp.active()
      %first = call i64 @llvm.cttz.i64(i64 %lanes, i1 true)
      ${fromLane("trunc i64 %first to i32", "%a")}`,
    "s.sleep": "call void @hiplet.sleep(i32 0)",
  };
}

function arithmeticImports(): Table<Import> {
  const flushing = (variant: string): Snippet => `call float @hiplet.approx.${variant}(float %a), !hiplet.ftz !{}`;
  return {
    // Selectors above 7 give constants and signs.
    perm([, , selectors]) {
      if (selectors === undefined || selectors & 0xf8f8f8f8) return undefined;
      const nibbles = [0, 1, 2, 3].reduce(
        (packed, byte) => packed | (((selectors >> (8 * byte)) & 7) << (4 * byte)),
        0,
      );
      return `call i32 @hiplet.byte.permute(i32 %b, i32 %a, i32 ${nibbles})`;
    },
    "rcp.f32": flushing("rcp.f32"),
    "rsq.f32": flushing("rsqrt.f32"),
    "sqrt.f32": flushing("sqrt"),
    "exp2.f32": flushing("exp2"),
    "log.f32": flushing("log2"),
    ...forEach(FLOATS, ([F, T]) => ({ [`class.${F}`]: `call i1 @llvm.is.fpclass.${F}(${T} %a, i32 %b)` })),
  };
}
