/** The kernels that the benchmarks of kernel time and of kernel code go through. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ROOT } from "../scripts/bundle.ts";

export interface BenchKernel {
  name: string;
  path: string;
  /** Goes before the file's text, under both compilers. */
  prelude: string;
  source: string;
  /** The launch to time, and one of the same shape that is small enough for the CPU. */
  launchPath: string;
  smallLaunchPath: string;
}

const FOLDER = join(ROOT, "bench/kernels");
const WITHOUT_BOUNDS = "#undef __launch_bounds__\n#define __launch_bounds__(...)\n";
const UNBOUNDED = ", no bounds";

/** Those of bench/kernels by default. An `abi-*` kernel with `__launch_bounds__` comes a second time, without. */
export function benchKernels(paths: string[]): BenchKernel[] {
  const bundled = readdirSync(FOLDER).filter((name) => /\.(hip|cu)$/.test(name));
  return (paths.length > 0 ? paths : bundled.map((name) => join(FOLDER, name))).flatMap((path) => {
    const [name, text] = [basename(path).replace(/\.\w+$/, ""), readFileSync(path, "utf8")];
    const [launchPath, smallLaunchPath] = ["", "small"].map((at) => join(dirname(path), at, `${name}.launch.json`));
    const kernel = { name, path, prelude: "", source: text, launchPath, smallLaunchPath };
    if (!name.startsWith("abi-") || !text.includes("__launch_bounds__")) return kernel;
    return [kernel, { ...kernel, name: name + UNBOUNDED, prelude: WITHOUT_BOUNDS, source: WITHOUT_BOUNDS + text }];
  });
}

/** The rows that each mean is taken over, by its label. */
export function sortsOf<Row extends { name: string }>(rows: Row[]): [string, Row[]][] {
  const sortOf = ({ name }: Row): string => {
    if (name.endsWith(UNBOUNDED)) return `abi-*${UNBOUNDED}`;
    return name.startsWith("abi-") ? "abi-*" : "ordinary";
  };
  return [...new Set(rows.map(sortOf))].map((sort) => [`mean, ${sort}`, rows.filter((row) => sortOf(row) === sort)]);
}
