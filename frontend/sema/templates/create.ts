/** New templates, and what their parameters stand for while a signature is dependent. */
import type { Position } from "../../../support/source.ts";
import type {
  Entity,
  Instance,
  Template,
  TemplateArgument,
  TemplateHead,
  TemplateParameter,
} from "../../ast/entities.ts";
import { fail, type Scope } from "../scope.ts";
import { bindParameters, placeholderType } from "./arguments.ts";

export function placeholder(parameter: TemplateParameter, scope: Scope): TemplateArgument {
  const { syntax, name } = parameter;
  if (syntax?.kind === "value") return { kind: "dependentValue", parameter, source: undefined };
  if (syntax?.kind !== "template") return { kind: "type", type: placeholderType(parameter) };
  const refuse = (): never => fail(syntax.position, `'${name}' is not known here`);
  return {
    ...createTemplate("record", name, syntax.position, { parameters: [], outer: scope }, scope, refuse),
    placeholder: parameter,
  };
}

/** A scope in which every parameter of `head` is still unknown. */
export function withPlaceholders(head: TemplateHead): Scope {
  return bindParameters(
    head,
    head.parameters.map((parameter) => placeholder(parameter, head.outer)),
  );
}

export function createTemplate(
  of: Template["of"],
  name: string,
  position: Position,
  head: TemplateHead,
  home: Scope,
  instantiate: (instance: Instance) => Entity,
): Template {
  const template: Template = {
    kind: "template",
    of,
    name,
    position,
    parent: home.context,
    parameters: head.parameters,
    head,
    declaration: undefined,
    signature: undefined,
    placeholder: undefined,
    specializations: [],
    guides: [],
    outOfLine: new Map(),
    instances: new Map(),
    instantiate: (list, at) => instantiate({ template, arguments: list, position: at, pattern: undefined }),
  };
  return template;
}
