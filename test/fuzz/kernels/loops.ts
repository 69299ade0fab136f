/** Short loops, of the shapes that the loop passes look for. */
import { optional } from "../shrink.ts";
import { assignment } from "./actions.ts";
import { absorb, condition, indexBelow, multiplesOfX, number, words } from "./expressions.ts";
import { canRepeat, type Counter, HIDDEN_ZERO, INPUT_WORDS, type Scope } from "./scope.ts";
import { collective, exchange } from "./warps.ts";

/** The inside of a `for`'s brackets. The body sees the counter from 0 to below `bound`, as often as `key` says. */
export function countedHeader({ random }: Scope, name: string, bound: number, key: string): string {
  const type = random.pick("i32", "i32", "i32", "u32", "i64", "u64");
  const signed = type.replace("u", "i");
  const count = `(${random.pick(type, signed, "u64")})(${key} % ${bound + 1})`;
  const last = `(${type})(${key} % ${bound})`;
  const start = `${type} ${name} = ${random.pick("0", "0", "1", `${key} >> 3 & 3`)}`;
  const step = `${name} += ${random.pick("1", "1", "1", "2", "(n & 3) + 1")}`;
  return random.pick(
    `${start}; ${name} < ${count}; ${step}`,
    `${start}; ${name} < ${count}; ${name}++`,
    `${start}; ${name} <= ${last}; ${step}`,
    `${start}; ${name} + 1 < ${count}; ${step}`,
    `${start}; ${name} * 3 < (${type})(${key} % ${3 * bound}); ${step}`,
    `${start}, other = ${bound + 9}; ${name} < ${count} && other > (${type})(n % 16) + 1; ${step}, other--`,
    `${type} ${name} = 0; ${name} != ${count}; ${name}++`,
    `${type} ${name} = ${count}; ${name}-- > 0;`,
    `${type} ${name} = ${last}; ${name} > 0; ${name}--`,
    `${signed} ${name} = ${last}; ${name} >= 0; ${name} -= ${random.between(1, 2)}`,
    `${signed} ${name} = ${bound - 1}; ${name} >= (${signed})${last}; ${name}--`,
  );
}

interface Counting {
  header: string;
  counter: Counter;
  /** Where the variable's own value, less this, is the counter. */
  origin?: string;
}

/**
 * The same for a variable that starts anywhere, stops at the very end of its type, or wraps round it. `count` is below
 * `trips`, and about the number of them.
 */
export function shiftedHeader({ random }: Scope, name: string, trips: number, count: string): Counting {
  const type = random.pick("i32", "i32", "u32", "u32", "i64");
  const unsigned = type.replace("i", "u");
  const max = 2n ** BigInt(Number(type.slice(1)) - (type === unsigned ? 0 : 1)) - 1n;
  const [step, longest] = random.pick(["1", 1], ["1", 1], ["2", 2], ["3", 3], [`((${type})(n & 1) + 1)`, 2]);
  const [rises, wraps] = [!random.oneIn(3), random.oneIn(3)];
  const [length, low, high, origin] = ["length", "low", "high", "origin"].map((part) => `${name}_${part}`);
  const relation = wraps ? "!=" : random.pick("!=", ...(rises ? ["<", "<", "<="] : [">", ">", ">="]));
  /** How far the last step may go past the end. */
  const overshoot = relation === "!=" ? 0 : relation.endsWith("=") ? longest : longest - 1;
  const [below, above] = rises ? [0, overshoot] : [overshoot, 0];
  const start = wraps
    ? `${random.pick(`${max}u`, `~(${unsigned})0`, "0x7fffffffu")} - ${random.pick("1", "(n & 3)")}`
    : random.pick(
        `${max - BigInt(above)} - ${length}`,
        type === unsigned ? `${below}` : `-${max} - 1 + ${below}`,
        type === unsigned ? `0x7ffffffd + (n & 3)` : `(${type})n - 40`,
      );
  const sum = (left: string, operator: string, right: string) =>
    wraps ? `(${type})((${unsigned})${left} ${operator} ${right})` : `(${left} ${operator} ${right})`;
  const variables = [
    `${length} = (${type})(${count}) * ${step}${relation === "!=" ? "" : random.pick("", " * 3 / 4")}`,
    `${low} = ${start}`,
    `${high} = ${sum(low, "+", length)}`,
    `${origin} = ${low}${random.oneIn(3) ? "" : ` ^ ${HIDDEN_ZERO}`}`,
    `${name} = ${rises ? low : high}`,
  ];
  return {
    header: `${type} ${variables.join(", ")}; ${name} ${relation} ${rises ? high : low}; ${name} = ${sum(name, rises ? "+" : "-", step)}`,
    counter: { name: sum(name, "-", origin), bound: (trips - 1) * longest + 1 },
    origin: wraps || type === "i64" ? undefined : origin,
  };
}

