/** The deduction guides that a class template's constructors imply, for `Pair p(1, 2.0)`. */
import { createRecord, createRoutine } from "../../ast/create.ts";
import type { Entity, Instance, Routine, Template, TemplateArgument, TypeEntity } from "../../ast/entities.ts";
import { outline } from "../../syntax/outline.ts";
import * as S from "../../syntax/syntax.ts";
import { addEntity, ifValid, recordScope } from "../scope.ts";
import { applyTemplate, bindParameters } from "../templates/arguments.ts";
import { createTemplate, placeholder } from "../templates/create.ts";

export function impliedGuides(template: Template): Entity[] {
  const { name, position, head } = template;
  const placeholders = head.parameters.map((parameter) => placeholder(parameter, head.outer));
  return constructorsFor(template, placeholders).map((signature, index) => {
    const instantiate = (instance: Instance): Routine =>
      Object.assign(constructorsFor(template, instance.arguments)[index], { instance });
    return Object.assign(createTemplate("function", name, position, head, head.outer, instantiate), {
      signature,
      parameters: template.parameters,
    });
  });
}

/** The primary template's constructors, as functions that return the class, read without instantiating the rest of it. */
function constructorsFor(template: Template, list: TemplateArgument[]): Routine[] {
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
  const written = list.flatMap((argument, index): TemplateArgument[] =>
    argument.kind === "pack"
      ? argument.elements
      : [head.parameters[index].isPack ? { kind: "expansion", pattern: argument } : argument],
  );
  const { type: result } = applyTemplate(template, written, position) as TypeEntity;
  const constructors = (record.members.get(S.CONSTRUCTOR) ?? []).filter((entity) => entity.kind === "routine");
  if (constructors.length === 0)
    constructors.push(
      createRoutine(
        S.CONSTRUCTOR,
        { kind: "function", qualifiers: 0, result, parameters: [], isVariadic: false },
        position,
        record,
        scope,
      ),
    );
  return constructors.map((routine) => Object.assign(routine, { type: { ...routine.type, result } }));
}
