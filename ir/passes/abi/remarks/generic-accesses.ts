/** Says why each access that is still generic is so, and what would make it specific. */
import { CallGraph } from "../../../analysis/call-graph.ts";
import { type Instruction, instructionsOf, type IrFunction, isInstruction, type Value } from "../../../ir.ts";
import { POINTER } from "../../../types.ts";
import type { PassContext } from "../../pass.ts";
import { ALL_SPACES, confusesNull, listSpaces, soleSpace, type SpaceSet } from "../analysis/space-sets.ts";
import { calledInstances, type Instance, SpaceAnalysis, spacesIn } from "../analysis/spaces.ts";
import { nameOf, onLine } from "./wording.ts";

/** How far back the source of a pointer is looked for. */
const MAX_STEPS = 256;

export function explainGenericAccesses(context: PassContext): void {
  const graph = new CallGraph(context.module);
  const { roots, publishers } = new SpaceAnalysis(context, graph);
  const publisherFor = new Map<IrFunction, Instruction>();
  for (const root of roots) {
    const reached = graph.reachableFrom(root.fn);
    const publisher = reached.map((fn) => publishers.get(fn)).find((instruction) => instruction !== undefined);
    if (publisher) for (const fn of reached) publisherFor.set(fn, publisher);
  }
  for (const instance of calledInstances(roots)) {
    for (const access of instructionsOf(instance.fn)) {
      if (access.row.group !== "memory") continue;
      const pointers = access.operands.slice(0, access.op === "memcpy" ? 2 : 1);
      const pointer = pointers.find(({ type }) => type === POINTER.generic);
      if (!pointer) continue;
      const reason = explain(pointer, instance, publisherFor.get(instance.fn), context);
      context.remark?.(access.position, `this ${nounFor(access)} is generic: ${reason}`);
    }
  }
}

function nounFor({ op }: Instruction): string {
  return op === "load" || op === "store" ? op : op === "memcpy" || op === "memset" ? "copy" : "atomic";
}

function explain(pointer: Value, instance: Instance, publisher: Instruction | undefined, context: PassContext): string {
  const sole = soleSpace(spacesIn(instance, pointer));
  if (sole) return `${sole} memory has no such instruction; move the variable to global or shared memory`;
  const source = whereSpaceIsLost(pointer, instance);
  const set = spacesIn(instance, source) & ALL_SPACES;
  if (context.options.coerce === "none" && set === ALL_SPACES) {
    return "--coerce none assumes nothing about pointers from the host; --coerce frontend knows that they are global";
  }
  if (listSpaces(set).length === 1 && confusesNull(spacesIn(instance, source))) {
    return "its pointer may be null, or may stand a byte before its array, which looks the same; use a flag in place of null";
  }
  const memory = `${nameOfSpaces(set)} memory`;
  const where = isInstruction(source) ? onLine(source, context) : "";
  switch (source.op) {
    case "parameter": {
      const name = nameOf(source, "a parameter");
      return instance.isRoot
        ? `${name} may point into ${memory}, and the function is called through a pointer; a direct call would get a clone`
        : `a caller's pointer for ${name} may be into ${memory}; a call for each space would get a clone for each`;
    }
    case "asm":
      return `its pointer comes from inline assembly${where}; compute the address in C++ to keep its space known`;
    case "load":
    case "inttoptr": {
      const origin = source.op === "load" ? "loaded from memory" : "made from an integer";
      const cause = publisher ? `, as an address that is not global escapes${onLine(publisher, context)}` : "";
      return `its pointer is ${origin}${where} and may be into ${memory}${cause}; keep an index in place of the address`;
    }
    default: {
      const origin = source.op === "phi" || source.op === "select" ? "chosen" : "returned by a call";
      return `its pointer is ${origin}${where} and may be into ${memory}; an access on each path would be specific`;
    }
  }
}

function nameOfSpaces(set: SpaceSet): string {
  const spaces = listSpaces(set).join(", ");
  return set === ALL_SPACES ? "any" : spaces.replace(/, (?=\w+$)/, " or ");
}

/** The earliest value behind `pointer` that is in no one space. */
function whereSpaceIsLost(pointer: Value, instance: Instance): Value {
  const seen = new Set([pointer]);
  const isUnclear = (value: Value): boolean => {
    const set = value.type === POINTER.generic && !seen.has(value) ? spacesIn(instance, value) : 0;
    return (set & ALL_SPACES) !== 0 && !soleSpace(set);
  };
  let source = pointer;
  while (seen.size < MAX_STEPS && (source.op === "gep" || source.op === "phi" || source.op === "select")) {
    const earlier = source.operands.find(isUnclear);
    if (!earlier) break;
    seen.add((source = earlier));
  }
  return source;
}
