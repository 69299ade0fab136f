/**
 * What names refer to. Anything costly about an entity (a class's members, a function's body, a variable's
 * initialiser) is worked out when first needed, by a `define` that its declaration leaves behind: see demand.ts.
 */
import type { SourceError } from "../../support/diagnostics.ts";
import type { Position } from "../../support/source.ts";
import type { MemoryObject } from "../constants/memory.ts";
import type { Scope } from "../sema/scope.ts";
import type * as S from "../syntax/syntax.ts";
import type { Expression, Statement } from "./tree.ts";
import type { ArithmeticType, FunctionType, ObjectQualifiers, RecordType, Type } from "./types.ts";

export type Entity = TemplateArgument | Namespace | Variable | Routine | Field | Binding | Invalid | EntityPack;

/** What an entity is declared in. */
export type Context = Namespace | Record | Routine;

interface Declared {
  name: string;
  position: Position;
  parent: Context;
}

/** A declaration's `order` is the index of its first token. The library comes before them all. */
export const LIBRARY_ORDER = -1;

/** Every declaration of one name in a namespace. */
export interface Slot {
  entries: { entity: Entity; order: number }[];
  pending: Pending[];
}

/** A declaration at namespace scope that has not been parsed. */
export interface Pending {
  order: number;
  declare: (() => void) | undefined;
}

export interface Namespace {
  readonly kind: "namespace";
  /** Empty for the global and for unnamed namespaces. */
  readonly name: string;
  readonly parent: Namespace | undefined;
  readonly children: Map<string, Namespace>;
  readonly slots: Map<string, Slot>;
  readonly usingDirectives: { namespace: Namespace; order: number; isInline?: boolean }[];
  /** The built-in declarations of a name. */
  readonly library: (name: string) => Pending[] | undefined;
}

/** A name whose declaration failed. Using it raises the error. */
export interface Invalid {
  readonly kind: "invalid";
  readonly error: SourceError;
  /** It failed as host code, so it does not hide another declaration of the name. */
  readonly isHost: boolean;
}

/** A name for part of a hidden variable: a structured binding, or a member of an anonymous union. */
export interface Binding {
  readonly kind: "binding";
  readonly variable: Variable;
  readonly project: (whole: Expression) => Expression;
}

/** A function parameter pack. */
export interface EntityPack {
  readonly kind: "variables";
  readonly elements: Variable[];
  /** In a signature that is still dependent, the one element stands for all. */
  readonly isPattern: boolean;
}

/** Something that a body or an initialiser needs, and where it says so. */
export interface Use {
  readonly entity: Routine | Variable;
  readonly position: Position;
}

export interface Variable extends Declared {
  readonly kind: "variable";
  type: Type;
  /** `data` is a constant that only this module sees. `host` is out of device code's reach. */
  storage: "local" | "global" | "managed" | "shared" | "constant" | "data" | "host";
  /** Declared in a function, and neither `static` nor `extern`. */
  isAutomatic: boolean;
  align: number | undefined;
  isConstexpr: boolean;
  isExtern: boolean;
  hasInitializer: boolean;
  isRestrict: boolean;
  isGridConstant: boolean;

  /** Of `threadIdx` and its kin: the family of intrinsics that give its members. */
  intrinsic: string | undefined;
  instance: Instance | undefined;
  define: (() => void) | undefined;
  /** The initial bytes of a variable that is not local. */
  value: MemoryObject | undefined;
  error: SourceError | undefined;
  /** Of a temporary: what destroys it at the end of its full expression. */
  cleanup: Expression | undefined;
}

export interface Field {
  readonly kind: "field";
  /** Empty for a base and for an anonymous struct or union. */
  readonly name: string;
  readonly position: Position;
  readonly type: Type;
  readonly owner: Record;
  readonly isMutable: boolean;
  /** What attributes ask for. */
  placement: { align: number | undefined; isPacked: boolean } | undefined;
  offset: number;
  /** Where a bit-field starts, counted from `offset`, and its width. */
  bits: { offset: number; width: number } | undefined;
  defaultValue: { syntax: S.Initializer; scope: Scope } | undefined;
}

export type Access = "private" | "protected";

export interface Record extends Declared {
  readonly kind: "record";
  readonly type: RecordType;
  isUnion: boolean;
  isFinal: boolean;
  instance: Instance | undefined;
  state: "declared" | "defining" | "complete";
  define: (() => void) | undefined;
  error: SourceError | undefined;
  readonly members: Map<string, Entity[]>;
  /** The members and bases that are not public. Absent if there is none, here or in any base. */
  restricted: Map<Entity, Access> | undefined;
  /** For each name declared as a friend, the functions defined here, which only argument-dependent lookup finds. */
  readonly friends: Map<string, Entity[]>;
  readonly bases: Field[];
  /** The bases that a template's own code does not look into. */
  readonly dependentBases: Field[];
  readonly fields: Field[];
  /** The field that holds this record, if it is an anonymous struct or union. */
  anonymousField: Field | undefined;
  size: number;
  align: number;
  /** The bytes that a copy must write. A derived class may keep its own members in the rest. */
  dataSize: number;
  readonly traits: RecordTraits;
}

export interface RecordTraits {
  isAggregate: boolean;
  /** As the Itanium ABI means it: its padding is its own. */
  isPod: boolean;
  isStandardLayout: boolean;
  isPacked: boolean;
  isEmpty: boolean;
  isVector: boolean;
  /** Its copies, moves and destructor are trivial or deleted. */
  isTriviallyCopyable: boolean;
  /** It is or holds a class that the library copies as bytes, but whose original has a copy of its own. */
  hasNominalCopy: boolean;
  /** No part of it is a reference or a constant. */
  allowsNoValue: boolean;
  trivialDefault: boolean;
  trivialCopy: boolean;
  trivialAssignment: boolean;
  trivialDestructor: boolean;
}

