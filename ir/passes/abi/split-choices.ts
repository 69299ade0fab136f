/**
 * Makes a choice between two structs into a choice for each member that is used, so that the members can live apart.
 *
 *     %s = select %c, %a, %b                         %s = select %c, %a, %b
 *     load %s                                =>      load %s
 *     %table = gep %s, 4, extent 64                  %table = select %c, (%a + 4, extent 64), (%b + 4, extent 64)
 *
 * It pays only where one of the structs is written: otherwise both can be read in place as they are.
 */
import { replace } from "../../edit.ts";
import type { Instruction, Value } from "../../ir.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { copyAt, holdsArgument } from "./analysis/copies.ts";
import { type Group, groupsOf, isChoice, mayChooseObject } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { constantStep, Usage } from "./analysis/usage.ts";
import { type Patch, patchEach } from "./patch.ts";

export const splitChoices: Pass = { name: "split-choices", scope: "module", run };

function run({ module, target, options }: PassContext): boolean {
  if (options.structArgs !== "split") return false;
  const summaries = new ParameterSummaries(module, target);
  return changeEach(module.functions.filter(mayChooseObject), (fn) => {
    const members = groupsOf(summaries.analyzeAllocas(fn).objects).filter(isWrittenArgument).flatMap(membersOfChoices);
    return patchEach(fn, members, split);
  });
}

function isWrittenArgument({ objects }: Group): boolean {
  return objects.some(
    (object) => holdsArgument(object) && object.ports.some((port) => port.web.usage & Usage.Writes && !copyAt(port)),
  );
}

/** The constant offsets from choices among fixed pointers. */
function membersOfChoices({ webs }: Group): Instruction<"gep">[] {
  return webs.flatMap(({ ports, members }) => {
    const fixed = new Set(ports.map(({ user, operand }) => user.operands[operand]));
    const isOfFixed = (choice: Instruction): boolean =>
      isChoice(choice) && choice.operands.every((value) => value.type !== choice.type || fixed.has(value));
    const choices = new Set<Value>(members.filter(isOfFixed));
    return members
      .filter((gep) => gep.op === "gep")
      .filter((gep) => choices.has(gep.operands[0]) && constantStep(gep) !== undefined);
  });
}

function split(member: Instruction<"gep">, patch: Patch): void {
  const choice = member.operands[0] as Instruction<"phi" | "select">;
  const operands = choice.operands.map((value, operand) =>
    value.type === choice.type
      ? patch.beforeUse(choice, operand).offset(value, constantStep(member)!, member.detail.extent)
      : value,
  );
  replace(member, patch.before(choice).emit(choice.op, choice.type, operands, undefined, 0, [...choice.targets]));
}
