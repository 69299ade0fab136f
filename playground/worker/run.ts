/** Runs a launch on the CPU, and gives as much of its result as a page can show. */
import { CompileError, type Diagnostic } from "../../driver/api.ts";
import {
  changedBuffers,
  type Counts,
  formatElements,
  KernelFault,
  LaunchError,
  parseLaunch,
  runOnCpu,
} from "../../driver/cpu-api.ts";
import { plainError } from "../problems.ts";
import { optionsOf, type State } from "../state.ts";

export interface BufferPreview {
  name: string;
  length: number;
  changed: boolean;
  /** The first elements, each with what it was before the launch. */
  elements: { value: string; before: string }[];
}

export interface Run {
  stdout: string;
  /** While it runs. */
  progress?: { blocksDone: number; blocks: number; instructions: number };
  /** Once it has run. */
  result?: { buffers: BufferPreview[]; counts: Counts };
  /** A fault in the kernel, or an error in the source or the launch. */
  failure?: Diagnostic;
}

const ELEMENTS_SHOWN = 1024;
const CHARACTERS_SHOWN = 50_000;
const REPORT_MILLISECONDS = 200;

export function run(state: State, report: (run: Run) => void): Run {
  let stdout = "";
  const print = (text: string): void => {
    if (stdout.length > CHARACTERS_SHOWN) return;
    stdout += text;
    if (stdout.length > CHARACTERS_SHOWN)
      stdout = `${stdout.slice(0, CHARACTERS_SHOWN)}\n… and more, which is not shown`;
  };
  let nextReport = 0;
  const onProgress = (blocksDone: number, blocks: number, instructions: number): void => {
    if (performance.now() < nextReport) return;
    nextReport = performance.now() + REPORT_MILLISECONDS;
    report({ stdout, progress: { blocksDone, blocks, instructions } });
  };

  try {
    const launch = parseLaunch(state.launch ?? "");
    const result = runOnCpu(state.source, launch, { ...optionsOf(state), emit: "asm" }, { print, onProgress });
    const changed = changedBuffers(result, launch);
    const buffers = Array.from(result.buffers, ([name, array]): BufferPreview => {
      const [values, befores] = [array, launch.buffers.get(name)!.data].map((each) =>
        formatElements(each.subarray(0, ELEMENTS_SHOWN)),
      );
      const elements = values.map((value, index) => ({ value, before: befores[index] }));
      return { name, length: array.length, changed: changed.has(name), elements };
    });
    return { stdout, result: { buffers, counts: result.counts } };
  } catch (thrown) {
    return { stdout, failure: diagnosticOf(thrown) };
  }
}

function diagnosticOf(thrown: unknown): Diagnostic {
  if (thrown instanceof KernelFault) return thrown.diagnostic;
  if (thrown instanceof CompileError) return thrown.diagnostics.find(({ severity }) => severity === "error")!;
  if (thrown instanceof LaunchError) return plainError(thrown.message);
  throw thrown;
}
