import type { Global, IrFunction } from "../../ir/ir.ts";
import type { Target } from "../../support/target.ts";
import type { LineTable } from "./line-table.ts";
import type { SymbolNames } from "./names.ts";
import type { SystemCall } from "./system-calls.ts";

/** What the parts of a module share. Each notes here what the module's first lines must say. */
export class ModuleContext {
  readonly target: Target;
  /** Present if the output maps instructions to source lines. */
  readonly lineTable: LineTable | undefined;
  readonly marksOrigins: boolean;
  readonly systemCalls = new Set<SystemCall>();
  /** Functions that were named before their definition. */
  readonly prototypes = new Set<IrFunction>();
  readonly defined = new Set<IrFunction>();
  version = 0;
  private readonly names: SymbolNames;
  private assemblyCount = 0;

  constructor(target: Target, names: SymbolNames, lineTable: LineTable | undefined, marksOrigins = false) {
    this.target = target;
    this.names = names;
    this.lineTable = lineTable;
    this.marksOrigins = marksOrigins;
  }

  nameOf(symbol: Global | IrFunction): string {
    if (symbol.op === "function" && !this.defined.has(symbol)) this.prototypes.add(symbol);
    return this.names.get(symbol)!;
  }

  needVersion(version: number): void {
    this.version = Math.max(this.version, version);
  }

  /** A different number for each copy of an `asm` statement, for its labels. */
  nextAssemblyNumber(): number {
    return this.assemblyCount++;
  }
}
