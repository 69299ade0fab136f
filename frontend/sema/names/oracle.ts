/** Answers the parser's questions: is this name a type, or a template? */
import { attempt, ifValid, SourceError } from "../../../support/diagnostics.ts";
import type { Entity } from "../../ast/entities.ts";
import type { Type } from "../../ast/types.ts";
import type { Later, Question } from "../../syntax/cursor.ts";
import { outline } from "../../syntax/outline.ts";
import type * as S from "../../syntax/syntax.ts";
import { plainName } from "../../syntax/syntax.ts";
import type { Mark } from "../../syntax/token-stream.ts";
import { isExpression } from "../expressions/operand.ts";
import { DEPENDENT, type Scope, unevaluated } from "../scope.ts";
import { lookUpMember } from "./lookup.ts";
import { lookUpInOwner, neededHere, resolveQualifier, templateOf, undeclared } from "./resolve.ts";

export function parse<T>(later: Later<T>, scope: Scope): T {
  return later.parsed ?? later.parse({ classify: (question) => classify(question, scope) });
}

function classify(question: Question, scope: Scope): Mark | (() => SourceError) {
  const { token, next, qualifier, object } = question;
  if (object) return markOf(ifValid(() => membersOf(object, token.text, scope)) ?? [], question);

  const owner = qualifier && attempt(() => resolveQualifier(qualifier, scope));
  const found = owner instanceof SourceError ? owner : attempt(() => lookUpInOwner(owner, token, scope, "anything"));
  if (found === DEPENDENT && !scope.isHost)
    return next.text === "<" && hasMemberClassTemplate(owner as Type, token.text) ? "typeTemplate" : "name";
  const [first] = found instanceof SourceError ? [] : found;
  if (first && first.kind !== "invalid") return markOf(found as Entity[], question);

  const looksLikeType = next.kind === "identifier" || next.text === "*" || next.text === "&";
  if (scope.isHost) {
    // The name may be a skipped header's, so what follows it decides.
    if (first) return next.kind === "identifier" ? "type" : "name";
    if (next.text === "<") return "typeTemplate";
    return looksLikeType ? "type" : "name";
  }
  if (found instanceof SourceError) return () => found;
  if (first) return () => neededHere(first.error, token.text, token.position);
  const complaint = looksLikeType ? "unknown type name" : "use of undeclared identifier";
  return () => undeclared(owner as Exclude<typeof owner, SourceError>, token.text, token.position, scope, complaint);
}

/** The definition of a member of `A<T>::B<U>` does not say `template` before `B`. */
function hasMemberClassTemplate(owner: Type, name: string): boolean {
  const declaration = owner.kind === "specialization" ? owner.template.declaration : undefined;
  const body =
    declaration?.kind === "simple" &&
    declaration.specifiers.type?.kind === "record" &&
    declaration.specifiers.type.body;
  return (body ? body.members : []).some((member) => {
    const { names, keywords, isFunction } = outline(member.stream, member.start);
    return keywords[0] === "template" && !isFunction && names.includes(name);
  });
}

function membersOf({ value, arrow }: NonNullable<Question["object"]>, name: string, scope: Scope): Entity[] {
  const object = unevaluated(scope, () => scope.sema.check(value, scope));
  if (!isExpression(object)) return [];
  if (arrow && object.type.kind === "record") {
    const { position } = value;
    const operator = plainName("operator->", position);
    const callee: S.Expression = {
      kind: "member",
      position,
      object: value,
      sign: position,
      arrow: false,
      name: operator,
    };
    return membersOf({ value: { kind: "call", position, callee, sign: position, arguments: [] }, arrow }, name, scope);
  }
  const type = arrow && object.type.kind === "pointer" ? object.type.target : object.type;
  return type.kind === "record" ? lookUpMember(type.record, name) : [];
}

function markOf(found: Entity[], { token, next }: Question): Mark {
  for (const entity of next.text === "<" ? found : []) {
    const of = templateOf(entity, token.text)?.of;
    if (of) return of === "record" || of === "alias" ? "typeTemplate" : "template";
  }
  const [first] = found;
  // With a declarator or an initialiser after it, a class template's name leaves its arguments to be deduced.
  if (first?.kind === "template" && first.of === "record" && /^[\w({]/.test(next.text)) return "type";
  return first?.kind === "type" || (first?.kind === "pack" && first.of === "type") ? "type" : "name";
}
