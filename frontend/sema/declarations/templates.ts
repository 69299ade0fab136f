/**
 * Declaring templates. A template is its syntax and the scope that it was written in. To instantiate it is to declare
 * that syntax again, in a scope where the parameters name the arguments.
 */
import { attempt, ifValid, SourceError } from "../../../support/diagnostics.ts";
import { argumentKey, isDependentArgument, sameType } from "../../ast/compare.ts";
import { createRecord } from "../../ast/create.ts";
import { isDefined, withLayout, withMembers } from "../../ast/demand.ts";
import type {
  Entity,
  Instance,
  Pattern,
  Routine,
  Template,
  TemplateHead,
  TemplateParameter,
} from "../../ast/entities.ts";
import { spellSignature } from "../../ast/spelling.ts";
import { recordOf, unqualified } from "../../ast/types.ts";
import * as S from "../../syntax/syntax.ts";
import { earlierDeclarations, introduce, lookUpMember } from "../names/lookup.ts";
import { findName, resolveQualifier, templateOf } from "../names/resolve.ts";
import { bind, fail, followsNvcc, innerScope, Redefinition, type Scope } from "../scope.ts";
import {
  bindParameters,
  checkTemplateArguments,
  completeArguments,
  distribute,
  instantiating,
} from "../templates/arguments.ts";
import { createTemplate, placeholder, withPlaceholders } from "../templates/create.ts";
import { specializeForType } from "../templates/deduction.ts";
import { chooseSpecialization, mostSpecialized } from "../templates/ordering.ts";
import { isHostFunction } from "../top-level.ts";
import { aliasedType, applyDeclarator, nameOf, resolveType, specifiedType } from "./declarators.ts";
import { findDefinitions, homeOf } from "./definitions.ts";
import {
  addFriend,
  addGuide,
  declaresFunction,
  isGuide,
  makeRoutine,
  mergeDeclaration,
  sameSignature,
} from "./functions.ts";
import { isAlignment, modifiersOf } from "./modifiers.ts";
import { defineRecord } from "./records.ts";
import { defineVariable, makeVariable } from "./variables.ts";

/** A head, the scope in which its parameters are placeholders, and what it stands before. */
interface Templated {
  head: TemplateHead;
  scope: Scope;
  declaration: S.Declaration;
}

function readHead({ tail: first }: S.DeclarationOf<"template">, outer: Scope): Templated {
  const head: TemplateHead = { parameters: [], outer };
  const scope = innerScope(outer, "template");
  scope.head = head;
  let tail = first;
  while (tail.kind === "parameter") {
    const syntax = tail.parameter;
    const index = head.parameters.length;
    const parameter: TemplateParameter = {
      name: syntax.name ?? `#${index}`,
      index,
      isPack: syntax.isPack,
      syntax,
      head,
    };
    if (scope.names.has(parameter.name))
      fail(syntax.position, `redefinition of template parameter '${parameter.name}'`);
    head.parameters.push(parameter);
    bind(scope, parameter.name, placeholder(parameter, scope));
    const { rest } = tail;
    const isLast = rest.stream.textAt(rest.start) === ">";
    tail = rest.parsed ?? scope.sema.parse(rest, { ...scope, isHost: isLast && isHostFunction(rest, scope) });
  }
  return { head, scope, declaration: tail.declaration };
}

