/**
 * Runs the kernels of real files on the emulator, from nvcc's PTX and from hiplet's, and compares what they leave in
 * memory. Nothing says what a kernel expects, so several guesses are tried. Those count under which nvcc's code writes
 * something and has no fault.
 */
import { CompileError } from "../../driver/api.ts";
import { Cpu, type CpuOptions, LaunchError, type LoadOptions, type Program } from "../../driver/cpu-api.ts";
import type { KernelSignature } from "../../support/signature.ts";
import { type Contents, type Guess, type LaunchedBuffer, launchOnGuess, type Outcome } from "./made-up-launch.ts";

const sharedBytes = 32_768;
const GUESSES: Guess[] = [
  { shape: { grid: 2, block: 32, sharedBytes }, sizes: [37, 5, 12, 3], opaque: "floats" },
  { shape: { grid: [1, 2], block: [8, 4], sharedBytes }, sizes: [6, 7, 9, 10], opaque: "integers" },
  { shape: { grid: 1, block: 256, sharedBytes }, sizes: [16], opaque: "floats" },
  { shape: { grid: 1, block: [16, 16], sharedBytes }, sizes: [32], opaque: "integers" },
];
const RUNS_PER_KERNEL = 2;
const KERNELS_PER_FILE = 12;
const MAX_STEPS = 400_000;

interface Reading {
  View: new (buffer: ArrayBuffer) => Float32Array | Float64Array | Int16Array | Int32Array;
  margin: (expected: number) => number;
}

/** The compilers fuse different products, and their math libraries differ in the last bits. */
const relative = (expected: number): number => 2e-3 * Math.max(1, Math.abs(expected));
const EXACTLY: Reading = { View: Int32Array, margin: () => 0 };
const READINGS: Partial<Record<Contents, Reading>> = {
  floats: { View: Float32Array, margin: relative },
  doubles: { View: Float64Array, margin: relative },
  halves: { View: Int16Array, margin: () => 2 },
  bfloats: { View: Int16Array, margin: () => 2 },
};

/** Each call gives a fresh machine. */
interface Loaders {
  theirs: () => Program;
  ours: (options?: LoadOptions, cpuOptions?: CpuOptions) => Program;
}

export class ResultComparison {
  private readonly differences: string[] = [];
  private tried = 0;
  private agreed = 0;

  add(file: string, source: string, fileOptions: LoadOptions, nvccPtx: string): void {
    const load = (options?: LoadOptions, cpuOptions?: CpuOptions): Program =>
      new Cpu({ on: "emulator", print: (): void => {}, ...cpuOptions }).compile(source, { ...fileOptions, ...options });
    const loaders: Loaders = {
      theirs: () => load({ code: nvccPtx }, { maxSteps: MAX_STEPS }),
      ours: (options, cpuOptions) => load(options, { maxSteps: 20 * MAX_STEPS, checks: false, ...cpuOptions }),
    };
    let theirs: Program;
    try {
      theirs = loaders.theirs();
    } catch (thrown) {
      if (thrown instanceof CompileError) return;
      throw thrown;
    }
    const ours = loaders.ours();
    for (const kernel of ours.kernels.slice(0, KERNELS_PER_FILE)) this.addKernel(file, kernel, ours, theirs, loaders);
  }

  print(): void {
    console.log(
      `\nOf ${this.tried} kernels, ${this.agreed} give nvcc's results, and ${this.differences.length} differ.`,
    );
    for (const difference of this.differences) console.log(`  ${difference}`);
  }

  private addKernel(file: string, kernel: KernelSignature, ours: Program, theirs: Program, loaders: Loaders): void {
    this.tried++;
    let runs = 0;
    for (const guess of GUESSES) {
      const launch = (program: Program): Outcome => launchOnGuess(program, kernel, guess);
      const expected = runs < RUNS_PER_KERNEL ? launch(theirs) : [];
      if (expected instanceof LaunchError || expected.every(({ before, after }) => isSame(before, after))) continue;
      runs++;
      const difference = firstDifference(expected, launch(ours)) && explain(launch, loaders);
      if (!difference) continue;
      this.differences.push(`${file}: ${kernel.name}, in blocks of ${guess.shape.block}: ${difference}`);
      return;
    }
    if (runs > 0) this.agreed++;
  }
}

/**
 * Launches again on fresh machines, since earlier launches leave the two with other variables and other free addresses.
 * Gives the difference that remains, with its cause if another build shows that.
 */
function explain(launch: (program: Program) => Outcome, { theirs, ours }: Loaders): string | undefined {
  const expected = launch(theirs());
  if (expected instanceof LaunchError) return undefined;
  const difference = firstDifference(expected, launch(ours()));
  if (!difference) return undefined;
  const checked = launch(ours({ optimize: 0 }, { on: "ir", checks: true }));
  if (checked instanceof LaunchError) return `at -O0, ${firstDifference(expected, checked)}`;
  return firstDifference(expected, launch(ours({ contract: false })))
    ? difference
    : `${difference}, but the same if no product is fused`;
}

function firstDifference(expected: LaunchedBuffer[], found: Outcome): string | undefined {
  if (found instanceof LaunchError) return found.message.split("\n")[0];
  return expected.map((buffer, index) => differenceBetween(buffer, found[index])).find(Boolean);
}

function isSame(first: Uint8Array, second: Uint8Array): boolean {
  return Buffer.compare(first, second) === 0;
}

function differenceBetween(theirs: LaunchedBuffer, ours: LaunchedBuffer): string | undefined {
  if (isSame(theirs.after, ours.after)) return undefined;
  const { View, margin } = READINGS[theirs.contents] ?? EXACTLY;
  const [expected, found] = [theirs, ours].map(({ after }) => new View(after.buffer as ArrayBuffer));
  const isClose = (value: number, other: number): boolean =>
    Object.is(value, other) || Math.abs(value - other) <= margin(value);
  const index = expected.findIndex((value, at) => !isClose(value, found[at]));
  return index < 0 ? undefined : `${theirs.contents}[${index}] is ${found[index]}, not ${expected[index]}`;
}
