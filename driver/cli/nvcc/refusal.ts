import { CompileError } from "../../../support/diagnostics.ts";
import { OptionError } from "../../options.ts";

/** Why a whole file keeps nvcc's code. */
export class Refusal extends Error {}

/** In one line. Even a bug in hiplet need not stop the build, since nvcc's code is at hand. */
export function reasonFor(thrown: unknown): string {
  if (thrown instanceof Refusal || thrown instanceof OptionError) return thrown.message;
  if (!(thrown instanceof CompileError)) return `a bug in hiplet (${String(thrown).split("\n")[0]})`;
  const { location, message } = thrown.diagnostics.find(({ severity }) => severity === "error")!;
  return location ? `${location.file}:${location.line}: ${message}` : message;
}
