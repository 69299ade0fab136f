import type { Machine } from "../cpu/machine.ts";

/**
 * JavaScript being put together. Its text holds only our own words and numbers: everything else, users' names among
 * it, is captured as a value and never spelled out.
 */
export class Script {
  private readonly captured = new Map<unknown, string>();
  private readonly helpers = new Map<string, string>();
  private readonly functions: string[] = [];

  /** The name by which the code can use `value`. */
  capture(value: unknown): string {
    if (!this.captured.has(value)) this.captured.set(value, `k${this.captured.size}`);
    return this.captured.get(value)!;
  }

  /** The name of a function with this source, which is defined once. */
  helper(source: string): string {
    if (!this.helpers.has(source)) this.helpers.set(source, `h${this.helpers.size}`);
    return this.helpers.get(source)!;
  }

  add(declaration: string): void {
    this.functions.push(declaration);
  }

  evaluate(expression: string, machine: Machine): unknown {
    const source = [
      '"use strict"; const { memory } = machine;',
      ...Array.from(this.captured.values(), (name, index) => `const ${name} = captured[${index}];`),
      ...Array.from(this.helpers, ([helper, name]) => `const ${name} = ${helper};`),
      ...this.functions,
      `return ${expression};`,
    ].join("\n");
    return new Function("machine", "captured", source)(machine, [...this.captured.keys()]);
  }
}
