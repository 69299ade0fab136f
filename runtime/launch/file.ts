/** Launch files, which users store: docs/running.md has the format, and every later release must still read it. */
import { isFloatKind, type Scalar } from "../../support/arithmetic.ts";
import {
  ARRAY_TYPES,
  ELEMENT_TYPES,
  type ElementType,
  elementTypeOf,
  scalarKindOf,
  toArray,
  toScalar,
  type TypedArray,
} from "../elements.ts";
import { mistake, quote } from "../errors.ts";
import { type Shape, toCount, toShape } from "../shape.ts";
import { parseJson, toList, toObject, toText } from "./json.ts";
import { readNpy } from "./npy.ts";
import { fillRandomly } from "./random.ts";

export interface Launch extends Shape {
  kernel: string;
  buffers: Map<string, BufferContents>;
  /** The buffers of type `ptr`, and the buffers that each points to. */
  tables: Map<string, unknown[]>;
  globals: Map<string, unknown>;
  args: unknown[];
  tolerance: number;
}

export interface BufferContents {
  data: TypedArray;
  /** That of the `.npy` file that it came from. */
  shape?: number[];
  /** The `.npy` file that it goes to. */
  save?: string;
}

/** Reads a file that the launch file names under `key`. */
export type ReadBytes = (path: string, key: string) => Uint8Array;

const LAUNCH_KEYS = ["kernel", "grid", "block", "sharedBytes", "buffers", "globals", "args", "tolerance"];
const BUFFER_KEYS = ["type", "data", "length", "fill", "random", "file", "save"];
const MAX_BUFFER_BYTES = 2 ** 32 - 1;

export function parseLaunch(text: string, readBytes?: ReadBytes): Launch {
  const file = toObject(parseJson(text), "", LAUNCH_KEYS);
  const { tolerance = 0 } = file;
  if (typeof tolerance !== "number" || tolerance < 0) {
    mistake("tolerance", `expected a number of at least 0, found ${quote(tolerance)}`);
  }
  const launch: Launch = {
    kernel: toText(file.kernel, "kernel"),
    ...toShape(file),
    buffers: new Map(),
    tables: new Map(),
    globals: new Map(Object.entries(toObject(file.globals ?? {}, "globals"))),
    args: toList(file.args ?? [], "args"),
    tolerance,
  };
  for (const [name, value] of Object.entries(toObject(file.buffers ?? {}, "buffers"))) {
    const key = `buffers.${name}`;
    const buffer = toObject(value, key, BUFFER_KEYS);
    if (buffer.type === "ptr") {
      launch.tables.set(name, toList(toObject(buffer, key, ["type", "data"]).data, `${key}.data`));
    } else {
      const save = buffer.save === undefined ? undefined : toText(buffer.save, `${key}.save`);
      launch.buffers.set(name, { ...contentsOf(buffer, name, readBytes), save });
    }
  }
  return launch;
}

function contentsOf(buffer: Record<string, unknown>, name: string, readBytes?: ReadBytes): BufferContents {
  const key = `buffers.${name}`;
  const [source, second] = ["data", "fill", "random", "file"].filter((each) => buffer[each] !== undefined);
  if (second) mistake(`${key}.${second}`, `cannot be given together with ${source}`);
  let contents: BufferContents;
  if (source === "file") {
    const fileKey = `${key}.file`;
    const path = toText(buffer.file, fileKey);
    contents = readNpy(readBytes?.(path, fileKey) ?? mistake(fileKey, `cannot read ${quote(path)}`), fileKey);
    const found = elementTypeOf(contents.data);
    if ((buffer.type ?? found) !== found) mistake(`${key}.type`, `${quote(path)} holds ${found}`);
  } else {
    const type = ELEMENT_TYPES.find((each) => each === buffer.type);
    if (!type) mistake(`${key}.type`, `expected ${ELEMENT_TYPES.join(", ")} or ptr; found ${quote(buffer.type)}`);
    const listed = source === "data" && toArray(type, toList(buffer.data, `${key}.data`), `${key}.data`);
    contents = { data: listed || generate(buffer, type, name) };
  }
  const { length } = contents.data;
  if ((buffer.length ?? length) !== length) mistake(`${key}.length`, `its ${source} has ${length} elements`);
  return contents;
}

function generate({ length, fill, random }: Record<string, unknown>, type: ElementType, name: string): TypedArray {
  const key = `buffers.${name}`;
  if (length === undefined) mistake(key, "needs data, length or file");
  const most = Math.floor(MAX_BUFFER_BYTES / ARRAY_TYPES[type].BYTES_PER_ELEMENT);
  const array = new ARRAY_TYPES[type](toCount(length, `${key}.length`, 0, most));
  if (fill !== undefined) array.fill(toScalar(scalarKindOf(type), fill, `${key}.fill`) as never);
  if (random !== undefined) fillRandomly(array, name, ...toRange(random, type, `${key}.random`));
  return array;
}

function toRange(value: unknown, type: ElementType, key: string): [Scalar, Scalar] {
  const [low, high, extra] = toList(value, key) as Scalar[];
  const isFloat = isFloatKind(scalarKindOf(type));
  const isBound = (bound: Scalar): boolean =>
    typeof bound === "bigint" || (isFloat ? Number.isFinite(bound) : Number.isInteger(bound));
  if (!isBound(low) || !isBound(high) || extra !== undefined || low >= high) {
    mistake(key, `expected [low, high], two ${isFloat ? "" : "whole "}numbers with low below high`);
  }
  if (!isFloat) toArray(type, [low, BigInt(high) - 1n], key);
  return [low, high];
}
