/** The form in which the files of semantics/ say what instructions do. */
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import type { MachineInstruction } from "../../targets/amdgcn/isa/machine.ts";
import type { Mnemonic } from "../../targets/amdgcn/isa/opcodes.ts";
import type { Stop } from "../cpu/thread.ts";
import type { Wave } from "./wave.ts";

/** Performs one instruction. The program counter already points to the next. */
export type Action = (wave: Wave) => Stop | void;

/** Prepares an instruction, once for each value of the MODE register that it runs under. */
export type Semantics = (instruction: MachineInstruction, chip: Chip, mode: number) => Action;

export type Table<Row = Semantics> = Partial<Record<Mnemonic, Row>>;

/** The rows that `make` gives for each entry of `items`. */
export function rowsFor<Item, Row>(
  items: Record<string, Item>,
  make: (name: string, item: Item) => Record<string, Row>,
): Table<Row> {
  return Object.assign({}, ...Object.entries(items).map(([name, item]) => make(name, item)));
}
