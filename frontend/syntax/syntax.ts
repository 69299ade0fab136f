/** The syntax tree: what was written, with no meaning attached. Sema never changes it, and may check it many times. */
import type { Position } from "../../support/source.ts";
import type { Token } from "../token.ts";
import type { Later } from "./cursor.ts";

interface Node {
  readonly position: Position;
}

// ---- Names

/** The text of the leading `::`. */
export const GLOBAL_SCOPE = "";
/** The name under which a class keeps its constructors. */
export const CONSTRUCTOR = "(constructor)";
export const DESTRUCTOR = "~";
/** The text of every `operator T`. */
export const CONVERSION = "operator";

export interface Name extends Node {
  readonly qualifier: Name | undefined;
  /** An identifier, `operator+`, one of the constants above, or a type operator such as `decltype`. */
  readonly text: string;
  readonly templateArguments: TemplateArgument[] | undefined;
  /** The type of `operator T`, or what a type operator applies to. */
  readonly operand: TypeId | Later<TypeId | Expression> | undefined;
  /** The `T` of `~T`. */
  readonly destroyed?: Token;
}

export function plainName(text: string, position: Position): Name {
  return { position, qualifier: undefined, text, templateArguments: undefined, operand: undefined };
}

export interface Expandable<T> {
  readonly value: T;
  /** Followed by `...`. */
  readonly expands: boolean;
}

export type TemplateArgument = Expandable<TypeId | Expression>;

// ---- Expressions

export interface Link extends Node {
  readonly operator: string;
  readonly operand: Expression;
}

export interface Argument extends Expandable<Expression> {
  /** The `x` of `.x = 1`. */
  readonly designator: Token | undefined;
}

export interface BracedList extends Node {
  readonly kind: "list";
  readonly elements: Argument[];
}

export type Initializer =
  | { readonly style: "copy"; readonly value: Expression }
  | { readonly style: "braces"; readonly value: BracedList }
  | { readonly style: "parentheses"; readonly values: Argument[] };

export interface Capture extends Node {
  /** Absent for a default. */
  readonly name: string | undefined;
  readonly sigil: string | undefined;
  readonly initializer: Initializer | undefined;
}

export interface Lambda extends Node {
  readonly kind: "lambda";
  readonly captures: Capture[];
  readonly templateParameters: TemplateParameter[];
  readonly signature: FunctionSuffix | undefined;
  readonly body: Later<Statement[]> | undefined;
}

export interface Fold extends Node {
  readonly kind: "fold";
  readonly operator: string;
  /** What stands before and after the dots. */
  readonly before: Expression | undefined;
  readonly after: Expression | undefined;
}

export interface New extends Node {
  readonly kind: "new";
  readonly isGlobal: boolean;
  readonly placement: Argument[] | undefined;
  readonly type: TypeId;
  readonly count: Expression | undefined;
  readonly initializer: Initializer | undefined;
}

export type Expression =
  | BracedList
  | Lambda
  | Fold
  | New
  | (Node &
      Readonly<
        | { kind: "token"; token: Token }
        | { kind: "strings"; tokens: Token[] }
        | { kind: "name"; name: Name }
        | { kind: "parenthesized" | "noexcept"; operand: Expression }
        /** Operators of one precedence, applied left to right; or one assignment. */
        | { kind: "chain"; first: Expression; links: Link[] }
        /** GNU's `a ?: b` has no `ifTrue`. */
        | { kind: "conditional"; condition: Expression; ifTrue: Expression | undefined; ifFalse: Expression }
        | { kind: "prefix" | "postfix"; operator: string; operand: Expression }
        /** `sign` is where the bracket, the dot or the arrow stands. */
        | { kind: "subscript"; array: Expression; sign: Position; index: Expression }
        | { kind: "call" | "launch"; callee: Expression; sign: Position; arguments: Argument[] }
        | { kind: "member"; object: Expression; sign: Position; arrow: boolean; name: Name }
        /** `keyword` is absent for `(T)x`. */
        | { kind: "cast"; keyword: string | undefined; type: TypeId; operand: Expression }
        | { kind: "construct"; type: TypeId; initializer: Initializer }
        | { kind: "measure"; keyword: string; operand: TypeId | Expression }
        | { kind: "packSize"; pack: string }
        | { kind: "trait"; trait: string; types: TemplateArgument[] }
        | { kind: "offsetof"; type: TypeId; member: Expression }
        | { kind: "delete"; isGlobal: boolean; isArray: boolean; operand: Expression }
        /** GNU's `({ …; value; })`. */
        | { kind: "statements"; statements: Statement[] }
        | { kind: "unsupported"; feature: string }
      >);

