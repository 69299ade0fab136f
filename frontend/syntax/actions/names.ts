import type { Position } from "../../../support/source.ts";
import type { Token } from "../../token.ts";
import type { Later } from "../cursor.ts";
import * as S from "../syntax.ts";
import { plainDeclarator } from "../syntax.ts";
import { typeId } from "./types.ts";

function name(
  position: Position,
  text: string,
  templateArguments?: S.TemplateArgument[],
  operand?: S.Name["operand"],
): S.Name {
  return { position, qualifier: undefined, text, templateArguments, operand };
}

function qualify(_: Position, qualifier: S.Name | undefined, last: S.Name): S.Name {
  return qualifier ? { ...last, qualifier } : last;
}

const unqualifiedName = (at: Position, { text }: Token): S.Name => name(at, text);
const templateId = (at: Position, { text }: Token, list: S.TemplateArgument[]): S.Name => name(at, text, list);

function templateArgument(_: Position, value: S.TypeId | S.Expression, dots: Token | undefined): S.TemplateArgument {
  return { value, expands: dots !== undefined };
}

export const nameActions = {
  Name: qualify,
  RecordName: qualify,
  DeclaratorName: qualify,
  TypeName_dependent: qualify,
  TypeName_known: qualify,
  Qualifier_nested: qualify,
  Qualifier_global: (at: Position): S.Name => name(at, S.GLOBAL_SCOPE),
  PlainName: unqualifiedName,
  PlainTypeName: unqualifiedName,
  TemplateKeywordId: templateId,
  MarkedTemplateId: templateId,
  OperatorName: (
    at: Position,
    _keyword: Token | undefined,
    { text }: { text: string },
    list: S.TemplateArgument[] | undefined,
  ): S.Name => name(at, `operator${text}`, list),
  Allocator: (_: Position, keyword: Token, brackets: { text: string } | undefined): { text: string } => ({
    text: keyword.text + (brackets?.text ?? ""),
  }),
  LiteralSuffix: (_: Position, quotes: Token, suffix: Token | undefined): { text: string } => ({
    text: quotes.text + (suffix?.text ?? ""),
  }),
  Brackets_call: (): { text: string } => ({ text: "()" }),
  Brackets_subscript: (): { text: string } => ({ text: "[]" }),
  DestructorName: (at: Position, destroyed: Token): S.Name => ({ ...name(at, S.DESTRUCTOR), destroyed }),
  ConversionName: (at: Position, specifiers: S.Specifiers, pointers: S.Derivation[]): S.Name =>
    name(at, S.CONVERSION, undefined, typeId(at, specifiers, plainDeclarator(at, pointers))),

  TypeOperator_auto: (at: Position): S.Name => name(at, "decltype(auto)"),
  TypeOperator_decltype: (at: Position, operand: Later<S.Expression>): S.Name =>
    name(at, "decltype", undefined, operand),
  TypeOperator_typeof: (at: Position, operand: Later<S.TypeId | S.Expression>): S.Name =>
    name(at, "__typeof__", undefined, operand),
  AttributeArgument: templateArgument,
  TypeOperator_underlying: (at: Position, operand: S.TypeId): S.Name =>
    name(at, "__underlying_type", undefined, operand),

  TemplateArguments: (_: Position, list: S.TemplateArgument[] | undefined, _close: Token): S.TemplateArgument[] =>
    list ?? [],
  TemplateArgument_type: templateArgument,
  TemplateArgument_value: templateArgument,
  TemplateTypeArgument: templateArgument,

  Base: (
    at: Position,
    keywords: Token[],
    qualifier: S.Name | undefined,
    last: S.Name,
    dots: Token | undefined,
  ): S.Base => ({
    value: qualify(at, qualifier, last),
    expands: dots !== undefined,
    keywords: keywords.map((keyword) => keyword.text),
  }),
};
