/** Runs a few lines of assembly as a kernel. LLVM assembles them, so hiplet's encoder takes no part. */
import type { CpuOptions } from "../../driver/cpu.ts";
import { chipNamed } from "../../targets/amdgcn/isa/chips.ts";
import { assembleAndLink } from "../amdgcn-isa/llvm.ts";
import { run } from "../support/run.ts";

export interface Setting extends CpuOptions {
  threads?: number;
  blocks?: number;
  /** The buffer's contents. */
  words?: number[];
  /** Directives, without `.amdhsa_`. */
  descriptor?: Record<string, number>;
}

function fileOf(arch: string, lines: string[], more: Record<string, number>): string {
  const descriptor = {
    user_sgpr_kernarg_segment_ptr: 1,
    next_free_vgpr: 16,
    next_free_sgpr: 18,
    float_denorm_mode_32: 3,
    group_segment_fixed_size: 256,
    private_segment_fixed_size: 16,
    enable_private_segment: 1,
    ...(arch === "gfx942" ? { accum_offset: 16 } : { wavefront_size32: 1, user_sgpr_count: 15 }),
    ...more,
  };
  return `.text
    .globl k
    .p2align 8
    .type k,@function
    k:
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_waitcnt lgkmcnt(0)
    v_lshlrev_b32 v15, 2, v0
    ${lines.join("\n")}
    s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel k
    ${Object.entries(descriptor)
      .map(([name, value]) => `.amdhsa_${name} ${value}`)
      .join("\n")}
    .end_amdhsa_kernel
    .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: k, .symbol: k.kd, .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer }],
      .kernarg_segment_size: 8, .kernarg_segment_align: 8, .max_flat_workgroup_size: 1024, .wavefront_size: 64,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 0, .vgpr_count: 0 }
...
    .end_amdgpu_metadata`;
}

/** Lines are parted by `;`. They find the buffer's address in s[4:5], and four times the thread's index in v15. */
export function runAssembly(arch: string, text: string, setting: Setting = {}) {
  const { threads = 1, blocks = 1, words = Array(128).fill(0), descriptor = {}, ...cpu } = setting;
  const code = assembleAndLink(chipNamed(arch), fileOf(arch, text.split(";"), descriptor));
  const launch = {
    kernel: "k",
    grid: [blocks],
    block: [threads],
    buffers: { x: { type: "u32", data: words } },
    args: ["x"],
  };
  const { buffers, counts } = run('extern "C" __global__ void k(unsigned* x) {}', launch, { arch, code }, cpu);
  return { words: buffers.x as number[], counts };
}
