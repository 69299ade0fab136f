/** What all the remarks call places and variables. */
import type { Instruction } from "../../../ir.ts";
import type { PassContext } from "../../pass.ts";

/** ` on line 12`, or nothing if the instruction has no place in the source. */
export function onLine({ position }: Instruction, { diagnostics }: PassContext): string {
  const location = diagnostics.sources.locate(position);
  return location ? ` on line ${location.line}` : "";
}

/** As the source has it: a field that is passed apart has its offset after a dot. */
export function nameOf({ name }: { name: string }, otherwise: string): string {
  if (name.includes(" ")) return `the buffer for the ${name}`;
  return name ? `'${name.split(".")[0]}'` : otherwise;
}
