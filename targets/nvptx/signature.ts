/**
 * How functions are declared.
 *
 * A kernel's parameters lie in `.param` space exactly as nvcc lays them out, because the host fills them in. Device
 * functions are never seen from outside, so they take each leaf of each argument as a register. PTX allows only one
 * register as a result; several leaves come back in a `.param` array, with a slot for each. The slots are tight,
 * since a recursive function returns an array of over 48 bytes through its caller's frame.
 */
import type { IrFunction, Parameter } from "../../ir/ir.ts";
import { countLeaves, isComposite, leavesOf } from "../../ir/leaves.ts";
import { alignOf, sizeOf, type Type, VOID } from "../../ir/types.ts";
import { layOut } from "../../support/signature.ts";
import type { Target } from "../../support/target.ts";
import type { ModuleContext } from "./context.ts";
import { NameScope } from "./names.ts";
import { classOf, memoryTypeOf, type RegisterClass } from "./registers.ts";

export const RESULT_REGISTER = "%result";
export const RESULT_ARRAY = "$result";
const RESULT_ALIGN = 8;

export interface Signature {
  readonly text: string;
  /** For each parameter: in a kernel its one name, and in a device function the register of each leaf. */
  readonly parameters: string[][];
}

/** Calls pass nothing narrower than 32 bits. */
export function passingClassOf(type: Type, target: Target): RegisterClass {
  const held = classOf(type, target);
  return held === "pred" || held === "b16" ? "b32" : held;
}

export function returnsInArray(type: Type): boolean {
  return countLeaves(type) > 1;
}

export function signatureOf(fn: IrFunction, context: ModuleContext, scope = new NameScope()): Signature {
  const { target } = context;
  const declarations: string[] = [];
  const parameters = fn.parameters.map((parameter, index) => {
    const hint = parameter.name || String(index);
    if (fn.kernel) {
      const name = scope.claimLike("$param_", hint);
      declarations.push(declareKernelParameter(parameter, name, target));
      return [name];
    }
    return leavesOf(parameter.type, target).map(({ type }) => {
      const name = scope.claimLike("%in_", hint);
      declarations.push(`.reg .${passingClassOf(type, target)} ${name}`);
      return name;
    });
  });
  const kind = fn.kernel ? ".visible .entry " : `.func ${declareResult(fn.returnType, target)}`;
  const list = declarations.length > 0 ? `\n  ${declarations.join(",\n  ")}\n` : "";
  return { text: `${kind}${context.nameOf(fn)}(${list})`, parameters };
}

/** What a call through a pointer says about its callee. */
export function callPrototypeOf(returnType: Type, argumentTypes: readonly Type[], target: Target): string {
  const leaves = argumentTypes.flatMap((type) => leavesOf(type, target));
  const list = leaves.map(({ type }) => `.reg .${passingClassOf(type, target)} _`).join(", ");
  return `.callprototype ${declareResult(returnType, target, "_")}_ (${list})`;
}

export function resultSlotsOf(type: Type, target: Target): { offsets: number[]; bytes: number } {
  const sizes = leavesOf(type, target).map((leaf) => Math.max(sizeOf(leaf.type, target), 4));
  return layOut(sizes.map((size) => ({ size, align: size })));
}

export function declareResultArray(type: Type, name: string, target: Target): string {
  return `.param .align ${RESULT_ALIGN} .b8 ${name}[${resultSlotsOf(type, target).bytes}]`;
}

function declareResult(type: Type, target: Target, name?: string): string {
  if (type === VOID || countLeaves(type) === 0) return "";
  if (returnsInArray(type)) return `(${declareResultArray(type, name ?? RESULT_ARRAY, target)}) `;
  return `(.reg .${passingClassOf(leavesOf(type, target)[0].type, target)} ${name ?? RESULT_REGISTER}) `;
}

function declareKernelParameter({ type, inPlace }: Parameter, name: string, target: Target): string {
  if (!inPlace && !isComposite(type)) return `.param .${memoryTypeOf(type, target)} ${name}`;
  const { size, align } = inPlace ?? { size: sizeOf(type, target), align: alignOf(type, target) };
  return `.param .align ${align} .b8 ${name}[${Math.max(size, 1)}]`;
}
