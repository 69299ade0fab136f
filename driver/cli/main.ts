/** The `hiplet` command: picks a subcommand, loads that one alone, and turns what it throws into an exit status. */
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { KernelFault, LaunchError } from "../../runtime/errors.ts";
import { CompileError } from "../../support/diagnostics.ts";
import { OptionError } from "../options.ts";
import { printDiagnostics } from "./io.ts";
import { translateSpellings } from "./spellings.ts";

interface Subcommand {
  summary: string;
  /** Its arguments are another program's, and reach it as they are. */
  isVerbatim?: boolean;
  /** `define` adds the arguments, the options and the action. */
  load(): Promise<{ define(command: Command): void }>;
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  compile: { summary: "Compile the device code of CUDA and HIP files.", load: () => import("../commands/compile.ts") },
  run: { summary: "Run a kernel on the CPU or on a GPU.", load: () => import("../commands/run.ts") },
  compare: { summary: "Set the ABI strategies side by side.", load: () => import("../commands/compare.ts") },
  opt: { summary: "Run chosen passes on LLVM IR.", load: () => import("../commands/opt.ts") },
  nvcc: {
    summary: "Run nvcc's build, with hiplet's kernels.",
    isVerbatim: true,
    load: () => import("../commands/nvcc.ts"),
  },
  playground: { summary: "Try all of this in a browser.", load: () => import("../commands/playground.ts") },
};

const EXIT = { badInput: 1, badUsage: 2, bug: 3 };

export async function main(args: string[]): Promise<void> {
  try {
    await dispatch(args);
  } catch (thrown) {
    process.exitCode = reportFailure(thrown);
  }
}

async function dispatch(args: string[]): Promise<void> {
  // A compiler launcher is given the compiler's path first.
  if (args[0]?.endsWith("/nvcc")) return dispatch(["nvcc", ...args]);
  const isNamed = Object.hasOwn(SUBCOMMANDS, args[0]);
  const { summary, isVerbatim, load } = SUBCOMMANDS[isNamed ? args[0] : "compile"];
  const command = new Command(isNamed ? `hiplet ${args[0]}` : "hiplet")
    .description(summary)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(`hiplet: ${text}`) });
  if (!isNamed) command.version(manifest.version).addHelpText("after", listSubcommands);
  (await load()).define(command);
  if (args.length === 0) command.help({ error: true });
  const rest = args.slice(isNamed ? 1 : 0);
  await command.parseAsync(isVerbatim ? ["--", ...rest] : translateSpellings(rest), { from: "user" });
}

function listSubcommands(): string {
  const rows = Object.entries(SUBCOMMANDS).map(([name, { summary }]) => `  hiplet ${name.padEnd(12)}${summary}`);
  return ["\nCommands, each with its own --help:", ...rows].join("\n");
}

function reportFailure(thrown: unknown): number {
  // Commander has printed its message, or the help that was asked for.
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : EXIT.badUsage;
  if (thrown instanceof CompileError) {
    printDiagnostics(thrown.diagnostics);
    return EXIT.badInput;
  }
  if (thrown instanceof LaunchError) {
    process.stderr.write(`${thrown instanceof KernelFault ? "" : "hiplet: error: "}${thrown.message}\n`);
    return EXIT.badInput;
  }
  if (thrown instanceof OptionError) {
    process.stderr.write(`hiplet: error: ${thrown.message}\n`);
    return EXIT.badUsage;
  }
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const { stack } = error.cause instanceof Error ? error.cause : error;
  process.stderr.write(
    `hiplet: internal error: ${error.message}\nThis is a bug in hiplet. Please report it.\n${stack}\n`,
  );
  return EXIT.bug;
}
