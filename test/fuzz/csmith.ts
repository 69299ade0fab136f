/** Csmith's programs as one-thread kernels that store their checksum. */
import { readFileSync } from "node:fs";
import { withScratchFolder } from "../../driver/cli/scratch-folder.ts";
import { runTool } from "../support/tools.ts";
import type { Program } from "./host.ts";
import { Random } from "./random.ts";
import { optional } from "./shrink.ts";

const PRELUDE = `#include <limits.h>
#include <stdint.h>
#define STATIC static __device__
#define FUNC_NAME(name) safe_##name
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#define transparent_crc(value, name, prints) *out = mix(*out, value)
static __device__ __noinline__ uint32_t mix(uint32_t sum, uint64_t value) {
  return (sum ^ value ^ (value >> 32) * 31) * 16777619 + 1;
}`;

/** Csmith's C++ is often ill-formed with the qualifiers that these leave out. */
const OPTIONS = `--lang-cpp --cpp11 --no-argc --concise --no-consts --no-volatile-pointers
  --no-const-struct-union-fields --no-vol-struct-union-fields --max-array-len-per-dim 5`;

/** The functions of Csmith's own header that the program calls. They keep arithmetic defined. */
function safeArithmeticFor(program: string): string {
  const header = readFileSync("/usr/include/csmith/safe_math.h", "utf8");
  const definitions = header.matchAll(/^STATIC \w+\s+FUNC_NAME\((\w+)\).*?^}/gms);
  return Array.from(definitions, ([text, name]) => (program.includes(`safe_${name}(`) ? optional(text) : "")).join(
    "\n",
  );
}

export function csmithProgram(seed: number): Program {
  const random = new Random(seed);
  const shape = `--seed ${seed} --max-funcs ${random.between(1, 5)} --max-block-depth ${random.between(2, 4)}`;
  // A pointer to a packed field is misaligned, which only the host forgives.
  const features = [
    random.oneIn(6) ? "--no-pointers" : "--no-packed-struct",
    random.oneIn(4) ? "--volatiles" : "--no-volatiles",
  ];
  const options = `${OPTIONS} ${shape} ${features.join(" ")}`.split(/\s+/);
  // Csmith leaves a file in its working folder.
  const program = withScratchFolder((folder) => runTool("csmith", options, undefined, folder))
    .replace('#include "csmith.h"', "")
    .replace(/^static /gm, "static __device__ ")
    .replace(/^ +(?=.*operator=)/gm, "__device__ ")
    .replaceAll("(void*)0", "nullptr")
    .replace(/int main ?\(void\)/, "__global__ void kernel(uint32_t* out)")
    .replace(/platform_main_begin.*|crc32_gentab.*|if \(print_hash_value\).*|platform_main_end.*\s*return 0;/g, "")
    .replace(/^ +(?!return)\S.*;$/gm, (statement) => `  ${optional(statement.slice(0, -1))};`);
  return {
    source: `${PRELUDE}\n${safeArithmeticFor(program)}\n${program}`,
    launch: { kernel: "kernel", grid: 1, block: [1, 1], buffers: { out: { type: "u32", data: [0] } }, args: ["out"] },
  };
}
