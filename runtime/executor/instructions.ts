/** The JavaScript for each instruction but phis and terminators. */
import { Flag, type Instruction, type IrFunction, spaceOf, type Value } from "../../ir/ir.ts";
import { sizeOf } from "../../ir/types.ts";
import { bug } from "../../support/diagnostics.ts";
import { NO_POSITION } from "../../support/source.ts";
import type { Access } from "../cpu/access.ts";
import { Fault } from "../cpu/fault.ts";
import { unknownValue } from "../cpu/taint.ts";
import type { Site } from "../cpu/thread.ts";
import { atomicOf } from "./atomics.ts";
import { type Body, NO_TAINT } from "./body.ts";
import { nativeOf, POLL, RECONVERGE, type StopRow } from "./collectives.ts";
import { mayDivideByZero, taintRuleOf } from "./taints.ts";
import { codecOf, signatureOf, widthOf } from "./values.ts";

const GEOMETRY: Record<string, string> = {
  "thread.id": "thread.id",
  "block.id": "machine.block.id",
  "block.size": "machine.shape.block",
  "grid.size": "machine.shape.grid",
};

/** Undefined for a call through a pointer. */
export function calleeOf({ operands: [callee] }: Instruction<"call">): IrFunction | undefined {
  return callee.op === "function" ? callee : undefined;
}

export function translateInstruction(instruction: Instruction, site: Site, body: Body): void {
  const { linker, fn } = body;
  const stop = linker.stops.get(instruction);
  if (fn.kernel && linker.mayStop(fn) && hasEffect(instruction)) body.add(`thread.lastEffect = ${body.capture(site)};`);
  if (stop && stop !== POLL && stop !== RECONVERGE) return translateCollective(instruction, stop, site, body);
  if (stop) body.add(`thread.mask = -1n; yield ${body.capture({ ...stop, site })};`);

  const values = instruction.operands.map((operand) => body.value(operand));
  const native = instruction.op === "asm" && nativeOf(instruction);
  const pure =
    native && "compute" in native
      ? `${body.capture(native.compute)}(${values.join(", ")})`
      : linker.operations.expression(instruction, values);
  if (pure !== undefined) return body.define(instruction, pure, taintOfResult(instruction, values, body));
  if (instruction.op === "call") return translateCall(instruction, site, body);
  if (instruction.op === "intrinsic") return translateIntrinsic(instruction, body);
  return translateMemory(instruction, body);
}

function hasEffect({ op, operands }: Instruction): boolean {
  const writes = op === "store" || op === "atomicrmw" || op === "cmpxchg" || op === "memcpy" || op === "memset";
  return op === "call" || (writes && spaceOf(operands[0]) !== "private");
}

function taintOfResult(instruction: Instruction, values: string[], body: Body): string {
  if (!body.isTaintable(instruction)) return NO_TAINT;
  const { target } = body.linker.image;
  const taints = instruction.operands.map((operand) => body.taint(operand));
  const possible = taints.filter((taint) => taint !== NO_TAINT);
  const rule = `${body.capture(taintRuleOf(instruction, target))}([${taints.join(", ")}], [${values.join(", ")}])`;
  const passed = possible.length > 0 ? `(${possible.join(" || ")}) && ${rule}` : NO_TAINT;
  if (!mayDivideByZero(instruction)) return passed;
  // A GPU does not trap here, so the fault is in using the result.
  const unknown = unknownValue(widthOf(instruction.type, target), "the result of a division by zero");
  return `${values[1]} ? ${passed} : ${body.capture({ ...unknown, usedAt: instruction.position })}`;
}

function translateCollective(instruction: Instruction, stop: StopRow, site: Site, body: Body): void {
  const isShuffle = stop.name.startsWith("shuffle.");
  const mask = stop.masked && instruction.operands[0];
  const rest = instruction.operands.slice(mask ? 1 : 0);
  const values = rest.map((operand, index) =>
    isShuffle && index === 0 ? body.value(operand) : body.use(operand, instruction),
  );
  if (isShuffle) values.push(body.taint(rest[0]));
  const { warpSize } = body.linker.image.target;
  body.add(`thread.mask = ${mask ? `BigInt.asIntN(${warpSize}, ${body.use(mask, instruction)})` : "-1n"};`);
  if (values.length > 0) body.add(`thread.operands = [${values.join(", ")}];`);
  body.add(`yield ${body.capture({ ...stop, site })};`);
  body.define(instruction, "thread.reply", isShuffle ? "thread.replyTaint" : NO_TAINT);
}

