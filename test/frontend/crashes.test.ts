/** A bug in any part of hiplet exits with status 3, and names the pass and the function. */
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import * as codegen from "../../codegen/function.ts";
import { main } from "../../driver/cli/main.ts";
import * as sema from "../../frontend/sema/statements/asm.ts";
import { sroa } from "../../ir/passes/sroa/sroa.ts";
import { FunctionPrinter } from "../../ir/text/print-function.ts";
import { bug } from "../../support/diagnostics.ts";
import * as flow from "../../targets/amdgcn/flow/normalize.ts";
import { FunctionCompiler } from "../../targets/amdgcn/functions.ts";
import * as nvptx from "../../targets/nvptx/function.ts";
import { scratchFolder } from "../support/tools.ts";

afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

test.each([
  ["analyze", sema, "checkAsm", []],
  ["codegen", codegen, "emitFunction", []],
  ["sroa", sroa, "run", []],
  ["emit", nvptx, "emitFunction", []],
  ["emit", FunctionPrinter.prototype, "print", ["--emit", "llvm"]],
  ["legalize", flow, "normalizeFlow", ["--arch", "gfx1100"]],
  ["emit", FunctionCompiler.prototype, "compile", ["--arch", "gfx1100"]],
])("in %s (%#)", async (pass, owner, method, options) => {
  const file = join(scratchFolder({ "k.cu": 'extern "C" __global__ void guilty() { asm(""); }' }), "k.cu");
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  for (const crash of [() => bug("planted"), () => JSON.parse("planted")]) {
    vi.spyOn(owner, method).mockImplementation(crash);
    await main([file, ...options]);
    expect(process.exitCode).toBe(3);
    expect(stderr.mock.lastCall[0]).toMatch(
      new RegExp(`^hiplet: internal error: in pass '${pass}' on function 'guilty': .*planted`),
    );
  }
});
