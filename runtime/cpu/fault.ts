import type { Note } from "../../support/diagnostics.ts";
import type { Position } from "../../support/source.ts";
import type { FaultKind } from "../errors.ts";

/** Thrown from inside a thread. The machine adds which thread it was, and turns positions into lines. */
export class Fault {
  readonly kind: FaultKind;
  readonly position: Position;
  readonly message: string;
  readonly notes: Note[];

  constructor(kind: FaultKind, position: Position, message: string, notes: Note[] = []) {
    this.kind = kind;
    this.position = position;
    this.message = message;
    this.notes = notes;
  }
}
