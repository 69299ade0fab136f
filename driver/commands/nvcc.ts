/** `hiplet nvcc ARGS...` */
import type { Command } from "commander";
import { AS_CICC, build } from "../cli/nvcc/build.ts";

const EXAMPLES = `
The arguments are nvcc's own. The first may be the path of the nvcc to use.
A kernel that hiplet cannot compile keeps nvcc's code, and one line says why. -v also reports success.

Examples:
  hiplet nvcc -O3 -arch=sm_90 main.cu -o main
  make NVCC="hiplet nvcc"
  cmake -B build -DCMAKE_CUDA_COMPILER_LAUNCHER=hiplet`;

export function define(command: Command): void {
  command
    .usage("[path/to/nvcc] <arguments...>")
    .argument("[arguments...]")
    .addHelpText("after", EXAMPLES)
    .action(async (args: string[]) => {
      if (args.length === 0) command.help({ error: true });
      if (args.length === 1 && ["--help", "-h"].includes(args[0])) command.help();
      if (args[0] === AS_CICC) (await import("../cli/nvcc/cicc.ts")).standInForCicc(args.slice(1));
      else await build(args);
    });
}
