/**
 * Passes one pointer for each field that a callee uses, in place of a pointer to the whole struct. The caller's object
 * can then be divided: a written field stays private, and the callee reads the rest in place.
 *
 *     define @next(%this)                             define @next(%state, %table)
 *       store %n, %this                     =>          store %n, %state
 *       load (%this + 4 + 4 * %i)                       load (%table + 4 * %i)
 *     call @next(%g)                                  call @next(%g, %g + 4)
 *
 * The new call means what the old one did whatever its argument is, so all the callers change and nothing is cloned.
 */
import { blamingCrash } from "../../../support/diagnostics.ts";
import { CallGraph, type CallNode } from "../../analysis/call-graph.ts";
import { addParameter } from "../../create.ts";
import type { Parameter } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";
import { type Field, fieldsOf } from "./analysis/fields.ts";
import { type MemoryObject, passesPrivateMemory } from "./analysis/objects.ts";
import { isHandedOn, ParameterSummaries } from "./analysis/summaries.ts";
import { parameterFor } from "./analysis/usage.ts";
import { Patches } from "./patch.ts";
import { rebase } from "./relocate.ts";

export const splitArguments: Pass = { name: "split-arguments", scope: "module", run };

const MAX_FIELDS = 32;

function run({ module, target, options }: PassContext): boolean {
  const callers = module.functions.filter(passesPrivateMemory);
  if (callers.length === 0 || options.structArgs !== "split") return false;
  const graph = new CallGraph(module);
  const summaries = new ParameterSummaries(module, target);

  const givenPrivate = new Set<Parameter | undefined>();
  const noteCalls = ({ ports }: MemoryObject): void => {
    for (const { user, operand } of ports) if (user.op === "call") givenPrivate.add(parameterFor(user, operand));
  };
  const isGivenPrivate = (parameter: Parameter): boolean => givenPrivate.has(parameter);
  for (const caller of callers) summaries.analyzeAllocas(caller).objects.forEach(noteCalls);
  for (const { fn } of graph.bottomUp.toReversed()) {
    if (!fn.parameters.some(isGivenPrivate)) continue;
    for (const object of summaries.analyzeParameters(fn).objects) if (isGivenPrivate(object.root)) noteCalls(object);
  }

  const patches = new Patches();
  let changed = false;
  for (const node of graph.bottomUp) {
    const { fn } = node;
    patches.applyTo(fn);
    if (node.addressTaken || fn.kernel || !fn.parameters.some(isGivenPrivate)) continue;
    const splits = new Map<Parameter, Field[]>();
    for (const object of summaries.analyzeParameters(fn).objects) {
      const fields = isGivenPrivate(object.root) ? separateFields(object) : undefined;
      if (fields) splits.set(object.root, fields);
    }
    if (splits.size === 0) continue;
    blamingCrash({ fn: fn.symbol }, () => rewrite(node, splits, patches));
    patches.applyTo(fn);
    summaries.update(fn);
    changed = true;
  }
  patches.applyAll();
  return changed;
}

/** The fields to pass, if passing them apart is possible and changes anything. */
function separateFields({ ports }: MemoryObject): Field[] | undefined {
  const fields = fieldsOf(ports.filter((port) => !isHandedOn(port)));
  if (fields.length > MAX_FIELDS || fields.some(({ range }) => range.end - range.start === Infinity)) return undefined;
  return fields.length === 1 && fields[0].range.start === 0 ? undefined : fields;
}

function rewrite({ fn, callers }: CallNode, splits: Map<Parameter, Field[]>, patches: Patches): void {
  const body = patches.of(fn);
  const wholes = fn.parameters.splice(0);
  const parts = wholes.map((whole) => {
    if (!splits.has(whole)) fn.parameters.push(whole);
    return splits.get(whole)?.map(({ range, ports }) => {
      const parameter = addParameter(fn, whole.type, `${whole.name}.${range.start}`, whole.position);
      for (const port of ports) rebase(port, parameter, range.start, body);
      return { parameter, start: range.start };
    });
  });
  for (const { caller, call } of callers) {
    const builder = patches.of(caller).before(call);
    const args = call.operands.slice(1).flatMap((argument, index) => {
      const isOwn = argument === wholes[index];
      return parts[index]?.map((part) => (isOwn ? part.parameter : builder.offset(argument, part.start))) ?? [argument];
    });
    call.operands = [fn, ...args];
  }
}
