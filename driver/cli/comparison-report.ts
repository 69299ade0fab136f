/** A comparison as text for a terminal. */
import Table from "cli-table3";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import picocolors from "picocolors";
import type { Comparison, KernelComparison, Output } from "../compare/compare.ts";
import type { Row } from "../compare/verdict.ts";

const colors = picocolors.createColors(process.stdout.isTTY === true && picocolors.isColorSupported);

/** A column is left out if no row has a figure for it. */
type Column = [heading: string, figure: (row: Row) => number | string | null | undefined];

const COLUMNS: Column[] = [
  ["generic\naccesses", (row) => row.genericAccesses],
  ["specific\naccesses", (row) => row.specificAccesses],
  ["casts\nbefore", (row) => row.castsBefore],
  ["casts\nafter", (row) => row.castsAfter],
  ["private\nbytes", (row) => row.privateBytes],
  ["shared\nbytes", (row) => row.sharedBytes],
  ["instruc-\ntions", (row) => row.instructions],
  ["regis-\nters", (row) => row.registers],
  ["spill\nbytes", (row) => row.spillBytes],
  ["busy\npasses", (row) => row.passes.length],
  ["compile\nms", (row) => row.compileMilliseconds.toFixed(1)],
  ["GPU\nms", (row) => row.gpuMilliseconds?.toPrecision(3)],
];

/** The same in AMD's words, and as the machine code has them. */
const AMDGCN_COLUMNS: Column[] = [
  ["flat\naccesses", (row) => row.flatAccesses],
  ["casts\nbefore", (row) => row.castsBefore],
  ["casts\nafter", (row) => row.castsAfter],
  ["scratch\nbytes", (row) => row.scratchBytes],
  ["LDS\nbytes", (row) => row.ldsBytes],
  ["instruc-\ntions", (row) => row.instructions],
  ["\nVGPRs", (row) => row.vgprs],
  ["\nSGPRs", (row) => row.sgprs],
  ["spill\nbytes", (row) => row.spillBytes],
  ["occu-\npancy", (row) => row.occupancy],
  ["compile\nms", (row) => row.compileMilliseconds.toFixed(1)],
];

const EDGES =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
const NO_BORDERS = { ...Object.fromEntries(EDGES.split(" ").map((edge) => [edge, ""])), middle: "  " };

const SPACES = ["global", "shared", "constant", "private", "parameter"] as const;

/** `unknowns` are the reasons why registers and spills are not known. */
export function formatComparison({ arch, kernels }: Comparison, unknowns: string[]): string {
  const isTimed = kernels[0].rows[0].gpuMilliseconds !== undefined;
  const notes = [
    `* is best: the ${isTimed ? "fastest" : "least private memory, then spills, then generic accesses, then other work"}.`,
    ...unknowns.map((reason) => `Registers and spills are unknown: ${reason}.`),
  ];
  return `${[...kernels.map((kernel) => formatKernel(kernel, arch)), colors.dim(notes.join("\n"))].join("\n\n")}\n`;
}

function formatKernel({ kernel, rows, explanation }: KernelComparison, arch: string): string {
  const moved = (row: Row, space: (typeof SPACES)[number]): number => {
    const { read = 0, written = 0 } = row.executed?.bytes[space] ?? {};
    return read + written;
  };
  const executed: Column[] = [
    ["instructions\nexecuted", (row) => row.executed?.instructions],
    ["generic\naccesses", (row) => row.executed?.genericAccesses],
    ...SPACES.filter((space) => rows.some((row) => moved(row, space) > 0)).map((space): Column => [
      `${space}\nbytes moved`,
      (row) => moved(row, space),
    ]),
  ];
  const tables = [rows[0].vgprs === undefined ? COLUMNS : AMDGCN_COLUMNS, executed].map((columns) =>
    formatTable(rows, columns),
  );
  return [`${colors.bold(kernel)} on ${arch}`, ...tables, explanation.join("\n")].filter(Boolean).join("\n\n");
}

function formatTable(rows: Row[], columns: Column[]): string {
  const known = columns.filter(([, figure]) => rows.some((row) => (figure(row) ?? null) !== null));
  if (known.length === 0) return "";
  const table = new Table({
    head: ["\n  strategy", ...known.map(([heading]) => heading)],
    colAligns: ["left", ...known.map(() => "right" as const)],
    chars: NO_BORDERS,
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) {
    const cells = [
      `${row.best ? "*" : " "} ${row.label}`,
      ...known.map(([, figure]) => figure(row)?.toLocaleString("en") ?? "?"),
    ];
    table.push(row.best ? cells.map(colors.green) : cells);
  }
  return table.toString();
}

export function formatDifference(before: Output, after: Output): string {
  if (before.code === after.code) return `${before.label} and ${after.label} give the same code.\n`;
  const patch = createTwoFilesPatch(before.label, after.label, before.code, after.code, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  const paints: Record<string, (line: string) => string> = { "-": colors.red, "+": colors.green, "@": colors.cyan };
  return patch.replace(/^[-+@].*/gm, (line) => paints[line[0]](line));
}
