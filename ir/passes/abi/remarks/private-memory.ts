/** Says why each object that is still in private memory is there, and what would take it out. */
import { CallGraph } from "../../../analysis/call-graph.ts";
import type { IrFunction } from "../../../ir.ts";
import type { PassContext } from "../../pass.ts";
import { holdsArgument } from "../analysis/copies.ts";
import { type Alloca, type Group, hasAlloca, type MemoryObject, type Use } from "../analysis/objects.ts";
import { ParameterSummaries } from "../analysis/summaries.ts";
import { Usage } from "../analysis/usage.ts";
import { Planner } from "../arrays/planner.ts";
import { onLine } from "./wording.ts";

const BOUNDS_TO_SUGGEST = [512, 256, 128, 64, 32];

export function explainPrivateMemory(context: PassContext): void {
  const { module, target, remark } = context;
  const graph = new CallGraph(module);
  const summaries = new ParameterSummaries(module, target);
  for (const fn of module.functions.filter(hasAlloca)) {
    const analysis = summaries.analyzeAllocas(fn);
    const suggestions = new Map<MemoryObject, string>();
    for (const bound of boundsToTry(fn)) {
      for (const { home, group } of new Planner(fn, context, graph, bound).plan(analysis)) {
        if (home === "private" || suggestions.has(group.objects[0])) continue;
        const place = home === "registers" ? "registers" : "shared memory";
        suggestions.set(
          group.objects[0],
          `__launch_bounds__(${bound}) or --max-threads ${bound} would move it to ${place}`,
        );
      }
    }
    for (const plan of new Planner(fn, context, graph).plan(analysis)) {
      const { group } = plan;
      const reason = plan.home === "private" ? plan.reason : "it became movable only after arrays had been placed";
      const remedy = suggestions.get(group.objects[0]) ?? remedyFor(group, context);
      for (const object of group.objects) {
        const { detail, position } = object.root;
        const message = holdsArgument(object)
          ? `${detail.size} bytes of the argument '${detail.name}' are copied to private memory in every thread: ` +
            whyCopied(object, group, context, reason, remedy)
          : `'${detail.name}' stays in private memory (${detail.size} bytes): ${whyPrivate(group, context, reason)}; ${remedy}`;
        remark?.(position, message);
      }
    }
  }
}

function boundsToTry({ kernel }: IrFunction): number[] {
  return kernel ? BOUNDS_TO_SUGGEST.filter((bound) => bound < (kernel.maxThreads ?? Infinity)) : [];
}

function firstUse({ webs }: Group, usage: number, except?: Use): Use | undefined {
  const uses = webs
    .flatMap((web) => web.uses)
    .filter(({ user, summary }) => summary.usage & usage && user !== except?.user);
  return uses.sort((first, second) => first.user.position - second.user.position)[0];
}

function whyCopied(
  object: MemoryObject<Alloca>,
  group: Group,
  context: PassContext,
  reason: string,
  remedy: string,
): string {
  const { structArgs } = context.options;
  if (structArgs === "copy" || structArgs === "direct") {
    return `--struct-args ${structArgs} always makes the copy; --struct-args split copies only what is written`;
  }
  const write = group.usage & Usage.Escapes ? undefined : firstUse(group, Usage.Writes, object.ports[0]);
  const cause = write ? `it is written${onLine(write.user, context)}` : "it is not only loaded from";
  if (structArgs === "in-place") {
    return `${cause}, so --struct-args in-place copies all of it; --struct-args split copies only what is written`;
  }
  if (write) return `${cause}, and ${reason}; ${remedy}`;
  return `${whyPrivate(group, context, reason)}; if nothing writes it, declare it const __grid_constant__`;
}

function whyPrivate(group: Group, context: PassContext, reason: string): string {
  const escape = firstUse(group, Usage.Escapes | Usage.Returned)?.user;
  if (!escape) return reason;
  const where = onLine(escape, context);
  if (escape.op === "store") return `its address is stored in memory${where}`;
  if (escape.op === "intrinsic") return `its address goes to ${escape.detail.name}${where}`;
  if (escape.op === "call") return `its address goes to a function that may keep it${where}`;
  return `its address is used as a value${where}`;
}

function remedyFor({ usage }: Group, { options }: PassContext): string {
  if (usage & (Usage.Escapes | Usage.Returned | Usage.Mixed))
    return "only an object whose pointers can all be followed can move";
  if (options.arrays !== "auto") return "--arrays auto chooses between registers and shared memory";
  if (usage & Usage.Passed) return "inlining the function may free it";
  if (usage & Usage.Volatile) return "without volatile it could move";
  return "a smaller array, or constant indices, would let it live in registers";
}
