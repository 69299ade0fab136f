import { LOWERING } from "../../ir/passes/lowering/phases.ts";
import { emitPtx, type PtxOptions } from "../../targets/nvptx/emit.ts";
import { type IrOptions, runIr } from "../support/ir.ts";

/** The PTX for IR text, by default for the oldest chip, and what was said about it. */
export function ptxOf(text: string, { lineInfo, ...options }: IrOptions & PtxOptions = {}) {
  const { module, target, diagnostics } = runIr(text, LOWERING, { arch: "sm_75", optimize: 0, ...options });
  const ptx = emitPtx(module, target, diagnostics, { lineInfo });
  return { ptx, messages: diagnostics.list.map(({ severity, message }) => `${severity}: ${message}`) };
}
