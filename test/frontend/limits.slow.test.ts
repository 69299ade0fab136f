import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { run } from "../support/run.ts";
import { EXTREMES, LAUNCH } from "./extremes.ts";

describe.each(Object.entries(EXTREMES))("%s", (_, { source, below, past, message }) => {
  const options = (text) => ({ fileName: "k.cu", readFile: () => text });

  if (past)
    test("past the limit, is refused at a position", () => {
      const text = source(past);
      expect(() => compile(text, options(text))).toThrow(new RegExp(`^k.cu:\\d+:\\d+: [^]*(${message.source})`));
    });

  if (below)
    test("below it, compiles for every target, and runs", () => {
      const text = source(below);
      expect(compile(text, options(text)).code).toContain(".entry");
      expect(compile(text, { ...options(text), arch: "gfx1100" }).code).toContain("s_endpgm");
      expect(compile(text, { ...options(text), emit: "llvm", optimize: 0 }).code).toContain("define");
      expect(run(text, LAUNCH, options(text)).counts.instructions).toBeGreaterThan(0);
    });
});