export type ExpressionOf<Kind extends Expression["kind"]> = Expression & { kind: Kind };

/** Where an expression's first token is. Its own position is that of the token that gives it its meaning. */
export function startOf(expression: Expression): Position {
  let first: Expression | Name = expression;
  for (;;) {
    const inner: Expression | Name | undefined = leftmostPart(first);
    if (!inner) return first.position;
    first = inner;
  }
}

function leftmostPart(node: Expression | Name): Expression | Name | undefined {
  if (!("kind" in node)) return node.qualifier;
  switch (node.kind) {
    case "name":
      return node.name;
    case "chain":
      return node.first;
    case "member":
      return node.object;
    case "conditional":
      return node.condition;
    case "postfix":
      return node.operand;
    default:
      return undefined;
  }
}

// ---- Statements

export interface ConditionDeclaration {
  readonly kind: "condition";
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
  readonly initializer: Initializer;
}

export type Condition = ConditionDeclaration | Expression;
export type SimpleStatement = { readonly kind: "declaration"; readonly declaration: Declaration } | Asm | Expression;

export interface Test {
  readonly init: Later<SimpleStatement> | undefined;
  readonly condition: Later<Condition> | undefined;
}

export interface IfArm extends Test {
  readonly isConstexpr: boolean;
  readonly body: Statement;
}

export interface RangeHead {
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
  readonly colon: Position;
  readonly range: Expression;
}

export interface Unroll {
  readonly count: Later<Expression> | undefined;
}

export interface Loop extends Node {
  readonly kind: "loop";
  readonly head:
    (Test & { readonly step: Later<Expression> | undefined; readonly testsFirst: boolean }) | Later<RangeHead>;
  readonly body: Statement;
  readonly unroll: Unroll | undefined;
}

/** `last` is for GNU's `case 1 ... 5:`. */
export interface CaseRange {
  readonly first: Expression;
  readonly last: Expression | undefined;
}

/** `name` is `case`, `default` or the label's own. */
export interface Label extends Node {
  readonly name: string;
  readonly value: Later<CaseRange> | undefined;
}

export interface AsmOperand extends Node {
  readonly name: string | undefined;
  readonly constraint: Token[];
  readonly value: Expression | undefined;
}

export interface Asm extends Node {
  readonly kind: "asm";
  readonly isVolatile: boolean;
  readonly text: Token[];
  /** Outputs, inputs and clobbers, as far as they were written. */
  readonly sections: AsmOperand[][];
}

export type Statement =
  | Loop
  | (Node &
      Readonly<
        | { kind: "block" | "try"; statements: Statement[] }
        | { kind: "labelled"; labels: Label[]; body: Statement | undefined }
        | { kind: "if"; arms: IfArm[]; otherwise: Statement | undefined }
        | { kind: "switch"; test: Test; body: Statement }
        | { kind: "break" | "continue" }
        | { kind: "goto"; label: Token }
        | { kind: "return"; value: Later<Expression> | undefined }
        | { kind: "simple"; content: Later<SimpleStatement> | undefined }
      >);

export type StatementOf<Kind extends Statement["kind"]> = Statement & { kind: Kind };

// ---- Types

export interface Attribute extends Node {
  readonly name: string;
  readonly arguments: Later<Expandable<TypeId | Expression>[]> | undefined;
}

export interface Modifiers {
  /** Qualifiers, storage classes and the like. */
  readonly keywords: string[];
  readonly attributes: Attribute[];
  /** The same in the order of the source, to place an error at one. */
  readonly written?: (Token | Attribute[])[];
}

export function positionOf(keyword: string, { written }: Modifiers): Position | undefined {
  return written?.find((each): each is Token => "text" in each && each.text === keyword)?.position;
}

export interface Base extends Expandable<Name> {
  readonly keywords: string[];
}

export interface RecordBody {
  readonly isFinal: boolean;
  readonly bases: Later<Base[]> | undefined;
  readonly members: Later<Declaration>[];
}

export interface RecordSpecifier extends Node {
  readonly kind: "record";
  readonly keyword: string;
  readonly attributes: Attribute[];
  readonly name: Name | undefined;
  readonly body: RecordBody | undefined;
}

export interface Enumerator extends Node {
  readonly name: string;
  readonly value: Expression | undefined;
}

