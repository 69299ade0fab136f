/** Types and names as C++ spells them, for diagnostics and for naming kernels. */
import { asUnsigned, type IntegerKind } from "../../support/arithmetic.ts";
import { CONSTRUCTOR, CONVERSION, DESTRUCTOR } from "../syntax/syntax.ts";
import { sameType } from "./compare.ts";
import type { Context, Instance, Routine, TemplateArgument, TypeEntity } from "./entities.ts";
import type { Expression, ExpressionOf } from "./tree.ts";
import {
  CONST,
  internalArguments,
  isBool,
  type PointerType,
  recordOf,
  type ReferenceType,
  representation,
  spaceOf,
  type Type,
  VOLATILE,
} from "./types.ts";

/** `inner` is the declarator so far, which C writes in the middle of its type. */
export function spell(type: Type, inner = ""): string {
  const space = spaceOf(type);
  const qualifiers = [
    type.qualifiers & CONST && "const",
    type.qualifiers & VOLATILE && "volatile",
    space !== "generic" && `__${space === "shared" ? "local" : space}`,
  ];
  const words = (...parts: (string | 0 | false)[]): string => parts.filter(Boolean).join(" ");
  switch (type.kind) {
    case "pointer":
    case "reference": {
      const declarator = sigilOf(type) + words(...qualifiers, inner);
      const needsParentheses = type.target.kind === "array" || type.target.kind === "function";
      return spell(type.target, needsParentheses ? `(${declarator})` : declarator);
    }
    case "array": {
      const length = typeof type.length === "object" ? spellArgument(type.length) : type.length;
      return spell(type.element, `${inner}[${length ?? ""}]`);
    }
    case "function": {
      const parameters = type.parameters.map((each) => spell(each));
      if (type.isVariadic) parameters.push("...");
      const { qualifiers: own = 0, reference = "" } = type.object ?? {};
      const suffix = [own & CONST && "const", own & VOLATILE && "volatile", reference, !!type.isNoexcept && "noexcept"];
      return spell(type.result, words(`${inner}(${parameters.join(", ")})`, ...suffix));
    }
    case "expansion":
      return `${spell(type.pattern, inner)}...`;
    default:
      return words(...qualifiers, baseName(type), inner).replace(" [", "[");
  }
}

function sigilOf(type: PointerType | ReferenceType): string {
  if (type.kind === "pointer") return "*";
  return type.isRvalue ? "&&" : "&";
}

function baseName(type: Type): string {
  const [sign] = internalArguments(type, "Integer128") ?? [];
  if (sign) return `${spellArgument(sign) === "true" ? "" : "unsigned "}__int128`;
  const pointer = internalArguments(type, "MemberPointer");
  if (pointer) return `${pointer.map(spellArgument).join(" ")}::*`;
  switch (type.kind) {
    case "arithmetic":
      return type.name;
    case "record":
      return qualifiedName(type.record);
    case "enum":
      return qualifiedName(type.enumeration);
    case "parameter":
      return type.parameter.name;
    case "specialization":
      return `${type.template.name}${spellArguments(type.arguments)}`;
    case "opaque":
      return type.owner ? `${spell(type.owner)}::${type.name}` : type.name;
    default:
      return type.kind === "nullptr" ? "std::nullptr_t" : "void";
  }
}

interface Named {
  name: string;
  parent: Context | undefined;
  instance?: Instance;
}

export function qualifiedName({ name, parent, instance }: Named): string {
  const outer = parent && parent.kind !== "routine" && (parent.name || parent.parent) ? qualifiedName(parent) : "";
  const own = name === CONSTRUCTOR || name === DESTRUCTOR ? specialName(name, parent!) : name;
  const isUnnamedNamespace = parent?.kind === "namespace" && !parent.name;
  const prefix = isUnnamedNamespace ? outer.replace(/\(unnamed\)$/, "") : outer && `${outer}::`;
  return `${prefix}${own || "(unnamed)"}${instance ? spellArguments(instance.arguments) : ""}`;
}

function specialName(name: string, record: Context): string {
  return name === DESTRUCTOR ? `~${record.name}` : record.name;
}

/** A type that holds another twice, again and again, has a name of exponential length. */
const MAX_SPELLING = 10_000;
const spellings = new WeakMap<TemplateArgument[], string>();

export function spellArguments(list: TemplateArgument[]): string {
  let spelling = spellings.get(list);
  if (spelling === undefined) {
    const whole = list.map(spellArgument).filter(Boolean).join(", ");
    spelling = whole.length > MAX_SPELLING ? `<${whole.slice(0, MAX_SPELLING)}…>` : `<${whole}>`;
    spellings.set(list, spelling);
  }
  return spelling;
}

function spellArgument(argument: TemplateArgument): string {
  switch (argument.kind) {
    case "type":
      return spell(argument.type);
    case "value":
      return spellValue(argument.value);
    case "dependentValue":
      return argument.parameter?.name ?? "(expression)";
    case "template":
      return qualifiedName(argument);
    case "pack":
      return spellArguments(argument.elements).slice(1, -1);
    case "expansion":
      return `${spellArgument(argument.pattern)}...`;
  }
}

/** What a pointer to a member, as a template argument, names. */
export function pointedMember({ type, parts: [{ value }] }: ExpressionOf<"aggregate">): Routine | Named {
  if (value.kind === "address" && value.operand.kind === "routine") return value.operand.routine;
  const [target, owner] = internalArguments(type, "MemberPointer")!.map((argument) => (argument as TypeEntity).type);
  const parent = recordOf(owner)!;
  const field = parent.fields.find(
    (each) => value.kind === "constant" && each.offset === Number(value.value) && sameType(each.type, target),
  );
  return { name: field?.name ?? "", parent };
}

function spellValue(value: Expression): string {
  if (value.kind === "routine") return qualifiedName(value.routine);
  if (value.kind === "aggregate") return `&${qualifiedName(pointedMember(value))}`;
  if (value.kind === "variable") return `&${qualifiedName(value.variable)}`;
  if (value.kind !== "constant") return "operand" in value ? spellValue(value.operand) : "";
  if (isBool(value.type)) return String(value.value === 1);
  const { scalar, isSigned } = representation(value.type);
  const number = String(isSigned ? value.value : asUnsigned(scalar as IntegerKind, value.value));
  return value.type.kind === "enum" ? `(${spell(value.type)})${number}` : number;
}

export function spellSignature(routine: Routine): string {
  const name = routine.name === CONVERSION ? `operator ${spell(routine.type.result)}` : qualifiedName(routine);
  return `${name}(${routine.type.parameters.map((parameter) => spell(parameter)).join(", ")})`;
}
