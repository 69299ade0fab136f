import { F32, integerType, type IntegerType, SCALAR, type ScalarType } from "../../ir/types.ts";

export interface PtxType {
  readonly name: string;
  /** Bits, signed, unsigned, float, bfloat16, or a float that is only ever converted. */
  readonly kind: "b" | "s" | "u" | "f" | "bf" | "other";
  /** Of one lane. */
  readonly bits: number;
  /** 2 for `f16x2` and its kin. */
  readonly lanes: number;
}

const row = (name: string, kind: PtxType["kind"], bits: number, lanes = 1): [string, PtxType] => [
  name,
  { name, kind, bits, lanes },
];

export const PTX_TYPES: ReadonlyMap<string, PtxType> = new Map([
  ...(["b", "s", "u"] as const).flatMap((kind) => [8, 16, 32, 64].map((bits) => row(kind + bits, kind, bits))),
  ...[16, 32, 64].map((bits) => row(`f${bits}`, "f", bits)),
  ...(["s", "u", "f", "bf"] as const).map((kind) => row(`${kind}16x2`, kind, 16, 2)),
  row("pred", "b", 1),
  row("bf16", "bf", 16),
  row("f32x2", "f", 32, 2),
  row("tf32", "other", 32),
  row("e4m3x2", "other", 8, 2),
  row("e5m2x2", "other", 8, 2),
]);

export const [PRED, B32, B64, U32] = ["pred", "b32", "b64", "u32"].map((name) => PTX_TYPES.get(name)!);

export const isFloat = ({ kind }: PtxType): boolean => kind === "f" || kind === "bf";

/** Registers hold integers, whatever they were declared as. */
export const storageOf = ({ bits, lanes }: PtxType): IntegerType => integerType(bits * lanes);

/** The type in which one lane is computed. A float holds every bfloat16, and has digits enough to round twice. */
export function laneTypeOf({ kind, bits }: PtxType): ScalarType {
  if (kind === "bf") return F32;
  return kind === "f" ? SCALAR[`f${bits}` as "f32"] : integerType(bits);
}
