/**
 * The host's side of ROCm's buffered printf. The buffer opens with two words: how many bytes kernels have claimed, and
 * how many there are. Each record is a word with its size and flags, then the format or the hash of one that the
 * metadata lists, then the arguments in 8 bytes each. Strings stand in the record, padded to 8 bytes.
 */
import { alignUp } from "../../support/arithmetic.ts";
import { decodeUtf8, formatPrintf } from "../cpu/printf.ts";
import { LaunchError } from "../errors.ts";

const HEADER_BYTES = 8;
/** ROCm's default. */
export const PRINTF_BYTES = 2 ** 20;
const HAS_CONSTANT_FORMAT = 2;

const toByteString = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

export function openPrintfBuffer(buffer: Uint8Array): void {
  new DataView(buffer.buffer).setUint32(4, buffer.length - HEADER_BYTES, true);
}

function damaged(): never {
  throw new LaunchError("the kernel left a damaged record in printf's buffer");
}

/** An entry of the metadata reads `0:0:HASH,FORMAT`. */
function formatWith(hash: bigint, entries: string[]): string {
  const entry = entries
    .map((each) => /^0:0:([0-9a-f]+),(.*)$/is.exec(each))
    .find((each) => each && BigInt(`0x${each[1]}`) === hash);
  return toByteString(new TextEncoder().encode((entry ?? damaged())[2]));
}

function formatRecord(record: Uint8Array, hasConstantFormat: boolean, entries: string[]): string {
  let at = 0;
  const number = (): bigint => {
    if ((at += 8) > record.length) damaged();
    return new DataView(record.buffer, record.byteOffset).getBigUint64(at - 8, true);
  };
  const string = (limit: number): string => {
    const end = record.indexOf(0, at);
    if (end < 0) damaged();
    const text = toByteString(record.subarray(at, Math.min(end, at + limit)));
    at = alignUp(end + 1, 8);
    return text;
  };
  const format = hasConstantFormat ? formatWith(number(), entries) : string(Infinity);
  return formatPrintf(format, { integer: number, double: number, string });
}

/** What the kernel printed. A record that did not fit was never written, so the text ends at the first empty one. */
export function readPrintfBuffer(buffer: Uint8Array, entries: string[]): string {
  const view = new DataView(buffer.buffer);
  const end = Math.min(HEADER_BYTES + view.getUint32(0, true), buffer.length);
  let bytes = "";
  for (let at = HEADER_BYTES; at + 4 <= end && view.getUint32(at, true) !== 0;) {
    const control = view.getUint32(at, true);
    const size = control >>> 2;
    bytes += formatRecord(buffer.subarray(at + 4, at + size), (control & HAS_CONSTANT_FORMAT) !== 0, entries);
    at += size;
  }
  return decodeUtf8(bytes);
}