export function declareTemplate(syntax: S.DeclarationOf<"template">, outer: Scope): void {
  const templated = readHead(syntax, outer);
  const { head, declaration } = templated;
  if (declareOutOfLine(templated)) return;
  if (declaration.kind === "template" && head.parameters.length === 0) return declareTemplate(declaration, outer);
  if (declaration.kind === "alias") {
    const { name, position } = declaration;
    // nvcc keeps the alignment of an alias template, and clang drops it.
    const isKept = (attribute: S.Attribute): boolean => followsNvcc(outer) || !isAlignment(attribute);
    const alias = { ...declaration, attributes: declaration.attributes.filter(isKept) };
    const instantiate = (instance: Instance): Entity => ({
      kind: "type",
      type: aliasedType(alias, bindParameters(head, instance.arguments)),
    });
    return introduce(outer, name, createTemplate("alias", name, position, head, outer, instantiate));
  }
  if (declaration.kind !== "simple") return fail(declaration.position, "this cannot be a template");

  const { specifiers, declarators } = declaration;
  if (declarators && declaresFunction(declarators.declarator)) {
    if (head.parameters.length > 0) return declareFunctionTemplate(templated, specifiers, declarators);
    const declared = makeRoutine(specifiers, declarators, outer);
    const routine = findSpecialization(declared, declarators.declarator.name!, outer);
    routine.define = undefined;
    mergeDeclaration(routine, declared);
    if (routine.side === "kernel" && isDefined(routine)) outer.sema.roots.push(routine);
  } else if (!specifiers.keywords.includes("friend")) {
    declareTypeOrVariable(templated, declaration);
  }
}

function declaredName({ specifiers: { type }, declarators }: S.SimpleDeclaration): S.Name | undefined {
  if (declarators) return declarators.declarator.name;
  return type?.kind === "record" ? type.name : undefined;
}

/** Puts `template <class T> void A<T>::f() {}` aside, until some `A<int>` needs its `f`. */
function declareOutOfLine(templated: Templated): boolean {
  let innermost = templated;
  while (innermost.declaration.kind === "template") innermost = readHead(innermost.declaration, innermost.scope);
  const { declaration } = innermost;
  const name =
    declaration.kind === "simple" && !declaration.specifiers.keywords.includes("friend")
      ? declaredName(declaration)
      : undefined;
  const qualifiers: S.Name[] = [];
  for (let qualifier = name?.qualifier; qualifier; qualifier = qualifier.qualifier) qualifiers.unshift(qualifier);
  for (const qualifier of qualifiers) {
    const owner = resolveQualifier(qualifier, innermost.scope);
    if (owner.kind !== "specialization") continue;
    const key = name!.text === name!.qualifier!.text ? S.CONSTRUCTOR : name!.text;
    templated.head.isOfClass = true;
    const pattern: Pattern = {
      head: templated.head,
      arguments: owner.arguments,
      written: qualifier.templateArguments!,
      declaration: templated.declaration,
    };
    owner.template.outOfLine.set(key, [...(owner.template.outOfLine.get(key) ?? []), pattern]);
    return true;
  }
  return false;
}

function declareTypeOrVariable({ head, scope, declaration }: Templated, simple: S.SimpleDeclaration): void {
  const { outer } = head;
  const name = declaredName(simple) ?? fail(declaration.position, "a template must have a name");
  const of = simple.declarators ? "variable" : "record";
  if (name.templateArguments) {
    const template =
      templateOf(findName(name, scope)[0], name.text) ?? fail(name.position, `'${name.text}' is not a template`);
    const given = distribute(template, checkTemplateArguments(name.templateArguments, scope), name.position);
    const list = completeArguments(template.parameters, given, name.text, name.position);
    template.specializations.push({ head, arguments: list, written: name.templateArguments, declaration });
    return;
  }
  // `template <> int A<char>::x = 1;` defines an ordinary member.
  if (head.parameters.length === 0) return outer.sema.declare(declaration, outer);

  const home = homeOf(name, outer);
  let template = earlierDeclarations(home, name.text).find(
    (entity): entity is Template => entity.kind === "template" && entity.of === of,
  );
  if (template) {
    mergeParameters(template, head);
  } else {
    const instantiate = of === "record" ? instantiateRecord : instantiateVariable;
    template = createTemplate(of, name.text, name.position, head, home, instantiate);
    introduce(home, name.text, template);
  }
  if (simple.declarators || (simple.specifiers.type as S.RecordSpecifier).body) {
    // `template <> template <class U> struct A<int>::B` takes the place of the member that `A` defines.
    if (name.qualifier && !outer.isInTemplate && template.head.outer.isInTemplate) template.specializations.length = 0;
    else if (template.declaration) throw new Redefinition(name.position, name.text);
    Object.assign(template, { head, declaration });
  } else if ((simple.specifiers.type as S.RecordSpecifier).attributes.some(isAlignment)) {
    declaredAligned.add(template);
  }
}

