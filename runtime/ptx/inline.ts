/** Inline PTX in the compiler's IR, replaced by the IR that the emulator reads from it. */
import { undef } from "../../ir/create.ts";
import { renamePredecessor } from "../../ir/edges.ts";
import { replace } from "../../ir/edit.ts";
import {
  type Instruction,
  instructionsOf,
  type IrFunction,
  type Module,
  successorsOf,
  type Value,
} from "../../ir/ir.ts";
import { integerType, type ScalarType, type Type } from "../../ir/types.ts";
import { asUnsigned, convert } from "../../support/arithmetic.ts";
import { SourceError } from "../../support/diagnostics.ts";
import type { Target } from "../../support/target.ts";
import { FunctionReader, type ModuleContext, type Register } from "./function-reader.ts";
import { readInstruction } from "./instructions.ts";
import { Operation } from "./operation.ts";
import { Parser } from "./parse.ts";

const REGISTER_BITS: Record<string, number | undefined> = { b: 1, c: 16, h: 16, r: 32, f: 32, l: 64, d: 64 };

/** In LLVM's form of the text: an operand as `$0` or `${0:modifier}`, a dollar, or a number unique to the statement. */
const PLACEHOLDER = /\$(?:(\d+)|\{(\d+)(?::\w*)?\}|\$|\{:uid\})/g;

export function expandInlinePtx(module: Module, target: Target): void {
  const symbols = new Map<string, Value>([...module.globals, ...module.functions].map((each) => [each.symbol, each]));
  const context: ModuleContext = {
    module,
    symbols,
    readInstruction,
    positionOf: (position) => position,
    weights: new Map(),
  };
  for (const fn of module.functions) {
    const statements = instructionsOf(fn).filter((each) => each.op === "asm");
    const foreign =
      target.family !== "nvptx" && statements.find(({ detail }) => detail.text.trim() || detail.constraints);
    if (foreign) throw new SourceError(foreign.position, "AMD's inline assembly runs only --on emulator");
    if (statements.length > 0) expandIn(fn, context);
  }
}

/** One reader serves the whole function, because a statement may use the carry or a register that another left. */
function expandIn(fn: IrFunction, context: ModuleContext): void {
  const reader = new FunctionReader(fn, context);
  const { builder } = reader;
  for (const block of fn.blocks.slice()) {
    for (const instruction of builder.rebuild(block)) {
      if (instruction.op === "asm") expand(instruction, reader);
      else builder.keep(instruction);
    }
    if (builder.block === block) continue;
    for (const successor of new Set(successorsOf(builder.block))) renamePredecessor(successor, block, builder.block);
  }
  reader.finish();
}

function expand(asm: Instruction<"asm">, reader: FunctionReader): void {
  const { type, operands, detail, position } = asm;
  const op: Operation = new Operation(
    { kind: "instruction", guard: undefined, name: "asm", operands: [], position },
    reader,
  );
  const { builder } = op;
  builder.position = position;
  // Clobbers start with `~`, and are not operands.
  const letters = detail.constraints
    .split(",")
    .filter((each) => /^[^~]/.test(each))
    .map((each) => each.replace(/^[=&]+/, ""));
  const outputTypes = type.kind === "struct" ? type.fields : [type].filter(({ kind }) => kind !== "void");
  const registers: Register[] = [];

  const spellings = letters.map((letter, index) => {
    const input: Value | undefined = operands[index - outputTypes.length];
    if ((letter === "n" || letter === "i") && input?.op === "constant")
      return spell(input.type as ScalarType, input.value);
    const bits = REGISTER_BITS[letter];
    // A number names the output whose register this input starts out in.
    const register = bits ? reader.createRegister(integerType(bits)) : registers[Number(letter)];
    if (!register) op.refuse(`the asm constraint '${letter}' is not supported, or needs a constant`);
    const name = `%operand_${index}_`;
    reader.bind(name, (registers[index] = register));
    if (input) op.result(input, { kind: "name", name, offset: 0n, negated: false });
    return name;
  });
  const text = detail.text.replace(PLACEHOLDER, (placeholder, plain, braced) => {
    if (placeholder === "$$") return "$";
    return placeholder === "${:uid}" ? String(asm.id) : spellings[Number(plain ?? braced)];
  });
  reader.readStatements(new Parser(text, () => position).parseStatements());

  const outputs = outputTypes.map((output, index) => fromRegister(op, reader.read(registers[index]), output));
  const gather = (whole: Value, output: Value, index: number): Value => builder.insertValue(whole, output, index);
  if (outputs.length > 0) replace(asm, type.kind === "struct" ? outputs.reduce(gather, undef(type)) : outputs[0]);
}

function spell({ kind }: ScalarType, value: number | bigint): string {
  if (kind === "integer") return String(value);
  const bits = asUnsigned("i64", convert("bitcast", "f64", "i64", value));
  return `0d${bits.toString(16).padStart(16, "0")}`;
}

function fromRegister(op: Operation, bits: Value, type: Type): Value {
  if (type.kind === "pointer") return op.toPointer(bits, type.space);
  return op.builder.cast("bitcast", op.resize(bits, integerType((type as ScalarType).bits)), type);
}
