/** The instruction table as one chip has it. Nothing is built until it is asked for, and then only that row. */
import { bug } from "../../../support/diagnostics.ts";
import type { Chip } from "./chips.ts";
import { memoryRows } from "./table/memory.ts";
import { NONE, type Row } from "./table/row.ts";
import { scalarRows } from "./table/scalar.ts";
import { vectorRows } from "./table/vector.ts";

type Table = ReturnType<typeof scalarRows> & ReturnType<typeof vectorRows> & ReturnType<typeof memoryRows>;

export type Format = keyof Table;

/** An instruction's name on gfx11, which stands for it on every chip. */
export type Mnemonic = { [F in Format]: keyof Table[F] }[Format];

export type Unit = "salu" | "smem" | "valu" | "lds" | "vmem" | "pseudo";

const WORDS = {
  b16: 1,
  f16: 1,
  b32: 1,
  f32: 1,
  b16x2: 1,
  f16x2: 1,
  b64: 2,
  f64: 2,
  f32x2: 2,
  b96: 3,
  b128: 4,
  b256: 8,
  b512: 16,
  /** One bit for each lane. */
  mask: 0,
  /** Two words, or one beside an SGPR base. */
  address: 2,
  /** Any number of VGPRs. */
  array: 1,
  /** A constant in a field of its own; a signed one is extended from 16 bits. */
  immediate: 0,
  signed: 0,
  label: 0,
};

export type OperandType = keyof typeof WORDS;

/** `scalar` is an SGPR or, as a source of arithmetic, a constant; `any` is that or a VGPR. */
export type Accepts = "scalar" | "vgpr" | "agpr" | "any" | "literal" | "field";

export interface Slot {
  type: OperandType;
  words: number;
  accepts: Accepts;
  /** A last source that must be the first result's register, and is neither printed nor encoded. */
  tied: boolean;
}

export const Trait = {
  /** The first two sources may change places. */
  commutes: 1 << 0,
  loads: 1 << 1,
  stores: 1 << 2,
  /** Matters even when its results do not. */
  effects: 1 << 3,
  /** May go to its label. */
  branches: 1 << 4,
  /** Never goes on to the next instruction. */
  ends: 1 << 5,
  calls: 1 << 6,
  transcendental: 1 << 7,
  /** The result must not overlap a source. */
  earlyClobber: 1 << 8,
  /** Has no 64-bit form. */
  short: 1 << 9,
  /** Reads or writes one lane of a VGPR. */
  lanes: 1 << 10,
  permutes: 1 << 11,
  /** Takes `neg` and `abs` although its sources are not floats. */
  signs: 1 << 12,
  /** Reads at most one SGPR or literal on any chip. */
  oneScalar: 1 << 13,
  /** `opSelHigh` says which sources are halves, and `negHigh` is their `abs`. */
  mixed: 1 << 14,
  twoAddresses: 1 << 15,
  /** M0 is added to a register's number. */
  relative: 1 << 16,
  message: 1 << 17,
  dot: 1 << 18,
  /** Reads or writes a hardware register, such as MODE. */
  hardware: 1 << 19,
} as const;

/** Registers that an instruction uses without naming them. Every vector instruction also reads EXEC. */
export const Implicit = { scc: 1, vcc: 2, exec: 4, m0: 8 } as const;

export interface Opcode {
  mnemonic: Mnemonic;
  /** As this chip's assembly spells it. */
  name: string;
  format: Format;
  unit: Unit;
  code: number;
  defs: Slot[];
  uses: Slot[];
  traits: number;
  reads: number;
  writes: number;
}

const UNITS: Record<Format, Unit> = {
  sop2: "salu",
  sop1: "salu",
  sopc: "salu",
  sopk: "salu",
  sopp: "salu",
  smem: "smem",
  valu: "valu",
  vop3p: "valu",
  ds: "lds",
  flat: "vmem",
  global: "vmem",
  scratch: "vmem",
  mubuf: "vmem",
  pseudo: "pseudo",
};

