import { expect } from "vitest";
import { run } from "../support/run.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";

const FLAGS = ["", "-12", "+", " ", "#", "012", ".0", "#.0", ".3", "+20.17", ".40"];
const each = (letters: string[], values: string[]) =>
  FLAGS.flatMap((flags) => letters.map((letter) => `for (auto v : {${values}}) printf("[%${flags}${letter}]\\n", v);`));

const BODY = [
  ...each(
    [..."fegGaE"],
    ["0.0", "-0.0", "0.5", "2.5", "9.9999996", "1e-5", "123456789.0", "1e300", "5e-324", "1 / 0.0"],
  ),
  ...each([..."diuoxX", "hd", "hhu"], ["0", "-1", "70000", "-2147483647 - 1"]),
  ...each(["lld", "llu", "lx", "zu"], ["-1LL", "1LL << 62"]),
  // A NaN keeps its sign on the way to a double, and through a double's arithmetic.
  'for (float v : {__builtin_nanf(""), -__builtin_nanf("")}) printf("%f %f\\n", v, 2.0 * v + 1);',
  'printf("[%*d] [%-*d] [%.*f] [%5.2s] [%-3c] 100%% é\\n", 5, 1, 4, 2, 1, 0.25, "abc", 65);',
].join("\n");

testWith("g++")("prints as C does", () => {
  const includes = "#include <cstdio>\n#include <initializer_list>\n";
  const folder = scratchFolder({ "main.cpp": `${includes}int main() { ${BODY} }` });
  runTool("g++", ["-w", "main.cpp"], undefined, folder);
  const { stdout } = run(`${includes}__global__ void k() { ${BODY} }`, { kernel: "k" }, { optimize: 0 });
  expect(stdout).toBe(runTool("./a.out", [], undefined, folder));
});
