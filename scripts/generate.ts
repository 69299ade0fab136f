/** Writes the `*.generated.ts` files, which the build and the tests both need. */
import { generate as generateParser } from "../frontend/syntax/generate-parser.ts";

export default async function generate(): Promise<void> {
  generateParser();
  // Splitting the library into declarations takes the parser's table of terminals.
  (await import("../frontend/library/generate-index.ts")).generate();
}
