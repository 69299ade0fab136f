/**
 * Random kernels, aimed at what the back end and lowering do boldly. The optimised PTX, run by the emulator, must give
 * what the unoptimised IR gives.
 */
import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../support/run.ts";

const numRuns = 80;
const words = Array.from({ length: 128 }, (_, index) => Math.imul(index + 1, 0x9e3779b1) >>> 0);

function expectAgreement(source: string, args: unknown[]) {
  const launch = { kernel: "k", buffers: { data: { type: "u32", data: words } }, args };
  const optimized = run(source, launch, { arrays: "registers", verify: true }, { on: "emulator" });
  expect(optimized.buffers).toEqual(run(source, launch, { optimize: 0 }).buffers);
}

/** Fills each `#` of the template from the next list. */
function text(template: string, ...parts: fc.Arbitrary<string | number>[]) {
  return fc
    .tuple(...parts)
    .map((values) => values.reduce<string>((all, value) => all.replace("#", `${value}`), template));
}

const integerTypes = ["signed char", "unsigned char", "short", "unsigned short", "unsigned", "unsigned long"];

test("values of every width keep their registers through tangled control flow", () => {
  const variable = fc.constantFrom("a", "b", "c", "d", "e");
  const place = fc.oneof(variable, variable, variable, text("table[# & 3]", variable));
  const statement = fc.oneof(
    text("# = (unsigned long)# # #;", place, place, fc.constantFrom("+", "-", "*", "^", "&", "|"), place),
    text("# = # # #;", place, place, fc.constantFrom(">>", "/", "%"), fc.integer({ min: 1, max: 15 })),
    text("# = # # # ? # : #;", place, place, fc.constantFrom("<", "==", ">="), place, place, place),
    text("# = #;", variable, variable),
    text("# += 1u;", variable),
    text("data[# & 63] += #;", variable, variable),
    text("# = ((#*)data)[# & 31];", variable, fc.constantFrom(...integerTypes), variable),
    text("if (# & 2 && fuel-- > 0) goto block#;", variable, fc.nat(4)),
    text("if (fuel-- > 0) goto block#;", fc.nat(4)),
    text(
      "if (fuel-- > 0) switch (# & 3) { case 0: goto block#; case 2: goto block#; }",
      variable,
      fc.nat(4),
      fc.nat(4),
    ),
  );
  const types = fc.array(fc.constantFrom(...integerTypes), { minLength: 6, maxLength: 6 });
  const blocks = fc.array(fc.array(statement, { minLength: 2, maxLength: 7 }), { minLength: 5, maxLength: 5 });
  const property = fc.property(types, blocks, (chosen, bodies) => {
    const names = [..."abcde"];
    const source = `__global__ void k(unsigned* data, int fuel) {
      ${names.map((name, index) => `${chosen[index]} ${name} = data[${index}];`).join(" ")}
      ${chosen[5]} table[4] = {1, 2, 3, 4};
      ${bodies.map((body, index) => `block${index}: ${body.join("\n")}`).join("\n")}
      ${names.map((name, index) => `data[${64 + index}] = ${name} ^ (unsigned long)${name} >> 32;`).join(" ")}
    }`;
    expectAgreement(source, ["data", 40]);
  });
  fc.assert(property, { seed: 1, numRuns });
});

test("merged accesses and shared addresses see the same bytes", () => {
  const field = fc.oneof(
    text("c[#]", fc.nat(15)),
    text("s[#]", fc.nat(7)),
    text("w[#]", fc.nat(3)),
    text("w[#]", fc.nat(3)),
    text("l[#]", fc.nat(1)),
  );
  const cell = fc.constantFrom(
    "p[i]",
    "p[i]",
    "p[i]",
    "q[i]",
    "p[i + 1]",
    "p[i + 3 + n]",
    "p[i - 1 + 2 * n]",
    "p[(i + 1) * n]",
    "p[i * n]",
    "p[i * n + n - 1]",
  );
  const place = text("#.#", cell, field);
  const statement = fc.oneof(
    text("sum = sum * 31 + #;", place),
    text("# = #;", place, place),
    text("# = sum++;", place),
    text(
      "# = (unsigned)# >> # | (unsigned)# << #;",
      place,
      place,
      fc.constantFrom(8, 16, 24),
      place,
      fc.constantFrom(8, 16, 24),
    ),
    text("for (int j = 0; j < 4; j++) sum = sum * 3 + #.#[j];", cell, fc.constantFrom("c", "s", "w")),
    text(
      "for (int j = 0; j < 8; j++) #.#[j] = #.#[7 - j];",
      cell,
      fc.constantFrom("c", "s"),
      cell,
      fc.constantFrom("c", "s"),
    ),
    text("# = #;", cell, cell),
  );
  const property = fc.property(fc.array(statement, { minLength: 4, maxLength: 16 }), fc.nat(2), (body, n) => {
    const source = `
      union alignas(16) Cell { unsigned char c[16]; short s[8]; unsigned w[4]; unsigned long l[2]; };
      __global__ void k(Cell* p, Cell* q, int i, int n) {
        unsigned sum = 0;
        ${body.join("\n")}
        p[31].w[0] = sum;
      }`;
    expectAgreement(source, ["data", "data", 2, n + 1]);
  });
  fc.assert(property, { seed: 1, numRuns });
});
