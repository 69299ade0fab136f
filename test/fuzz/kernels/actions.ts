/** Statements that have no others inside them. */
import { optional } from "../shrink.ts";
import { chosenVariable } from "./choices.ts";
import { absorb, cast, condition, indexBelow, number, spell, struct, valueOf, words } from "./expressions.ts";
import { biasedPointer, guardedAccess } from "./hazards.ts";
import { addVariable, findPlace, type Form, type Scope } from "./scope.ts";
import { isFloating, type Scalar, type Struct } from "./types.ts";
import { collective, exchange } from "./warps.ts";

export function assignment(scope: Scope): string | undefined {
  const { random } = scope;
  const place = findPlace(scope, ({ type, writable }) => writable && type.kind === "scalar");
  if (!place) return undefined;
  const { name } = place.type as Scalar;
  const target = spell(scope, place);
  if (isFloating(place.type)) return `${target} ${random.pick("=", "+=", "-=")} ${valueOf(place.type, scope)};`;
  if (/u|8|16/.test(name) && random.oneIn(8)) return `${target}${random.pick("++", "--")};`;
  if (random.oneIn(2)) return `${target} ${random.pick("=", "=", "^=", "|=", "&=")} ${number(scope)};`;
  return `${target} ${random.pick("+=", "+=", "-=", "*=")} ${cast(name.endsWith("64") ? "u64" : "u32", scope)};`;
}

/** Arms that end alike, which invites merging them, or making a select of them. */
function twinArms(scope: Scope): string {
  const target = `${words(scope, true)}[${indexBelow(scope, 4)}]`;
  const common = number(scope);
  const arm = () => `{ ${target} = ${scope.random.pick(`${common} ^ `, "")}${number(scope)}; }`;
  return `if (${condition(scope)}) ${arm()} else ${arm()}`;
}

function structCopy(scope: Scope): string | undefined {
  const place = findPlace(scope, ({ type, writable }) => writable && type.kind === "struct");
  return place && `${spell(scope, place)} = ${struct(scope, place.type as Struct, false)};`;
}

function call(scope: Scope): string | undefined {
  const { random, unit } = scope;
  if (unit.helpers.length === 0 || scope.trips > (scope.inKernel ? 4 : 1)) return undefined;
  const { name, parameters, result } = random.pick(...unit.helpers);
  const values = parameters.map((parameter) => {
    if (parameter.kind === "struct") return struct(scope, parameter.type, parameter.written);
    return parameter.kind === "words" ? words(scope, true) : valueOf(parameter.type, scope);
  });
  if (values.includes(undefined)) return undefined;
  const text = `${name}(${[number(scope), "n", ...values].join(", ")})`;
  if (!result) return `sum += ${text};`;
  const inner = { ...scope };
  const variable = unit.fresh("result");
  addVariable(inner, variable, result, false);
  return `{ ${result.name} ${variable} = ${text};\n${optional(structCopy(inner) ?? "")}\n${absorb(number(inner))} }`;
}

function pointerWalk(scope: Scope): string {
  const step = scope.random.pick("sum = sum * 3 + *at", "*at += sum", "*at ^= end - at");
  const start = words(scope, step.startsWith("*"));
  return `for (auto *at = ${start}, *end = at + (${indexBelow(scope, 5)}); at ${scope.random.pick("<", "!=")} end; at++) ${step};`;
}

function retarget(scope: Scope): string | undefined {
  if (scope.pointers.length === 0) return undefined;
  const [pointer, value] = [scope.random.pick(...scope.pointers), words(scope, true)];
  return scope.random.oneIn(6)
    ? `slots[I] = ${value}; __threadfence(); ${pointer} = slots[I];`
    : `${pointer} = ${value};`;
}

function bytes(scope: Scope): string {
  const size = scope.random.pick(1, 2, 4, 8, 16, scope.random.between(1, 16));
  const count = scope.random.oneIn(4) ? indexBelow(scope, size + 1) : size;
  const within = (written: boolean) => `(char*)${words(scope, written)} + ${scope.random.below(17 - size)}`;
  return scope.random.pick(
    () => `memset(${within(true)}, ${cast("u8", scope)}, ${count});`,
    () => `{ char held[${size}]; memcpy(held, ${within(false)}, ${size}); memcpy(${within(true)}, held, ${count}); }`,
    () => `((u8*)${words(scope, true)})[${indexBelow(scope, 16)}] ^= ${number(scope)};`,
  )();
}

/** On a word of this thread's, so that the old value is known. */
function atomic(scope: Scope): string {
  const { random } = scope;
  const name = random.pick("Add", "Sub", "Max", "Min", "Xor", "Exch", "CAS", "Inc");
  const row = scope.inKernel ? random.pick("heap[I]", "tile[T]", "either(heap[I], tile[T], x)") : "heap[I]";
  const values = name === "CAS" ? [`${row}[0]`, cast("u32", scope)] : [cast("u32", scope)];
  return absorb(`atomic${name}(&${row}[${indexBelow(scope, 4)}], ${values.join(", ")})`);
}

