import { describe } from "vitest";
import { testIrFiles } from "../support/ir.ts";

describe.each(["inline", "sroa", "simplify", "memory", "control-flow", "loops"])("%s", (folder) => {
  testIrFiles(new URL(folder, import.meta.url));
});
