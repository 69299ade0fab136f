/** Variables that need an address only because a pointer may choose them, which the optimiser tries to do without. */
import { optional } from "../shrink.ts";
import { absorb, condition, multiplesOfX, words } from "./expressions.ts";
import type { Scope } from "./scope.ts";

export function chosenVariable(outer: Scope): string {
  const { random } = outer;
  const scope = { ...outer, depth: 0 };
  const variable = () => random.pick("heads", "tails");
  // Every address has four words, of which two are used, so there are two to spare for offsets.
  const address = (levels: number, spare: number): string => {
    const offset = random.between(0, spare);
    if (levels === 0) return `(${random.oneIn(3) ? words(scope, true) : variable()} + ${offset})`;
    const alternative = () => address(random.below(levels), spare - offset);
    return `(+(${condition(scope)} ? ${alternative()} : ${alternative()}) + ${offset})`;
  };
  const pointer = () => random.pick("picked", "picked", "rival");
  const element = () => `${pointer()}[${random.below(2)}]`;
  const access = () =>
    random.pick(
      absorb(element()),
      absorb(`${element()} * 5 + ${element()}`),
      `${element()} += sum;`,
      `${variable()}[${random.below(4)}] ^= sum;`,
      `{ u32 held[2]; memcpy(held, ${pointer()}, 8); held[0] += held[1]; memcpy(${pointer()}, held, 8); }`,
      `memset(${pointer()}, ${random.below(256)}, ${random.pick(3, 8)});`,
    );
  return `{ u32 heads[] = {${multiplesOfX(4, "u32")}}, tails[] = {n, 1, x, 2};
u32* picked = ${address(random.between(1, 3), 2)};
u32* rival = ${address(1, 2)};
${random.list(2, 6, () => optional(access())).join("\n")}
${optional(absorb("heads[0] + heads[1] * 3 + heads[2] * 5 + tails[1] * 7 + tails[2] * 9 + tails[3] * 11"))} }`;
}
