/**
 * Frees a variable whose address is only one of several that an access may use, as in `in ? row[i] : zero`. The access
 * is made on each path of a branch, since the other address may not be valid where it is not chosen.
 *
 *     %p = select %c, %element, %zero         =>      if %c: memcpy %v, %element, 16
 *     memcpy %v, %p, 16                               else:  memcpy %v, %zero, 16
 *
 * SROA does the rest, and `simplify-cfg` takes the branch out again where both paths are left with values alone.
 */
import { decomposeAddress, smallConstant, underlyingObject } from "../../analysis/address.ts";
import { Users } from "../../analysis/users.ts";
import type { Builder } from "../../builder.ts";
import { FALSE, TRUE, undef } from "../../create.ts";
import { replace } from "../../edit.ts";
import { Effect } from "../../intrinsics.ts";
import { type Block, type Instruction, type IrFunction, spaceOf, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { I1, POINTER } from "../../types.ts";
import { emitIfElse, expandEach } from "../lowering/expand.ts";
import type { Pass, PassContext } from "../pass.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";
import { MAX_COPIED_BYTES } from "../sroa/layout.ts";
import { isSplittable } from "../sroa/slots.ts";
import { splitAllocas } from "../sroa/sroa.ts";
import { isChoice, mayChooseObject } from "./analysis/objects.ts";
import { Patch } from "./patch.ts";

export const branchOnChoices: Pass = { name: "branch-on-choices", scope: "function", run };

/** Each level may double an access. */
const MAX_NESTED_CHOICES = 3;
/** For one variable. Past it, a place in memory costs less than the branches. */
const MAX_CHOSEN_USES = 96;

type Test = (pointer: Value) => boolean;

function run(fn: IrFunction, context: PassContext): boolean {
  if (!mayChooseObject(fn)) return false;
  const users = new Users(fn);
  const variables = new Set<Value>();
  const choices = new Set<Value>();
  for (const variable of fn.blocks[0].instructions) {
    const found = variable.op === "alloca" ? choicesThatPin(variable, users) : undefined;
    if (found) variables.add(variable);
    found?.forEach((choice) => choices.add(choice));
  }
  if (choices.size === 0) return false;
  const isChosen: Test = (pointer) => choices.has(underlyingObject(pointer));

  const patch = new Patch(fn);
  for (const instruction of fn.blocks.flatMap((block) => block.instructions)) {
    if (instruction.op === "memcpy" && isChosen(instruction.operands[1])) copyThroughRegisters(instruction, patch);
    if (instruction.op !== "phi" || !choices.has(instruction)) continue;
    for (const select of selectVariables(instruction, variables, patch)) choices.add(select);
  }
  patch.apply();

  const batches = new Map(fn.blocks.flatMap((block) => batchesIn(block, isChosen)).map((batch) => [batch[0], batch]));
  const leadsBatch = (access: Instruction): boolean => batches.has(access);
  expandEach(fn, leadsBatch, (builder, first) => branchFor(builder, batches.get(first)!, isChosen));
  removeDeadCode(fn);
  splitAllocas(fn, context);
  return true;
}

/** The choices that the variable's address goes through, if nothing else keeps it in memory. */
function choicesThatPin(variable: Instruction, users: Users): Instruction[] | undefined {
  const choices: Instruction[] = [];
  const pending = [{ pointer: variable, depth: 0 }];
  let chosenUses = 0;
  for (const { pointer, depth } of pending) {
    for (const user of users.of(pointer)) {
      if (depth > 0 && ++chosenUses > MAX_CHOSEN_USES) return undefined;
      if (isChoice(user)) {
        // An earlier choice is not known where a phi's paths have met.
        if (depth >= (user.op === "phi" ? 1 : MAX_NESTED_CHOICES)) return undefined;
        choices.push(user);
        pending.push({ pointer: user, depth: depth + 1 });
      } else if (!isSplittable(user) || (user.op === "store" && user.operands[1] === pointer)) return undefined;
      else if (user.op === "gep" || user.op === "addrspacecast") pending.push({ pointer: user, depth });
    }
  }
  return choices;
}

/** `phi(%variable, %other)` becomes `select phi(true, false), %variable, phi(undef, %other)`. Returns the selects. */
function selectVariables(phi: Instruction, variables: Set<Value>, patch: Patch): Value[] {
  const { type, operands, targets } = phi;
  const isVariable = (value: Value): boolean => variables.has(underlyingObject(value));
  const [among, after] = [patch.before(phi), patch.after(phi)];
  const others = operands.map((value) => (isVariable(value) ? undef(type) : value));
  let chosen: Value = among.phi(type, others, [...targets]);
  const selects = [...new Set(operands.filter(isVariable))].map((address) => {
    const { base, offset } = decomposeAddress(address, true);
    const outcomes = operands.map((value) => (value === address ? TRUE : FALSE));
    const again = after.addressIn(spaceOf(phi), after.offset(base, offset));
    return (chosen = after.select(among.phi(I1, outcomes, [...targets]), again, chosen));
  });
  replace(phi, chosen);
  return selects;
}

/** Only the reading has two paths then, and the lanes write together. */
function copyThroughRegisters(copy: Instruction<"memcpy">, patch: Patch): void {
  const [to, from, length] = copy.operands;
  const size = smallConstant(length);
  if (size === undefined || size > MAX_COPIED_BYTES) return;
  const { align, sourceAlign } = copy.detail;
  const held = patch.atEntry().emit("alloca", POINTER.private, [], { size, align: sourceAlign, name: "chosen" });
  patch.before(copy).memcpy(held, sourceAlign, from, sourceAlign, size);
  patch.before(copy).memcpy(to, align, held, sourceAlign, size);
  patch.remove(copy);
}

/** Loads through one choice share a branch while nothing has an effect between them, so they can become one vector. */
function batchesIn({ instructions }: Block, isChosen: Test): Instruction[][] {
  const batches: Instruction[][] = [];
  const open = new Map<Value, Instruction[]>();
  for (const instruction of instructions) {
    const { op, operands } = instruction;
    const onlyReads = (effectsOf(instruction) & ~Effect.Reads) === 0;
    if (!onlyReads) open.clear();
    const pointer =
      op === "load" || op === "store" || op === "memcpy" || op === "memset" ? operands.find(isChosen) : undefined;
    if (!pointer) continue;
    const choice = underlyingObject(pointer);
    const batch = open.get(choice) ?? [];
    if (batch.push(instruction) === 1) batches.push(batch);
    if (onlyReads) open.set(choice, batch);
  }
  return batches;
}

function branchFor(builder: Builder, batch: Instruction[], isChosen: Test): void {
  const index = batch[0].operands.findIndex(isChosen);
  const accessAt = (pointer: Value, start: number): Value[] => {
    if (!isChosen(pointer)) {
      const accesses = batch.map(({ op, type, operands, detail, flags }) => {
        const address = builder.offset(pointer, start + decomposeAddress(operands[index], true).offset);
        return builder.emit(op, type, operands.with(index, address), detail, flags);
      });
      return batch[0].op === "load" ? accesses : [];
    }
    const { base, offset } = decomposeAddress(pointer, true);
    const [condition, ifTrue, ifFalse] = (base as Instruction).operands;
    return emitIfElse(builder, condition, ["chosen", "other", "joined"], (isTrue) =>
      accessAt(isTrue ? ifTrue : ifFalse, start + offset),
    );
  };
  accessAt(underlyingObject(batch[0].operands[index]), 0).forEach((value, at) => replace(batch[at], value));
}