function translateCall(call: Instruction<"call">, site: Site, body: Body): void {
  const { linker } = body;
  const [pointer, ...operands] = call.operands;
  const callee = calleeOf(call);
  const name = callee
    ? linker.nameOf(callee)
    : `resolve(${body.use(pointer, call)}, ${body.capture(signatureOf(call.type, operands))}, ${call.position})`;
  const expression = `${name}(${operands.flatMap((operand) => [body.value(operand), body.taint(operand)]).join(", ")})`;
  if (call.position !== NO_POSITION) body.add(`thread.lastCall = ${call.position};`);
  if (!linker.mayStop(callee)) return body.define(call, expression, "thread.replyTaint");
  body.add(`thread.calls.push(${body.capture(site)});`);
  body.define(call, `yield* ${expression}`, "thread.replyTaint");
  body.add("thread.calls.pop();");
}

function translateIntrinsic(instruction: Instruction<"intrinsic">, body: Body): void {
  const { detail, operands, position } = instruction;
  const [owner, quantity, axis] = detail.name.split(".");
  const geometry = GEOMETRY[`${owner}.${quantity}`];
  if (geometry) return body.define(instruction, `${geometry}[${"xyz".indexOf(axis)}]`);
  const services = body.capture(body.linker.image.services);
  const [a, b] = operands.map((operand) => body.use(operand, instruction));
  switch (detail.name) {
    case "lane.id":
      return body.define(instruction, "thread.lane");
    case "clock":
      return body.define(instruction, "BigInt(machine.instructions)");
    case "sleep":
      return;
    case "printf":
      return body.define(instruction, `${services}.printf(${a}, ${b}, ${position})`);
    case "assert.fail":
      return body.define(instruction, `${services}.failAssertion(${a}, ${position})`);
    case "malloc":
      return body.define(instruction, `${services}.malloc(${a})`);
    case "free":
      return body.define(instruction, `${services}.free(${a}, ${position})`);
    case "trap":
      return body.add(`throw ${body.capture(new Fault("trap", position, "the kernel trapped"))};`);
    default:
      return bug(`the executor has no meaning for '${detail.name}'`);
  }
}

function translateMemory(instruction: Instruction, body: Body): void {
  const { target, machine } = body.linker.image;
  const { type, operands, flags, position } = instruction;
  const accessOf = (pointer: Value, size: number, align: number, relaxed = (flags & Flag.Volatile) !== 0): Access => {
    return { space: spaceOf(pointer), size, align, relaxed, invariant: (flags & Flag.Invariant) !== 0, position };
  };
  const use = (operand: Value): string => body.use(operand, instruction);
  const sized = (pointer: Value, align: number): string =>
    `{ ...${body.capture(accessOf(pointer, 0, align))}, size: Number(BigInt.asUintN(64, ${body.value(operands[2])})) }`;

  switch (instruction.op) {
    case "alloca": {
      const name = body.capture(`private variable '${instruction.detail.name}'`);
      return body.define(instruction, `memory.push(${instruction.detail.size}, ${name}, ${position})`);
    }
    case "load": {
      const access = accessOf(operands[0], sizeOf(type, target), instruction.detail.align);
      body.add(`region = memory.read(${body.capture(access)}, ${use(operands[0])});`);
      const value = `${body.capture(codecOf(type, target).load)}(region.view, memory.offset)`;
      return body.define(instruction, value, `region.taintAt(memory.offset, ${access.size}, ${position})`);
    }
    case "store": {
      const [pointer, value] = operands;
      const access = body.capture(accessOf(pointer, sizeOf(value.type, target), instruction.detail.align));
      body.add(`region = memory.write(${access}, ${use(pointer)});`);
      body.add(`${body.capture(codecOf(value.type, target).store)}(region.view, memory.offset, ${body.value(value)});`);
      return body.add(`memory.wrote(${access}, region, ${body.taint(value)});`);
    }
    case "atomicrmw":
    case "cmpxchg": {
      const size = sizeOf(type, target);
      const atomic = atomicOf(instruction, accessOf(operands[0], size, size, true), machine.memory, target);
      return body.define(instruction, `${body.capture(atomic)}(${operands.map(use).join(", ")})`);
    }
    case "memcpy": {
      const [to, from, length] = operands.map(use);
      const [store, load] = [
        sized(operands[0], instruction.detail.align),
        sized(operands[1], instruction.detail.sourceAlign),
      ];
      return body.add(`if (${length}) memory.copy(${store}, ${to}, ${load}, ${from});`);
    }
    case "memset": {
      const [to, byte, length] = operands.map(use);
      return body.add(`if (${length}) memory.fill(${sized(operands[0], instruction.detail.align)}, ${to}, ${byte});`);
    }
    case "lifetime":
      return body.add(`memory.forget(${use(operands[0])});`);
    case "fence":
      return body.add("memory.races?.fence();");
    default:
      return bug(`the executor has no meaning for '${instruction.op}'`);
  }
}
