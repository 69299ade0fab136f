/**
 * Calls. Either side may hold an argument in a register or in a `.param` variable, so all meet in the middle: each
 * travels as 64 bits, which are its address if it is larger. The first says where a large result is to go.
 */
import { addParameter, constant } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import type { Value } from "../../../ir/ir.ts";
import { I32, I64, POINTER, type Type, VOID } from "../../../ir/types.ts";
import type { FunctionReader, Named } from "../function-reader.ts";
import type { Operation } from "../operation.ts";
import type { Declaration, FunctionSyntax, Operand } from "../syntax.ts";
import { B64 } from "../types.ts";
import { shapeOf } from "../variables.ts";

const MAX_SMALL_BYTES = 8;
const ADDRESS = POINTER.generic;
const NOTHING = constant(I64, 0);

/** What the driver provides: the intrinsic, its result, and its operands. */
const SYSTEM_CALLS = new Map<string, [IntrinsicName, Type, ...Type[]]>([
  ["vprintf", ["printf", I32, ADDRESS, ADDRESS]],
  ["__assertfail", ["assert.fail", VOID, ADDRESS, ADDRESS, I32, ADDRESS]],
  ["malloc", ["malloc", ADDRESS, I64]],
  ["free", ["free", VOID, ADDRESS]],
]);

const isLarge = (holder: Named): boolean => holder.op === "alloca" && holder.detail.size > MAX_SMALL_BYTES;

function send(holder: Named, reader: FunctionReader): Value {
  const { builder } = reader;
  if (holder.op === "register") return builder.cast("zext", reader.read(holder), I64);
  const place = holder as Value;
  return holder.op === "alloca" && !isLarge(holder)
    ? builder.load(I64, place, 1)
    : builder.cast("ptrtoint", place, I64);
}

function receive(holder: Named, bits: Value, reader: FunctionReader): void {
  if (holder.op === "register") reader.write(holder, reader.builder.cast("trunc", bits, holder.type));
  else reader.builder.store(holder as Value, bits, 1);
}

/** Gives a function its parameters, and the reader the names for them. */
export function enter({ isKernel, results: [result], parameters }: FunctionSyntax, reader: FunctionReader): void {
  const { fn } = reader;
  if (isKernel) {
    for (const declaration of parameters) {
      const parameter = addParameter(fn, POINTER.parameter, "");
      parameter.inPlace = shapeOf(declaration);
      reader.bind(declaration.name, parameter);
    }
    return;
  }
  const resultPlace = addParameter(fn, I64, "");
  if (result) reader.result = declare(result, resultPlace, reader);
  for (const declaration of parameters) {
    const bits = addParameter(fn, I64, "");
    const holder = declare(declaration, bits, reader);
    if (holder) receive(holder, bits, reader);
  }
}

/** Gives what holds a small value. A large one stays at the address that `bits` are. */
function declare(declaration: Declaration, bits: Value, reader: FunctionReader): Named | undefined {
  if (shapeOf(declaration).size > MAX_SMALL_BYTES) {
    reader.bind(declaration.name, reader.builder.cast("inttoptr", bits, POINTER.private));
    return undefined;
  }
  reader.readStatements([declaration]);
  return reader.find(declaration.name);
}

export function returnedValues(reader: FunctionReader): Value[] {
  return reader.fn.kernel ? [] : [reader.result ? send(reader.result, reader) : NOTHING];
}

export function call(op: Operation): void {
  const { builder, reader } = op;
  op.take("uni");
  if (reader.isInline) op.refuse("a call in inline PTX runs only --on emulator");
  const calleeAt = op.operand(0).kind === "arguments" ? 1 : 0;
  const listAt = (at: number): Operand[] => (op.operands[at]?.kind === "arguments" ? op.parts(at) : []);
  const values = listAt(calleeAt + 1).map((operand) =>
    operand.kind === "name" ? send(op.named(operand), reader) : op.bits(operand, B64),
  );
  const [destination, extra] = listAt(calleeAt - 1).map((operand) => op.named(operand));
  if (extra) op.refuse("it has more than one result");

  const callee = op.operand(calleeAt);
  const system = callee.kind === "name" && SYSTEM_CALLS.get(callee.name);
  let result: Value;
  if (system) {
    const [name, type, ...types] = system;
    const operands = types.map((each, index) =>
      builder.cast(each === ADDRESS ? "inttoptr" : "trunc", values[index] ?? op.refuse("an argument is missing"), each),
    );
    const value = builder.intrinsic(name, type, operands);
    result = type === VOID ? NOTHING : builder.cast(type === ADDRESS ? "ptrtoint" : "zext", value, I64);
  } else {
    const named = op.named(callee);
    const target = named.op === "function" ? named : op.toPointer(op.bits(callee, B64), "generic");
    const resultPlace = destination && isLarge(destination) ? send(destination, reader) : NOTHING;
    result = builder.emit("call", I64, [target, resultPlace, ...values], undefined);
  }
  if (destination && !isLarge(destination)) receive(destination, result, reader);
}
