/** Says why each access that is still generic is so, and what would make it specific. */
import { CallGraph } from "../../../analysis/call-graph.ts";
import { type Instruction, isLocal, type Value } from "../../../ir.ts";
import { OPCODES } from "../../../opcodes.ts";
import { POINTER } from "../../../types.ts";
import type { PassContext } from "../../pass.ts";
import { ALL_SPACES, listSpaces, soleSpace } from "../analysis/space-sets.ts";
import { calledInstances, type Instance, SpaceAnalysis, spacesIn } from "../analysis/spaces.ts";
import { onLine } from "./wording.ts";

/** How far back the source of a pointer is looked for. */
const MAX_STEPS = 256;

export function explainGenericAccesses(context: PassContext): void {
  const graph = new CallGraph(context.module);
  const analysis = new SpaceAnalysis(context, graph);
  for (const instance of calledInstances(analysis.roots)) {
    for (const access of instance.fn.blocks.flatMap((block) => block.instructions)) {
      if (OPCODES[access.op].group !== "memory") continue;
      const pointer = access.operands
        .slice(0, access.op === "memcpy" ? 2 : 1)
        .find(({ type }) => type === POINTER.generic);
      if (!pointer) continue;
      const reason = explain(pointer, instance, analysis, graph, context);
      context.remark?.(access.position, `this ${nounFor(access)} is generic: ${reason}`);
    }
  }
}

function nounFor({ op }: Instruction): string {
  return op === "load" || op === "store" ? op : op === "memcpy" || op === "memset" ? "copy" : "atomic";
}

function explain(
  pointer: Value,
  instance: Instance,
  analysis: SpaceAnalysis,
  graph: CallGraph,
  context: PassContext,
): string {
  const sole = soleSpace(spacesIn(instance, pointer));
  if (sole) return `${sole} memory has no such instruction`;
  const source = whereSpaceIsLost(pointer, instance);
  const set = spacesIn(instance, source) & ALL_SPACES;
  const spaces = set === ALL_SPACES ? "any" : listSpaces(set).join(" or ");
  const isFromMemory = source.op === "load" || source.op === "extractvalue" || source.op === "inttoptr";

  if (context.options.coerce === "none" && set === ALL_SPACES) {
    return "--coerce none assumes nothing about pointers from the host; --coerce frontend knows that they are global";
  }
  if (source.op === "parameter" && instance.isRoot) {
    return `'${source.name}' is a parameter of a function that is called through a pointer; a direct call gets a clone for its spaces`;
  }
  if (source.op === "parameter") {
    return `a caller passes a pointer into ${spaces} memory as '${source.name}'; a call for each space would get a clone for each`;
  }
  if (source.op === "asm")
    return `its pointer comes from inline assembly${onLine(source, context)}, which hides its space`;
  if (isFromMemory) {
    const made = source.op === "inttoptr" ? "made from an integer" : "loaded from memory";
    const kernel = graph.reachableFrom(instance.fn);
    const publishers = [...analysis.publishers];
    const [publisher] = publishers.find(([, fn]) => kernel.includes(fn)) ?? publishers[0] ?? [];
    const cause = publisher ? `, as an address that is not global is stored${onLine(publisher, context)}` : "";
    return `its pointer is ${made}${onLine(source, context)} and may point into ${spaces} memory${cause}; an index in place of the address would keep the spaces apart`;
  }
  const where = isLocal(source) ? onLine(source, context) : "";
  return `its pointer is chosen${where} and may point into ${spaces} memory; an access on each path would be specific`;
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
