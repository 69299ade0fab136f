/** Says why each object that is still in private memory is there, and what would take it out. */
import { CallGraph } from "../../../analysis/call-graph.ts";
import type { Instruction, IrFunction } from "../../../ir.ts";
import type { PassContext } from "../../pass.ts";
import { copyAt, holdsArgument } from "../analysis/copies.ts";
import { type Alloca, type Group, hasAlloca, type MemoryObject, type ObjectAnalysis } from "../analysis/objects.ts";
import { ParameterSummaries } from "../analysis/summaries.ts";
import { Usage } from "../analysis/usage.ts";
import { type Plan, Planner } from "../arrays/planner.ts";
import { nameOf, onLine } from "./wording.ts";

const BOUNDS_TO_SUGGEST = [512, 256, 128, 64, 32];
const LOST = Usage.Escapes | Usage.Returned;

interface Explanation {
  readonly reason: string;
  readonly remedy: string;
}

export function explainPrivateMemory(context: PassContext): void {
  const { module, target, remark } = context;
  const graph = new CallGraph(module);
  const summaries = new ParameterSummaries(module, target);
  for (const fn of module.functions.filter(hasAlloca)) {
    const analysis = summaries.analyzeAllocas(fn);
    const bounds = boundsThatHelp(fn, analysis, graph, context);
    for (const plan of new Planner(fn, analysis, graph, context).plans) {
      const { group } = plan;
      const stays = {
        reason: reasonFor(plan, context),
        remedy: bounds.get(group.objects[0]) ?? remedyFor(group, context),
      };
      for (const object of group.objects) {
        const { detail, position } = object.root;
        const isCopy = holdsArgument(object);
        const { reason, remedy } = isCopy ? explainCopy(group, stays, context) : stays;
        const fact = isCopy
          ? `every thread copies ${detail.size} bytes of ${nameOf(detail, "an argument")} to private memory`
          : `${nameOf(detail, "a temporary")} stays in private memory (${detail.size} bytes)`;
        remark?.(position, `${fact}: ${reason}; ${remedy}`);
      }
    }
  }
}

/** For the first object of each group, advice on the largest block size that would let it move. */
function boundsThatHelp(
  fn: IrFunction,
  analysis: ObjectAnalysis<Alloca>,
  graph: CallGraph,
  context: PassContext,
): Map<MemoryObject, string> {
  const advice = new Map<MemoryObject, string>();
  for (const bound of BOUNDS_TO_SUGGEST) {
    if (!fn.kernel || bound >= (fn.kernel.maxThreads ?? Infinity)) continue;
    for (const { home, group } of new Planner(fn, analysis, graph, context, bound).plans) {
      if (home === "private" || advice.has(group.objects[0])) continue;
      const place = home === "registers" ? "registers" : "shared memory";
      advice.set(group.objects[0], `__launch_bounds__(${bound}) or --max-threads ${bound} would move it to ${place}`);
    }
  }
  return advice;
}

/** The first in the source of the instructions that use the group so, other than to copy an argument into it. */
function firstUser({ webs }: Group, usage: number): Instruction | undefined {
  const uses = webs.filter(({ ports, members }) => members.length > 0 || !copyAt(ports[0])).flatMap((web) => web.uses);
  const users = uses.filter(({ summary }) => summary.usage & usage).map(({ user }) => user);
  return users.sort((first, second) => first.position - second.position)[0];
}

function escapeOf(group: Group): Instruction | undefined {
  return group.usage & LOST ? firstUser(group, group.usage & LOST) : undefined;
}

function reasonFor(plan: Plan, context: PassContext): string {
  const escape = escapeOf(plan.group);
  if (escape) return `its address ${fateOfAddress(escape)}${onLine(escape, context)}`;
  if (plan.home === "private") return plan.reason;
  if (plan.group.usage & Usage.Typed) return "a function takes its address as a private pointer";
  return "it became movable only after the arrays had been placed";
}

function fateOfAddress(user: Instruction): string {
  if (user.op === "store") return "is stored in memory";
  if (user.op === "intrinsic") return `goes to ${user.detail.name}`;
  return user.op === "call" ? "goes to a function that may keep it" : "is used as a value";
}

function remedyFor(group: Group, { options }: PassContext): string {
  const { usage } = group;
  const escape = escapeOf(group);
  if (escape?.op === "intrinsic") return "only leaving out the call would remove it";
  if (escape || usage & Usage.Mixed) return "passing its value, or an index, in place of its address would free it";
  if (options.arrays !== "auto") return "--arrays auto chooses between registers and shared memory";
  if (usage & Usage.Passed) return "inlining the function may free it";
  if (usage & Usage.Volatile) return "without volatile it could move";
  return "a smaller array, or constant indices, would let it live in registers";
}

function explainCopy(group: Group, stays: Explanation, context: PassContext): Explanation {
  const { structArgs } = context.options;
  const write = firstUser(group, Usage.Writes);
  const isWritten = write && !(group.usage & LOST);
  const written = isWritten && `it is written${onLine(write, context)}`;
  if (structArgs !== "split") {
    const reason =
      structArgs === "in-place"
        ? `${written || "one use of it is not a plain load"}, so --struct-args in-place copies all of it`
        : `--struct-args ${structArgs} always makes the copy`;
    return { reason, remedy: "--struct-args split copies only what is written" };
  }
  if (written) return { reason: `${written}, and ${stays.reason}`, remedy: stays.remedy };
  const comparison = group.usage & LOST ? undefined : firstUser(group, Usage.Compared);
  return {
    reason: comparison ? `its address is compared with another object's${onLine(comparison, context)}` : stays.reason,
    remedy: "if nothing writes it, declare the argument const __grid_constant__",
  };
}
