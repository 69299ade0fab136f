/** New entities, with everything that their declarations fill in later left at its default. */
import type { Position } from "../../support/source.ts";
import type { Scope } from "../sema/scope.ts";
import {
  type Body,
  type Context,
  type Field,
  LIBRARY_ORDER,
  type Record,
  type Routine,
  type Variable,
} from "./entities.ts";
import type { FunctionType, RecordType, Type } from "./types.ts";

export function createVariable(name: string, type: Type, position: Position, parent: Context): Variable {
  return {
    kind: "variable",
    name,
    position,
    parent,
    type,
    storage: "local",
    isAutomatic: true,
    align: undefined,
    isConstexpr: false,
    isExtern: false,
    hasInitializer: false,
    isRestrict: false,
    isGridConstant: false,

    intrinsic: undefined,
    instance: undefined,
    define: undefined,
    value: undefined,
    error: undefined,
    cleanup: undefined,
  };
}

export function createField(name: string, type: Type, position: Position, owner: Record, isMutable = false): Field {
  return {
    kind: "field",
    name,
    position,
    type,
    owner,
    isMutable,
    placement: undefined,
    offset: 0,
    bits: undefined,
    defaultValue: undefined,
  };
}

export function createRecord(name: string, position: Position, parent: Context): Record {
  const type = { kind: "record", qualifiers: 0, record: undefined as Record | undefined };
  return (type.record = {
    kind: "record",
    name,
    position,
    parent,
    type: type as RecordType,
    isUnion: false,
    isFinal: false,
    instance: undefined,
    state: "declared",
    define: undefined,
    error: undefined,
    members: new Map(),
    restricted: undefined,
    friends: new Map(),
    bases: [],
    dependentBases: [],
    fields: [],
    anonymousField: undefined,
    size: 0,
    align: 1,
    dataSize: 0,
    traits: {
      isAggregate: true,
      isPod: true,
      isStandardLayout: true,
      isPacked: false,
      isEmpty: true,
      isVector: false,
      isTriviallyCopyable: true,
      hasNominalCopy: false,
      allowsNoValue: true,
      trivialDefault: true,
      trivialCopy: true,
      trivialAssignment: true,
      trivialDestructor: true,
    },
  });
}

export function createRoutine(
  name: string,
  type: FunctionType,
  position: Position,
  parent: Context,
  scope: Scope,
): Routine {
  return {
    kind: "routine",
    name,
    position,
    parent,
    type,
    side: "both",
    object: undefined,
    isLibrary: scope.horizon === LIBRARY_ORDER,
    isConstexpr: false,
    isExplicit: false,
    isExternC: false,
    isInternal: false,
    inline: "default",
    special: undefined,
    unavailable: undefined,
    intrinsic: undefined,
    launchBounds: undefined,
    isNoexcept: undefined,
    instance: undefined,
    parameters: [],
    scope,
    defaults: [],
    findDefinition: undefined,
    define: undefined,
    body: undefined,
    expand: undefined,
  };
}

export function createBody(self: Variable | undefined): Body {
  return {
    self,
    result: undefined,
    statements: [],
    uses: [],
    callsThroughPointer: false,
    ownObjects: new Map(),
    errors: [],
    isComplete: false,
  };
}
