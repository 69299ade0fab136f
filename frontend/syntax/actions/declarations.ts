import type { Position } from "../../../support/source.ts";
import type { Token } from "../../token.ts";
import type { Later } from "../cursor.ts";
import type * as S from "../syntax.ts";
import { plainDeclarator } from "../syntax.ts";
import { type Modifier, specifiers, typeId } from "./types.ts";

type Members = Later<S.Declaration>[];

const isC = (language: Token): boolean => language.text === '"C"';

function simple(
  position: Position,
  specified: S.Specifiers,
  declarators: S.Declarators | undefined,
): S.SimpleDeclaration {
  return { kind: "simple", position, specifiers: specified, declarators };
}

function definition(
  at: Position,
  specified: S.Specifiers,
  declarator: S.Declarator,
  body: Later<S.FunctionBody>,
): S.Declaration {
  return simple(at, specified, { declarator, tail: undefined, body });
}

function declarators(_: Position, declarator: S.Declarator, tail: Later<S.DeclaratorTail> | undefined): S.Declarators {
  return { declarator, tail, body: undefined };
}

export const declarationActions = {
  Declaration_namespace: (
    position: Position,
    inline: Token | undefined,
    _attributes: S.Attribute[][],
    path: string[] | undefined,
    members: Members,
  ): S.Declaration => ({
    kind: "namespace",
    position,
    path: path ?? [""],
    isInline: inline !== undefined,
    members,
  }),
  NamespacePath: (_: Position, first: Token, rest: Token[]): string[] => [first, ...rest].map((part) => part.text),
  Declaration_linkageBlock: (position: Position, language: Token, members: Members): S.Declaration => ({
    kind: "linkageBlock",
    position,
    isC: isC(language),
    members,
  }),
  Declaration_linkage: (position: Position, language: Token, declaration: S.Declaration): S.Declaration => ({
    kind: "linkage",
    position,
    isC: isC(language),
    declaration,
  }),
  Declaration_template: (position: Position, tail: S.TemplateTail): S.Declaration => ({
    kind: "template",
    position,
    tail,
  }),
  Declaration_instantiation: (
    position: Position,
    keyword: Token | undefined,
    declaration: S.SimpleDeclaration,
  ): S.Declaration => ({
    kind: "instantiation",
    position,
    isExtern: keyword !== undefined,
    declaration,
  }),
  Declaration_access: (position: Position, { text }: Token): S.Declaration => ({
    kind: "access",
    position,
    access: text,
  }),
  Declaration_definition: definition,
  // The words are `override` and `final`, which are not reserved.
  Declaration_overrider: (
    at: Position,
    specified: S.Specifiers,
    declarator: S.Declarator,
    _words: Token[],
    body: Later<S.FunctionBody> | undefined,
  ): S.Declaration =>
    simple(at, { ...specified, keywords: [...specified.keywords, "virtual"] }, { declarator, tail: undefined, body }),
  Declaration_specialDefinition: (
    at: Position,
    modifiers: Modifier[],
    declarator: S.Declarator,
    body: Later<S.FunctionBody>,
  ): S.Declaration => definition(at, specifiers(at, undefined, modifiers), declarator, body),
  Declaration_special: (
    at: Position,
    modifiers: Modifier[],
    name: S.Name,
    suffix: S.FunctionSuffix,
    tail: Later<S.DeclaratorTail> | undefined,
  ): S.Declaration =>
    simple(at, specifiers(at, undefined, modifiers), declarators(at, plainDeclarator(at, [suffix], name), tail)),

  BlockDeclaration_usingDirective: (position: Position, name: S.Name): S.Declaration => ({
    kind: "usingDirective",
    position,
    name,
  }),
  BlockDeclaration_using: (position: Position, names: S.Expandable<S.Name>[]): S.Declaration => ({
    kind: "using",
    position,
    names,
  }),
  UsingName: (
    _: Position,
    _typename: Token | undefined,
    value: S.Name,
    dots: Token | undefined,
  ): S.Expandable<S.Name> => ({ value, expands: dots !== undefined }),
  BlockDeclaration_alias: (
    _: Position,
    { position, text }: Token,
    attributes: S.Attribute[][],
    type: S.TypeId,
  ): S.Declaration => ({ kind: "alias", position, name: text, attributes: attributes.flat(), type }),
  BlockDeclaration_namespaceAlias: (position: Position, { text }: Token, target: S.Name): S.Declaration => ({
    kind: "namespaceAlias",
    position,
    name: text,
    target,
  }),
  BlockDeclaration_staticAssert: (
    position: Position,
    condition: S.Expression,
    message: Token[] | undefined,
  ): S.Declaration => ({ kind: "staticAssert", position, condition, message }),
  SimpleDeclaration: simple,
  Declarators: declarators,
  DeclaratorTail_special: (_: Position, { text }: Token): S.DeclaratorTail => ({
    special: text,
    bitWidth: undefined,
    initializer: undefined,
    next: undefined,
  }),
  BitWidth: (_: Position, value: S.Expression, attributes: S.Attribute[][]): S.BitWidth => ({
    value,
    attributes: attributes.flat(),
  }),
  DeclaratorTail_value: (
    _: Position,
    bitWidth: S.BitWidth | undefined,
    initializer: S.Initializer | undefined,
    next: S.Declarators | undefined,
  ): S.DeclaratorTail => ({
    special: undefined,
    bitWidth,
    initializer,
    next,
  }),

  FunctionBody: (
    _: Position,
    initializers: S.MemberInitializer[] | undefined,
    { statements }: { statements: S.Statement[] },
  ): S.FunctionBody => ({ initializers: initializers ?? [], statements }),
  MemberInitializer: (
    _: Position,
    value: S.Name,
    initializer: S.Initializer,
    dots: Token | undefined,
  ): S.MemberInitializer => ({ value, initializer, expands: dots !== undefined }),

  TemplateTail_end: (_: Position, _close: Token, declaration: S.Declaration): S.TemplateTail => ({
    kind: "end",
    declaration,
  }),
  TemplateTail_parameter: (
    _: Position,
    _comma: Token | undefined,
    parameter: S.TemplateParameter,
    rest: Later<S.TemplateTail>,
  ): S.TemplateTail => ({ kind: "parameter", parameter, rest }),
  TemplateParameter_type: (
    position: Position,
    _keyword: Token,
    dots: Token | undefined,
    name: Token | undefined,
    defaultValue: S.TypeId | undefined,
  ): S.TemplateParameter => ({
    kind: "type",
    position,
    name: name?.text,
    isPack: dots !== undefined,
    valueType: undefined,
    defaultValue,
  }),
  TemplateParameter_template: (
    position: Position,
    _parameters: S.TemplateParameter[],
    _close: Token,
    _keyword: Token,
    dots: Token | undefined,
    name: Token | undefined,
    defaultName: S.Name | undefined,
  ): S.TemplateParameter => ({
    kind: "template",
    position,
    name: name?.text,
    isPack: dots !== undefined,
    valueType: undefined,
    defaultValue: defaultName && { kind: "name", position, name: defaultName },
  }),
  TemplateParameter_value: (
    position: Position,
    specified: S.Specifiers,
    declarator: S.Declarator,
    dots: Token | undefined,
    defaultValue: S.Expression | undefined,
  ): S.TemplateParameter => ({
    kind: "value",
    position,
    name: declarator.name?.text,
    isPack: declarator.isPack || dots !== undefined,
    valueType: typeId(position, specified, declarator),
    defaultValue,
  }),
};
