/** Runs the typed tree at compile time: `constexpr`, array bounds, template arguments and static initialisers. */
import { asUnsigned, convert, evaluateBinary, type IntegerKind, type Scalar, wrap } from "../../support/arithmetic.ts";
import { ifValid, SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import { holds, isDivision, load } from "../ast/build.ts";
import { checkedBodyOf, dataSizeOf, hasDefinition, sizeOf, valueOf } from "../ast/demand.ts";
import type { Field, Routine, Variable } from "../ast/entities.ts";
import {
  discardedOperands,
  type Expression,
  type ExpressionOf,
  type Link,
  type Statement,
  type StatementOf,
  unchain,
} from "../ast/tree.ts";
import {
  bitsOf,
  CONST,
  hasMutableField,
  isAggregate,
  isIntegral,
  type PointerType,
  representation,
  spaceOf,
  type Type,
  VOLATILE,
} from "../ast/types.ts";
import { binaryFault, conversionFault } from "../ast/undefined-results.ts";
import {
  clear,
  copy,
  createObject,
  type MemoryObject,
  objectOf,
  type Pointer,
  read,
  type Value,
  write,
} from "./memory.ts";

const MAX_CONSTEXPR_STEPS = 1 << 20;
const MAX_CONSTEXPR_DEPTH = 512;
const MAX_CONSTANT_BYTES = 1 << 26;
/** Filling or copying this many bytes counts as a step. */
const BYTES_PER_STEP = 256;
const ELEMENTS_PER_STEP = 8;

/** Why an expression has no value at compile time. */
export class NotConstant extends SourceError {}

/**
 * `constexpr` allows no undefined result. Other compilers let one pass where they fold a size or a `const`, though not
 * inside a call. A device variable's initialiser may also call any function, since nothing could run it on the device.
 */
export type Rules = "constexpr" | "folding" | "device";

/** The bytes that `value` initialises. */
export function evaluateObject(value: Expression, rules: Rules = "folding"): MemoryObject {
  const evaluator = new Evaluator(rules);
  const object = evaluator.allocate(value.type, value.position);
  evaluator.initialize({ target: object, offset: 0 }, value);
  return object;
}

export function evaluateScalar(value: Expression): Value {
  return value.kind === "constant" ? value.value : new Evaluator("folding").value(value);
}

/** The number that an expression of any category holds, if that is known at compile time. */
export function knownNumber(expression: Expression): Scalar | undefined {
  const value = ifValid(() => evaluateScalar(expression.category === "prvalue" ? expression : load(expression)));
  return typeof value === "object" ? undefined : value;
}

interface Place extends Pointer {
  readonly bits?: Field["bits"];
}

interface Frame {
  readonly locals: Map<Variable, Pointer>;
  readonly resultPlace: Pointer | undefined;
  result: Value;
}

type Completion = "next" | "break" | "continue" | "return";

class Evaluator {
  private readonly rules: Rules;
  private frame: Frame = { locals: new Map(), resultPlace: undefined, result: 0 };
  private steps = 0;
  private depth = 0;
  /** The leaves of the `update` being computed. */
  private leaves: { previous: Value; operand: Value } | undefined;

  constructor(rules: Rules) {
    this.rules = rules;
  }

  /** This and `run` are on the stack many times for each `constexpr` call, so they keep their frames small. */
  value(expression: Expression): Value {
    switch (expression.kind) {
      case "constant":
        return expression.value;
      case "load":
        return this.load(this.place(expression.operand), expression.operand);
      case "address":
      case "decay":
        return this.place(expression.operand);
      case "negate":
        return this.negation(expression);
      case "convert":
      case "binary":
      case "compare":
      case "and":
      case "or":
      case "index":
        return this.chain(expression as Link);
      case "difference":
        return this.difference(expression);
      case "rebase": {
        const pointer = this.value(expression.operand);
        return typeof pointer === "object" ? advance(pointer, expression.bytes) : pointer;
      }
      case "comma":
      case "conditional":
        return this.value(this.choose(expression));
      case "update":
        return this.update(expression).value;
      case "previous":
      case "operand":
        if (this.leaves) return this.leaves[expression.kind];
        break;
      case "call":
        return this.call(expression, undefined);
      case "emplace": {
        const target = this.pointer(expression.target);
        this.initialize(target, expression.value);
        return target;
      }
      case "statement":
        if (this.run(expression.statement) === "next") return 0;
        break;
      case "intrinsic":
        return this.intrinsic(expression);
    }
    throw onlyOnDevice(expression);
  }

  private negation({ operand, position }: ExpressionOf<"negate">): Value {
    const value = this.value(operand) as number;
    if (Number.isNaN(value)) throw new NotConstant(position, "a negative NaN is not supported as a constant");
    return -value;
  }

  private difference({ left, right, position }: ExpressionOf<"difference">): Value {
    const [a, b] = [this.pointer(left), this.pointer(right)];
    if (a.target !== b.target) throw new NotConstant(position, "subtracted pointers are not in the same object");
    return BigInt(Math.trunc((a.offset - b.offset) / (strideOf(left.type) || 1)));
  }

  private intrinsic(expression: ExpressionOf<"intrinsic">): Value {
    const { type } = expression;
    if (expression.name === "umulhi" && bitsOf(type) === 64) {
      const [a, b] = expression.arguments.map((argument) => asUnsigned("i64", this.scalar(argument)) as bigint);
      return wrap("i64", (a * b) >> 64n);
    }
    if (expression.name === "bitcast") {
      const [operand] = expression.arguments;
      const [from, to] = [representation(operand.type).scalar, representation(type).scalar];
      const bits = this.scalar(operand);
      const result = convert("bitcast", from, to, bits);
      // Only one NaN can be held as a number.
      if (Object.is(convert("bitcast", to, from, result), bits)) return result;
    }
    throw onlyOnDevice(expression);
  }

  initialize(place: Place, value: Expression): void {
    if (!isAggregate(value.type)) return this.store(place, value.type, this.value(value), value.position);
    const size = dataSizeOf(value.type);
    const object = this.writable(place, size, value.position);
    if (value.kind === "load" || (value.kind === "aggregate" && value.isZeroed))
      this.step(value.position, size / BYTES_PER_STEP);
    switch (value.kind) {
      case "load": {
        const source = this.place(value.operand);
        if ("kind" in source.target && hasMutableField(value.type))
          throw new NotConstant(value.position, "a mutable member cannot be copied in a constant expression");
        if (size > 0) copy(object, place.offset, this.readable(source, size, value.position), source.offset, size);
        return;
      }
      case "aggregate":
        if (value.isZeroed) clear(object, place.offset, size);
        if (value.self) this.bind(value.self, place, value.position);
        for (const { offset, bits, count, value: part } of value.parts) {
          if (count > 1) this.step(value.position, count / ELEMENTS_PER_STEP);
          for (let index = 0; index < count; index++) {
            this.initialize({ ...advance(place, offset + index * sizeOf(part.type)), bits }, part);
          }
        }
        return;
      case "construct":
        if (value.isZeroed) clear(object, place.offset, size);
        this.invoke(value.routine, [place, ...this.evaluateArguments(value.arguments)], undefined, value.position);
        return;
      case "call":
        this.call(value, place);
        return;
      case "comma":
      case "conditional":
        return this.initialize(place, this.choose(value));
      default:
        throw onlyOnDevice(value);
    }
  }

  allocate(type: Type, position: Position): MemoryObject {
    const size = sizeOf(type);
    if (size > MAX_CONSTANT_BYTES)
      throw new NotConstant(
        position,
        `an object that is worked out at compile time may take at most ${MAX_CONSTANT_BYTES} bytes`,
      );
    this.step(position, size / BYTES_PER_STEP);
    return createObject(size);
  }

  private step(position: Position, count: number): void {
    if ((this.steps += count) > MAX_CONSTEXPR_STEPS)
      throw new NotConstant(position, `constexpr evaluation takes more than ${MAX_CONSTEXPR_STEPS} steps`);
  }

  private place(expression: Expression): Place {
    const { position } = expression;
    switch (expression.kind) {
      case "variable":
        return this.frame.locals.get(expression.variable) ?? { target: expression.variable, offset: 0 };
      case "routine":
        return { target: expression.routine, offset: 0 };
      case "string":
        return { target: objectOf(expression.bytes), offset: 0 };
      case "member":
        return this.member(expression);
      case "dereference":
        return this.pointer(expression.operand);
      case "temporary":
        if (expression.variable.cleanup && this.rules !== "device")
          throw new NotConstant(position, "a temporary that has a destructor cannot be used in a constant expression");
        return this.declare(expression.variable, expression.value);
      case "comma":
      case "conditional":
        return this.place(this.choose(expression));
      case "assign": {
        const { type } = expression.value;
        const source = this.allocate(type, position);
        this.initialize({ target: source, offset: 0 }, expression.value);
        const target = this.place(expression.target);
        if (isAggregate(type))
          copy(this.writable(target, dataSizeOf(type), position), target.offset, source, 0, dataSizeOf(type));
        else this.store(target, type, read(source, 0, type), position);
        return target;
      }
      case "update":
        return this.update(expression).place;
      default:
        throw onlyOnDevice(expression);
    }
  }

  private member({ object, field, position }: ExpressionOf<"member">): Place {
    const whole = this.place(object);
    if (field.isMutable && "kind" in whole.target)
      throw new NotConstant(position, `mutable member '${field.name}' cannot be used in a constant expression`);
    return { ...advance(whole, field.offset), bits: field.bits };
  }

  /** Runs what a comma or a conditional does first, and gives the operand that is its result. */
  private choose(expression: Expression): Expression {
    if (expression.kind === "conditional")
      return this.value(expression.condition) ? expression.ifTrue : expression.ifFalse;
    const comma = expression as ExpressionOf<"comma">;
    for (const operand of discardedOperands(comma)) this.discard(operand);
    return comma.right;
  }

  private discard(expression: Expression): void {
    if (expression.category !== "prvalue") this.place(expression);
    else if (isAggregate(expression.type))
      this.initialize({ target: this.allocate(expression.type, expression.position), offset: 0 }, expression);
    else this.value(expression);
  }

  private chain(expression: Link): Value {
    const { first, links } = unchain(expression);
    let value = this.value(first);
    for (let index = 0; index < links.length; index++) value = this.applyLink(links[index], value);
    return value;
  }

  private applyLink(link: Link, left: Value): Value {
    const { position } = link;
    const { scalar } = representation(link.type);
    switch (link.kind) {
      case "and":
        return left && this.value(link.right);
      case "or":
        return left || this.value(link.right);
      case "index":
        if (typeof left !== "object") throw new NotConstant(position, "arithmetic on a null pointer");
        return advance(left, Number(this.value(link.right)) * strideOf(link.type));
      case "convert":
        if (link.conversion === "retype") return left;
        if (link.conversion === "ptrtoint" || link.conversion === "inttoptr")
          return wrap(scalar as IntegerKind, asScalar(left, position));
        this.refuse(conversionFault(link.conversion, link.type, left as Scalar), position);
        return convert(link.conversion, representation(link.operand.type).scalar, scalar, left as Scalar);
      case "binary": {
        const right = this.scalar(link.right);
        if (isDivision(link.operator) && !right) throw new NotConstant(position, "division by zero");
        this.refuse(binaryFault(link.operator, link.type, left as Scalar, right), position);
        return evaluateBinary(link.operator, scalar, left as Scalar, right);
      }
      case "compare": {
        const right = this.value(link.right);
        if (typeof left !== "object" && typeof right !== "object") {
          return Number(holds(link.predicate, representation(link.left.type).scalar, left, right));
        }
        const isSameObject = typeof left === "object" && typeof right === "object" && left.target === right.target;
        if (isSameObject) return Number(holds(link.predicate, "i32", left.offset, right.offset));
        if (link.predicate === "eq" || link.predicate === "ne") return Number(link.predicate === "ne");
        throw new NotConstant(position, "compared pointers are not in the same object");
      }
    }
  }

  /** The library knows what the hardware gives. */
  private refuse(fault: string | undefined, position: Position): void {
    const isStrict = this.rules === "constexpr" || (this.rules === "folding" && this.depth > 0);
    if (fault && isStrict && position !== NO_POSITION) throw new NotConstant(position, fault);
  }

  private update(expression: ExpressionOf<"update">): { place: Place; value: Value } {
    const operand = this.value(expression.operand);
    const place = this.place(expression.target);
    const previous = this.load(place, expression.target);
    this.leaves = { previous, operand };
    this.store(place, expression.target.type, this.value(expression.compute), expression.position);
    return { place, value: previous };
  }

  private call(
    { callee, arguments: list, isRightFirst, position }: ExpressionOf<"call">,
    resultPlace: Pointer | undefined,
  ): Value {
    const routine = "category" in callee ? this.pointer(callee).target : callee;
    if (!("kind" in routine) || routine.kind !== "routine") throw new NotConstant(position, "this is not a function");
    const values = isRightFirst ? this.evaluateArguments(list.toReversed()).toReversed() : this.evaluateArguments(list);
    return this.invoke(routine, values, resultPlace, position);
  }

  private evaluateArguments(list: Expression[]): Value[] {
    return list.map((argument) => (argument.category === "prvalue" ? this.value(argument) : this.place(argument)));
  }

  private invoke(routine: Routine, values: Value[], resultPlace: Pointer | undefined, position: Position): Value {
    if (!routine.isConstexpr && !(this.rules === "device" && hasDefinition(routine))) {
      throw new NotConstant(
        position,
        `non-constexpr function '${routine.name}' cannot be used in a constant expression`,
      );
    }
    if (++this.depth > MAX_CONSTEXPR_DEPTH)
      throw new NotConstant(position, `constexpr calls are nested more than ${MAX_CONSTEXPR_DEPTH} deep`);
    const body = checkedBodyOf(routine, position);
    const caller = this.frame;
    const frame = (this.frame = { locals: new Map(), resultPlace, result: 0 });
    const parameters = body.self ? [body.self, ...routine.parameters] : routine.parameters;
    parameters.forEach((parameter, index) => {
      if (parameter.type.kind === "record") frame.locals.set(parameter, values[index]);
      else this.bind(parameter, values[index], position);
    });
    if (body.result) frame.locals.set(body.result, resultPlace);
    for (const own of body.ownObjects.values()) frame.locals.set(own, { target: { ...own }, offset: 0 });
    if (this.runAll(body.statements) !== "return" && routine.type.result.kind !== "void")
      throw new NotConstant(position, `control reached the end of '${routine.name}' without a return`);
    this.frame = caller;
    this.depth--;
    return frame.result;
  }

  private runAll(statements: Statement[], start = 0): Completion {
    for (let index = start; index < statements.length; index++) {
      const completion = this.run(statements[index]);
      if (completion !== "next") return completion;
    }
    return "next";
  }

  /** What a statement comes to, once the `if`s and the blocks of one statement around it are passed. */
  private enter(outer: Statement): Statement | undefined {
    let statement: Statement | undefined = outer;
    while (statement) {
      this.step(statement.position, 1);
      if (statement.kind === "block" && statement.statements.length === 1) statement = statement.statements[0];
      else if (statement.kind === "if")
        statement = statement.arms.find((arm) => this.value(arm.condition))?.body ?? statement.otherwise;
      else break;
    }
    return statement;
  }

  private run(outer: Statement): Completion {
    const statement = this.enter(outer);
    if (!statement) return "next";
    switch (statement.kind) {
      case "block":
        return this.runAll(statement.statements);
      case "declare":
        this.declare(statement.variable, statement.value);
        return "next";
      case "expression":
        this.discard(statement.value);
        return "next";

      case "loop":
        return this.runLoop(statement);
      case "switch":
        return this.runSwitch(statement);
      case "label":
        return "next";
      case "break":
      case "continue":
        return statement.kind;
      case "return": {
        const { frame } = this;
        if (statement.value && frame.resultPlace) this.initialize(frame.resultPlace, statement.value);
        else if (statement.value) frame.result = this.value(statement.value);
        return "return";
      }
      default:
        throw new NotConstant(statement.position, `'${statement.kind}' cannot be used in a constant expression`);
    }
  }

  private runLoop({ condition, testsFirst, step, body }: StatementOf<"loop">): Completion {
    for (let skipsTest = !testsFirst; skipsTest || !condition || this.value(condition); skipsTest = false) {
      const completion = this.run(body);
      if (completion === "break") break;
      if (completion === "return") return completion;
      if (step) this.discard(step);
    }
    return "next";
  }

  private runSwitch({ value, cases, otherwise, body, position }: StatementOf<"switch">): Completion {
    const label = cases.get(this.scalar(value)) ?? otherwise;
    if (!label) return "next";
    const statements = body.kind === "block" ? body.statements : [];
    const start = statements.findIndex((statement) => statement.kind === "label" && statement.label === label);
    if (start < 0)
      throw new NotConstant(position, "a case label inside another statement cannot be used in a constant expression");
    const completion = this.runAll(statements, start);
    return completion === "break" ? "next" : completion;
  }

  private declare(variable: Variable, value: Expression | undefined): Pointer {
    const place = this.frame.locals.get(variable) ?? {
      target: this.allocate(variable.type, variable.position),
      offset: 0,
    };
    this.frame.locals.set(variable, place);
    if (value) this.initialize(place, value);
    return place;
  }

  private bind(variable: Variable, value: Value, position: Position): void {
    this.store(this.declare(variable, undefined), variable.type, value, position);
  }

  private scalar(expression: Expression): Scalar {
    return asScalar(this.value(expression), expression.position);
  }

  private pointer(expression: Expression): Pointer {
    const value = this.value(expression);
    if (typeof value !== "object") throw new NotConstant(expression.position, "dereference of a null pointer");
    return value;
  }

  private load(place: Place, { type, position }: Expression): Value {
    if (type.qualifiers & VOLATILE) throw new NotConstant(position, "read of a volatile object");
    return read(this.readable(place, place.bits ? 1 : sizeOf(type), position), place.offset, type, place.bits);
  }

  private store(place: Place, type: Type, value: Value, position: Position): void {
    write(this.writable(place, place.bits ? 1 : sizeOf(type), position), place.offset, type, value, place.bits);
  }

  private readable({ target, offset }: Pointer, size: number, position: Position): MemoryObject {
    if (!("kind" in target)) return this.writable({ target, offset }, size, position);
    const object = target.kind === "variable" && this.isFixed(target) && valueOf(target, position);
    if (!object)
      throw new NotConstant(
        position,
        `read of non-constexpr variable '${target.name}' is not allowed in a constant expression`,
      );
    return this.writable({ target: object, offset }, size, position);
  }

  /** The host may set a `__constant__` variable even if it is `const`, but C++ takes a `const` integer to be known. */
  private isFixed({ type, storage, isConstexpr }: Variable): boolean {
    const mayBeSet =
      storage === "constant" && spaceOf(type) !== "constant" && !isIntegral(type) && this.rules === "folding";
    return isConstexpr || ((type.qualifiers & CONST) !== 0 && !mayBeSet);
  }

  private writable({ target, offset }: Pointer, size: number, position: Position): MemoryObject {
    if ("kind" in target)
      throw new NotConstant(position, `'${target.name}' cannot be modified in a constant expression`);
    if (offset < 0 || offset + size > target.view.byteLength)
      throw new NotConstant(position, "access outside the bounds of an object");
    return target;
  }
}

function onlyOnDevice({ position }: Expression): NotConstant {
  return new NotConstant(position, "this has a value only on the device");
}

function advance({ target, offset }: Pointer, bytes: number): Pointer {
  return { target, offset: offset + bytes };
}

function strideOf(pointer: Type): number {
  return sizeOf((pointer as PointerType).target);
}

function asScalar(value: Value, position: Position): Scalar {
  if (typeof value === "object") throw new NotConstant(position, "an address has no numeric value at compile time");
  return value;
}
