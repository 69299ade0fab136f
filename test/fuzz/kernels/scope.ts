/** What the generator may use at one point of a kernel. */
import type { Random } from "../random.ts";
import type { Scalar, Struct, Type } from "./types.ts";

export const INPUT_WORDS = 128;
/** Every block is a whole number of groups of this many lanes, which is as far as a warp operation reaches. */
export const GROUP = 8;
/** The lanes of a group, as a mask. As a `company`, it stands for the whole block. */
export const EVERYONE = "0xffu";
/** How often one point may run in one call. */
const MAX_TRIPS = 40;
/** Zero, as the compiler cannot know. */
export const HIDDEN_ZERO = "(n >> 6)";

/** A variable or a part of one, which no other thread touches unless none writes it. */
export interface Place {
  /** `index` gives an expression below its argument. */
  spell(index: (length: number) => string): string;
  type: Type;
  writable: boolean;
}

export interface Helper {
  name: string;
  parameters: (
    { kind: "words" } | { kind: "number"; type: Scalar } | { kind: "struct"; type: Struct; written: boolean }
  )[];
  /** Undefined for a number. */
  result: Struct | undefined;
}

/** A loop counter, or an expression in one, from 0 to below its bound. */
export interface Counter {
  name: string;
  bound: number;
}

/** A way to write something. It gives undefined where the scope lacks what it needs. */
export type Form = (scope: Scope) => string | undefined;

/** What holds for a whole kernel. */
export class Unit {
  readonly random: Random;
  /** In a block. */
  readonly threads: number;
  readonly helpers: Helper[] = [];
  /** How many more statements may have others inside them. */
  budget = 0;
  private readonly chosen = new Map<Form[], Form[]>();
  private names = 0;

  constructor(random: Random, threads: number) {
    this.random = random;
    this.threads = threads;
  }

  fresh(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  /** Each kernel uses a few of the forms only, or nothing would ever be left to optimise. The first always works. */
  write(forms: Form[], scope: Scope): string {
    if (!this.chosen.has(forms)) this.chosen.set(forms, [forms[0], ...forms.filter(() => this.random.oneIn(2))]);
    return this.random.pick(...this.chosen.get(forms)!)(scope) ?? this.write(forms, scope);
  }
}

export interface Scope {
  unit: Unit;
  random: Random;
  places: Place[];
  /** The numbers that every function has. */
  values: string[];
  /** Assignable `u32*`s. Each leads to four words of this thread's, in a variable that lasts as long as it does. */
  pointers: string[];
  /** Arrays of four words that may be written, and that overlap neither each other nor `heap`. */
  rows: string[];
  counters: Counter[];
  /** How much deeper expressions, and statements, may nest. */
  depth: number;
  nesting: number;
  /** How often this point may run in one call. */
  trips: number;
  /** The statements that may leave from here. */
  exits: string[];
  inKernel: boolean;
  /** Which lanes of this thread's group come here with it, if that is known, so that a warp operation may stand. */
  company: string | undefined;
}

export const canRepeat = (scope: Scope, times: number) => scope.trips * times <= MAX_TRIPS;

/** A variable and all its parts. Of one that may be written, some parts never are. */
export function placesIn(random: Random, whole: Place): Place[] {
  const { spell, type, writable } = whole;
  if (type.kind === "array") {
    const element: Place["spell"] = (index) => `${spell(index)}[${index(type.length)}]`;
    return [whole, ...placesIn(random, { spell: element, type: type.element, writable })];
  }
  if (type.kind !== "struct") return [whole];
  const fields = type.fields.map((field, at): Place => ({
    spell: (index) => `${spell(index)}.f${at}`,
    type: field,
    writable: writable && !random.oneIn(3),
  }));
  return [whole, ...fields.flatMap((field) => placesIn(random, field))];
}

export function addVariable(scope: Scope, name: string, type: Type, writable: boolean): void {
  scope.places = [...scope.places, ...placesIn(scope.random, { spell: () => name, type, writable })];
}

/** For a variable of an inner block, which no pointer from outside may be left leading to. */
export function withVariable(scope: Scope, name: string, type: Type, writable = true): Scope {
  const inner = { ...scope, pointers: type.kind === "scalar" ? scope.pointers : [] };
  addVariable(inner, name, type, writable);
  return inner;
}

export function findPlace({ random, places }: Scope, suits: (place: Place) => boolean): Place | undefined {
  const found = places.filter(suits);
  return found.length > 0 ? random.pick(...found) : undefined;
}
