import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { testWith } from "../support/tools.ts";
import { askClang, diagnose, FILES, FOLDER, ODD_PROGRAMS, programsIn } from "./ill-formed.ts";

describe.each(FILES)("%s", (file) => {
  const programs = programsIn(file);
  const diagnostics = programs.map(diagnose);

  test("has these messages", async () => {
    const lines = programs.map(({ text }, index) => {
      const { severity, message, location } = diagnostics[index] ?? {};
      return `${text}\n${location ? `${" ".repeat(location.column - 1)}^ ${severity}: ${message}` : "compiles"}\n`;
    });
    await expect(lines.join("")).toMatchFileSnapshot(join(FOLDER, file.replace(".txt", ".out.txt")));
  });

  testWith("clang-22")("is refused at clang's line and column, or says why not", () => {
    const differing = askClang(programs).flatMap((theirs, index) => {
      const { severity, location } = diagnostics[index] ?? {};
      const isSame = severity === "error" && location?.line === theirs?.line && location?.column === theirs?.column;
      return isSame ? [] : programs[index].text;
    });
    expect(differing).toEqual(programs.filter(({ excuse }) => excuse).map(({ text }) => text));
  });
});

test("an odd program ends in output, or in an error that has a position", () => {
  expect(
    ODD_PROGRAMS.filter((program) => {
      const found = diagnose(program);
      return found && !found.location;
    }),
  ).toEqual([]);
});
