/** Enumerations. */
import { constant } from "../../ast/build.ts";
import type { Enumeration } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import {
  ARITHMETIC_TYPES,
  type ArithmeticType,
  INT,
  isIntegral,
  LONG,
  representation,
  SIZE,
  type Type,
  unqualified,
  UNSIGNED,
} from "../../ast/types.ts";
import { exactValue, fits } from "../../ast/undefined-results.ts";
import type * as S from "../../syntax/syntax.ts";
import { checkInteger } from "../expressions/expressions.ts";
import { promotedType } from "../initialization/values.ts";
import { earlierDeclarations, introduce, refuseRedefinition } from "../names/lookup.ts";
import { resolveTypeName } from "../names/resolve.ts";
import { addEntity, fail, innerScope, Redefinition, type Scope } from "../scope.ts";
import { specifiedType } from "./declarators.ts";
import { homeOf } from "./definitions.ts";
import { findAttribute, requestedAlignment } from "./modifiers.ts";

export function declareEnum(syntax: S.EnumSpecifier, outer: Scope, standsAlone: boolean): Type {
  const { name, isScoped, body, position } = syntax;
  if (name && !body && !standsAlone) return resolveTypeName(name, outer, "types");
  const scope = homeOf(name, outer);
  const written = syntax.underlying && unqualified(specifiedType(syntax.underlying, scope));
  if (written && (written.kind !== "arithmetic" || !isIntegral(written)))
    return fail(syntax.underlying!.position, `non-integral type '${spell(written)}' is an invalid underlying type`);

  const earlier =
    name && earlierDeclarations(scope, name.text).find((entity) => entity.kind === "type" && entity.isTag);
  const underlying = written ?? INT;
  const enumeration: Enumeration =
    earlier?.kind === "type" && earlier.type.kind === "enum"
      ? earlier.type.enumeration
      : {
          name: name?.text ?? "",
          position,
          parent: scope.context,
          isScoped,
          isFixed: isScoped || written !== undefined,
          underlying,
          promoted: promotedType(underlying) as ArithmeticType,
          members: new Map(),
        };
  if (body && enumeration.members.size > 0) throw new Redefinition(position, enumeration.name);
  if (requestedAlignment(syntax.attributes, scope)) fail(position, "an alignment on an enumeration is not supported");
  const type: Type = { kind: "enum", qualifiers: 0, enumeration };
  if (name && !earlier) introduce(scope, name.text, { kind: "type", type, isTag: true });
  const isPacked = findAttribute(syntax.attributes, "packed") !== undefined;
  if (body?.enumerators)
    defineEnumerators(enumeration, type, scope.sema.parse(body.enumerators, scope), isPacked, scope);
  return type;
}

const PACKED_TYPES = ["unsigned char", "signed char", "unsigned short", "short"].map((name) =>
  ARITHMETIC_TYPES.get(name)!,
);

function defineEnumerators(
  enumeration: Enumeration,
  type: Type,
  enumerators: S.Enumerator[],
  isPacked: boolean,
  outer: Scope,
): void {
  const scope = innerScope(outer);
  scope.names = enumeration.members;
  const narrowest = (values: bigint[], types: ArithmeticType[]): ArithmeticType =>
    types.find((each) => values.every((value) => fits(each, value))) ?? LONG;
  const values: bigint[] = [];
  // Until the closing brace, an enumerator has the type of its value, or of the one before it.
  let ownType = INT;
  const entities = enumerators.map(({ name, position, value: syntax }) => {
    const given = syntax && checkInteger(syntax, scope);
    const value = given ? exactValue(given.type, given.value) : (values.at(-1) ?? -1n) + 1n;
    if (enumeration.isFixed && !fits(enumeration.underlying, value))
      fail(
        syntax?.position ?? position,
        `enumerator value ${value} is not representable in '${spell(enumeration.underlying)}'`,
      );
    values.push(value);
    ownType = given ? representation(given.type) : narrowest([value], [ownType, INT, UNSIGNED, LONG]);
    const early = enumeration.isFixed ? enumeration.underlying : ownType;
    const entity: { kind: "value"; value: Expression } = { kind: "value", value: constant(early, value, position) };
    refuseRedefinition(enumeration.isScoped ? scope : outer, name, position);
    addEntity(enumeration.members, name, entity);
    if (!enumeration.isScoped) introduce(outer, name, entity);
    return entity;
  });
  if (!enumeration.isFixed) {
    enumeration.underlying = narrowest(values, [...(isPacked ? PACKED_TYPES : []), UNSIGNED, INT, SIZE]);
    enumeration.promoted = narrowest(values, [INT, UNSIGNED, LONG, SIZE]);
  }
  entities.forEach((entity, index) => (entity.value = constant(type, values[index], entity.value.position)));
}
