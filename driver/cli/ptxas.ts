/** Registers and spills, which only NVIDIA's assembler knows. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Measurements } from "../compare/verdict.ts";
import { withScratchFolder } from "./scratch-folder.ts";

/** By each kernel's name in the PTX, or else the reason why they are unknown. */
export function runPtxas(ptx: string): Record<string, Measurements> | string {
  return withScratchFolder((folder) => {
    writeFileSync(join(folder, "kernels.ptx"), ptx);
    const arch = /^\.target (\w+)/m.exec(ptx)?.[1];
    const options = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
    const { error, status, stderr } = spawnSync("ptxas", ["-v", `-arch=${arch}`, "kernels.ptx"], options);
    if (error) return "ptxas is not installed";
    return status === 0 ? parseReport(stderr) : `ptxas failed (${stderr.split("\n")[0]})`;
  });
}

/** A kernel's part of the report also covers the functions that it calls. */
function parseReport(report: string): Record<string, Measurements> {
  const kernels = report.split("Compiling entry function '").slice(1);
  return Object.fromEntries(
    kernels.map((part) => [
      part.slice(0, part.indexOf("'")),
      {
        registers: Number(/Used (\d+) registers/.exec(part)?.[1]),
        spillBytes: [...part.matchAll(/(\d+) bytes spill stores/g)].reduce((sum, [, bytes]) => sum + Number(bytes), 0),
      },
    ]),
  );
}
