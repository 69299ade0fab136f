/** What a launch gave: as stored, and against what was expected. */
import { bytesOf, elementTypeOf, NOT_FINITE, toArray, type TypedArray } from "../elements.ts";
import { mistake, quote } from "../errors.ts";
import type { Launch } from "./file.ts";
import { formatElement, parseJson, toList, toObject, toText } from "./json.ts";

export interface Result {
  buffers: Map<string, TypedArray>;
  /** What the kernel printed. */
  stdout: string;
}

const MISMATCHES_SHOWN = 5;

/** The buffers whose bytes the kernel changed. */
export function changedBuffers({ buffers }: Result, launch: Launch): Map<string, TypedArray> {
  const differs = (name: string, array: TypedArray): boolean => {
    const before = bytesOf(launch.buffers.get(name)!.data);
    return bytesOf(array).some((byte, index) => byte !== before[index]);
  };
  return new Map([...buffers].filter(([name, array]) => differs(name, array)));
}

export function formatElements(array: TypedArray): string[] {
  return Array.from(array as Iterable<number>, (value) => formatElement(value, array instanceof Float32Array));
}

export function formatResult({ buffers, stdout }: Result): string {
  const lists = Array.from(buffers, ([name, array]) => {
    const elements = formatElements(array).map((text) => (NOT_FINITE.has(text) ? `"${text}"` : text));
    return `\n    ${JSON.stringify(name)}: [${elements.join(", ")}]`;
  });
  return `{\n  "buffers": {${lists.join(",")}\n  },\n  "stdout": ${JSON.stringify(stdout)}\n}\n`;
}

export function parseResult(text: string, launch: Launch): Result {
  const file = toObject(parseJson(text), "", ["buffers", "stdout"]);
  const buffers = new Map<string, TypedArray>();
  for (const [name, values] of Object.entries(toObject(file.buffers ?? {}, "buffers"))) {
    const key = `buffers.${name}`;
    const { data } = launch.buffers.get(name) ?? mistake(key, "the launch has no such buffer");
    buffers.set(name, toArray(elementTypeOf(data)!, toList(values, key), key));
  }
  return { buffers, stdout: toText(file.stdout ?? "", "stdout") };
}

/** The first few differences, one on a line. A buffer that `expected` leaves out must be unchanged. */
export function findMismatches(actual: Result, expected: Result, launch: Launch): string[] {
  const lines = Array.from(actual.buffers).flatMap(([name, array]) => {
    const wanted = expected.buffers.get(name);
    return compareArrays(name, array, wanted ?? launch.buffers.get(name)!.data, wanted ? launch.tolerance : 0);
  });
  if (actual.stdout === expected.stdout) return lines;
  const [got, wanted] = [actual, expected].map(({ stdout }) => stdout.split(/(?<=\n)/));
  const differing = got.findIndex((text, index) => text !== wanted[index]);
  const line = differing < 0 ? got.length : differing;
  return [...lines, `stdout line ${line + 1} is ${quote(got[line])}, expected ${quote(wanted[line])}`];
}

function compareArrays(name: string, actual: TypedArray, expected: TypedArray, tolerance: number): string[] {
  if (actual.length !== expected.length) return [`${name} has ${actual.length} elements, expected ${expected.length}`];
  const isSingle = actual instanceof Float32Array;
  const slack = isSingle || actual instanceof Float64Array ? tolerance : 0;
  const lines: string[] = [];
  let count = 0;
  for (let index = 0; index < actual.length; index++) {
    const got = actual[index] as number;
    const wanted = expected[index] as number;
    if (got === wanted || Object.is(got, wanted)) continue;
    if (slack > 0 && Math.abs(got - wanted) / Math.max(1, Math.abs(wanted)) <= slack) continue;
    if (++count > MISMATCHES_SHOWN) continue;
    lines.push(`${name}[${index}] is ${formatElement(got, isSingle)}, expected ${formatElement(wanted, isSingle)}`);
  }
  return count > MISMATCHES_SHOWN ? [...lines, `${name}: ${count} of ${actual.length} elements differ`] : lines;
}
