/**
 * One IR function as JavaScript. Its blocks are the cases of a switch in a loop, which takes any control flow at any
 * length, and which the engine compiles to plain jumps. A function that may wait for other threads is a generator.
 *
 *     function* f1(v0, t0) {                    each argument comes with its taint
 *       let at = 0, v4 = 0;
 *       for (;;) switch (at) {
 *         case 0: { ...; v4 = v3; at = 2; continue; }
 */
import type { Loop } from "../../ir/analysis/loops.ts";
import { phisOf } from "../../ir/edges.ts";
import { type Block, type Instruction, type IrFunction, terminatorOf } from "../../ir/ir.ts";
import { NO_POSITION } from "../../support/source.ts";
import { Fault } from "../cpu/fault.ts";
import { Body } from "./body.ts";
import { RECONVERGE } from "./collectives.ts";
import { calleeOf, translateInstruction } from "./instructions.ts";
import type { Linker } from "./link.ts";
import { Sites } from "./sites.ts";

export function translateFunction(fn: IrFunction, linker: Linker): string {
  const body = new Body(fn, linker);
  const flow = new ControlFlow(body);
  const parameters = fn.parameters.flatMap(({ id }) => (fn.kernel ? [`v${id}`] : [`v${id}`, `t${id}`]));
  const variables = Array.from(body.lasting, (value) => {
    return `, v${value.id} = ${body.blank(value)}${body.isTaintable(value) ? `, t${value.id}` : ""}`;
  });
  body.add(`function${linker.mayStop(fn) ? "*" : ""} ${linker.nameOf(fn)}(${parameters.join(", ")}) {`);
  body.add(`const { thread } = memory, { depth } = thread; let at = 0, region${variables.join("")};`);
  body.add("for (;;) switch (at) {");
  for (const block of flow.sites.blocks) flow.translateBlock(block);
  body.add("}}");
  return body.lines.join("\n");
}

class ControlFlow {
  readonly sites: Sites;
  private readonly body: Body;
  /** The loops whose lanes must all finish a turn before any starts the next. */
  private readonly inStep = new Set<Loop>();

  constructor(body: Body) {
    const { linker } = body;
    this.body = body;
    this.sites = new Sites(body.fn);
    const mayGather = (instruction: Instruction): boolean =>
      instruction.op === "call"
        ? linker.mayStop(calleeOf(instruction))
        : linker.stops.get(instruction)?.kind === "gather";
    if (!linker.gathers) return;
    for (const loop of this.sites.forest.loops) {
      if (loop.blocks.some((block) => block.instructions.some(mayGather))) this.inStep.add(loop);
    }
  }

  translateBlock(block: Block): void {
    const { body, sites } = this;
    const instructions = block.instructions.filter(({ op }) => op !== "phi");
    const steps = body.linker.image.weights?.get(block) ?? instructions.length;
    const position = instructions.findLast((each) => each.position !== NO_POSITION)?.position ?? NO_POSITION;
    body.add(`case ${sites.rankOf(block)}: {`);
    if (steps > 0) body.add(`if ((machine.fuel -= ${steps}) < 0) machine.refuel(${position});`);
    instructions.forEach((instruction, index) => {
      if (instruction.row.group !== "terminator") translateInstruction(instruction, sites.of(instruction, index), body);
    });
    this.translateTerminator(terminatorOf(block));
    body.add("}");
  }

  private translateTerminator(terminator: Instruction): void {
    const { body } = this;
    const { operands, targets, block, position } = terminator;
    const jumps = targets.map((target) => this.jump(block, target));
    switch (terminator.op) {
      case "br":
        return body.add(jumps[0]);
      case "condbr":
        return body.add(`if (${body.use(operands[0], terminator)}) ${jumps[0]} else ${jumps[1]}`);
      case "switch":
        body.add(`switch (${body.use(operands[0], terminator)}) {`);
        jumps.forEach((jump, index) =>
          body.add(`${index === 0 ? "default" : `case ${body.value(operands[index])}`}: ${jump}`),
        );
        return body.add("}");
      case "ret":
        if (operands.length > 0) body.add(`thread.replyTaint = ${body.taint(operands[0])};`);
        return body.add(`thread.depth = depth; return ${operands.length > 0 ? body.value(operands[0]) : ""};`);
      default: {
        const fault = new Fault("trap", position, "reached a place that was promised to be unreachable");
        return body.add(`throw ${body.capture(fault)};`);
      }
    }
  }

  /** The phis of `to` all take their values at once, so the values are first set aside. */
  private jump(from: Block, to: Block): string {
    const { body, sites } = this;
    const moves = phisOf(to).flatMap((phi) => {
      const value = phi.operands[phi.targets.indexOf(from)];
      const move = [`v${phi.id}`, body.value(value)];
      return body.isTaintable(phi) ? [move, [`t${phi.id}`, body.taint(value)]] : [move];
    });
    const statements = [
      ...moves.map(([name, value]) => `const next_${name} = ${value};`),
      ...moves.map(([name]) => `${name} = next_${name};`),
    ];
    const loop = sites.forest.loopOf(to);
    if (loop?.header === to && this.inStep.has(loop) && loop.latches.includes(from)) {
      statements.push(`thread.mask = -1n; yield ${body.capture({ ...RECONVERGE, site: sites.endOf(loop) })};`);
    }
    return `{ ${statements.join(" ")} at = ${sites.rankOf(to)}; continue; }`;
  }
}