export interface EnumSpecifier extends Node {
  readonly kind: "enum";
  readonly isScoped: boolean;
  readonly attributes: Attribute[];
  readonly name: Name | undefined;
  readonly underlying: Specifiers | undefined;
  readonly body: { readonly enumerators: Later<Enumerator[]> | undefined } | undefined;
}

export type TypeSpecifier =
  | { readonly kind: "builtin"; readonly words: string[]; readonly lastWord?: Position }
  | { readonly kind: "named"; readonly name: Name }
  | RecordSpecifier
  | EnumSpecifier;

export interface Specifiers extends Node, Modifiers {
  /** Absent for constructors, destructors and conversion functions. */
  readonly type: TypeSpecifier | undefined;
}

export interface Parameter {
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
  readonly defaultValue: Expression | undefined;
}

export interface ParameterList {
  readonly parameters: Parameter[];
  readonly isVariadic: boolean;
}

export interface Noexcept {
  readonly condition: Later<Expression> | undefined;
}

export interface FunctionSuffix extends Node, Modifiers {
  readonly kind: "function";
  readonly noexcept: Noexcept | undefined;
  readonly list: ParameterList | Later<ParameterList> | undefined;
  readonly trailingResult: TypeId | undefined;
}

export type Derivation =
  | FunctionSuffix
  | (Node & Modifiers & { readonly kind: "*" | "&" | "&&" })
  | (Node & Modifiers & { readonly kind: "::*"; readonly owner: Name })
  | (Node & { readonly kind: "array"; readonly length: Expression | undefined });

export interface Declarator extends Node {
  readonly name: Name | undefined;
  /** The names of `auto [a, b]`. */
  readonly bindings: Token[] | undefined;
  /** In the order that they apply to the specifiers' type: the last one says what the name is. */
  readonly derivations: Derivation[];
  readonly attributes: Attribute[];
  readonly isPack: boolean;
}

export function plainDeclarator(position: Position, derivations: Derivation[], name?: Name): Declarator {
  return {
    position: name?.position ?? position,
    name,
    bindings: undefined,
    derivations,
    attributes: [],
    isPack: false,
  };
}

export interface TypeId extends Node {
  readonly kind: "type";
  readonly specifiers: Specifiers;
  readonly declarator: Declarator;
}

// ---- Declarations

export interface Declarators {
  readonly declarator: Declarator;
  readonly tail: Later<DeclaratorTail> | undefined;
  readonly body: Later<FunctionBody> | undefined;
}

export interface BitWidth {
  readonly value: Expression;
  readonly attributes: Attribute[];
}

export interface DeclaratorTail {
  /** `default` or `delete`. */
  readonly special: string | undefined;
  readonly bitWidth: BitWidth | undefined;
  readonly initializer: Initializer | undefined;
  readonly next: Declarators | undefined;
}

export interface MemberInitializer extends Expandable<Name> {
  readonly initializer: Initializer;
}

export interface FunctionBody {
  readonly initializers: MemberInitializer[];
  readonly statements: Statement[];
}

export interface TemplateParameter extends Node {
  readonly kind: "type" | "value" | "template";
  readonly name: string | undefined;
  readonly isPack: boolean;
  readonly valueType: TypeId | undefined;
  readonly defaultValue: TypeId | Expression | undefined;
}

export type TemplateTail =
  | { readonly kind: "parameter"; readonly parameter: TemplateParameter; readonly rest: Later<TemplateTail> }
  | { readonly kind: "end"; readonly declaration: Declaration };

export interface SimpleDeclaration extends Node {
  readonly kind: "simple";
  readonly specifiers: Specifiers;
  readonly declarators: Declarators | undefined;
}

export type Declaration =
  | SimpleDeclaration
  | (Node &
      Readonly<
        | { kind: "namespace"; path: string[]; isInline: boolean; members: Later<Declaration>[] }
        | { kind: "linkageBlock"; isC: boolean; members: Later<Declaration>[] }
        | { kind: "linkage"; isC: boolean; declaration: Declaration }
        | { kind: "template"; tail: TemplateTail }
        | { kind: "instantiation"; isExtern: boolean; declaration: SimpleDeclaration }
        | { kind: "access"; access: string }
        | { kind: "usingDirective"; name: Name }
        | { kind: "using"; names: Expandable<Name>[] }
        | { kind: "alias"; name: string; attributes: Attribute[]; type: TypeId }
        | { kind: "namespaceAlias"; name: string; target: Name }
        | { kind: "staticAssert"; condition: Expression; message: Token[] | undefined }
      >);

export type DeclarationOf<Kind extends Declaration["kind"]> = Declaration & { kind: Kind };
