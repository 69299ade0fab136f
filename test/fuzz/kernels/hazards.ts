/** Addresses that are bad until a test or an offset has made them good, so that no access may be moved too early. */
import { optional } from "../shrink.ts";
import { absorb, cast, condition, indexBelow, multiplesOfX, number, spell, valueOf, words } from "./expressions.ts";
import { canRepeat, findPlace, HIDDEN_ZERO, INPUT_WORDS, type Scope } from "./scope.ts";
import { arrayOf, WORD } from "./types.ts";

interface Hazard {
  declarations: string;
  isSafe: string;
  access: string;
  /** Does the same where the access is not safe. The test may then come out either way. */
  otherwise?: string;
}

/** `round` is a number below 4, which a loop may change. */
function wildIndex(scope: Scope, round: string): Hazard | undefined {
  const { random } = scope;
  const own = arrayOf(WORD, random.pick(4, 8, 9, 16));
  const isOwn = random.oneIn(3);
  const place = isOwn
    ? { spell: () => "near", type: own, writable: true }
    : findPlace(scope, ({ type }) => type.kind === "input" || type.element?.kind === "scalar");
  if (!place) return undefined;
  const { length = INPUT_WORDS, element } = place.type;
  const key = random.pick("x", "n", "n", "n", cast("u32", scope));
  const [isSafe, index] = random.pick(
    [`(u32)wild < ${length}`, "wild"],
    [`wild >= 0 && wild < ${length}`, `${length - 1} - wild`],
    // Where the test fails, this overflows.
    [`(wild & 0x7fffffff) <= ${round}`, `min((wild & 0x7fffffff) * ${random.between(1, 9)} + 1, ${length - 1})`],
    [`${HIDDEN_ZERO} > ${round}`, `${random.pick(-1, length, length + 1000)}`],
  );
  const target = `${spell(scope, place)}[${index}]`;
  const writes = element && place.writable && !isOwn && random.oneIn(3);
  return {
    declarations: `${isOwn ? `u32 near[] = {${multiplesOfX(length, "u32")}};` : ""}
i32 wild = ${key} ${random.pick(`% ${2 * length} - 1`, `* 0x9e3779b9u >> (${key} & 1) * 30`)};`,
    isSafe,
    access: writes ? `${target} = ${valueOf(element, scope)};` : absorb(`(i64)${target}`),
  };
}

/** Words are aligned to four bytes everywhere, but to more only here or there. */
function wideLoad(scope: Scope): Hazard {
  const { random } = scope;
  const size = random.pick(2, 4, 4, 8);
  const type = `u${8 * size}`;
  const offset = random.pick(`${random.below(17 - size)}`, indexBelow(scope, 17 - size));
  const careful = `{ ${type} held; memcpy(&held, raw, ${size}); ${absorb("held")} }`;
  return {
    declarations: `const char* raw = (const char*)${words(scope, false)} + (${offset});
${random.oneIn(2) ? optional(careful) : ""}`,
    isSafe: size === 8 || random.oneIn(2) ? `(uintptr_t)raw % ${size} == 0` : HIDDEN_ZERO,
    access: absorb(`*(const ${type}*)raw`),
    otherwise: size === 8 ? careful : undefined,
  };
}

export function guardedAccess(outer: Scope): string | undefined {
  const { random, unit } = outer;
  const scope = { ...outer, depth: Math.min(outer.depth, 1) - random.below(2) };
  const round = canRepeat(scope, 4) && !random.oneIn(4) ? unit.fresh("step") : undefined;
  const hazard = random.pick(wildIndex, wildIndex, wideLoad)(scope, round ?? "(x & 3)");
  if (!hazard) return undefined;
  const { declarations, isSafe, access, otherwise } = hazard;
  const exits = otherwise ? [] : [...scope.exits, ...scope.exits, ...(round ? ["break;", "continue;"] : [])];
  const guarded = random.pick(
    `if (${isSafe}) { ${random.oneIn(8) ? optional(`assert(${isSafe});`) : ""} ${access} } else { ${otherwise ?? ""} }`,
    ...exits.map((exit) => `if (!(${isSafe})) ${exit}\n${access}`),
  );
  const loop = round ? `for (i32 ${round} = 0; ${round} < (i32)(${random.pick("x", "n")} % 5); ${round}++) ` : "";
  return `{ ${declarations}\n${loop}{ ${guarded} } }`;
}

/**
 * Pointers that stand before their arrays, as in code that counts from one or has a halo. C++ does not define these,
 * but real kernels have them, and every chip takes them as plain sums.
 */
export function biasedPointer(outer: Scope): string {
  const { random } = outer;
  const scope = { ...outer, depth: 0 };
  const [type, length] = random.pick(["u32", 4], ["u8", 16]);
  const first = () => random.pick(words(scope, true), words(scope, true), ...scope.rows);
  const biased = () => `(${type}*)${first()} - bias`;
  const none = () => `(${type}*)nullptr`;
  const merged = () =>
    random.pick(
      () => `either(${biased()}, ${random.pick(biased, biased, none)()}, ${number(scope)})`,
      () => `(${condition(scope)} ? ${biased()} : ${random.pick(biased, biased, none)()})`,
      () => `either(${merged()}, ${biased()}, ${number(scope)})`,
    )();
  return `{ i32 bias = ${random.pick("1", "1", `${random.between(2, 40)}`, `1 + ${HIDDEN_ZERO}`, "x % 8")};
if (${type}* low = ${merged()}) sum += low[bias + (i32)(${indexBelow(scope, length)})]++; }`;
}
