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
import { CallGraph, type CallNode } from "../../analysis/call-graph.ts";
import { addParameter } from "../../create.ts";
import type { IrFunction, Parameter } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";
import { type Field, fieldsOf } from "./analysis/fields.ts";
import { type MemoryObject, passesPrivateMemory } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { parameterFor } from "./analysis/usage.ts";
import { Patch } from "./patch.ts";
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

  let changed = false;
  for (const node of graph.bottomUp) {
    const { fn } = node;
    if (node.recursive || node.addressTaken || fn.kernel || !fn.parameters.some(isGivenPrivate)) continue;
    const splits = new Map<Parameter, Field[]>();
    for (const object of summaries.analyzeParameters(fn).objects) {
      const fields = isGivenPrivate(object.root) ? separateFields(object) : undefined;
      if (fields) splits.set(object.root, fields);
    }
    if (splits.size === 0) continue;
    rewriteCalls(node, splits);
    rewriteBody(fn, splits);
    summaries.update(fn);
    changed = true;
  }
  return changed;
}

/** The fields to pass, if passing them apart is possible and changes anything. */
function separateFields({ ports }: MemoryObject): Field[] | undefined {
  const fields = fieldsOf(ports);
  if (fields.length > MAX_FIELDS || fields.some(({ range }) => range.end - range.start === Infinity)) return undefined;
  return fields.length === 1 && fields[0].range.start === 0 ? undefined : fields;
}

function rewriteCalls({ fn, callers }: CallNode, splits: Map<Parameter, Field[]>): void {
  const patches = new Map<IrFunction, Patch>();
  for (const { caller, call } of callers) {
    if (!patches.has(caller)) patches.set(caller, new Patch(caller));
    const builder = patches.get(caller)!.before(call);
    const args = fn.parameters.flatMap((parameter, index) => {
      const argument = call.operands[index + 1];
      return splits.get(parameter)?.map(({ range }) => builder.offset(argument, range.start)) ?? [argument];
    });
    call.operands = [fn, ...args];
  }
  for (const patch of patches.values()) patch.apply();
}

function rewriteBody(fn: IrFunction, splits: Map<Parameter, Field[]>): void {
  const patch = new Patch(fn);
  for (const whole of fn.parameters.splice(0)) {
    if (!splits.has(whole)) fn.parameters.push(whole);
    for (const { range, ports } of splits.get(whole) ?? []) {
      const field = addParameter(fn, whole.type, `${whole.name}.${range.start}`, whole.position);
      for (const port of ports) rebase(port, field, range.start, patch);
    }
  }
  patch.apply();
}
