import type { Position } from "../../../support/source.ts";
import type { Token } from "../../token.ts";
import type { Later } from "../cursor.ts";
import type * as S from "../syntax.ts";
import { plainDeclarator } from "../syntax.ts";

export type Modifier = Token | S.Attribute[];
type AttributeArguments = Pick<S.Attribute, "arguments">;

function sortModifiers(modifiers: Modifier[]): S.Modifiers {
  const keywords: string[] = [];
  const attributes: S.Attribute[] = [];
  for (const modifier of modifiers) {
    if (Array.isArray(modifier)) attributes.push(...modifier);
    else keywords.push(modifier.text);
  }
  return { keywords, attributes };
}

export function specifiers(position: Position, type: S.TypeSpecifier | undefined, modifiers: Modifier[]): S.Specifiers {
  const { keywords, attributes } = sortModifiers(modifiers);
  return { position, type, keywords, attributes, written: modifiers };
}

export function typeId(position: Position, specified: S.Specifiers, declarator: S.Declarator): S.TypeId {
  return { kind: "type", position, specifiers: specified, declarator };
}

/** Suffixes bind tighter than pointers, and parentheses tighter than both: `*(inner)[2][3]`. */
function surround(
  pointers: S.Derivation[],
  inner: S.Declarator,
  suffixes: S.Derivation[],
  attributes: S.Attribute[] = [],
  isPack = false,
): S.Declarator {
  if (pointers.length + suffixes.length + attributes.length === 0 && !isPack) return inner;
  return {
    ...inner,
    derivations: [...pointers, ...suffixes.toReversed(), ...inner.derivations],
    attributes: [...inner.attributes, ...attributes],
    isPack: isPack || inner.isPack,
  };
}

function functionSuffix(
  position: Position,
  list: S.FunctionSuffix["list"],
  qualifiers: (Modifier | S.Noexcept)[],
  trailingResult: S.TypeId | undefined,
): S.FunctionSuffix {
  const noexcept = qualifiers.find((each) => "condition" in each);
  const written = qualifiers.filter((each): each is Modifier => !("condition" in each));
  const { keywords, attributes } = sortModifiers(written);
  return { kind: "function", position, list, noexcept, keywords, attributes, written, trailingResult };
}

function attribute(position: Position, { text }: Token, list: AttributeArguments | undefined): S.Attribute {
  return { position, name: text.replace(/^__(.*)__$/, "$1"), arguments: list?.arguments };
}

function simpleType(at: Position, type: S.TypeSpecifier): S.TypeId {
  return typeId(at, specifiers(at, type, []), plainDeclarator(at, []));
}

const builtin = (words: Token[]): S.TypeSpecifier => ({
  kind: "builtin",
  words: words.map((word) => word.text),
  lastWord: words.at(-1)!.position,
});

