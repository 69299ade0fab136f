/**
 * Turns an array that is only ever given constants into a copy of constant data, which forward-copies then removes.
 *
 *     memset %t, 0, 32                        @t = constant [7, 9, 0, 0, 0, 0, 0, 0]
 *     store 7, %t                     =>
 *     store 9, (%t + 4)                       memcpy %t, @t, 32
 *
 * An address is no constant here: a shared one differs from launch to launch, and a table of them becomes selects.
 */
import { writeScalar } from "../../../support/arithmetic.ts";
import { addGlobal } from "../../create.ts";
import { type Constant, Flag, type Instruction, type Module } from "../../ir.ts";
import type { ScalarType } from "../../types.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { canBeForwarded } from "./analysis/copies.ts";
import { type Alloca, type Group, groupsOf, hasAlloca, type MemoryObject, type Port } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { constantLength, Usage } from "./analysis/usage.ts";
import { type Patch, patchEach } from "./patch.ts";
import { SymbolTable } from "./symbols.ts";

export const constantTables: Pass = { name: "constant-tables", scope: "module", run };

/** A select or two among constants is faster than a load. */
const MAX_SELECTED_CONSTANTS = 4;

function run({ module, target, options }: PassContext): boolean {
  if (options.arrays !== "auto") return false;
  const summaries = new ParameterSummaries(module, target);
  const symbols = new SymbolTable(module);
  return changeEach(module.functions, (fn) => {
    if (!hasAlloca(fn) || !fn.blocks.some((block) => block.instructions.some(writesConstant))) return false;
    const { objects, order } = summaries.analyzeAllocas(fn);
    const tables = groupsOf(objects).flatMap((group) => (isConstant(group, order) ? group.objects : []));
    return patchEach(fn, tables, (table, patch) => fillFromData(table, patch, module, symbols));
  });
}

function fillFromData(table: MemoryObject<Alloca>, patch: Patch, module: Module, symbols: SymbolTable): void {
  const { size, align, name } = table.root.detail;
  const writes = writesTo(table);
  const data = addGlobal(module, symbols.derive(patch.fn.symbol, name), "global", size, align);
  data.initializer = { bytes: contents(size, writes), relocations: [] };
  data.immutable = true;
  for (const { user } of writes) patch.remove(user);
  patch.before(writes[0].user).memcpy(table.root, align, data, align, size);
}

function writesConstant(write: Instruction): boolean {
  if (write.op !== "store" && (write.op !== "memset" || constantLength(write) === undefined)) return false;
  const value = write.operands[1];
  return value.op === "constant" && value.type.kind !== "pointer" && !(write.flags & Flag.Volatile);
}

function writesTo({ ports }: MemoryObject): Port[] {
  return ports.filter(({ web }) => web.usage & Usage.Writes);
}

function isConstant(group: Group, order: number[]): boolean {
  const writes = group.objects.map(writesTo);
  if (!canBeForwarded(group) || !writes.flat().every(({ user }) => writesConstant(user))) return false;
  const isSmall =
    writes.flat().length <= MAX_SELECTED_CONSTANTS && writes.flat().every(({ user }) => user.op === "store");
  if (isSmall && !(group.usage & (Usage.Passed | Usage.Mixed))) return false;
  return group.objects.every((object) => isWrittenAtOnce(object, order));
}

/** Whether no read can see the object half written. */
function isWrittenAtOnce(object: MemoryObject<Alloca>, order: number[]): boolean {
  const writes = writesTo(object);
  if (writes.length === 0 || !writes.every(({ start, end, summary }) => end - start === summary.end)) return false;
  const [first, last] = [writes[0].user, writes.at(-1)!.user];
  const isBetween = ({ id }: Instruction): boolean => order[id] > order[first.id] && order[id] < order[last.id];
  const webs = new Set(object.ports.map(({ web }) => web).filter(({ usage }) => usage & Usage.Reads));
  return first.block === last.block && ![...webs].some(({ uses }) => uses.some(({ user }) => isBetween(user)));
}

function contents(size: number, writes: Port[]): Uint8Array {
  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  for (const { user, start, end } of writes) {
    const { type, value } = user.operands[1] as Constant;
    if (user.op === "memset") bytes.fill(Number(value), start, end);
    else writeScalar(view, start, (type as ScalarType).name, value);
  }
  return bytes;
}
