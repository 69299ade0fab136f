/** A variable as text. The IR keeps only its bytes, so the type that LLVM demands is made up to suit them. */
import { alignUp } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import type { Global, Initializer } from "../ir.ts";
import { POINTER } from "../types.ts";
import { quoteBytes, spellName, spellType } from "./spelling.ts";

type Piece = [type: string, value: string];

/** More zeros than this after the last initialised byte are not written out. */
const MAX_WRITTEN_ZEROS = 32;
const ADDRESS_BYTES = 8;

export function printGlobal(global: Global, target: Target): string {
  const { linkage, immutable, initializer, size } = global;
  const words = [
    `@${spellName(global.symbol)} =`,
    { external: "", internal: "internal", dynamic: "external" }[linkage],
    `addrspace(${target.spaces[global.type.space].number})`,
    linkage === "external" && !immutable ? "externally_initialized" : "",
    immutable ? "constant" : "global",
    ...(initializer
      ? contentsOf(global, initializer, target)
      : [`[${size} x i8]`, linkage === "dynamic" ? "" : "undef"]),
  ];
  const managed = global.managed ? ", !hiplet.managed !{}" : "";
  return `${words.filter((word) => word !== "").join(" ")}, align ${global.align}${managed}`;
}

function contentsOf({ size, align }: Global, { bytes, relocations }: Initializer, target: Target): Piece {
  const pieces: Piece[] = [];
  let end = 0;
  const addBytes = (until: number): void => {
    if (until <= end) return;
    const range = new Uint8Array(until - end);
    range.set(bytes.subarray(end, until));
    pieces.push(dataPiece(range, align >= 4 && end % 4 === 0));
    end = until;
  };
  for (const relocation of relocations) {
    addBytes(relocation.offset);
    pieces.push(addressPiece(relocation, target));
    end += ADDRESS_BYTES;
  }
  const used = bytes.findLastIndex((byte) => byte !== 0) + 1;
  if (used > end) addBytes(size - used > MAX_WRITTEN_ZEROS ? alignUp(used, 4) : size);
  if (end < size || pieces.length === 0) pieces.push([`[${size - end} x i8]`, "zeroinitializer"]);
  if (pieces.length === 1) return pieces[0];
  return [
    `<{ ${pieces.map(([type]) => type).join(", ")} }>`,
    `<{ ${pieces.map((piece) => piece.join(" ")).join(", ")} }>`,
  ];
}

function dataPiece(bytes: Uint8Array, wordAligned: boolean): Piece {
  if (!wordAligned || bytes.length % 4 !== 0) return [`[${bytes.length} x i8]`, `c${quoteBytes(bytes)}`];
  const words = Array.from(new Int32Array(bytes.buffer), (word) => `i32 ${word}`);
  return [`[${words.length} x i32]`, `[${words.join(", ")}]`];
}

function addressPiece({ target: symbol, addend }: Initializer["relocations"][number], target: Target): Piece {
  const generic = spellType(POINTER.generic, target);
  let address = `@${spellName(symbol.symbol)}`;
  if (symbol.op === "global") address = `addrspacecast (${spellType(symbol.type, target)} ${address} to ${generic})`;
  return [generic, addend === 0 ? address : `getelementptr (i8, ${generic} ${address}, i64 ${addend})`];
}
