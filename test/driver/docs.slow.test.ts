/** The manual's commands that need other tools than hiplet. */
import { expect } from "vitest";
import { shell } from "../support/command.ts";
import { testWith } from "../support/tools.ts";
import { readersFolder, SCRIPTS } from "./manual.ts";

testWith("nvcc", "make", "cmake", "clang-22", "llc-22").each(SCRIPTS.filter(({ needsOtherTools }) => needsOtherTools))(
  "$title",
  ({ script }) => {
    const { status, stderr } = shell(`export CPATH=.\n${script}`, readersFolder());
    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain("kept nvcc's code");
  },
  180_000,
);
