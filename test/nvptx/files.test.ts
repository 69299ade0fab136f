/** Each `NAME.ll` is lowered as at -O0 and emitted. `NAME.ptx` beside it is the result; `vitest -u` rewrites those. */
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { assemblePtx, testWith } from "../support/tools.ts";
import { ptxOf } from "./ptx-of.ts";

const folder = fileURLToPath(new URL("files/", import.meta.url));

describe.each(readdirSync(folder).filter((name) => name.endsWith(".ll")))("%s", (file) => {
  const emit = () => ptxOf(readFileSync(folder + file, "utf8"), { fileName: file }).ptx;

  test("gives the stored PTX", () => expect(emit()).toMatchFileSnapshot(folder + file.replace(/ll$/, "ptx")));
  testWith("ptxas")("assembles", () => assemblePtx(emit()));
});
