/** The statements of one function as they are written, and the names of its values. */
import {
  type Instruction,
  instructionsOf,
  type IrFunction,
  isInstruction,
  isLocal,
  type Local,
  type Value,
} from "../../ir/ir.ts";
import { convert, type Scalar } from "../../support/arithmetic.ts";
import { unknownValue, useOf } from "../cpu/taint.ts";
import type { Linker } from "./link.ts";
import { nullOf } from "./operations.ts";
import { findTaintable } from "./taints.ts";
import { bitsKindOf, blankOf, literal, widthOf } from "./values.ts";

export const NO_TAINT = "undefined";

export class Body {
  readonly fn: IrFunction;
  readonly linker: Linker;
  readonly lines: string[] = [];
  /** The instructions whose values outlive their block, and so need a variable of the whole function. */
  readonly lasting = new Set<Instruction>();
  private readonly taintable: Uint8Array | undefined;

  constructor(fn: IrFunction, linker: Linker) {
    this.fn = fn;
    this.linker = linker;
    this.taintable = linker.image.machine.memory.checks ? findTaintable(fn) : undefined;
    for (const user of instructionsOf(fn)) {
      if (user.op === "phi") this.lasting.add(user);
      user.operands.forEach((operand, index) => {
        const place = user.op === "phi" ? user.targets[index] : user.block;
        if (isInstruction(operand) && operand.block !== place) this.lasting.add(operand);
      });
    }
  }

  add(line: string): void {
    this.lines.push(line);
  }

  capture(value: unknown): string {
    return this.linker.script.capture(value);
  }

  value(value: Value): string {
    const { target } = this.linker.image;
    const { type } = value;
    switch (value.op) {
      case "global":
      case "function":
        return literal(this.linker.addressOf(value));
      case "undef":
        return this.blank(value);
      case "constant":
        if (type.kind === "pointer") return literal(nullOf(type.space, target));
        return literal(
          type.kind === "float" ? convert("bitcast", type.name, bitsKindOf(type), value.value) : value.value,
        );
      default:
        return `v${value.id}`;
    }
  }

  /** A value of the same type, so that the engine sees each variable hold one kind of thing. */
  blank({ type }: Value): string {
    const blank = blankOf(type, this.linker.image.target);
    return Array.isArray(blank) ? this.capture(blank) : literal(blank as Scalar);
  }

  taint(value: Value): string {
    if (value.op === "undef" && this.taintable) {
      return this.capture(unknownValue(widthOf(value.type, this.linker.image.target), "an uninitialised value"));
    }
    return isLocal(value) && this.isTaintable(value) ? `t${value.id}` : NO_TAINT;
  }

  isTaintable({ id }: Local): boolean {
    return this.taintable?.[id] === 1;
  }

  /** Evaluates `expression`, as the instruction's value if it has one. */
  define(instruction: Instruction, expression: string, taint = NO_TAINT): void {
    if (instruction.type.kind === "void") return this.add(`${expression};`);
    const keyword = this.lasting.has(instruction) ? "" : "const ";
    this.add(`${keyword}v${instruction.id} = ${expression};`);
    if (this.isTaintable(instruction)) this.add(`${keyword}t${instruction.id} = ${taint};`);
  }

  /** The value, after a check that all of it is known. */
  use(value: Value, { position }: Instruction): string {
    const taint = this.taint(value);
    if (taint !== NO_TAINT) this.add(`if (${taint}) throw ${this.capture(useOf)}(${taint}, ${position});`);
    return this.value(value);
  }
}