const PREFIXES: Record<string, Accepts> = { s: "scalar", v: "vgpr", a: "agpr", k: "literal" };

let groups: [Format, Partial<Record<string, Row>>][] | undefined;

function table(): NonNullable<typeof groups> {
  return (groups ??= Object.entries({ ...scalarRows(), ...vectorRows(), ...memoryRows() }) as typeof groups & {});
}

const built = new Map<Chip, Map<string, Opcode | undefined>>();

/** Undefined if the chip lacks it. */
export function findOpcode(chip: Chip, mnemonic: string): Opcode | undefined {
  let opcodes = built.get(chip);
  if (!opcodes) built.set(chip, (opcodes = new Map()));
  let opcode = opcodes.get(mnemonic);
  if (opcode || opcodes.has(mnemonic)) return opcode;
  for (const [format, rows] of table()) {
    if (Object.hasOwn(rows, mnemonic)) opcode = build(chip, format, mnemonic as Mnemonic, rows[mnemonic]!);
  }
  opcodes.set(mnemonic, opcode);
  return opcode;
}

export function opcodeOf(chip: Chip, mnemonic: Mnemonic): Opcode {
  return findOpcode(chip, mnemonic) ?? bug(`${chip.name} has no ${mnemonic}`);
}

/** The key of the row that either family knows by this name. */
export function mnemonicOf(name: string): string {
  const renamed = table().flatMap(([, rows]) => Object.keys(rows).filter((key) => rows[key]![3] === name));
  return renamed[0] ?? name;
}

export function allOpcodes(chip: Chip): Opcode[] {
  return table().flatMap(([, rows]) => Object.keys(rows).flatMap((mnemonic) => findOpcode(chip, mnemonic) ?? []));
}

function build(chip: Chip, format: Format, mnemonic: Mnemonic, row: Row): Opcode | undefined {
  const [signature, gfx11, gfx9, gfx9Name] = row;
  const code = chip.family === "gfx11" ? gfx11 : gfx9;
  if (code === NONE) return undefined;
  const [results, sources, marks = []] = signature.split(/[=|]/).map((part) => part.split(" ").filter(Boolean));
  const unit = UNITS[format];
  const opcode: Opcode = {
    mnemonic,
    name: (chip.family === "gfx9" && gfx9Name) || mnemonic.replace(/_rtn$/, ""),
    format,
    unit,
    code,
    defs: results.map((text) => slot(chip, unit, text, "vgpr")),
    uses: sources.map((text) => slot(chip, unit, text, unit === "valu" ? "any" : "vgpr")),
    traits: 0,
    reads: 0,
    writes: 0,
  };
  for (const mark of marks) {
    if (mark[0] === "<") opcode.reads |= Implicit[mark.slice(1) as keyof typeof Implicit];
    else if (mark[0] === ">") opcode.writes |= Implicit[mark.slice(1) as keyof typeof Implicit];
    else opcode.traits |= Trait[mark as keyof typeof Trait] ?? bug(`${mnemonic} has the unknown trait '${mark}'`);
  }
  // gfx11's v_cmpx writes EXEC alone.
  if (chip.family === "gfx11" && unit === "valu" && opcode.writes & Implicit.exec) opcode.defs = [];
  return opcode;
}

function slot(chip: Chip, unit: Unit, text: string, vectorDefault: Accepts): Slot {
  const [type, prefix = ""] = text.split(":").reverse() as [OperandType, string?];
  const words = type === "mask" ? chip.lanes / 32 : WORDS[type];
  const tied = prefix === "tied";
  const isScalar = type === "mask" || unit === "salu" || unit === "smem";
  const accepts = words === 0 ? "field" : (PREFIXES[prefix] ?? (isScalar ? "scalar" : tied ? "vgpr" : vectorDefault));
  return { type, words, accepts, tied };
}
