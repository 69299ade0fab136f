/** Checks all that device code reaches, and reports its errors. What is not reached may be anything. */
import { attempt, type Note, SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import { bodyOf, hasDefinition, requireComplete, valueOf } from "../ast/demand.ts";
import type { Routine, Use, Variable } from "../ast/entities.ts";
import { qualifiedName } from "../ast/spelling.ts";
import type { MemoryObject } from "../constants/memory.ts";
import { placeOwnObjects } from "./initialization/local-constants.ts";
import { ALREADY_REPORTED, fail, type Sema } from "./scope.ts";

/** How an entity was first reached. */
interface Path extends Use {
  readonly from: Path | undefined;
  readonly instantiations: number;
}

const MAX_INSTANTIATION_CHAIN = 1024;
const MAX_NOTES = 10;

export class Reach {
  private readonly sema: Sema;
  private readonly reached = new Set<Routine | Variable>();

  constructor(sema: Sema) {
    this.sema = sema;
  }

  /** What is emitted must be checked first: code that is not may call functions that are defined elsewhere. */
  check(root: Routine | Variable, position: Position, { isEmitted }: { isEmitted: boolean }): void {
    const paths: Path[] = [{ entity: root, position, from: undefined, instantiations: 0 }];
    for (const path of paths) {
      const { entity } = path;
      if (this.reached.has(entity) || (!isEmitted && isElsewhere(entity))) continue;
      const uses = attempt(() =>
        entity.kind === "routine" ? this.checkRoutine(entity, path) : checkVariable(entity, path),
      );
      if (uses instanceof SourceError) {
        this.report(uses, uses.position === path.position ? path.from : path);
        continue;
      }
      this.reached.add(entity);
      for (const use of uses)
        paths.push({ ...use, from: path, instantiations: path.instantiations + Number(isInstance(use.entity)) });
    }
  }

  /** Settles what had to wait until every call was known. */
  finish(): void {
    for (const entity of this.reached) if (entity.kind === "routine") placeOwnObjects(entity);
  }

  private checkRoutine(routine: Routine, path: Path): Use[] {
    const { position, from } = path;
    const name = qualifiedName(routine);
    if (path.instantiations > MAX_INSTANTIATION_CHAIN)
      fail(position, `templates instantiate each other more than ${MAX_INSTANTIATION_CHAIN} deep`);

    if (routine.side === "host") {
      if (routine.scope.closure)
        fail(position, "a lambda that is written in a host function is not supported in device code");
      const message = `reference to __host__ function '${name}' in device code`;
      throw new SourceError(position, message, [
        { position: routine.position, message: `'${name}' is declared here; mark it __device__` },
      ]);
    }
    const body = bodyOf(routine);
    if (routine.side === "kernel" && from && this.sema.language !== "cl")
      fail(position, `taking the address of kernel '${name}' in device code is not supported`);
    if (routine.type.isVariadic && ((from && routine.parameters.length > 0) || routine.side === "kernel"))
      fail(position, `'${name}' takes C's variable arguments, which are not supported in device code`);
    if (!body) return fail(position, definedElsewhere(`function '${name}'`));
    for (const error of body.errors) this.report(error, path);
    return body.uses;
  }

  /** Says which instantiations led here. An error inside the library is placed at the user's call. */
  private report(error: SourceError, path: Path | undefined): void {
    if (error === ALREADY_REPORTED) return;
    const notes: Note[] = [...error.notes];
    for (let step = path; step; step = step.from) {
      const { entity, position } = step;
      const isHidden = entity.kind === "routine" && entity.isLibrary;
      if (isHidden || isInstance(entity))
        notes.push({
          position,
          message: `in ${isHidden ? "the built-in" : "instantiation of"} '${qualifiedName(entity)}' requested here`,
        });
    }
    const placed = [error, ...notes, path].find((each) => each && each.position !== NO_POSITION);
    const shown = notes.length > MAX_NOTES ? [...notes.slice(0, MAX_NOTES / 2), ...notes.slice(-MAX_NOTES / 2)] : notes;
    this.sema.errors.push(new SourceError(placed?.position ?? NO_POSITION, error.message, shown));
  }
}

function definedElsewhere(what: string): string {
  return `device ${what} is not defined in this file, and separate compilation (-rdc) is not supported`;
}

function isElsewhere(entity: Routine | Variable): boolean {
  return entity.kind === "routine"
    ? entity.side !== "host" && !hasDefinition(entity)
    : entity.isExtern && entity.storage !== "host";
}

function isInstance({ instance, parent }: Routine | Variable): boolean {
  return instance !== undefined || (parent.kind === "record" && parent.instance !== undefined);
}

function checkVariable(variable: Variable, { position, from }: Path): Use[] {
  const name = qualifiedName(variable);
  if (variable.storage === "host") {
    const note = {
      position: variable.position,
      message: `'${name}' is declared here; mark it __device__ or __constant__`,
    };
    throw new SourceError(position, `reference to __host__ variable '${name}' in device code`, [note]);
  }
  const value = valueOf(variable, position);
  if (variable.storage === "shared") return [];
  if (variable.isExtern && !value) return from ? fail(position, definedElsewhere(`variable '${name}'`)) : [];
  requireComplete(variable.type, variable.position, "variable");
  return value ? pointedTo(value, variable) : [];
}

function pointedTo(object: MemoryObject, holder: Variable, seen = new Set<MemoryObject>()): Use[] {
  if (seen.has(object)) return [];
  seen.add(object);
  return [...object.pointers.values()].flatMap(({ target }) => {
    if (!("kind" in target)) return pointedTo(target, holder, seen);
    if (target.kind === "variable" && (target.storage === "local" || target.storage === "shared")) {
      fail(
        holder.position,
        `'${holder.name}' cannot be initialized with the address of ${target.storage} variable '${target.name}'`,
      );
    }
    return { entity: target, position: holder.position };
  });
}