/** A loop over memory, of a length that only the run knows: what real kernels spend their time in. */
export function stream(scope: Scope): string | undefined {
  const { random, unit } = scope;
  const bound = random.pick(4, 8, 8, 20, 40);
  if (!canRepeat(scope, bound)) return undefined;
  const name = unit.fresh("step");
  const company = random.oneIn(3) ? scope.company : undefined;
  const key = company ? "n" : random.pick("x", "x", "n");
  const { header, counter, origin }: Counting = random.oneIn(2)
    ? shiftedHeader(scope, name, bound, `${key} % ${bound}`)
    : { header: countedHeader(scope, name, bound, key), counter: { name, bound } };
  const inner = { ...scope, depth: 0, company, counters: [counter] };
  const wrapped = `(u32)${name} + ${random.pick(`${random.below(8)}`, `((x & 7) - 4 ^ ${HIDDEN_ZERO})`)}`;
  const input = () =>
    scope.inKernel
      ? random.pick(
          `in[${indexBelow(inner, INPUT_WORDS)}]`,
          origin ? `(in - ${origin})[${name}]` : `in[${counter.name}]`,
          `(${wrapped} < ${INPUT_WORDS} ? in[${wrapped}] : 1)`,
          `in[(${wrapped}) % ${INPUT_WORDS}]`,
        )
      : number(inner);
  const action = () =>
    random.pick(
      () => `sum += ${input()} ^ ${number(inner)};`,
      () => `${words(inner, true)}[${indexBelow(inner, 4)}] += ${input()};`,
      () => assignment(inner) ?? ";",
      () => absorb(`(u64)${random.pick("", "(i32)", "(u32)")}${name} * 5 + ${input()}`),
    )();
  const statement = () =>
    random.pick(
      action,
      action,
      () => `if (${random.pick("n & 4", "blockIdx.x", condition(inner))}) ${action()} else ${action()}`,
    )();
  const meeting = random.pick(exchange, collective)(inner);
  return `for (${header}) {\n${[...random.list(1, 2, statement), meeting ?? ""].map(optional).join("\n")} }`;
}

/** Jumps in all directions between some statements, which make loops with several entries. Each runs up to 4 times. */
export function tangled(scope: Scope, parts: string[]): string {
  const { random, unit } = scope;
  const labels = parts.map(() => unit.fresh("label"));
  const fuel = unit.fresh("fuel");
  const jump = () => optional(`if ((${condition(scope)}) && ${fuel}-- > 0) goto ${random.pick(...labels)};`);
  const labelled = parts.map((part, at) => `${labels[at]}: { ${part} }\n${jump()}`);
  return `{ i32 ${fuel} = 3;\n${jump()}\n${labelled.join("\n")} }`;
}

/** Leaves a loop once `isOver` holds, but only after some rounds of a cycle that has two ways in and two ways out. */
function lingeringExit(scope: Scope, isOver: string): string {
  const [first, second] = [scope.unit.fresh("label"), scope.unit.fresh("label")];
  return `{ i32 patience = ${scope.random.pick("1", "n & 3")};
${optional(`if (${scope.random.pick("x & 8", "sum & 2")}) goto ${second};`)}
${first}: sum = sum * 3 + 1; if (${isOver} && patience-- == 0) break;
${second}: sum += 5; ${optional(`if (${scope.random.pick("sum % 64 == 0", condition(scope))}) break;`)}
if (${isOver}) goto ${first}; }\n`;
}

/** Over an array of its own, which a counter or a pointer indexes directly, so that its length bounds the loop. */
export function walk(scope: Scope): string | undefined {
  const { random, unit } = scope;
  const length = random.pick(2, 3, 4, 5, 8, 12);
  if (!canRepeat(scope, length)) return undefined;
  const [name, array, type] = [unit.fresh("step"), unit.fresh("walked"), random.pick("u32", "u32", "u8", "u64")];
  const inner = { ...scope, depth: 0 };
  const end = `x % ${length}`;
  const indexed = [`${array}[${name}]`, `${array}[${name} + 1]`];
  const [header, pair, opening = ""] = random.pick(
    [countedHeader(scope, name, length - 1, "x"), indexed],
    [countedHeader(scope, name, length - 1, "x"), indexed],
    [`i32 ${name} = 0;; ${name}++`, indexed, lingeringExit(inner, `${name} >= ${end}`)],
    [`${type}* ${name} = ${array}; ${name} != ${array} + ${end}; ${name}++`, [`${name}[0]`, `${name}[1]`]],
  );
  const [here, next] = random.shuffled(pair);
  const statement = () =>
    random.pick(
      `${here} ${random.pick("=", "+=")} ${random.pick(next, next, number(inner))};`,
      `sum = sum * 3 + ${here};`,
      `if (${random.pick(`(${next} & 3) == 0`, `${next} < x`, condition(inner))}) break;`,
    );
  const parts = random.list(1, 3, () => optional(statement()));
  const body = canRepeat(scope, 4 * length) && random.oneIn(4) ? tangled(inner, parts) : parts.join("\n");
  const elements = Array.from({ length }, (_, at) => at);
  return `{ ${type} ${array}[] = {${multiplesOfX(length, type)}};
for (${header}) {\n${opening}${body} }
${elements.map((at) => optional(`sum = sum * 5 + ${array}[${at}];`)).join(" ")} }`;
}
