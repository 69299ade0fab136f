/**
 * The only places where IR objects are made, so that each kind has one shape. V8 reads a field quickly only where it
 * meets at most four shapes, so `undef` borrows a constant's, and variables and functions have one between them.
 */
import { isFloatKind, ROUND, type Scalar, wrap } from "../support/arithmetic.ts";
import { NO_POSITION, type Position } from "../support/source.ts";
import type { AddressSpace } from "../support/target.ts";
import type {
  Block,
  Constant,
  Details,
  Global,
  Instruction,
  IrFunction,
  Module,
  Opcode,
  Parameter,
  Undefined,
  Value,
} from "./ir.ts";
import { OPCODES } from "./opcodes.ts";
import { I1, POINTER, type PointerType, type ScalarType, type Type, VOID } from "./types.ts";

let lastSharedId = 0;
const constants = new Map<Type, Map<Scalar | "-0", Constant>>();
const undefineds = new Map<Type, Undefined>();

/** Enough that no one module fills it, and little enough that a long-lived process does not grow for ever. */
const MAX_POOLED_CONSTANTS = 1 << 16;

export function createModule(): Module {
  for (const pool of constants.values()) if (pool.size > MAX_POOLED_CONSTANTS) pool.clear();
  return { globals: [], functions: [] };
}

function intern(type: Type, value: Scalar): Constant {
  let pool = constants.get(type);
  if (!pool) constants.set(type, (pool = new Map()));
  const key = Object.is(value, -0) ? "-0" : value;
  let interned = pool.get(key);
  if (!interned) pool.set(key, (interned = { op: "constant", id: --lastSharedId, type, value }));
  return interned;
}

/** `value` is wrapped or rounded to `type`, an integer or float type. A NaN is the positive quiet one. */
export function constant(type: Type, value: Scalar): Constant {
  const { name } = type as ScalarType;
  return intern(type, isFloatKind(name) ? ROUND[name](Number(value)) : wrap(name, value));
}

/** Zero of a scalar type, or null of a pointer type. */
export function zero(type: Type): Constant {
  return type.kind === "pointer" ? intern(type, 0) : constant(type, 0);
}

export const FALSE = constant(I1, 0);
export const TRUE = constant(I1, 1);

export function undef(type: Type): Undefined {
  let interned = undefineds.get(type);
  if (!interned) undefineds.set(type, (interned = { op: "undef", id: --lastSharedId, type, value: 0 } as Undefined));
  return interned;
}

function createSymbol<Op>(op: Op, type: PointerType, symbol: string, position: Position): Symbolic<Op> {
  return {
    op,
    id: --lastSharedId,
    type,
    symbol,
    position,
    // A variable's.
    size: 0,
    align: 1,
    initializer: undefined,
    linkage: "internal",
    immutable: false,
    managed: false,
    // A function's.
    parameters: [],
    returnType: VOID,
    blocks: [],
    kernel: undefined,
    inline: "default",
    valueCount: 0,
    blockCount: 0,
  };
}

type Symbolic<Op> = { op: Op } & Omit<Global, "op"> & Omit<IrFunction, "op">;

/** Adds an internal variable with no initialiser. */
export function addGlobal(module: Module, symbol: string, space: AddressSpace, size: number, align: number): Global {
  const global = createSymbol("global" as const, POINTER[space], symbol, NO_POSITION);
  global.size = size;
  global.align = align;
  module.globals.push(global);
  return global;
}

export function addFunction(module: Module, symbol: string, returnType: Type, position = NO_POSITION): IrFunction {
  const fn = createSymbol("function" as const, POINTER.generic, symbol, position);
  fn.returnType = returnType;
  module.functions.push(fn);
  return fn;
}

export function addParameter(fn: IrFunction, type: Type, name: string, position = NO_POSITION): Parameter {
  const parameter: Parameter = {
    op: "parameter",
    id: fn.valueCount++,
    type,
    name,
    replacement: undefined,
    noAlias: false,
    inPlace: undefined,
    position,
  };
  fn.parameters.push(parameter);
  return parameter;
}

/** The caller puts the block into `fn.blocks`. */
export function createBlock(fn: IrFunction, name: string): Block {
  return { id: fn.blockCount++, name, instructions: [], predecessors: [], unroll: undefined };
}

/** Shared by every instruction that is neither a phi nor a terminator, and never changed. */
const NO_TARGETS: Block[] = [];

/** The caller puts the instruction into `block.instructions`. */
export function createInstruction<Op extends Opcode>(
  fn: IrFunction,
  block: Block,
  op: Op,
  type: Type,
  operands: Value[],
  detail: Details[Op],
  position: Position,
  flags = 0,
  targets = op === "phi" ? [] : NO_TARGETS,
): Instruction<Op> {
  const id = fn.valueCount++;
  const row = OPCODES[op];
  const instruction = { op, id, type, row, operands, targets, flags, detail, block, replacement: undefined, position };
  return instruction as Instruction<Op>;
}
