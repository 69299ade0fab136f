/**
 * What `cicc`'s command line asks for. By then nvcc has read its options files and variables, and has reduced every
 * spelling of an option to one. An option that is not listed here may change the code's meaning, so it is refused.
 */
import { ARCHITECTURES } from "../../../targets/targets.ts";
import type { CompileOptions } from "../../options.ts";
import { Refusal } from "./refusal.ts";

const anyOf = (patterns: string): RegExp => new RegExp(`^(?:${patterns.trim().replace(/\s+/g, "|")})$`);

const TAKES_VALUE = anyOf(`
  -o -arch -maxreg -split-compile --frandom-seed --\\w+_file_name --orig_src_path_name --diag_\\w+`);

/** These concern the host's stubs, diagnostics, what is allowed, or only the speed of the code or of compiling it. */
const HARMLESS = anyOf(`
  --c\\+\\+\\d+ -m64 -tused --no-version-ident --gen_module_id_file --gnu_version=\\d+ --clang --clang_version=\\d+
  --static-host-stub --host-stub-linkage-explicit --device-hidden-visibility
  -w --promote_warnings --display_error_number --brief_diagnostics --diag_\\w+=.* --context_limit=\\d+ -inline-info
  --allow_managed --extended-lambda --relaxed_constexpr --pending_instantiations=\\d+ --unicode_source_kind=UTF-8
  -kernel-params-are-restrict -extra-device-vectorization -jump-table-density=\\d+ --Ofast-compile=\\w+ -O\\d -show-src`);

const HONOURED = anyOf("-generate-line-info -fmad=[01]");

/** hiplet's arithmetic is one of these two, whole. */
const PRECISE_MATH = ["-ftz=0", "-prec_div=1", "-prec_sqrt=1"];
const FAST_MATH = ["-ftz=1", "-prec_div=0", "-prec_sqrt=0", "-fast-math", "--gen_div_approx_ftz"];

const REASONS: [RegExp, string][] = [
  [/^--device-c$/, "hiplet does not make relocatable device code (-rdc, -dc, -dlto)"],
  [/^--debug_mode$/, "hiplet does not write the debugger's information (-G)"],
  [/^-(ftz|prec_div|prec_sqrt)=/, "hiplet has -ftz, -prec-div and -prec-sqrt only as --use_fast_math sets them"],
];

export function valueOf(args: string[], option: string): string {
  return args[args.indexOf(option) + 1];
}

/** The preprocessed source has no option of its own, and stands just before `-o`. */
export function inputIndex(args: string[]): number {
  return args.indexOf("-o") - 1;
}

export function optionsOf(args: string[]): CompileOptions {
  const fastMath = args.includes("-fast-math");
  const math = fastMath ? FAST_MATH : PRECISE_MATH;
  const input = inputIndex(args);
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    if (TAKES_VALUE.test(arg)) index++;
    else if (index !== input && !HARMLESS.test(arg) && !HONOURED.test(arg) && !math.includes(arg)) {
      const reason = REASONS.find(([pattern]) => pattern.test(arg))?.[1];
      throw new Refusal(reason ?? `hiplet does not know the option '${arg}', which nvcc gives its device compiler`);
    }
  }
  const arch = valueOf(args, "-arch").replace("compute_", "sm_");
  if (!ARCHITECTURES.includes(arch)) throw new Refusal(`hiplet does not compile for ${arch}`);
  return {
    arch,
    fileName: valueOf(args, "--orig_src_file_name"),
    fastMath,
    contract: !args.includes("-fmad=0"),
    lineInfo: args.includes("-generate-line-info"),
    maxRegisters: args.includes("-maxreg") ? Number(valueOf(args, "-maxreg")) : undefined,
  };
}
