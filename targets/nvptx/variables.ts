/** Module-level variables and their initialisers. */
import type { Global, Initializer } from "../../ir/ir.ts";
import { alignUp } from "../../support/arithmetic.ts";
import type { ModuleContext } from "./context.ts";
import { isSeenByHost } from "./names.ts";
import { VERSION_FOR } from "./version.ts";

type Relocation = Initializer["relocations"][number];

const POINTER_BYTES = 8;
const ELEMENTS_PER_LINE = 16;
/** All dynamic shared arrays start at one address, and programs count on its suiting any type. */
const DYNAMIC_SHARED_ALIGN = 16;

export function emitVariables(globals: readonly Global[], context: ModuleContext): string[] {
  const { order, cyclic } = orderByDependency(globals);
  return [
    ...Array.from(cyclic, (global) => `.extern ${declarator(global, context)};`),
    ...order.map((global) => {
      if (global.linkage === "dynamic") {
        const align = Math.max(global.align, DYNAMIC_SHARED_ALIGN);
        return `.extern .shared .align ${align} .b8 ${context.nameOf(global)}[];`;
      }
      // Only a visible variable can be declared ahead of its definition.
      const visibility = isSeenByHost(global) || cyclic.has(global) ? ".visible " : "";
      return `${visibility}${declarator(global, context)}${initializerOf(global, context)};`;
    }),
  ];
}

/** PTX wants a variable declared before its address is used. Those in `cyclic` are used before their definition. */
function orderByDependency(globals: readonly Global[]): { order: Global[]; cyclic: Set<Global> } {
  const done = new Set<Global>();
  const entered = new Set<Global>();
  const cyclic = new Set<Global>();
  const stack = globals.toReversed();
  for (let global = stack.at(-1); global; global = stack.at(-1)) {
    if (entered.has(global)) {
      done.add(stack.pop()!);
      continue;
    }
    entered.add(global);
    for (const { target } of relocationsOf(global).toReversed()) {
      if (target.op === "function" || done.has(target)) continue;
      if (entered.has(target)) cyclic.add(target);
      else stack.push(target);
    }
  }
  return { order: [...done], cyclic };
}

function relocationsOf({ initializer }: Global): Relocation[] {
  return initializer?.relocations ?? [];
}

/** A variable that holds addresses is an array of them where its layout allows, and otherwise of bytes. */
function isArrayOfWords(global: Global): boolean {
  const relocations = relocationsOf(global);
  const fits = (bytes: number): boolean => bytes % POINTER_BYTES === 0;
  return relocations.length > 0 && fits(global.size) && relocations.every(({ offset }) => fits(offset));
}

function declarator(global: Global, context: ModuleContext): string {
  const space = global.type.space === "constant" ? "const" : global.type.space;
  const attribute = global.managed ? " .attribute(.managed)" : "";
  const [type, size] = isArrayOfWords(global) ? ["u64", POINTER_BYTES] : ["u8", 1];
  const length = Math.max(global.size / size, 1);
  return `.${space}${attribute} .align ${Math.max(global.align, size)} .${type} ${context.nameOf(global)}[${length}]`;
}

function initializerOf(global: Global, context: ModuleContext): string {
  if (!global.initializer) return "";
  const { bytes, relocations } = global.initializer;
  // What is left out is zero.
  const end = Math.max(bytes.findLastIndex(Boolean) + 1, (relocations.at(-1)?.offset ?? -Infinity) + POINTER_BYTES);
  if (end === 0) return "";
  const padded = new Uint8Array(alignUp(end, POINTER_BYTES));
  padded.set(bytes.subarray(0, end));

  let elements: (number | bigint | string)[];
  if (isArrayOfWords(global)) {
    elements = Array.from(new BigUint64Array(padded.buffer));
    for (const each of relocations) elements[each.offset / POINTER_BYTES] = addressOf(each, context);
  } else {
    elements = Array.from(padded.subarray(0, end));
    for (const each of relocations) {
      context.needVersion(VERSION_FOR.maskedInitializer);
      for (let byte = 0; byte < POINTER_BYTES; byte++) {
        elements[each.offset + byte] = `0xFF${"00".repeat(byte)}(${addressOf(each, context)})`;
      }
    }
  }

  if (elements.length <= ELEMENTS_PER_LINE) return ` = {${elements.join(", ")}}`;
  const lines: string[] = [];
  for (let start = 0; start < elements.length; start += ELEMENTS_PER_LINE) {
    lines.push(elements.slice(start, start + ELEMENTS_PER_LINE).join(", "));
  }
  return ` = {\n  ${lines.join(",\n  ")}\n}`;
}

function addressOf({ target, addend }: Relocation, context: ModuleContext): string {
  const name = context.nameOf(target);
  return (target.op === "function" ? name : `generic(${name})`) + (addend === 0 ? "" : `+${addend}`);
}
