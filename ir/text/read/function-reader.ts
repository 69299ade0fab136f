/** The state of reading one function: its names, and the values that stand for constants and for later definitions. */
import { Builder } from "../../builder.ts";
import { constant, createBlock, createInstruction, undef } from "../../create.ts";
import { replace, resolve } from "../../edit.ts";
import { type Block, Flag, type Instruction, type IrFunction, isInstruction, type Value } from "../../ir.ts";
import { I32, I64, type Type } from "../../types.ts";
import type { Snippet } from "../dialect.ts";
import { checkType, readLiteral, zerosOf } from "./constants.ts";
import type { Literal } from "./literal.ts";
import type { Reader } from "./reader.ts";
import type { Subscripts } from "./subscripts.ts";
import { type Cursor, fail, type Token, unsupported } from "./tokens.ts";
import { memberOf, readType } from "./types.ts";

/** What comes before an instruction's operands. */
export interface Head {
  opcode: Token;
  /** The name that the result will have. */
  name: Token | undefined;
  flags: number;
}

/** Gives the result, if there is one. */
export type ReadInstruction = (body: FunctionReader, head: Head) => Value | void;

/** An aggregate constant in a function costs an instruction for each member. */
const MAX_CONSTANT_MEMBERS = 4096;
/** Nesting multiplies that. */
const MAX_PROLOGUE_LENGTH = 2 ** 20;

/** Passed in, because reading an instruction may need a snippet, and reading a snippet needs instructions. */
type Expand = (body: FunctionReader, snippet: Snippet, at: Token, type: Type, operands: Value[]) => Value;

/** A place in a table that describes the launch, such as AMD's hidden arguments. It can only be loaded from. */
export interface LaunchField {
  table: string;
  offset: number;
  at: Token;
}

export class FunctionReader {
  readonly reader: Reader;
  readonly cursor: Cursor;
  readonly fn: IrFunction;
  readonly builder: Builder;
  /** Builds what goes before the entry block's own instructions: constant expressions and copies of arguments. */
  readonly prologue: Builder;
  /** Instructions that the text did not ask for as such, and that are dropped if nothing uses them. */
  readonly optional: Set<Value>;
  readonly launchFields = new Map<Value, LaunchField>();
  /** The loop hint on each block's terminator. */
  readonly loopHints = new Map<Block, Block["unroll"]>();
  /** Present while the function is known to follow its source exactly. */
  subscripts: Subscripts | undefined;
  private readonly expander: Expand;
  private readonly values = new Map<string, Value>();
  private readonly blocks = new Map<string, Block>();
  /** Names that are used but not defined yet, each with its first use. */
  private readonly awaited = new Map<Value | Block, Token>();

  /** With `outer`, this adds to the function that it is reading, under names of its own. */
  constructor(reader: Reader, fn: IrFunction, expander: Expand, outer?: FunctionReader) {
    this.reader = reader;
    this.cursor = reader.cursor;
    this.fn = fn;
    this.expander = expander;
    this.prologue = outer?.prologue ?? new Builder(fn, createBlock(fn, ""));
    this.builder = outer?.builder ?? new Builder(fn, this.prologue.block);
    this.optional = outer?.optional ?? new Set();
  }

  expand(snippet: Snippet, at: Token, type: Type, operands: Value[]): Value {
    return this.expander(this, snippet, at, type, operands);
  }

  /** Marks a new instruction as optional. */
  perhaps(value: Value): Value {
    if (isInstruction(value)) this.optional.add(value);
    return value;
  }

  /** The pointer behind a cast that the reader made itself. */
  uncast(pointer: Value): Value {
    return pointer.op === "addrspacecast" && this.optional.has(pointer) ? pointer.operands[0] : pointer;
  }

  /** A stand-in for the address of a launch field. */
  launchPointer(at: Token, type: Type, offset: number, table: string): Value {
    const pointer = this.perhaps(this.builder.emit("inttoptr", type, [undef(I64)], undefined));
    this.launchFields.set(pointer, { table, offset, at });
    return pointer;
  }

  define(name: Token, value: Value): void {
    const earlier = this.values.get(name.text);
    if (earlier) {
      const use = this.awaited.get(earlier) ?? fail(name, `redefinition of '%${name.text}'`);
      if (resolve(value) === earlier) fail(name, `'%${name.text}' is defined as itself`);
      checkType(use, value.type, earlier.type, this.reader.dialect.target);
      this.awaited.delete(earlier);
      replace(earlier as Instruction, value);
    }
    this.values.set(name.text, value);
  }

  startBlock(label: Token): void {
    const block = this.block(label);
    if (!this.awaited.delete(block)) fail(label, `redefinition of the block '${label.text}'`);
    this.fn.blocks.push(block);
    this.builder.block = block;
  }

  block(label: Token): Block {
    let block = this.blocks.get(label.text);
    if (!block) {
      this.blocks.set(label.text, (block = createBlock(this.fn, nameOf(label))));
      this.awaited.set(block, label);
    }
    return block;
  }

  label(): Block {
    this.cursor.expect("label");
    return this.block(this.cursor.take("local", "a block"));
  }

  typedValue(): Value {
    return this.value(readType(this.reader));
  }

  /** A comma, then a type and a value. */
  nextValue(): Value {
    this.cursor.expect(",");
    return this.typedValue();
  }

  value(type: Type): Value {
    const { token } = this.cursor;
    if (token.kind !== "local") return this.build(readLiteral(this.reader, type), token);
    let value = this.values.get(this.cursor.next().text);
    if (!value) {
      value = createInstruction(this.fn, this.builder.block, "phi", type, [], undefined, token.position);
      this.values.set(token.text, value);
      this.awaited.set(value, token);
    }
    checkType(token, value.type, type, this.reader.dialect.target);
    return value;
  }

  checkAllDefined(): void {
    for (const use of this.awaited.values()) fail(use, `use of undefined name '%${use.text}'`);
  }

  private build(literal: Literal, at: Token): Value {
    const { prologue } = this;
    const { type } = literal;
    prologue.position = at.position;
    switch (literal.op) {
      case "zeros":
      case "members": {
        if (memberOf(type, MAX_CONSTANT_MEMBERS) || prologue.block.instructions.length > MAX_PROLOGUE_LENGTH) {
          unsupported(at, `a constant operand of more than ${MAX_CONSTANT_MEMBERS} members`);
        }
        let whole: Value = undef(type);
        for (let index = 0, memberType; (memberType = memberOf(type, index)); index++) {
          const member = this.build(
            literal.op === "zeros" ? zerosOf(memberType, this.reader) : literal.members[index],
            at,
          );
          if (type.kind !== "vector") whole = prologue.insertValue(whole, member, index);
          else whole = prologue.emit("insertelement", type, [whole, member, constant(I32, index)], undefined);
          this.optional.add(whole);
        }
        return whole;
      }
      case "offset":
        return prologue.offset(this.build(literal.base, at), literal.bytes);
      case "addrspacecast":
      case "inttoptr":
      case "ptrtoint": {
        const flags = literal.op === "addrspacecast" && literal.operand.op !== "inttoptr" ? Flag.NonNull : 0;
        return prologue.cast(literal.op, this.build(literal.operand, at), type, flags);
      }
      default:
        return literal;
    }
  }
}

/** Numbers are LLVM's way to leave a thing unnamed. */
export function nameOf(token: Token | undefined): string {
  return !token || /^\d+$/.test(token.text) ? "" : token.text;
}
