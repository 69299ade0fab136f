/** All that the package exports. docs/api.md describes it. */
export { CompileError, type Diagnostic, formatDiagnostic, InternalError } from "../support/diagnostics.ts";
export { DEFAULT_STRATEGIES, STRATEGIES, type Strategies } from "../support/options.ts";
export type { Listing, Origin } from "../support/origins.ts";
export type { FieldLayout, Layout, ParameterSignature, VariableSignature } from "../support/signature.ts";
export type { Location } from "../support/source.ts";
export { ARCHITECTURES } from "../targets/targets.ts";
export {
  compare,
  type CompareOptions,
  type Comparison,
  type KernelComparison,
  type Output,
} from "./compare/compare.ts";
export type { Measurements, Row } from "./compare/verdict.ts";
export { compile, type CompileResult } from "./compile.ts";
export type { KernelDescription } from "./describe.ts";
export { type CompileOptions, OptionError, type Step } from "./options.ts";