function nullable(scope: Scope): string {
  const pointer = words(scope, true);
  const maybe = scope.random.pick(
    `${condition(scope)} ? ${pointer} : nullptr`,
    `either(${condition(scope)} ? ${pointer} : nullptr, heap[I], ${number(scope)})`,
    `(slots[I] = ${condition(scope)} ? ${pointer} : nullptr, __threadfence(), slots[I])`,
    `either((u32*)nullptr, ${pointer}, ${number(scope)})`,
  );
  return `if (u32* found = ${maybe}) sum += found[${indexBelow(scope, 4)}]++;`;
}

function indirectCall(scope: Scope): string {
  const callee = `(${condition(scope)} ? stir : ${scope.random.pick("stir", "peek", "peek")})`;
  return `{ u32 got = ${callee}(${words(scope, true)}, ${number(scope)}); sum += got; }`;
}

/** Like operations on floats that are loaded together, which AMD does in pairs. They are small, so all is exact. */
function floatLanes(scope: Scope): string {
  const { random } = scope;
  const formula = random.pick("a * a + b", "a * b - a", "a + b", "a * b");
  const operand = (at: number) =>
    random.pick(`f[${at}]`, `f[${at}]`, `f[${at}]`, `-f[${at ^ 1}]`, `f[${random.below(4)}]`, "scale");
  const result = (at: number) => formula.replace(/a|b/g, (name) => operand(name === "a" ? at : at ^ 2));
  const lanes = [0, 1, 2, 3];
  return `{ float *f = reals[I], scale = ${cast("i8", scope)};
for (int at = 0; at < 4; at++) f[at] = (i8)(x >> 5 * at);
__threadfence();
float ${lanes.map((at) => `r${at} = ${result(at)}`).join(", ")};
${lanes.map((at) => optional(`sum = sum * 3 + (i32)r${at};`)).join(" ")} }`;
}

/** Reads around one place, each under its own test. */
function stencil(scope: Scope): string | undefined {
  if (!scope.inKernel) return undefined;
  const { random } = scope;
  const reads = random.list(2, 4, () => {
    const [row, column] = [`row + ${random.between(-1, 1)}`, `column + ${random.between(-1, 1)}`];
    return optional(`if (${row} >= 0 && ${column} >= 0 && ${column} < width) sum += in[(${row}) * width + ${column}];`);
  });
  return `{ i32 width = n % 8 + 4, row = x % 8, column = x / 8 % 8;\n${reads.join("\n")} }`;
}

/** Neighbouring words, one after another, which is what a vectoriser looks for. */
function neighbours(scope: Scope): string {
  const { random } = scope;
  const word = (at: number) => random.pick(at, at, at, random.below(4));
  const operator = random.pick("=", "+=");
  const moves = random.list(2, 4, (at) => optional(`to[${word(at)}] ${operator} from[${word(at)}] ^ x;`));
  return `{ u32* to = ${words(scope, true)}; const u32* from = ${words(scope, false)}; ${moves.join(" ")} }`;
}

/** `alike` is made of what all lanes share, so mostly it is control flow that makes it differ between them. */
function advanceAlike(scope: Scope): string {
  const places = scope.places.filter(({ writable }) => !writable);
  return `alike = alike * 3 + ${cast("u32", { ...scope, places, pointers: [], values: ["n", "alike", "blockIdx.x"] })};`;
}

function earlyExit(scope: Scope): string | undefined {
  const { random, exits } = scope;
  if (exits.length === 0) return undefined;
  const parting = random.oneIn(2) ? optional(absorb(number(scope))) : "";
  return `if (${condition(scope)}) { ${parting} ${random.pick(...exits)} }`;
}

export const ACTIONS: Form[] = [
  (scope) => absorb(number(scope)),
  advanceAlike,
  advanceAlike,
  assignment,
  assignment,
  assignment,
  assignment,
  (scope) => `${words(scope, true)}[${indexBelow(scope, 4)}] ${scope.random.pick("=", "^=")} ${number(scope)};`,
  (scope) => `((volatile u32*)${words(scope, true)})[${indexBelow(scope, 4)}] = ${number(scope)};`,
  earlyExit,
  (scope) =>
    scope.inKernel
      ? `${scope.random.pick("atomicAdd(totals", "atomicMax(totals + 1")}, ${cast("u32", scope)});`
      : undefined,
  twinArms,
  structCopy,
  call,
  call,
  call,
  pointerWalk,
  retarget,
  bytes,
  exchange,
  exchange,
  collective,
  collective,
  atomic,
  nullable,
  biasedPointer,
  chosenVariable,
  guardedAccess,
  guardedAccess,
  indirectCall,
  neighbours,
  stencil,
  floatLanes,
  (scope) => absorb(`jot(${number(scope)}, jot(${number(scope)}, x))`),
];
