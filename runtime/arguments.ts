/** Values of JavaScript or JSON, checked against a C++ type's layout and laid out as its bytes. */
import { asUnsigned, isFloatKind, readScalar, writeScalar } from "../support/arithmetic.ts";
import type { FieldLayout, KernelSignature, Layout } from "../support/signature.ts";
import { elementTypeOf, toScalar } from "./elements.ts";
import { isPlainObject, mistake, quote } from "./errors.ts";
import { isLocalPointer } from "./local-arguments.ts";
import { toCount } from "./shape.ts";

/** More than any chip has. */
const MAX_LOCAL_BYTES = 2 ** 18;

/** The address that a value stands for, if it names or is a buffer. */
export type AddressOf = (value: unknown, key: string) => bigint | undefined;

export function encodeArguments(kernel: KernelSignature, values: readonly unknown[], addressOf: AddressOf): Uint8Array {
  const { name, parameters, parameterBytes } = kernel;
  if (values.length !== parameters.length) {
    const list = parameters.map((parameter) => `${parameter.type} ${parameter.name}`.trim()).join(", ");
    mistake("args", `${name}(${list}) takes ${parameters.length}, but ${values.length} are given`);
  }
  const encoder = new Encoder(parameterBytes, addressOf);
  parameters.forEach(({ layout, offset }, index) => {
    const key = `args[${index}]`;
    if (isLocalPointer(layout)) encoder.putLocalSize(offset, values[index], key);
    else encoder.put(layout, offset, values[index], key);
  });
  return encoder.bytes;
}

export function encodeValue(layout: Layout, value: unknown, key: string, addressOf: AddressOf): Uint8Array {
  const encoder = new Encoder(layout.size, addressOf);
  encoder.put(layout, 0, value, key);
  return encoder.bytes;
}

/** Arrays as lists, structs as objects, pointers and 64-bit integers as bigints. */
export function decodeValue(layout: Layout, view: DataView, offset = 0): unknown {
  switch (layout.kind) {
    case "pointer":
      return view.getBigUint64(offset, true);
    case "scalar": {
      const value = readScalar(view, offset, layout.scalar);
      if (layout.scalar === "i1") return value === 1;
      return layout.signed || isFloatKind(layout.scalar) ? value : asUnsigned(layout.scalar, value);
    }
    case "array": {
      const { element, length } = layout;
      return Array.from({ length }, (_, index) => decodeValue(element, view, offset + index * element.size));
    }
    case "record":
      return Object.fromEntries(layout.fields.map((field) => [field.name, decodeField(field, view, offset)]));
  }
}

function decodeField({ layout, offset, bits }: FieldLayout, view: DataView, start: number): unknown {
  if (!bits) return decodeValue(layout, view, start + offset);
  let value = 0n;
  for (let bit = bits.offset + bits.width - 1; bit >= bits.offset; bit--) {
    value = (value << 1n) | BigInt((view.getUint8(start + offset + (bit >> 3)) >> (bit & 7)) & 1);
  }
  if (layout.kind === "scalar" && layout.signed) value = BigInt.asIntN(bits.width, value);
  return layout.size === 8 ? value : Number(value);
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value) || elementTypeOf(value) !== undefined;

class Encoder {
  readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly addressOf: AddressOf;

  constructor(size: number, addressOf: AddressOf) {
    this.bytes = new Uint8Array(size);
    this.view = new DataView(this.bytes.buffer);
    this.addressOf = addressOf;
  }

  put(layout: Layout, offset: number, value: unknown, key: string): void {
    switch (layout.kind) {
      case "pointer":
        if (layout.space === "shared") mistake(key, "a pointer to shared memory cannot be given by the host");
        return this.view.setBigUint64(offset, this.address(value, key), true);
      case "scalar": {
        // A `uintptr_t` may hold an address.
        const address = layout.scalar === "i64" ? this.addressOf(value, key) : undefined;
        return writeScalar(this.view, offset, layout.scalar, toScalar(layout.scalar, address ?? value, key));
      }
      case "array":
        if (!isList(value)) mistake(key, `expected a list of up to ${layout.length}, found ${quote(value)}`);
        if (value.length > layout.length) mistake(key, `has ${value.length} elements, but only ${layout.length} fit`);
        return value.forEach((element, index) =>
          this.put(layout.element, offset + index * layout.element.size, element, `${key}[${index}]`),
        );
      case "record":
        return this.putRecord(layout.fields, offset, value, key);
    }
  }

  putLocalSize(offset: number, value: unknown, key: string): void {
    if (typeof value !== "number") mistake(key, `a __local pointer is given as a size in bytes, not ${quote(value)}`);
    this.view.setUint32(offset, toCount(value, key, 1, MAX_LOCAL_BYTES), true);
  }

  private address(value: unknown, key: string): bigint {
    if (value === null || value === 0) return 0n;
    if (typeof value === "bigint") return value;
    const problem = typeof value === "string" ? "there is no buffer" : "expected a buffer or null, found";
    return this.addressOf(value, key) ?? mistake(key, `${problem} ${quote(value)}`);
  }

  private putRecord(fields: FieldLayout[], offset: number, value: unknown, key: string): void {
    const names = fields.map((field) => field.name).join(", ");
    const isObject = isPlainObject(value);
    // A wrapper such as `half` is given as what it wraps.
    if (fields.length === 1 && !isObject && !isListOfOneField(fields[0].layout, value)) {
      return this.putField(fields[0], offset, value, key);
    }
    if (isList(value) && value.length <= fields.length) {
      return value.forEach((element, index) => this.putField(fields[index], offset, element, `${key}[${index}]`));
    }
    if (!isObject) mistake(key, `expected an object with the fields { ${names} }, found ${quote(value)}`);
    for (const [name, element] of Object.entries(value)) {
      // A field of a derived class hides one of its base.
      const field = fields.findLast((candidate) => candidate.name === name);
      if (!field) mistake(`${key}.${name}`, `there is no such field among { ${names} }`);
      this.putField(field, offset, element, `${key}.${name}`);
    }
  }

  private putField({ layout, offset, bits }: FieldLayout, start: number, value: unknown, key: string): void {
    if (!bits) return this.put(layout, start + offset, value, key);
    const whole = BigInt(toScalar("i64", value, key));
    if (whole !== BigInt.asIntN(bits.width, whole) && whole !== BigInt.asUintN(bits.width, whole)) {
      mistake(key, `${whole} does not fit in ${bits.width} bits`);
    }
    for (let bit = 0; bit < bits.width; bit++) {
      const at = bits.offset + bit;
      this.bytes[start + offset + (at >> 3)] |= Number((whole >> BigInt(bit)) & 1n) << (at & 7);
    }
  }
}

/** Whether a list that is given for a struct holds its only field, or is that field. Its depth tells. */
function isListOfOneField(field: Layout, value: unknown): boolean {
  if (!Array.isArray(value)) return false;
  if (field.kind !== "array") return true;
  if (value.length !== 1) return false;
  let [layout, first]: [Layout, unknown] = [field, value];
  while (layout.kind === "array" && Array.isArray(first)) [layout, first] = [layout.element, first[0]];
  return layout.kind !== "record" && Array.isArray(first);
}
