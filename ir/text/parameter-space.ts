/**
 * On AMD's chips, parameter space and constant space have one number, so the text reads as constant throughout. This
 * finds the parameter pointers again. Values that must have one type form a group. A group is in parameter space if
 * all its addresses come from kernels' struct arguments; one that mixes those with constant data stays constant.
 */
import type { Target } from "../../support/target.ts";
import { Builder } from "../builder.ts";
import { undef, zero } from "../create.ts";
import {
  type Instruction,
  instructionsOf,
  type IrFunction,
  isLocal,
  type Module,
  type Parameter,
  type Value,
} from "../ir.ts";
import { POINTER } from "../types.ts";

/** On an instruction whose result is a parameter pointer, where nothing else shows that. */
export const PARAMETER_MARK = "hiplet.parameter";

export function sharesNumber({ spaces }: Target): boolean {
  return spaces.parameter.number === spaces.constant.number;
}

export function needsSpaceMark(instruction: Instruction, target: Target): boolean {
  return instruction.type === POINTER.parameter && sharesNumber(target) && !passesOn(instruction);
}

function passesOn({ op, operands }: Instruction): boolean {
  return op === "gep" || op === "phi" || op === "select" || (op === "call" && operands[0].op === "function");
}

export function recoverParameterSpace(module: Module, marked: Iterable<Value>): void {
  const neighbours = joinEqualTypes(module);
  const inPlace = module.functions.flatMap((fn) => fn.parameters.filter((parameter) => parameter.inPlace));
  const seeds = new Set([...inPlace, ...marked]);
  const seen = new Set<Value>();
  for (const seed of seeds) {
    if (seen.has(seed)) continue;
    const group = new Set([seed]);
    for (const member of group) for (const other of neighbours.get(member) ?? []) group.add(other);
    const isForeign = (value: Value): boolean =>
      value.op === "global" || (isLocal(value) && value.op !== "parameter" && !passesOn(value) && !seeds.has(value));
    const isMixed = [...group].some(isForeign);
    for (const member of group) {
      seen.add(member);
      if (isMixed) continue;
      if (member.op === "function") member.returnType = POINTER.parameter;
      else if (isLocal(member) && member.type === POINTER.constant) member.type = POINTER.parameter;
    }
  }
  for (const fn of module.functions) {
    const mixed = fn.parameters.filter((parameter) => parameter.inPlace && parameter.type === POINTER.constant);
    for (const parameter of mixed) castToConstant(fn, parameter);
    retypeConstants(fn);
  }
}

/** Null and `undef` belong to no group, since all uses share them. */
function retypeConstants(fn: IrFunction): void {
  forEachJoin(fn, ({ operands }, index, partner) => {
    const type = partner.op === "function" ? partner.returnType : partner.type;
    if (type !== POINTER.parameter || isLocal(operands[index])) return;
    operands[index] = operands[index].op === "undef" ? undef(type) : zero(type);
  });
}

/** Visits each constant pointer among the operands, with what must have its type. A function stands for its result. */
function forEachJoin(fn: IrFunction, visit: (user: Instruction, index: number, partner: Value) => void): void {
  for (const user of instructionsOf(fn)) {
    const { op, operands } = user;
    for (const [index, operand] of operands.entries()) {
      if (operand.type !== POINTER.constant) continue;
      const [callee] = operands;
      if (op === "call" && callee.op === "function") visit(user, index, callee.parameters[index - 1] ?? user);
      else if (op === "icmp") visit(user, index, operands[1 - index]);
      else if (op === "ret") visit(user, index, fn);
      else if (passesOn(user)) visit(user, index, user);
    }
  }
}

function joinEqualTypes(module: Module): Map<Value, Value[]> {
  const neighbours = new Map<Value, Value[]>();
  const link = (from: Value, to: Value): void => {
    if (!neighbours.has(from)) neighbours.set(from, []);
    neighbours.get(from)!.push(to);
  };
  const join = (first: Value, second: Value): void => {
    if ([first, second].some(({ op }) => op === "constant" || op === "undef")) return;
    link(first, second);
    link(second, first);
  };
  for (const fn of module.functions) {
    forEachJoin(fn, (user, index, partner) => join(user.operands[index], partner));
    for (const call of instructionsOf(fn)) {
      if (call.op === "call" && call.type === POINTER.constant && passesOn(call)) join(call, call.operands[0]);
    }
  }
  return neighbours;
}

function castToConstant(fn: IrFunction, parameter: Parameter): void {
  parameter.type = POINTER.parameter;
  const users = instructionsOf(fn);
  const builder = new Builder(fn);
  const rest = builder.rebuild(fn.blocks[0]);
  const cast = builder.addressIn("constant", builder.addressIn("generic", parameter));
  for (const instruction of rest) builder.keep(instruction);
  for (const user of users) user.operands = user.operands.map((operand) => (operand === parameter ? cast : operand));
}
