/** What the checking of one function's body keeps track of: where statements go, and what a jump must destroy. */
import type { Scalar } from "../../../support/arithmetic.ts";
import type { Position } from "../../../support/source.ts";
import type { Variable } from "../../ast/entities.ts";
import type { Expression, Label, Statement } from "../../ast/tree.ts";
import type { Type } from "../../ast/types.ts";
import type { Token } from "../../token.ts";
import { fail } from "../scope.ts";

/** The destructors that are due, latest first. */
export type Live = { readonly cleanup: Expression; readonly owner: Variable; readonly next: Live } | undefined;

/** The variables in scope that have initialisers, latest first. A jump may not enter the scope of one. */
export type Initialized = { readonly variable: Variable; readonly next: Initialized } | undefined;

/** What is in scope at a label or a jump. */
interface Point {
  readonly live: Live;
  readonly initialized: Initialized;
}

export interface Switch extends Point {
  readonly type: Type;
  readonly cases: Map<Scalar, Label>;
  otherwise: Label | undefined;
}

export class Flow {
  statements: Statement[] = [];
  live: Live = undefined;
  initialized: Initialized = undefined;
  /** What is live just outside the statement that a `break` or a `continue` would leave. */
  exits: { break?: { live: Live }; continue?: { live: Live } } = {};
  switch: Switch | undefined = undefined;
  private readonly labels = new Map<string, { label: Label; placed: Point | undefined }>();
  private readonly returns: { statement: Statement; live: Live; named: Variable | undefined }[] = [];
  private readonly gotos: (Point & { name: Token; position: Position; cleanups: Expression[] })[] = [];

  /** For each label inside an expression, the gotos that may reach it. */
  private readonly seals = new Map<string, Set<Point>>();

  emit(statement: Statement): void {
    this.statements.push(statement);
  }

  evaluate(value: Expression): void {
    this.emit({ kind: "expression", position: value.position, value });
  }

  addCleanup(owner: Variable, cleanup: Expression): void {
    this.live = { cleanup, owner, next: this.live };
  }

  cleanupsUntil(outer: Live, from = this.live, spared?: Variable): Expression[] {
    const cleanups: Expression[] = [];
    for (let live = from; live && live !== outer; live = live.next)
      if (live.owner !== spared) cleanups.push(live.cleanup);
    return cleanups;
  }

  /** The statements that `action` emits. What it declares stays live. */
  collect(action: () => void): Statement[] {
    const { statements, exits, switch: enclosing } = this;
    const collected: Statement[] = (this.statements = []);
    try {
      action();
    } finally {
      [this.statements, this.exits, this.switch] = [statements, exits, enclosing];
    }
    return collected;
  }

  /** The statements that `action` emits, then the destructors of what it declares. */
  block(position: Position, action: () => void): Statement {
    const { live, initialized } = this;
    const statements = this.collect(() => {
      action();
      for (const cleanup of this.cleanupsUntil(live)) this.evaluate(cleanup);
    });
    this.live = live;
    this.initialized = initialized;
    return { kind: "block", position, statements };
  }

  placeLabel(name: string, position: Position): void {
    const entry = this.labelEntry(name);
    if (entry.placed) fail(position, `redefinition of label '${name}'`);
    entry.placed = { live: this.live, initialized: this.initialized };
    this.emit({ kind: "label", position, label: entry.label });
  }

  goto(name: Token, position: Position): void {
    const cleanups: Expression[] = [];
    this.gotos.push({ name, position, live: this.live, initialized: this.initialized, cleanups });
    this.emit({ kind: "goto", position, label: this.labelEntry(name.text).label, cleanups });
  }

  /** For the statements of an expression, which may never be emitted. No jump may enter them. */
  sealed(action: () => void): void {
    const [firstGoto, placedBefore] = [this.gotos.length, new Set(this.placedLabels())];
    this.switch = undefined;
    action();
    const inside = new Set(this.gotos.slice(firstGoto));
    for (const name of this.placedLabels())
      if (!placedBefore.has(name) && !this.seals.has(name)) this.seals.set(name, inside);
  }

  private placedLabels(): string[] {
    return [...this.labels].flatMap(([name, { placed }]) => (placed ? name : []));
  }

  /** Once every label is placed, each goto can be told what it leaves. C lets one skip an initialiser. */
  resolveGotos({ maySkip }: { maySkip: boolean }): void {
    for (const jump of this.gotos) {
      const { name, position, live, initialized, cleanups } = jump;
      if (this.seals.get(name.text)?.has(jump) === false) fail(position, "cannot jump into a statement expression");
      const target = this.labelEntry(name.text).placed ?? fail(name.position, `use of undeclared label '${name.text}'`);
      let common = initialized;
      while (common && common !== target.initialized) common = common.next;
      if (target.initialized && !common && !maySkip)
        fail(position, `cannot jump past the initialization of '${target.initialized.variable.name}'`);
      cleanups.push(...this.cleanupsUntil(target.live, live));
      if (target.live && cleanups.length === this.cleanupsUntil(undefined, live).length) {
        fail(position, "cannot jump past the initialization of a variable that has a destructor");
      }
    }
  }

  /** `named` is the local object that is returned whole, if one is. */
  return(position: Position, value: Expression | undefined, named: Variable | undefined): void {
    const statement = { kind: "return" as const, position, value, cleanups: this.cleanupsUntil(undefined) };
    this.returns.push({ statement, live: this.live, named });
    this.emit(statement);
  }

  /** If every return names one object, makes them leave it as it is, and gives it. */
  elideResultCopy(): Variable | undefined {
    const named = this.returns[0]?.named;
    if (!named || this.returns.some((each) => each.named !== named)) return undefined;
    for (const { statement, live } of this.returns)
      Object.assign(statement, { value: undefined, cleanups: this.cleanupsUntil(undefined, live, named) });
    return named;
  }

  private labelEntry(name: string): { label: Label; placed: Point | undefined } {
    if (!this.labels.has(name)) this.labels.set(name, { label: { name }, placed: undefined });
    return this.labels.get(name)!;
  }
}
