/** Runs programs in every way that hiplet can, and compares each result with the host's. */
import type { CompileOptions } from "../../driver/api.ts";
import { Gpu } from "../../driver/gpu.ts";
import { runOnGpu } from "../../driver/run-on-gpu.ts";
import { runOnCpu } from "../../driver/run.ts";
import { KernelFault } from "../../runtime/errors.ts";
import { parseLaunch } from "../../runtime/launch/file.ts";
import { STRATEGIES } from "../../support/options.ts";
import { ARCHITECTURES } from "../../targets/targets.ts";
import { HAS_CARD } from "../support/tools.ts";
import { type Buffers, type Program, runOnHost } from "./host.ts";
import { Random } from "./random.ts";
import { type Failure, type Outcome, type Search, withDeadline } from "./search.ts";
import { shrink, unmarked } from "./shrink.ts";

interface Way extends CompileOptions {
  on: "ir" | "emulator" | "gpu";
  /** Whether the run looks for races and uninitialised values, which an optimiser must not bring in. */
  checks?: boolean;
}

const PLAIN: Way = { on: "ir", optimize: 0 };
const NVIDIA = ARCHITECTURES.filter((arch) => arch.startsWith("sm_"));
const AMD = ARCHITECTURES.filter((arch) => arch.startsWith("gfx"));

/** Held open, so that its context is not made anew for each kernel. */
const card = HAS_CARD ? new Gpu({ stackBytes: 8192 }) : undefined;

/** A program that needs more at -O0 is skipped. The other ways get enough that only a fault runs out. */
const MAX_STEPS = 3_000_000;

function waysFor(random: Random): Way[] {
  const anyStrategies = () =>
    Object.fromEntries(Object.entries(STRATEGIES).map(([name, choices]) => [name, random.pick(...choices)]));
  const anyChip = () => random.pick(random.pick(...NVIDIA), random.pick(...AMD));
  const emulated = (arch: string): Way => ({
    on: "emulator",
    arch,
    checks: false,
    optimize: random.oneIn(12) ? 0 : 2,
    ...(random.oneIn(3) && anyStrategies()),
  });
  const fewRegisters = () => ({ registers: { vgprs: random.between(24, 64), sgprs: random.between(40, 64) } });
  return [
    { on: "ir", arch: anyChip(), optimize: 0, ...anyStrategies(), checks: random.oneIn(8) },
    { on: "ir", arch: anyChip(), optimize: 2, ...anyStrategies(), verify: random.oneIn(8) },
    emulated(random.pick(...NVIDIA)),
    ...AMD.map((arch) => ({ ...emulated(arch), verify: random.oneIn(16), ...(random.oneIn(4) && fewRegisters()) })),
    ...(card ? [{ on: "gpu", optimize: 2, ...(random.oneIn(3) && anyStrategies()) } as const] : []),
  ];
}

function resultOf({ source, launch }: Program, { on, checks, ...options }: Way, maxSteps: number): Buffers | Error {
  const given = [source, parseLaunch(JSON.stringify(launch)), { fileName: "kernel.hip", ...options }] as const;
  try {
    const { buffers } =
      on === "gpu" ? runOnGpu(...given) : withDeadline(300, () => runOnCpu(...given, { on, checks, maxSteps }));
    return Object.fromEntries(Array.from(buffers, ([name, words]) => [name, Array.from(words)]));
  } catch (thrown) {
    return thrown as Error;
  }
}

const isError = (result: Buffers | Error): result is Error => "message" in result;

function differenceOf(result: Buffers | Error, expected: Buffers): string | undefined {
  if (isError(result)) return `${result.name}: ${result.message}`;
  for (const [name, words] of Object.entries(expected)) {
    const index = words.findIndex((word, at) => word !== result[name][at]);
    if (index >= 0) return `'${name}'[${index}] is ${result[name][index]}, not ${words[index]}`;
  }
  return undefined;
}

function flagsOf({ verify, checks = true, optimize, registers, ...way }: Way): string {
  const flags = Object.entries(way).map(([name, value]) => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()} ${value}`);
  return [
    `-O${optimize}`,
    ...flags,
    ...(verify ? ["--verify"] : []),
    ...(checks ? [] : ["--no-checks"]),
    ...(registers ? [`# with the API's ${JSON.stringify({ registers })}`] : []),
  ].join(" ");
}

function failureOf({ source, launch }: Program, way: Way, expected: Buffers, difference: string): Failure {
  return {
    message: `${difference}\nhiplet run kernel.hip launch.json --expect expected.json ${flagsOf(way)}`,
    files: {
      "kernel.hip": source,
      "launch.json": JSON.stringify(launch),
      "expected.json": JSON.stringify({ buffers: expected }),
    },
  };
}

/** Two differences are taken for the same fault if they begin with the same words. */
const gistOf = (difference: string) => difference.split("\n")[0].replace(/'.*?'|[%$]\S+|-?\d+/g, "");

function shrunk(marked: Program, way: Way, expected: Buffers, difference: string): Failure {
  const { launch } = marked;
  const whole = { source: unmarked(marked.source), launch };
  // Asking hiplet at -O0 is far quicker than asking g++, where it is right.
  const trustsPlain = !differenceOf(resultOf(whole, PLAIN, MAX_STEPS), expected);
  const referenceFor = (program: Program) => {
    if (trustsPlain) return resultOf(program, PLAIN, MAX_STEPS);
    try {
      return runOnHost([program], 1000)[0];
    } catch {
      return undefined;
    }
  };
  let smallest = failureOf(whole, way, expected, difference);
  shrink(marked.source, (source) => {
    const program = { source, launch };
    const reference = referenceFor(program);
    if (!reference || isError(reference)) return false;
    const found = differenceOf(resultOf(program, way, 30 * MAX_STEPS), reference);
    if (!found || gistOf(found) !== gistOf(difference)) return false;
    smallest = failureOf(program, way, reference, found);
    return true;
  });
  return smallest;
}

function check(marked: Program, expected: Buffers, ways: Way[]): Outcome {
  const program = { ...marked, source: unmarked(marked.source) };
  for (const way of ways) {
    const isFirst = way === ways[0];
    const result = resultOf(program, way, isFirst ? MAX_STEPS : 30 * MAX_STEPS);
    if (isFirst && result instanceof KernelFault && result.kind === "step-limit") return "skipped";
    const difference = differenceOf(result, expected);
    if (!difference) continue;
    return {
      ...failureOf(program, way, expected, difference),
      shrink: () => shrunk(marked, way, expected, difference),
    };
  }
  return "agreed";
}

/** `generate` gives source with the marks of shrink.ts. */
export function differentialSearch(
  generate: (seed: number) => Program,
  { batch, hostMilliseconds }: { batch: number; hostMilliseconds: number },
): Search {
  return {
    batch,
    run(seeds) {
      const programs = seeds.map(generate);
      const plain = programs.map((program) => ({ ...program, source: unmarked(program.source) }));
      return runOnHost(plain, hostMilliseconds).map((expected, index) =>
        expected ? check(programs[index], expected, waysFor(new Random(~seeds[index]))) : "skipped",
      );
    },
  };
}
