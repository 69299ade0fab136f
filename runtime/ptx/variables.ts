/** PTX's variables as the IR's globals. */
import { addGlobal } from "../../ir/create.ts";
import type { Global, Initializer, IrFunction, Module, Value } from "../../ir/ir.ts";
import { convert, type FloatKind, type IntegerKind, wrap, writeScalar } from "../../support/arithmetic.ts";
import { SourceError } from "../../support/diagnostics.ts";
import type { AddressSpace } from "../../support/target.ts";
import type { Declaration, Operand } from "./syntax.ts";
import { PTX_TYPES, type PtxType, storageOf } from "./types.ts";

export const STATE_SPACES: Record<string, AddressSpace> = {
  global: "global",
  shared: "shared",
  "shared::cta": "shared",
  const: "constant",
  local: "private",
  param: "parameter",
  "param::entry": "parameter",
  "param::func": "private",
};

export function shapeOf(declaration: Declaration): { type: PtxType; size: number; align: number } {
  const type = PTX_TYPES.get(declaration.type);
  if (!type)
    throw new SourceError(declaration.position, `variables of type .${declaration.type} do not run on the CPU`);
  const bytes = Math.ceil((type.bits * type.lanes) / 8);
  return { type, size: bytes * (declaration.elements ?? 0), align: declaration.align ?? bytes };
}

/** The bits of a number that is written where a value of `type` is wanted. */
export function bitsOfLiteral(literal: Operand & { kind: "integer" | "float" }, type: PtxType): bigint {
  if (literal.kind === "integer") return type.bits === 1 ? BigInt(literal.value !== 0n) : literal.value;
  const { width, bits } = literal;
  if (type.kind !== "f" || type.bits === width) return bits;
  const value = convert("bitcast", `i${width}`, `f${width}`, wrap(`i${width}`, bits));
  return BigInt(convert("bitcast", type.name as FloatKind, storageOf(type).name, value));
}

export function declareVariable(declaration: Declaration, module: Module): Global {
  const { size, align } = shapeOf(declaration);
  const { name, space, position } = declaration;
  if (!["global", "const", "shared"].includes(space))
    throw new SourceError(position, `.${space} belongs in a function`);
  const global = addGlobal(module, name, STATE_SPACES[space], size, align);
  if (space === "shared" && declaration.elements === undefined) global.linkage = "dynamic";
  return global;
}

export function initializerOf(declaration: Declaration, symbols: Map<string, Value>): Initializer {
  const { type, size } = shapeOf(declaration);
  const { initializer: values = [], position } = declaration;
  const kind: IntegerKind = storageOf(type).name;
  const stride = storageOf(type).bits / 8;
  if (values.length * stride > size) throw new SourceError(position, "the variable has too many initial values");
  const initializer: Initializer = { bytes: new Uint8Array(values.length * stride), relocations: [] };
  const view = new DataView(initializer.bytes.buffer);
  values.forEach((value, index) => {
    const offset = index * stride;
    if (value.kind === "integer" || value.kind === "float") {
      return writeScalar(view, offset, kind, wrap(kind, bitsOfLiteral(value, type)));
    }
    // An address that is given byte by byte is put in whole at its first.
    if (value.kind === "byte" && value.mask !== 0xffn) return;
    const address = value.kind === "byte" ? value.of : value;
    const target = address.kind === "name" && symbols.get(address.name);
    if (!target || offset + 8 > size)
      throw new SourceError(position, "an initial value is neither a number nor an address");
    initializer.relocations.push({ offset, target: target as Global | IrFunction, addend: Number(address.offset) });
  });
  return initializer;
}
