/** The parts of the language that are written in the library, in its namespace `__hiplet`. */
import type { Position } from "../../../support/source.ts";
import { constant } from "../../ast/build.ts";
import {
  type Entity,
  LIBRARY_ORDER,
  type Namespace,
  type Template,
  type TemplateArgument,
  type TypeEntity,
} from "../../ast/entities.ts";
import { BOOL, type Type } from "../../ast/types.ts";
import { namespaceScope, type Scope } from "../scope.ts";
import { applyTemplate } from "../templates/arguments.ts";
import { lookUp, lookUpQualified } from "./lookup.ts";

export function internalEntities({ sema }: Scope, name: string): Entity[] {
  const [internal] = lookUpQualified(sema.global, "__hiplet", LIBRARY_ORDER);
  return lookUp(namespaceScope(sema, internal as Namespace, LIBRARY_ORDER), name);
}

function internalClass(name: string, list: TemplateArgument[], position: Position, scope: Scope): Type {
  return (applyTemplate(internalEntities(scope, name)[0] as Template, list, position) as TypeEntity).type;
}

export function int128Type(isSigned: boolean, position: Position, scope: Scope): Type {
  const sign: TemplateArgument = { kind: "value", value: constant(BOOL, Number(isSigned), position) };
  return internalClass("Integer128", [sign], position, scope);
}

export function memberPointerType(target: Type, owner: Type, position: Position, scope: Scope): Type {
  const list = [target, owner].map((type): TemplateArgument => ({ kind: "type", type }));
  return internalClass("MemberPointer", list, position, scope);
}
