/** The parts of the language that are written in the library, in its namespace `__hiplet`. */
import type { Position } from "../../../support/source.ts";
import { constant } from "../../ast/build.ts";
import type { Entity, Namespace, Template, TemplateArgument, TypeEntity } from "../../ast/entities.ts";
import { BOOL, type Type } from "../../ast/types.ts";
import { namespaceScope, type Scope } from "../scope.ts";
import { applyTemplate } from "../templates/arguments.ts";
import { lookUp, lookUpQualified } from "./lookup.ts";

export function internalEntities({ sema }: Scope, name: string): Entity[] {
  const [internal] = lookUpQualified(sema.global, "__hiplet", -1);
  return lookUp(namespaceScope(sema, internal as Namespace, -1), name);
}

function internalClass(name: string, list: TemplateArgument[], position: Position, scope: Scope): Type {
  return (applyTemplate(internalEntities(scope, name)[0] as Template, list, position) as TypeEntity).type;
}

export function int128Type(isSigned: boolean, position: Position, scope: Scope): Type {
  return internalClass(
    "Integer128",
    [{ kind: "value", value: constant(BOOL, Number(isSigned), position) }],
    position,
    scope,
  );
}

export function memberPointerType(target: Type, owner: Type, position: Position, scope: Scope): Type {
  return internalClass(
    "MemberPointer",
    [target, owner].map((type) => ({ kind: "type", type })),
    position,
    scope,
  );
}