export const typeActions = {
  TypeId: typeId,
  Specifiers_builtin: (
    at: Position,
    before: Modifier[],
    first: Token,
    rest: { modifiers: Modifier[]; word: Token }[],
    after: Modifier[],
  ): S.Specifiers =>
    specifiers(at, builtin([first, ...rest.map(({ word }) => word)]), [
      ...before,
      ...rest.flatMap(({ modifiers }) => modifiers),
      ...after,
    ]),
  NextBuiltinType: (_: Position, modifiers: Modifier[], word: Token): { modifiers: Modifier[]; word: Token } => ({
    modifiers,
    word,
  }),
  Specifiers_named: (at: Position, before: Modifier[], type: S.TypeSpecifier, after: Modifier[]): S.Specifiers =>
    specifiers(at, type, [...before, ...after]),
  NamedType: (_: Position, name: S.Name): S.TypeSpecifier => ({ kind: "named", name }),
  SimpleType_builtin: (at: Position, words: Token[]): S.TypeId => simpleType(at, builtin(words)),
  SimpleType_named: simpleType,

  Record: (
    position: Position,
    keyword: Token,
    attributes: S.Attribute[][],
    name: S.Name | undefined,
    body: S.RecordBody | undefined,
  ): S.RecordSpecifier => ({
    kind: "record",
    position: name?.position ?? position,
    keyword: keyword.text,
    attributes: attributes.flat(),
    name,
    body,
  }),
  RecordBody: (
    _: Position,
    final: Token | undefined,
    bases: Later<S.Base[]> | undefined,
    members: Later<S.Declaration>[],
  ): S.RecordBody => ({ isFinal: final !== undefined, bases, members }),
  Enum: (
    position: Position,
    scoped: Token | undefined,
    attributes: S.Attribute[][],
    name: S.Name | undefined,
    underlying: S.Specifiers | undefined,
    body: S.EnumSpecifier["body"],
  ): S.EnumSpecifier => ({
    kind: "enum",
    position: name?.position ?? position,
    isScoped: scoped !== undefined,
    attributes: attributes.flat(),
    name,
    underlying,
    body,
  }),
  EnumBody: (_: Position, enumerators: Later<S.Enumerator[]> | undefined): NonNullable<S.EnumSpecifier["body"]> => ({
    enumerators,
  }),
  Enumerators: (_: Position, enumerators: S.Enumerator[], _comma: Token | undefined): S.Enumerator[] => enumerators,
  Enumerator: (
    position: Position,
    { text }: Token,
    _attributes: S.Attribute[][],
    value: S.Expression | undefined,
  ): S.Enumerator => ({ position, name: text, value }),

  Attribute_gnu: (_: Position, items: S.Attribute[] | undefined): S.Attribute[] => items ?? [],
  Attribute_microsoft: (_: Position, item: S.Attribute): S.Attribute[] => [item],
  Attribute_keyword: (at: Position, keyword: Token, list: AttributeArguments): S.Attribute[] => [
    attribute(at, keyword, list),
  ],
  AttributeItem: (
    at: Position,
    _vendor: Token | undefined,
    name: Token,
    list: AttributeArguments | undefined,
  ): S.Attribute => attribute(at, name, list),
  AttributeArguments: (_: Position, list: S.Attribute["arguments"]): AttributeArguments => ({ arguments: list }),

  Declarator: (
    _: Position,
    pointers: S.Derivation[],
    dots: Token | undefined,
    inner: S.Declarator,
    suffixes: S.Derivation[],
    attributes: S.Attribute[][],
  ): S.Declarator => surround(pointers, inner, suffixes, attributes.flat(), dots !== undefined),
  DirectDeclarator_name: (at: Position, name: S.Name): S.Declarator => plainDeclarator(at, [], name),
  DirectDeclarator_bindings: (at: Position, bindings: Token[]): S.Declarator => ({
    ...plainDeclarator(at, []),
    bindings,
  }),
  UnnamedBitField: (at: Position): S.Declarator => plainDeclarator(at, []),
  AbstractDeclarator: (
    at: Position,
    pointers: S.Derivation[],
    inner: S.Declarator | undefined,
    suffixes: S.Derivation[],
  ): S.Declarator => surround(pointers, inner ?? plainDeclarator(at, []), suffixes),
  FunctionDeclarator_plain: (
    at: Position,
    pointers: S.Derivation[],
    name: S.Name,
    suffix: S.FunctionSuffix,
  ): S.Declarator => plainDeclarator(at, [...pointers, suffix], name),
  FunctionDeclarator_nested: (
    _: Position,
    pointers: S.Derivation[],
    inner: S.Declarator,
    suffixes: S.Derivation[],
  ): S.Declarator => surround(pointers, inner, suffixes),
  PointerOperator_member: (position: Position, owner: S.Name, modifiers: Modifier[]): S.Derivation => ({
    kind: "::*",
    position,
    owner,
    ...sortModifiers(modifiers),
  }),
  PointerOperator_plain: (position: Position, sigil: Token, modifiers: Modifier[]): S.Derivation => ({
    kind: sigil.text as "*" | "&" | "&&",
    position,
    ...sortModifiers(modifiers),
  }),
  Suffix_array: (position: Position, length: S.Expression | undefined): S.Derivation => ({
    kind: "array",
    position,
    length,
  }),
  Parameters: functionSuffix,
  DeferredParameters: functionSuffix,
  // `throw()` is `noexcept`, and `throw(T)` promises nothing.
  Exceptions_throw: (_: Position, types: AttributeArguments): S.Noexcept | S.Attribute[] =>
    types.arguments ? [] : { condition: undefined },
  Exceptions_noexcept: (_: Position, condition: S.Noexcept["condition"]): S.Noexcept => ({ condition }),
  ParameterList_named: (_: Position, parameters: S.Parameter[], dots: Token | undefined): S.ParameterList => ({
    parameters,
    isVariadic: dots !== undefined,
  }),
  ParameterList_variadic: (): S.ParameterList => ({ parameters: [], isVariadic: true }),
  Parameter: (
    _: Position,
    specified: S.Specifiers,
    declarator: S.Declarator,
    dots: Token | undefined,
    defaultValue: S.Expression | undefined,
  ): S.Parameter => ({
    specifiers: specified,
    declarator: dots ? { ...declarator, isPack: true } : declarator,
    defaultValue,
  }),
};
