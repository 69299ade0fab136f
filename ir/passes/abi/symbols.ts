import type { Module } from "../../ir.ts";

/** Names the functions and variables that passes add to a module. */
export class SymbolTable {
  private readonly module: Module;
  /** Each symbol in use, with the number of times that it has been asked for. */
  private taken: Map<string, number> | undefined;

  constructor(module: Module) {
    this.module = module;
  }

  /** Joins the words with `$`, which every assembler accepts, and adds a number if that symbol exists. */
  derive(...words: string[]): string {
    const { functions, globals } = this.module;
    const taken = (this.taken ??= new Map([...functions, ...globals].map(({ symbol }) => [symbol, 1])));
    const stem = words.map((word) => word.replaceAll(/[^\w$]/g, "_")).join("$");
    let symbol = stem;
    for (let count = taken.get(stem) ?? 0; taken.has(symbol); taken.set(stem, count)) symbol = `${stem}$${++count}`;
    taken.set(symbol, 1);
    return symbol;
  }
}
