import type { Position } from "../../../support/source.ts";
import type { Token } from "../../token.ts";
import type { Later } from "../cursor.ts";
import type * as S from "../syntax.ts";

const loop = (position: Position, head: S.Loop["head"], body: S.Statement): S.Loop => ({
  kind: "loop",
  position,
  head,
  body,
  unroll: undefined,
});

const simple = (position: Position, content: Later<S.SimpleStatement> | undefined): S.Statement => ({
  kind: "simple",
  position,
  content,
});

export const statementActions = {
  Block: (position: Position, statements: S.Statement[]): S.StatementOf<"block" | "try"> => ({
    kind: "block",
    position,
    statements,
  }),
  Statement_labelled: (position: Position, labels: S.Label[], body: S.Statement | undefined): S.Statement => ({
    kind: "labelled",
    position,
    labels,
    body,
  }),
  CaseRange: (_: Position, first: S.Expression, last: S.Expression | undefined): S.CaseRange => ({ first, last }),
  Label_case: (position: Position, value: Later<S.CaseRange>): S.Label => ({ position, name: "case", value }),
  Label_named: (position: Position, { text }: Token): S.Label => ({ position, name: text, value: undefined }),

  UnlabelledStatement_if: (
    position: Position,
    first: S.IfArm,
    rest: S.IfArm[],
    otherwise: S.Statement | undefined,
  ): S.Statement => ({ kind: "if", position, arms: [first, ...rest], otherwise }),
  IfArm: (_: Position, keyword: Token | undefined, test: S.Test, body: S.Statement): S.IfArm => ({
    init: test.init,
    condition: test.condition,
    isConstexpr: keyword !== undefined,
    body,
  }),
  Test: (_: Position, init: S.Test["init"], condition: Later<S.Condition>): S.Test => ({ init, condition }),
  UnlabelledStatement_switch: (position: Position, test: S.Test, body: S.Statement): S.Statement => ({
    kind: "switch",
    position,
    test,
    body,
  }),
  UnlabelledStatement_unrolled: (position: Position, unroll: S.Unroll, body: S.Statement | undefined): S.Statement =>
    body?.kind === "loop" ? { ...body, unroll } : (body ?? { kind: "simple", position, content: undefined }),
  Unroll: (_: Position, count: S.Unroll["count"]): S.Unroll => ({ count }),
  UnlabelledStatement_leave: (position: Position, { text }: Token): S.Statement => ({
    kind: text as "break" | "continue",
    position,
  }),
  UnlabelledStatement_goto: (position: Position, label: Token): S.Statement => ({ kind: "goto", position, label }),
  UnlabelledStatement_return: (position: Position, value: Later<S.Expression> | undefined): S.Statement => ({
    kind: "return",
    position,
    value,
  }),
  UnlabelledStatement_try: (position: Position, body: S.Statement, handlers: S.Statement[]): S.Statement => ({
    kind: "try",
    position,
    statements: [body, ...handlers],
  }),
  Handler: (_: Position, _caught: unknown, body: S.Statement): S.Statement => body,
  UnlabelledStatement_attributed: (_: Position, _attributes: S.Attribute[], body: S.Statement): S.Statement => body,
  UnlabelledStatement_unterminated: simple,
  UnlabelledStatement_simple: simple,

  Loop_while: (at: Position, { init, condition }: S.Test, body: S.Statement): S.Loop =>
    loop(at, { init, condition, step: undefined, testsFirst: true }, body),
  Loop_do: (at: Position, body: S.Statement, condition: Later<S.Condition>): S.Loop =>
    loop(at, { init: undefined, condition, step: undefined, testsFirst: false }, body),
  Loop_for: (
    at: Position,
    init: S.Test["init"],
    condition: S.Test["condition"],
    step: Later<S.Expression> | undefined,
    body: S.Statement,
  ): S.Loop => loop(at, { init, condition, step, testsFirst: true }, body),
  Loop_range: loop,
  RangeHead: (
    _: Position,
    specifiers: S.Specifiers,
    declarator: S.Declarator,
    colon: Token,
    range: S.Expression,
  ): S.RangeHead => ({ specifiers, declarator, colon: colon.position, range }),
  Condition_declaration: (
    _: Position,
    specifiers: S.Specifiers,
    declarator: S.Declarator,
    initializer: S.Initializer,
  ): S.Condition => ({ kind: "condition", specifiers, declarator, initializer }),
  SimpleStatement_declaration: (_: Position, declaration: S.Declaration): S.SimpleStatement => ({
    kind: "declaration",
    declaration,
  }),

  Asm: (position: Position, keyword: Token | undefined, text: Token[], sections: S.AsmOperand[][][]): S.Asm => ({
    kind: "asm",
    position,
    isVolatile: keyword !== undefined,
    text,
    sections: sections.flat(),
  }),
  AsmSection: (_: Position, colons: Token, operands: S.AsmOperand[]): S.AsmOperand[][] =>
    colons.text === "::" ? [[], operands] : [operands],
  AsmOperand: (
    position: Position,
    name: Token | undefined,
    constraint: Token[],
    value: S.Expression | undefined,
    _comma: Token | undefined,
  ): S.AsmOperand => ({ position, name: name?.text, constraint, value }),
};
