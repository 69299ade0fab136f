/** A first launch file for a kernel, from its signature alone. It is small, and a guess that the user can mend. */
import { isFloatKind } from "../support/arithmetic.ts";
import type { Layout } from "../support/signature.ts";
import type { KernelDescription } from "./describe.ts";

/** One warp runs, and a whole-number argument is as large, so a buffer can hold a square matrix of that size. */
const SIZE = 32;
const BUFFER_LENGTH = SIZE * SIZE;

/** Inside a struct, a number may count the elements of a short array beside it. */
const FIELD_SIZE = 4;

/** By how C++ spells a pointer's type. The first match counts, and any other pointer is taken to be to floats. */
const ELEMENT_TYPES: [RegExp, string][] = [
  [/\bdouble\d?\b/, "f64"],
  [/\b(unsigned long|ulong(long)?\d)\b/, "u64"],
  [/\b(long)+\d?\b/, "i64"],
  [/\b(unsigned short|ushort\d|\w*half\d?|\w*bfloat16\w*)\b/, "u16"],
  [/\bshort\d?\b/, "i16"],
  [/\b(unsigned char|uchar\d|bool)\b/, "u8"],
  [/\bchar\d?\b/, "i8"],
  [/\b(unsigned|uint\d)\b/, "u32"],
  [/\bint\d?\b/, "i32"],
];

/** `kernels` are all that the source has. */
export function draftLaunch(kernel: KernelDescription, kernels: KernelDescription[]): string {
  const buffers: string[] = [];
  const isInput = (type: string): boolean => /\bconst\b.*\*/.test(type);
  const marksInputs = kernel.parameters.some(({ type }) => isInput(type));

  const addBuffer = (name: string, pointerType: string): string => {
    const type = ELEMENT_TYPES.find(([pattern]) => pattern.test(pointerType))?.[1] ?? "f32";
    const isOutput = marksInputs && pointerType !== "" && !isInput(pointerType);
    const random = isOutput ? undefined : [0, type.startsWith("f") ? 1 : SIZE];
    buffers.push(`\n    ${JSON.stringify(name)}: ${oneLine({ type, length: BUFFER_LENGTH, random })}`);
    return name;
  };

  /** Only a parameter itself has a `type`. */
  const valueOf = (layout: Layout, path: string, type = ""): unknown => {
    switch (layout.kind) {
      case "pointer":
        return layout.space === "shared" ? 4 * BUFFER_LENGTH : addBuffer(path, type);
      case "scalar":
        if (layout.scalar === "i1") return true;
        if (isFloatKind(layout.scalar)) return 2;
        return type ? SIZE : FIELD_SIZE;
      case "array":
        return Array.from({ length: Math.min(layout.length, FIELD_SIZE) }, (_, index) =>
          valueOf(layout.element, `${path}[${index}]`),
        );
      case "record": {
        // Of a union's members, only the first is set.
        const fields = layout.fields.filter(
          ({ offset, bits }, index) => !bits && offset !== layout.fields[index - 1]?.offset,
        );
        return Object.fromEntries(fields.map(({ name, layout }) => [name, valueOf(layout, `${path}.${name}`)]));
      }
    }
  };

  const args = kernel.parameters.map(({ layout, name, type }, index) => valueOf(layout, name || `arg${index}`, type));
  const isOverloaded = kernels.some((other) => other !== kernel && other.name === kernel.name);
  const entries = [
    `"kernel": ${JSON.stringify(isOverloaded ? kernel.symbol : kernel.name)}`,
    `"grid": [1]`,
    `"block": [${Math.min(SIZE, kernel.maxThreads ?? SIZE)}]`,
    ...(kernel.dynamicShared ? [`"sharedBytes": ${8 * BUFFER_LENGTH}`] : []),
    `"buffers": {${buffers.join(",")}\n  }`,
    `"args": ${oneLine(args)}`,
  ];
  return `{\n  ${entries.join(",\n  ")}\n}\n`;
}

function oneLine(value: unknown): string {
  return JSON.stringify(value, undefined, 1)
    .replace(/(?<=\[)\n *|\n *(?=\])/g, "")
    .replace(/\n */g, " ");
}
