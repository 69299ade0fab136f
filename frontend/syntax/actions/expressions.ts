import type { Position } from "../../../support/source.ts";
import type { Token } from "../../token.ts";
import type { Later } from "../cursor.ts";
import { chain, groupByPrecedence } from "../precedence.ts";
import type * as S from "../syntax.ts";
import { plainDeclarator } from "../syntax.ts";
import { type Modifier, typeId } from "./types.ts";

interface Operator {
  text: string;
}
type Branches = Pick<S.ExpressionOf<"conditional">, "position" | "ifTrue" | "ifFalse">;
type FoldTail = Pick<S.Fold, "operator" | "after">;

const link = (position: Position, { text }: Operator, operand: S.Expression): S.Link => ({
  position,
  operator: text,
  operand,
});

function conditional(_: Position, condition: S.Expression, branches: Branches | undefined): S.Expression {
  return branches ? { kind: "conditional", condition, ...branches } : condition;
}

function measure(position: Position, keyword: Token, operand: S.TypeId | S.Expression): S.Expression {
  return { kind: "measure", position, keyword: keyword.text, operand };
}

export const expressionActions = {
  Expression: (_: Position, first: S.Expression, links: S.Link[]): S.Expression => chain(first, links),
  CommaLink: (at: Position, operand: S.Expression): S.Link => link(at, { text: "," }, operand),
  Assignment: (_: Position, target: S.Expression, assigned: S.Link | undefined): S.Expression =>
    assigned ? chain(target, [assigned]) : target,
  AssignmentLink: link,
  Conditional: conditional,
  AngledExpression: conditional,
  Branches: (position: Position, ifTrue: S.Expression | undefined, ifFalse: S.Expression): Branches => ({
    position,
    ifTrue,
    ifFalse,
  }),
  Binary: (_: Position, first: S.Expression, links: S.Link[]): S.Expression => groupByPrecedence(first, links),
  BinaryLink: link,
  ShiftRight: (_: Position, _half: Token): Operator => ({ text: ">>" }),

  Unary_prefix: (position: Position, { text }: Token, operand: S.Expression): S.Expression => ({
    kind: "prefix",
    position,
    operator: text,
    operand,
  }),
  Unary_cast: (position: Position, type: S.TypeId, operand: S.Expression): S.Expression => ({
    kind: "cast",
    position,
    keyword: undefined,
    type,
    operand,
  }),
  Unary_packSize: (position: Position, { text }: Token): S.Expression => ({ kind: "packSize", position, pack: text }),
  Unary_ofType: measure,
  Unary_ofValue: measure,
  Unary_new: (
    position: Position,
    global: Token | undefined,
    placement: S.Argument[] | undefined,
    specifiers: S.Specifiers,
    pointers: S.Derivation[],
    count: S.Expression | undefined,
    bounds: S.Derivation[],
    initializer: S.Initializer | undefined,
  ): S.Expression => ({
    kind: "new",
    position,
    isGlobal: global !== undefined,
    placement,
    type: typeId(position, specifiers, plainDeclarator(position, [...pointers, ...bounds.toReversed()])),
    count,
    initializer,
  }),
  Unary_extension: (_: Position, operand: S.Expression): S.Expression => operand,
  Unary_delete: (
    position: Position,
    global: Token | undefined,
    brackets: Operator | undefined,
    operand: S.Expression,
  ): S.Expression => ({
    kind: "delete",
    position,
    isGlobal: global !== undefined,
    isArray: brackets !== undefined,
    operand,
  }),
  Unary_throw: (position: Position, _thrown: unknown): S.Expression => ({
    kind: "unsupported",
    position,
    feature: "'throw'",
  }),
  Unary_typeid: (position: Position, _operand: unknown): S.Expression => ({
    kind: "unsupported",
    position,
    feature: "'typeid'",
  }),
  Unary_noexcept: (position: Position, operand: S.Expression): S.Expression => ({
    kind: "noexcept",
    position,
    operand,
  }),

  Postfix_subscript: (position: Position, array: S.Expression, bracket: Token, index: S.Expression): S.Expression => ({
    kind: "subscript",
    position,
    sign: bracket.position,
    array,
    index,
  }),
  Postfix_call: (
    position: Position,
    callee: S.Expression,
    bracket: Token,
    list: S.Argument[] | undefined,
  ): S.Expression => ({ kind: "call", position, callee, sign: bracket.position, arguments: list ?? [] }),
  Postfix_member: (_: Position, object: S.Expression, { text, position }: Token, name: S.Name): S.Expression => ({
    kind: "member",
    position: name.position,
    sign: position,
    object,
    arrow: text === "->",
    name,
  }),
  Postfix_increment: (_: Position, operand: S.Expression, { position, text }: Token): S.Expression => ({
    kind: "postfix",
    position,
    operator: text,
    operand,
  }),
  // The size of a launch is the host's business.
  Postfix_launch: (
    position: Position,
    callee: S.Expression,
    _configuration: unknown,
    _close: Operator,
    list: S.Argument[],
  ): S.Expression => ({ kind: "launch", position, callee, sign: position, arguments: list }),
  Arguments: (_: Position, list: S.Argument[] | undefined): S.Argument[] => list ?? [],
  Argument: (_: Position, value: S.Expression, dots: Token | undefined): S.Argument => ({
    value,
    expands: dots !== undefined,
    designator: undefined,
  }),

  Primary_token: (position: Position, token: Token): S.Expression => ({ kind: "token", position, token }),
  Primary_strings: (position: Position, tokens: Token[]): S.Expression => ({ kind: "strings", position, tokens }),
  Primary_compoundLiteral: (position: Position, type: S.TypeId, value: S.BracedList): S.Expression => ({
    kind: "construct",
    position,
    type,
    initializer: { style: "braces", value },
  }),
  Primary_leftFold: (position: Position, { text }: Operator, after: S.Expression): S.Expression => ({
    kind: "fold",
    position,
    operator: text,
    before: undefined,
    after,
  }),
  Primary_statements: (position: Position, { statements }: { statements: S.Statement[] }): S.Expression => ({
    kind: "statements",
    position,
    statements,
  }),
  Primary_parenthesized: (position: Position, operand: S.Expression, fold: FoldTail | undefined): S.Expression =>
    fold ? { kind: "fold", position, before: operand, ...fold } : { kind: "parenthesized", position, operand },
  FoldTail: (_: Position, { text }: Operator, after: S.Link | undefined): FoldTail => ({
    operator: text,
    after: after?.operand,
  }),
  FoldOperand: link,
  Primary_namedCast: (
    position: Position,
    keyword: Token,
    type: S.TypeId,
    _close: Token,
    operand: S.Expression,
  ): S.Expression => ({ kind: "cast", position, keyword: keyword.text, type, operand }),
  Primary_trait: (position: Position, { text }: Token, types: S.TemplateArgument[]): S.Expression => ({
    kind: "trait",
    position,
    trait: text,
    types,
  }),
  Primary_offsetof: (position: Position, type: S.TypeId, member: S.Expression): S.Expression => ({
    kind: "offsetof",
    position,
    type,
    member,
  }),
  Primary_construct: (position: Position, type: S.TypeId, initializer: S.Initializer): S.Expression => ({
    kind: "construct",
    position,
    type,
    initializer,
  }),
  Primary_name: (_: Position, name: S.Name): S.Expression => ({ kind: "name", position: name.position, name }),

  Lambda: (
    position: Position,
    captures: S.Capture[] | undefined,
    head: S.TemplateParameter[] | undefined,
    _modifiers: Modifier[],
    signature: S.FunctionSuffix | undefined,
    body: Later<S.Statement[]> | undefined,
  ): S.Expression => ({
    kind: "lambda",
    position,
    captures: captures ?? [],
    templateParameters: head ?? [],
    signature,
    body,
  }),
  Capture_named: (
    position: Position,
    sigil: Token | undefined,
    name: Token,
    _dots: Token | undefined,
    initializer: S.Initializer | undefined,
  ): S.Capture => ({ position, name: name.text, sigil: sigil?.text, initializer }),
  Capture_default: (position: Position, sigil: Token): S.Capture => ({
    position,
    name: undefined,
    sigil: sigil.text,
    initializer: undefined,
  }),

  Initializer_copy: (_: Position, value: S.Expression): S.Initializer => ({ style: "copy", value }),
  DirectInitializer_parentheses: (_: Position, values: S.Argument[]): S.Initializer => ({
    style: "parentheses",
    values,
  }),
  DirectInitializer_braces: (_: Position, value: S.BracedList): S.Initializer => ({ style: "braces", value }),
  BracedList: (position: Position, elements: S.Argument[] | undefined, _comma: Token | undefined): S.BracedList => ({
    kind: "list",
    position,
    elements: elements ?? [],
  }),
  Element_designated: (
    _: Position,
    designator: Token,
    _equals: Token | undefined,
    value: S.Expression,
  ): S.Argument => ({ value, expands: false, designator }),
};