/** The class templates that ask for an alignment in a declaration that is no definition. */
const declaredAligned = new WeakSet<Template>();

function mergeParameters(template: Template, { parameters }: TemplateHead): void {
  if (parameters.length !== template.parameters.length)
    fail(template.position, `'${template.name}' is redeclared with other template parameters`);
  template.parameters = parameters.map((parameter, index) =>
    parameter.syntax?.defaultValue ? parameter : template.parameters[index],
  );
}

/** The syntax that defines an instance of a class or variable template, and the scope to read it in. */
function chooseDefinition(instance: Instance): { declaration: S.SimpleDeclaration; scope: Scope } | undefined {
  const { template, arguments: list, position } = instance;
  findDefinitions(template.head.outer.sema, template);
  const special = chooseSpecialization(template, list, position);
  instance.pattern = special?.pattern.arguments;
  const { head, declaration } = special?.pattern ?? template;
  if (declaration?.kind !== "simple") return undefined;
  return { declaration, scope: homeOf(declaredName(declaration), bindParameters(head, special?.own ?? list)) };
}

function instantiateRecord(instance: Instance): Entity {
  const { template, arguments: list, position } = instance;
  const record = createRecord(template.name, template.position, template.parent);
  record.instance = instance;
  const define = (): void => {
    const definition = chooseDefinition(instance);
    const syntax = definition?.declaration.specifiers.type as S.RecordSpecifier | undefined;
    if (syntax && declaredAligned.has(template) && !instance.pattern && !syntax.attributes.some(isAlignment))
      fail(syntax.position, `'${template.name}' is declared with an alignment, so its definition must have it too`);
    if (syntax?.body) defineRecord(record, syntax, definition!.scope);
    withLayout(record);
  };
  record.define = () => {
    const result = attempt(() => instantiating(template, list, position, define));
    if (result instanceof SourceError) record.error = result;
  };
  return { kind: "type", type: record.type };
}

function instantiateVariable(instance: Instance): Entity {
  const { declaration, scope } = chooseDefinition(instance)!;
  const { specifiers } = declaration;
  const { declarator, tail } = declaration.declarators!;
  const { type } = applyDeclarator(specifiedType(specifiers, scope), specifiers, declarator, scope);
  const variable = makeVariable(
    instance.template.name,
    type,
    modifiersOf(specifiers, declarator),
    declarator.position,
    scope,
  );
  variable.instance = instance;
  defineVariable(variable, tail && scope.sema.parse(tail, scope).initializer, scope);
  return variable;
}

function declareFunctionTemplate(
  { head, scope, declaration }: Templated,
  specifiers: S.Specifiers,
  declarators: S.Declarators,
): void {
  const { outer } = head;
  const written = nameOf(declarators.declarator);
  const befriending = specifiers.keywords.includes("friend") && outer.context.kind === "record" && outer.context;
  if (befriending && !declarators.body) return addFriend(befriending, written.text);
  if (written.templateArguments) fail(written.position, "a function template cannot be partially specialized");
  const signature = makeRoutine(specifiers, declarators, scope);
  const { name, position } = signature;
  const home = homeOf(written, outer);
  const isSame = (other: Entity): other is Template =>
    other.kind === "template" &&
    other.signature !== undefined &&
    other.parent === signature.parent &&
    sameSignature(other.signature, signature) &&
    sameHead(other.head, head) &&
    sameType(other.signature.type.result, signature.type.result) &&
    !(other.declaration && declarators.body);

  let template = earlierDeclarations(home, name).find(isSame);
  if (template) {
    mergeParameters(template, head);
  } else {
    if (written.qualifier)
      fail(position, `out-of-line definition of '${spellSignature(signature)}' does not match any declaration`);
    template = createTemplate("function", name, position, head, home, (instance) =>
      instantiateFunction(instance, makeRoutine(specifiers, declarators, bindParameters(head, instance.arguments))),
    );
    Object.assign(template, { signature, parent: signature.parent });
    if (isGuide(specifiers, signature)) addGuide(template, outer);
    else if (befriending) addFriend(befriending, name, template);
    else introduce(home, name, template);
    if (signature.side === "kernel") outer.sema.kernelTemplates.push(template);
  }
  if (declarators.body) Object.assign(template, { head, declaration });
}

