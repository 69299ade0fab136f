/**
 * clang makes `float *rows[2] = {ping, pong}` a copy from a constant, even where `ping` is in shared memory and so has
 * no address until a block runs. No back end can lay such a constant out. Here each function that reads one builds it
 * in private memory instead.
 */
import { alignmentAt } from "../../../support/arithmetic.ts";
import { Users } from "../../analysis/users.ts";
import { Builder } from "../../builder.ts";
import { constant } from "../../create.ts";
import {
  type Global,
  type Initializer,
  type Instruction,
  instructionsOf,
  type IrFunction,
  type Module,
  type Value,
} from "../../ir.ts";
import { I8, POINTER } from "../../types.ts";
import { fail } from "./tokens.ts";

export function buildSharedTables(module: Module): void {
  const isTable = ({ immutable, linkage, initializer }: Global): boolean =>
    immutable &&
    linkage === "internal" &&
    !!initializer?.relocations.some(({ target }) => target.type === POINTER.shared);
  for (const table of module.globals.filter(isTable)) for (const fn of module.functions) useOwnCopy(fn, table);
  module.globals = module.globals.filter((global) => !isTable(global));
}

function useOwnCopy(fn: IrFunction, table: Global): void {
  const readers = instructionsOf(fn).filter(({ operands }) => operands.includes(table));
  if (readers.length === 0) return;
  const builder = new Builder(fn);
  builder.position = table.position;
  const rest = builder.rebuild(fn.blocks[0]);
  const copy = build(builder, table, table.initializer as Initializer);
  for (const instruction of rest) builder.keep(instruction);
  for (const reader of readers)
    reader.operands = reader.operands.map((operand) => (operand === table ? copy : operand));

  const users = new Users(fn);
  const derived = new Set<Instruction>(readers);
  for (const pointer of derived) {
    if (
      pointer.op === "load" &&
      users.of(pointer).some((user) => user.op === "addrspacecast" && user.type === POINTER.global)
    ) {
      fail(
        pointer,
        `this IR takes an address from '${table.symbol}' for a global one, but that holds shared addresses`,
      );
    }
    if (pointer.op !== "gep" && pointer.op !== "phi" && pointer.op !== "select") continue;
    if (pointer.type !== table.type) continue;
    pointer.type = POINTER.private;
    for (const user of users.of(pointer)) derived.add(user);
  }
}

function build(builder: Builder, { symbol, size, align }: Global, { bytes, relocations }: Initializer): Value {
  const copy = builder.emit("alloca", POINTER.private, [], { size, align, name: symbol });
  const addresses = new Map(relocations.map((relocation) => [relocation.offset, relocation]));
  for (let offset = 0; offset < size; offset += addresses.has(offset) ? 8 : 1) {
    const address = addresses.get(offset);
    const value = address
      ? builder.offset(builder.addressIn("generic", address.target), address.addend)
      : constant(I8, bytes[offset] ?? 0);
    builder.store(builder.offset(copy, offset), value, alignmentAt(align, offset));
  }
  return copy;
}
