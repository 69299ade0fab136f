/** The deduction guides that a class template's constructors imply, for `Pair p(1, 2.0)`. */
import { ifValid } from "../../../support/diagnostics.ts";
import { createRecord, createRoutine } from "../../ast/create.ts";
import type {
  Entity,
  Instance,
  Routine,
  Template,
  TemplateArgument,
  TemplateHead,
  TypeEntity,
} from "../../ast/entities.ts";
import { type FunctionType, type Type, VOID } from "../../ast/types.ts";
import { outline } from "../../syntax/outline.ts";
import * as S from "../../syntax/syntax.ts";
import { addEntity, recordScope } from "../scope.ts";
import { applyTemplate, bindParameters } from "../templates/arguments.ts";
import { createTemplate, placeholder } from "../templates/create.ts";

export function impliedGuides(template: Template): Entity[] {
  const { name, position, head } = template;
  const placeholders = head.parameters.map((parameter) => placeholder({ ...parameter, isOfClass: true }, head.outer));
  return constructorsFor(template, placeholders).map((constructor, index) => {
    // A constructor template's own parameters follow the class's.
    const whole: TemplateHead = { parameters: [...template.parameters], outer: head.outer };
    const own = constructor.kind === "template" ? constructor.parameters : [];
    for (const parameter of own) whole.parameters.push({ ...parameter, index: whole.parameters.length, head: whole });
    const guideFor = (list: TemplateArgument[]): Routine => {
      const [outer, inner] = [list.slice(0, placeholders.length), list.slice(placeholders.length)];
      const member = constructorsFor(template, outer)[index];
      const routine = member.kind === "template" ? (member.instantiate(inner, position) as Routine) : member;
      return Object.assign(routine, { type: { ...routine.type, result: classFor(template, outer) } });
    };
    const instantiate = (instance: Instance): Routine => Object.assign(guideFor(instance.arguments), { instance });
    const signature = guideFor([
      ...placeholders,
      ...whole.parameters.slice(placeholders.length).map((parameter) => placeholder(parameter, head.outer)),
    ]);
    return Object.assign(createTemplate("function", name, position, whole, head.outer, instantiate), { signature });
  });
}

/** The primary template's constructors, read without instantiating the rest of it. */
function constructorsFor(template: Template, list: TemplateArgument[]): (Routine | Template)[] {
  const { name, position, head, declaration } = template;
  const body = declaration?.kind === "simple" && (declaration.specifiers.type as S.RecordSpecifier).body;
  const record = createRecord(name, position, template.parent);
  const scope = recordScope(bindParameters(head, list), record);
  addEntity(record.members, name, { kind: "type", type: record.type, isTag: true });
  for (const member of body ? body.members : []) {
    const { names, keywords } = outline(member.stream, member.start);
    if (names.includes(name) || keywords.includes("typedef") || keywords.includes("using"))
      ifValid(() => scope.sema.declare(scope.sema.parse(member, scope), scope));
  }
  const constructors = (record.members.get(S.CONSTRUCTOR) ?? []).filter(
    (entity) => entity.kind === "routine" || entity.kind === "template",
  );
  const type: FunctionType = { kind: "function", qualifiers: 0, result: VOID, parameters: [], isVariadic: false };
  return constructors.length > 0 ? constructors : [createRoutine(S.CONSTRUCTOR, type, position, record, scope)];
}

function classFor(template: Template, list: TemplateArgument[]): Type {
  const { head, position } = template;
  const written = list.flatMap((argument, index): TemplateArgument[] =>
    argument.kind === "pack"
      ? argument.elements
      : [head.parameters[index].isPack ? { kind: "expansion", pattern: argument } : argument],
  );
  return (applyTemplate(template, written, position) as TypeEntity).type;
}
