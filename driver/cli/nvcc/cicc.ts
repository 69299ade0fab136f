/**
 * The stand-in for `cicc`. The real one runs first: it reports the errors, writes the stubs that host code launches
 * through, and leaves PTX for whatever hiplet does not replace.
 */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeOutput } from "../io.ts";
import { type Build, endLike } from "./build.ts";
import { inputIndex, optionsOf, valueOf } from "./cicc-options.ts";
import { keepingLaunchable } from "./launchable.ts";
import { kernelsOf, readPtx } from "./ptx-text.ts";
import { reasonFor, Refusal } from "./refusal.ts";
import { replaceKernels } from "./replace.ts";
import { kernelNamesOf } from "./stub.ts";
import { userCodeOf, withAbsolutePaths } from "./user-code.ts";

export function standInForCicc(args: string[]): void {
  const build: Build = JSON.parse(process.env.HIPLET_BUILD!);
  const scratch = join(build.folder, String(process.pid));
  // For -ptx nvcc has no use for a stub, but it is what names the kernels.
  const extra = args.includes("--stub_file_name")
    ? []
    : ["stub", "gen_c", "gen_device"].flatMap((kind) => [`--${kind}_file_name`, `${scratch}.${kind}`]);
  // What goes to a stream cannot be read back.
  const output = valueOf(args, "-o");
  const isStream = output === "-" || output.startsWith("/dev/");
  const all = [...extra, ...(isStream ? args.with(args.indexOf("-o") + 1, `${scratch}.ptx`) : args)];
  const ending = spawnSync("cicc", all, { env: { ...process.env, PATH: build.path }, stdio: "inherit" });
  if (ending.error) throw ending.error;
  if (ending.status !== 0) return endLike(ending);

  const say = (message: string): void => sayOnce(`hiplet: ${valueOf(args, "--orig_src_file_name")}: ${message}`, build);
  try {
    rewriteOutput(all, build, say);
  } catch (thrown) {
    say(`kept nvcc's code: ${reasonFor(thrown)}`);
  }
  if (isStream) writeOutput(output, readFileSync(`${scratch}.ptx`));
}

function rewriteOutput(args: string[], { isVerbose, maxRegisters }: Build, say: (message: string) => void): void {
  const output = valueOf(args, "-o");
  const original = existsSync(output) ? readFileSync(output, "utf8") : "";
  if (!/^\.version /m.test(original)) throw new Refusal("the output is not PTX");
  const statements = readPtx(original);
  const names = kernelNamesOf(readFileSync(valueOf(args, "--stub_file_name"), "utf8"), kernelsOf(statements));
  if (names.size === 0) return;

  const options = optionsOf(args);
  options.maxRegisters = maxRegisters ?? options.maxRegisters;
  const userCode = userCodeOf(readFileSync(args[inputIndex(args)], "utf8"));
  // As in nvcc's own line information, so that a profiler finds the source from any folder.
  const source = options.lineInfo ? withAbsolutePaths(userCode) : userCode;
  const moduleId = readFileSync(valueOf(args, "--module_id_file_name"), "utf8").trim();
  const { ptx, kept } = replaceKernels({ statements, names, moduleId, source }, options);
  if (kept.size < names.size) writeFileSync(output, keepingLaunchable(ptx, original));

  if (kept.size > 0) {
    const [[symbol, reason]] = kept;
    const name = names.get(symbol)!.replace(/<.*/, "");
    say(`kept nvcc's code for ${kept.size} of ${names.size} kernels; '${name}': ${reason}`);
  }
  if (isVerbose) say(`compiled ${names.size - kept.size} of ${names.size} kernels for ${options.arch}`);
}

/** A file is compiled once for each architecture, by a process of its own, and mostly with the same outcome. */
function sayOnce(line: string, { folder }: Build): void {
  const marker = join(folder, createHash("sha1").update(line).digest("hex"));
  if (existsSync(marker)) return;
  writeFileSync(marker, "");
  process.stderr.write(`${line}\n`);
}
