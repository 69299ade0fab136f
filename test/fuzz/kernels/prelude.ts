/** What every generated kernel may use. */
import type { Random } from "../random.ts";
import { optional } from "../shrink.ts";
import { GROUP, type Unit } from "./scope.ts";

export const prelude = ({ random, threads }: Unit, blocks: number) => `#include <stdint.h>
#ifdef __HIPCC__
#include <hip/hip_fp16.h>
#define DYNAMIC_TILE(rows) extern __shared__ u32 tile[][4]
#else
#define DYNAMIC_TILE(rows) __shared__ u32 tile[rows][4]
#endif
#ifdef __CUDA_ARCH__
#define LEAVE asm volatile("exit;")
#else
#define LEAVE return
#endif
typedef _Float16 f16;
typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long long u64;
#define I (blockIdx.x * ${threads} + T)
#define FIRST_LANE (T % warpSize / ${GROUP} * ${GROUP})
${optional(`__device__ u32 heap[${blocks * threads}][4] ${alignment(random)};`)}
${optional(`__device__ float reals[${blocks * threads}][4] __attribute__((aligned(16)));`)}
${optional(`__device__ u32* slots[${blocks * threads}];`)}
${optional("__device__ u32 fold(u64 value) { return value ^ value >> 32; }")}
${optional(`template <class W> __device__ ${inlining(random)} W* either(W* p, W* q, u32 x) { return x & 1 ? p : q; }`)}
${optional(`template <class S> __device__ ${inlining(random)} S& same(S& s) { return s; }`)}
${optional(`__device__ ${inlining(random)} void meet() { __syncthreads(); }`)}
${optional("__device__ u64 lanes(u64 group) { return group << FIRST_LANE; }")}
${optional("__device__ u32 member(u32 group, u32 wanted) { return group >> wanted & 1 ? wanted : __ffs(group) - 1; }")}
${optional(`__device__ ${inlining(random)} u32 trade(u32 (*__restrict__ rows)[4], u32 other, u32 x) {
meet(); u32 before = rows[other][1]; meet(); rows[T][1] += x; meet(); u32 after = rows[other][1]; meet();
return after - before * 3; }`)}
${optional("__device__ u32 stir(u32* p, u32 x) { return p[x & 3] += x; }")}
${optional("__device__ u32 peek(u32* p, u32 x) { return p[1] - x; }")}
${optional("__device__ u32 jot(u32 x, u32 y) { u32 pad[129], at = x % 128; pad[at] = y; pad[at + 1] = x; return pad[at + y % 2]; }")}
${optional("struct Guard { u32& sum; u32 by; __device__ ~Guard() { sum = sum * 7 + by; } };")}`;

export const alignment = (random: Random) => random.pick("", "__attribute__((aligned(16)))");

export const inlining = (random: Random) => random.pick("", "__noinline__", "__noinline__", "__forceinline__");