export interface Enumeration extends Declared {
  readonly isScoped: boolean;
  /** Its declaration gave the underlying type. */
  readonly isFixed: boolean;
  underlying: ArithmeticType;
  promoted: ArithmeticType;
  readonly members: Map<string, Entity[]>;
}

/** A function of any kind. */
export interface Routine extends Declared {
  readonly kind: "routine";
  type: FunctionType;
  side: "host" | "device" | "both" | "kernel";
  /** Of a non-static member function. */
  object: ObjectQualifiers | undefined;
  readonly isLibrary: boolean;
  isConstexpr: boolean;
  isExplicit: boolean;
  isExternC: boolean;
  /** Declared `static` in a namespace. */
  isInternal: boolean;
  inline: "always" | "never" | "default";
  /** `default` or `delete`. */
  special: string | undefined;
  /** Why calling it is refused. */
  unavailable: string | undefined;
  /** The intrinsic's name, then its modifiers. */
  intrinsic: string[] | undefined;
  launchBounds: (() => number[]) | undefined;
  /** Absent if its declaration does not say. */
  isNoexcept: (() => boolean) | undefined;
  instance: Instance | undefined;
  parameters: Variable[];
  /** Holds the parameters' names. */
  scope: Scope;
  defaults: ({ syntax: S.Expression; scope: Scope } | undefined)[];
  /** Declares whatever may hold a definition further down the file. */
  findDefinition: (() => void) | undefined;
  define: (() => void) | undefined;
  body: Body | undefined;
  /** A special member that the compiler supplies is spelled out where it is used, and never called. */
  expand: ((values: Expression[], position: Position, scope: Scope) => Expression) | undefined;
}

export interface Body {
  self: Variable | undefined;
  /** The local object that every `return` names. It is built in the result's place, and never copied there. */
  result: Variable | undefined;
  statements: Statement[];
  readonly uses: Use[];
  callsThroughPointer: boolean;
  /** For each constant local whose address is taken, the object that has that address. */
  readonly ownObjects: Map<Variable, Variable>;
  /** Reported only if device code reaches the function. */
  readonly errors: SourceError[];
  isComplete: boolean;
}

// ---- Templates

export interface Instance {
  readonly template: Template;
  readonly arguments: TemplateArgument[];
  /** Where it was first asked for. */
  readonly position: Position;
  /** The arguments of the partial specialisation that defines it. */
  pattern: TemplateArgument[] | undefined;
}

/** One `template <…>`. */
export interface TemplateHead {
  readonly parameters: TemplateParameter[];
  readonly outer: Scope;
  /** It is that of `A` in `template <class T> void A<T>::f()`. */
  isOfClass?: true;
}

export interface TemplateParameter {
  readonly name: string;
  readonly index: number;
  readonly isPack: boolean;
  readonly syntax: S.TemplateParameter | undefined;
  readonly head: TemplateHead | undefined;
  /** In a guide that a constructor implies, `T&&` of the class's own parameter does not forward. */
  readonly isOfClass?: true;
}

/** A declaration under a head, with the arguments that it applies to. */
export interface Pattern {
  readonly head: TemplateHead;
  readonly arguments: TemplateArgument[];
  readonly written: S.TemplateArgument[];
  readonly declaration: S.Declaration;
}

export interface Template extends Declared {
  readonly kind: "template";
  readonly of: "record" | "alias" | "variable" | "function";
  /** Every declaration may bring default arguments, so each parameter comes from the one that gave it a default. */
  parameters: TemplateParameter[];
  head: TemplateHead;
  declaration: S.Declaration | undefined;
  /** A function template's signature, in terms of its parameters. */
  signature: Routine | undefined;
  /** Present if this stands for a template template parameter. */
  readonly placeholder: TemplateParameter | undefined;
  readonly specializations: Pattern[];
  /** The deduction guides that were written for a class template. */
  readonly guides: Entity[];
  /** Members defined outside the class, by name. */
  readonly outOfLine: Map<string, Pattern[]>;
  readonly instances: Map<string, Entity>;
  readonly instantiate: (list: TemplateArgument[], position: Position) => Entity;
}

export interface TypeEntity {
  readonly kind: "type";
  readonly type: Type;
  /** Declared by `struct` or `enum`, so a variable or function of the same name hides it. */
  readonly isTag?: boolean;
}

/** An enumerator or a non-type template argument: a constant, or the address of a function or variable. */
export interface ValueEntity {
  readonly kind: "value";
  readonly value: Expression;
  /** Deduced from another template's argument, so it fits only a parameter of its own type. */
  readonly keepsType?: true;
}

/** A non-type template parameter, or an expression over some. */
export interface DependentValue {
  readonly kind: "dependentValue";
  readonly parameter: TemplateParameter | undefined;
  readonly source: { syntax: S.Expression; scope: Scope } | undefined;
}

export type TemplateArgument =
  | TypeEntity
  | ValueEntity
  | DependentValue
  | Template
  | {
      readonly kind: "pack";
      readonly elements: TemplateArgument[];
      /** Tells the parser what an empty pack would hold. */
      readonly of?: S.TemplateParameter["kind"];
      /** A pack that is bound to another, still dependent, stands for that one's pattern. */
      readonly pattern?: TemplateArgument;
    }
  | { readonly kind: "expansion"; readonly pattern: TemplateArgument };
