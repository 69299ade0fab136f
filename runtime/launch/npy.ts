/** NumPy's `.npy` files: a header in Python's syntax, then the elements. */
import { alignUp } from "../../support/arithmetic.ts";
import { ARRAY_TYPES, bytesOf, ELEMENT_TYPES, type ElementType, elementTypeOf, type TypedArray } from "../elements.ts";
import { mistake } from "../errors.ts";

const MAGIC = "\x93NUMPY";

/** The magic word, two bytes of version, and the header's length: in two bytes, or from version 2 on in four. */
const [VERSION_AT, LENGTH_AT, HEADER_AT, LATER_HEADER_AT] = [6, 8, 10, 12];
const DATA_ALIGNMENT = 64;

/** Buffers have no booleans or halves; their bits are taken as they are. */
const RAW_TYPES: Record<string, ElementType | undefined> = { b1: "u8", f2: "u16" };

const codeOf = (type: ElementType): string => type[0] + ARRAY_TYPES[type].BYTES_PER_ELEMENT;

export function readNpy(bytes: Uint8Array, key: string): { data: TypedArray; shape: number[] } {
  const magic = String.fromCharCode(...bytes.subarray(0, MAGIC.length));
  if (bytes.length < LATER_HEADER_AT || magic !== MAGIC) mistake(key, "not a .npy file");
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const start =
    bytes[VERSION_AT] === 1
      ? HEADER_AT + view.getUint16(LENGTH_AT, true)
      : LATER_HEADER_AT + view.getUint32(LENGTH_AT, true);
  const header = new TextDecoder().decode(bytes.subarray(HEADER_AT, start));
  const [, order, code] = /'descr':\s*'(.)(\w+)'/.exec(header) ?? [];
  const type = ELEMENT_TYPES.find((each) => codeOf(each) === code) ?? RAW_TYPES[code];
  if (!type || order === ">") mistake(key, "only arrays of little-endian integers and real numbers can be read");
  const sizes = /'shape':\s*\(([^)]*)\)/.exec(header)?.[1] ?? mistake(key, "the .npy header gives no shape");
  const shape = (sizes.match(/\d+/g) ?? []).map(Number);
  if (/'fortran_order':\s*True/.test(header) && shape.length > 1) {
    mistake(key, "the array is in Fortran order; save numpy.ascontiguousarray of it");
  }
  const size = shape.reduce((product, each) => product * each, ARRAY_TYPES[type].BYTES_PER_ELEMENT);
  if (start + size > bytes.length) mistake(key, `the file is cut short: its shape needs ${size} bytes`);
  return { data: new ARRAY_TYPES[type](new Uint8Array(bytes.subarray(start, start + size)).buffer), shape };
}

export function writeNpy(data: TypedArray, shape = [data.length]): Uint8Array {
  const type = `${data.BYTES_PER_ELEMENT === 1 ? "|" : "<"}${codeOf(elementTypeOf(data)!)}`;
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const description = `{'descr': '${type}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const start = alignUp(HEADER_AT + description.length + 1, DATA_ALIGNMENT);
  const header = `${description.padEnd(start - HEADER_AT - 1)}\n`;
  const head = `${MAGIC}\x01\x00${String.fromCharCode(header.length & 0xff, header.length >> 8)}${header}`;
  const bytes = new Uint8Array(head.length + data.byteLength);
  bytes.set(Array.from(head, (character) => character.charCodeAt(0)));
  bytes.set(bytesOf(data), head.length);
  return bytes;
}
