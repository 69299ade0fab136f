/** Writes the `*.generated.ts` files, which the build and the tests both need. */
import { generate as generateParser } from "../frontend/syntax/generate-parser.ts";

export default function generate(): void {
  // PENDING
  void generateParser;
}