function sameHead(a: TemplateHead, b: TemplateHead): boolean {
  return headKey(a) === headKey(b);
}

/** Overloads often differ only in the `enable_if` that is the type of a value parameter. */
function headKey(head: TemplateHead): string {
  const scope = withPlaceholders(head);
  return head.parameters
    .map(({ syntax, isPack }) => {
      const type = syntax?.valueType && ifValid(() => resolveType(syntax.valueType!, scope));
      return `${type ? argumentKey({ kind: "type", type: unqualified(type) }) : syntax?.kind}${isPack ? "..." : ""}`;
    })
    .join();
}

/** `routine` comes from the template's first declaration. Its body may come from a later one. */
function instantiateFunction(instance: Instance, routine: Routine): Routine {
  const { template } = instance;
  routine.instance = instance;
  routine.findDefinition = () => {
    findDefinitions(routine.scope.sema, template);
    const { declaration, head } = template;
    if (isDefined(routine) || declaration?.kind !== "simple") return;
    mergeDeclaration(
      routine,
      makeRoutine(declaration.specifiers, declaration.declarators!, bindParameters(head, instance.arguments)),
    );
  };
  return routine;
}

/** The function that an explicit specialisation or instantiation names. */
function findSpecialization(declared: Routine, name: S.Name, scope: Scope): Routine {
  const { parent, type, position } = declared;
  const explicit = name.templateArguments ? checkTemplateArguments(name.templateArguments, scope) : [];
  const candidates = parent.kind === "record" ? lookUpMember(parent, declared.name) : findName(name, scope);
  const matches = candidates
    .flatMap((each) => {
      if (each.kind === "template")
        return specializeForType(each, explicit, type.parameters, type.result, position) ?? [];
      return each.kind === "routine" && parent.kind === "record" ? each : [];
    })
    .filter((routine) => sameSignature(routine, declared) && !routine.instance?.arguments.some(isDependentArgument));
  return mostSpecialized(matches) ?? fail(position, `no function template matches '${spellSignature(declared)}'`);
}

/** `template __global__ void k<float>(float*);`. Nothing but a kernel is emitted for being asked for. */
export function declareInstantiation(
  { isExtern, declaration: { specifiers, declarators } }: S.DeclarationOf<"instantiation">,
  scope: Scope,
): void {
  if (isExtern) return;
  for (const routine of instantiatedRoutines(specifiers, declarators, scope)) {
    if (routine.side === "kernel") scope.sema.roots.push(routine);
    else if (routine.side === "host") scope.sema.hostRoutines.push({ routine, body: undefined });
  }
}

function instantiatedRoutines(
  specifiers: S.Specifiers,
  declarators: S.Declarators | undefined,
  scope: Scope,
): Routine[] {
  if (declarators) {
    const { declarator } = declarators;
    return declaresFunction(declarator)
      ? [findSpecialization(makeRoutine(specifiers, declarators, scope), declarator.name!, scope)]
      : [];
  }
  const record = recordOf(specifiedType(specifiers, scope));
  return record ? [...withMembers(record).members.values()].flat().filter((member) => member.kind === "routine") : [];
}
