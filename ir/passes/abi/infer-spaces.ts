/**
 * Replaces generic pointers with specific ones, and clones a callee for each combination of spaces that it is given.
 *
 *     %p = addrspacecast shared %tile to generic          %q = gep shared %tile, %i
 *     %q = gep %p, %i                              =>     call @sum$shared(shared %q)
 *     call @sum(%q)
 *
 * analysis/spaces.ts finds the spaces, and narrow-pointers.ts rewrites each body.
 */
import type { AddressSpace } from "../../../support/target.ts";
import { CallGraph, type CallNode } from "../../analysis/call-graph.ts";
import { cloneFunction } from "../../clone.ts";
import { addParameter } from "../../create.ts";
import type { Instruction, IrFunction, Local } from "../../ir.ts";
import { filled } from "../../tables.ts";
import { POINTER } from "../../types.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { ALL_SPACES, soleSpace, SPACE_BIT, type SpaceSet } from "./analysis/space-sets.ts";
import { calledInstances, type Instance, returnedSpaces, SpaceAnalysis, spacesIn } from "./analysis/spaces.ts";
import { Narrowing } from "./narrow-pointers.ts";
import { SymbolTable } from "./symbols.ts";

export const inferSpaces: Pass = {
  name: "infer-spaces",
  scope: "module",
  run: (context) => infer(context, ALL_SPACES),
};

/** Leaves private pointers generic, for as long as their objects may yet move to another space. */
export const inferSettledSpaces: Pass = {
  name: "infer-settled-spaces",
  scope: "module",
  run: (context) => infer(context, ALL_SPACES & ~SPACE_BIT.private),
};

function infer(context: PassContext, allowed: SpaceSet): boolean {
  const { module, target } = context;
  const unsettled = new Set(module.functions.filter(usesGenericPointer));
  if (unsettled.size === 0) return false;
  const graph = new CallGraph(module);
  const isFinished = (fn: IrFunction): boolean => !unsettled.has(fn) && standsAlone(graph.nodeOf(fn));
  const rest = { ...module, functions: module.functions.filter((fn) => !isFinished(fn)) };
  const { roots } = new SpaceAnalysis({ ...context, module: rest }, graph, ALL_SPACES & ~allowed);
  const bodies = assignBodies(roots, context, allowed);
  // Originals come last, because their clones are matched with them value by value.
  const narrowings = new Map<IrFunction, Narrowing>();
  for (const [instance, body] of [...bodies].toReversed()) {
    const narrowing = new Narrowing(body, target, linkBody(instance, bodies), allowed);
    if (!instance.isRoot) narrowSignature(instance, body, narrowing, allowed);
    narrowings.set(body, narrowing);
  }
  // A function without an instance is called by dead code at most, and its own calls may no longer fit their callees.
  const kept = new Set([...bodies.values(), ...graph.bottomUp.map(({ fn }) => fn).filter(isFinished)]);
  const count = module.functions.length;
  module.functions = module.functions.filter((fn) => kept.has(fn));
  const cloned = [...bodies].some(([instance, body]) => body !== instance.fn);
  const narrowed = changeEach([...narrowings.keys()], (fn) => narrowings.get(fn)!.run());
  return narrowed || cloned || module.functions.length < count;
}

/** Such a kernel tells nothing about any other function. */
function standsAlone({ fn, calls, callers, addressTaken }: CallNode): boolean {
  return fn.kernel !== undefined && calls.length + callers.length === 0 && !addressTaken;
}

/** Once inference has run, most functions at most load a generic pointer and cast it, or cast one and store it. */
function usesGenericPointer(fn: IrFunction): boolean {
  for (const block of fn.blocks) {
    for (const { op, operands } of block.instructions) {
      const count = op === "addrspacecast" ? 0 : op === "store" ? 1 : operands.length;
      for (let index = op === "call" ? 1 : 0; index < count; index++) {
        if (operands[index].type === POINTER.generic) return true;
      }
    }
  }
  return false;
}

/** Gives a function to each instance that is really called: the original to the first, and clones to the rest. */
function assignBodies(roots: Instance[], { module }: PassContext, allowed: SpaceSet): Map<Instance, IrFunction> {
  const symbols = new SymbolTable(module);
  const bodies = new Map<Instance, IrFunction>();
  const taken = new Set<IrFunction>();
  for (const instance of calledInstances(roots)) {
    const { fn } = instance;
    const spaces = parameterSpaces(instance, allowed).filter((space) => space !== undefined);
    bodies.set(instance, taken.has(fn) ? cloneFunction(module, fn, symbols.derive(fn.symbol, ...spaces)) : fn);
    taken.add(fn);
  }
  return bodies;
}

/** For each generic parameter, the space that it is to have. */
function parameterSpaces(instance: Instance, allowed: SpaceSet): (AddressSpace | undefined)[] {
  return instance.fn.parameters.map((parameter) =>
    parameter.type === POINTER.generic ? spaceInSignature(spacesIn(instance, parameter), allowed) : undefined,
  );
}

function spaceInSignature(set: SpaceSet, allowed: SpaceSet): AddressSpace {
  return (!(set & ALL_SPACES & ~allowed) && soleSpace(set)) || "generic";
}

/** Points the calls in an instance's body at their callees' bodies. Returns the spaces of its values, by id. */
function linkBody(instance: Instance, bodies: Map<Instance, IrFunction>): SpaceSet[] {
  const body = bodies.get(instance)!;
  const sets = filled(body.valueCount, 0);
  const link = (original: Local, copy: Local): void => {
    if (original.type === POINTER.generic) sets[copy.id] = spacesIn(instance, original);
    const callee = original.op === "call" && instance.callees.get(original);
    if (callee) (copy as Instruction).operands[0] = bodies.get(callee)!;
  };
  instance.fn.parameters.forEach((parameter, index) => link(parameter, body.parameters[index]));
  instance.fn.blocks.forEach(({ instructions }, place) => {
    instructions.forEach((instruction, index) => link(instruction, body.blocks[place].instructions[index]));
  });
  return sets;
}

function narrowSignature(instance: Instance, body: IrFunction, narrowing: Narrowing, allowed: SpaceSet): void {
  const spaces = parameterSpaces(instance, allowed);
  for (const [index, original] of body.parameters.splice(0).entries()) {
    const space = spaces[index];
    if (!space || space === "generic") {
      body.parameters.push(original);
      continue;
    }
    const specific = addParameter(body, POINTER[space], original.name, original.position);
    specific.noAlias = original.noAlias;
    narrowing.bindParameter(original, specific);
  }
  if (body.returnType === POINTER.generic)
    body.returnType = POINTER[spaceInSignature(returnedSpaces(instance), allowed)];
}
