/** Variables in shared memory that hold pointers, and that nothing reaches but the loads and stores that name them. */
import { type Global, type Instruction, instructionsOf, type Module, spaceOf, type Value } from "../../../ir.ts";
import { POINTER } from "../../../types.ts";

/** The variable in static shared memory that a chain of offsets and casts starts from. */
export function sharedVariableOf(pointer: Value): Global | undefined {
  let base = pointer;
  while (base.op === "gep" || base.op === "addrspacecast") base = base.operands[0];
  return base.op === "global" && spaceOf(base) === "shared" && base.linkage !== "dynamic" ? base : undefined;
}

export function findSharedTables({ functions, globals }: Module): Set<Value> {
  const tables = new Set<Value>();
  if (!globals.some((global) => spaceOf(global) === "shared")) return tables;
  const all = instructionsOf({ blocks: functions.flatMap((fn) => fn.blocks) });
  for (const { op, operands } of all) {
    const table = op === "store" && operands[1].type === POINTER.generic && sharedVariableOf(operands[0]);
    if (table) tables.add(table);
  }
  const lose = (pointer: Value): boolean => tables.delete(sharedVariableOf(pointer) ?? pointer);
  for (const user of tables.size > 0 ? all : []) user.operands.slice(keepsInSight(user) ? 1 : 0).forEach(lose);
  for (const { initializer } of globals) initializer?.relocations.forEach(({ target }) => lose(target));
  return tables;
}

/** Of the pointer in its first operand. */
function keepsInSight({ op }: Instruction): boolean {
  return op === "gep" || op === "addrspacecast" || op === "load" || op === "store";
}
