/** Symbols by the Itanium C++ ABI, so that host code built by nvcc or hipcc finds the kernels that it launches. */
import { ifValid } from "../support/diagnostics.ts";
import { constant, load } from "../frontend/ast/build.ts";
import { argumentKey } from "../frontend/ast/compare.ts";
import { withMembers } from "../frontend/ast/demand.ts";
import type {
  Context,
  DependentValue,
  Instance,
  Record,
  Routine,
  TemplateArgument,
  TypeEntity,
  Variable,
} from "../frontend/ast/entities.ts";
import { pointedMember, qualifiedName } from "../frontend/ast/spelling.ts";
import type { Expression } from "../frontend/ast/tree.ts";
import {
  CONST,
  type FunctionType,
  internalArguments,
  isIntegral,
  representation,
  type Type,
  unqualified,
  VOLATILE,
} from "../frontend/ast/types.ts";
import { evaluateScalar } from "../frontend/constants/evaluate.ts";
import { isExpression, type Operand } from "../frontend/sema/expressions/operand.ts";
import { lookUp } from "../frontend/sema/names/lookup.ts";
import type { Scope } from "../frontend/sema/scope.ts";
import type * as S from "../frontend/syntax/syntax.ts";
import { CONSTRUCTOR, DESTRUCTOR } from "../frontend/syntax/syntax.ts";
import { asUnsigned, type IntegerKind, type Scalar } from "../support/arithmetic.ts";
import { NO_POSITION, type Position } from "../support/source.ts";
import type { Target } from "../support/target.ts";
import { vendorName, versionOf } from "./library-names.ts";

interface Named {
  name: string;
  parent: Context | undefined;
  instance?: Instance;
  isInternal?: boolean;
  position?: Position;
}

const OPERATORS: Partial<globalThis.Record<string, string>> = {
  "+": "pl",
  "-": "mi",
  "*": "ml",
  "/": "dv",
  "%": "rm",
  "&": "an",
  "|": "or",
  "^": "eo",
  "<<": "ls",
  ">>": "rs",
  "==": "eq",
  "!=": "ne",
  "<": "lt",
  ">": "gt",
  "<=": "le",
  ">=": "ge",
  "&&": "aa",
  "||": "oo",
  "=": "aS",
  "()": "cl",
  "[]": "ix",
};

const REFERENCES = { "&": "R", "&&": "O" };

export interface Mangled {
  symbol: string;
  /** False if the signature holds an expression that other compilers spell in their own ways. */
  isExact: boolean;
}

export function mangleRoutine(routine: Routine, target: Target): Mangled {
  if (routine.isExternC) return { symbol: routine.name, isExact: true };
  const mangler = new Mangler(target);
  return { symbol: `_Z${mangler.encoding(routine)}`, isExact: mangler.isExact };
}

export function mangleVariable(variable: Variable, target: Target): string {
  const isPlain = variable.parent.kind === "namespace" && !variable.parent.parent && !variable.instance;
  return isPlain ? variable.name : `_Z${new Mangler(target).name(variable)}`;
}

const sourceName = (name: string): string => `${new TextEncoder().encode(name).length}${name}`;
const isGlobal = (context: Context | undefined): boolean => context?.kind === "namespace" && !context.parent;
const isBuiltIn = (entity: Named): boolean => (entity.instance?.template ?? entity).position === NO_POSITION;
const isStd = (context: Context | undefined): boolean =>
  context?.kind === "namespace" && context.name === "std" && isGlobal(context.parent);

/** One symbol's worth of state: each component that has been spelled once is referred to by number after that. */
class Mangler {
  isExact = true;
  private readonly target: Target;
  private readonly seen: unknown[] = [];

  constructor(target: Target) {
    this.target = target;
  }

  encoding(routine: Routine): string {
    const name = this.name(routine, routine.object ? qualifierCodes(routine.object.qualifiers) : "");
    const { type } = routine.instance?.template.signature ?? routine;
    const hasResult = routine.instance && routine.name !== CONSTRUCTOR;
    return `${name}${hasResult ? this.type(type.result) : ""}${this.parameters(type)}`;
  }

  name(entity: Named, qualifiers = ""): string {
    const { parent } = entity;
    if (parent?.kind === "routine")
      return `Z${parent.isExternC ? sourceName(parent.name) : this.encoding(parent)}E${this.unqualified(entity)}`;
    const path = this.path(entity);
    return isGlobal(parent) || isStd(parent) ? path : `N${qualifiers}${path}E`;
  }

  /** The entity's own name after those of all that holds it, with its template arguments. */
  private path(entity: Named): string {
    const spell = (): string =>
      isBuiltIn(entity) ? this.builtIn(entity) : this.prefix(entity.parent) + this.unqualified(entity);
    return entity.instance
      ? this.shared(entity.instance.template, spell) + this.arguments(entity.instance.arguments)
      : spell();
  }

  private builtIn({ name, parent }: Named): string {
    const version = parent?.kind === "namespace" && versionOf(qualifiedName(parent), this.target);
    const prefix = version
      ? this.shared(`inline ${qualifiedName(parent)}`, () => this.prefix(parent) + sourceName(version))
      : this.prefix(parent);
    return prefix + this.unqualified({ name: vendorName(name, this.target), parent });
  }

  private prefix(context: Context | undefined): string {
    if (!context || isGlobal(context)) return "";
    if (isStd(context)) return "St";
    return this.shared(context, () => this.path(context));
  }

  private unqualified({ name, parent, isInternal }: Named): string {
    // Of the two compilers, only clang marks what is static.
    if (isInternal && this.target.family === "amdgcn") return `L${sourceName(name)}`;
    if (name === CONSTRUCTOR) return "C1";
    if (name === DESTRUCTOR) return "D1";
    if (/^operator\b/.test(name)) return OPERATORS[name.slice("operator".length)] ?? sourceName("operator");
    if (name) return sourceName(name);
    return parent?.kind === "namespace" ? sourceName("_GLOBAL__N_1") : "Ut_";
  }

  /** Spells a component the first time, and refers to it from then on. */
  private shared(key: unknown, spell: () => string): string {
    const index = this.seen.indexOf(key);
    if (index >= 0) return `S${index > 0 ? (index - 1).toString(36).toUpperCase() : ""}_`;
    const spelled = spell();
    this.seen.push(key);
    return spelled;
  }

  private parameters({ parameters, isVariadic }: FunctionType): string {
    return parameters.map((parameter) => this.type(parameter)).join("") + (isVariadic ? "z" : "") || "v";
  }

  private type(type: Type): string {
    const key = (): string => argumentKey({ kind: "type", type });
    const qualifiers = type.kind === "array" ? "" : qualifierCodes(type.qualifiers);
    if (qualifiers) return this.shared(key(), () => qualifiers + this.type(unqualified(type)));
    const [sign] = internalArguments(type, "Integer128") ?? [];
    if (sign) {
      const isSigned = sign.kind === "value" && sign.value.kind === "constant" && sign.value.value;
      return isSigned ? "n" : "o";
    }
    const pointer = internalArguments(type, "MemberPointer");
    if (pointer) return this.shared(key(), () => this.memberPointer(pointer as TypeEntity[]));
    switch (type.kind) {
      case "void":
        return "v";
      case "nullptr":
        return "Dn";
      case "arithmetic":
        return type.mangled;
      case "record":
        return this.shared(type.record, () => this.vector(type.record) ?? this.name(type.record));
      case "enum":
        return this.shared(type.enumeration, () => this.name(type.enumeration));
      default:
        return this.shared(key(), () => this.compound(type));
    }
  }

  private compound(type: Type): string {
    switch (type.kind) {
      case "pointer":
        return `P${this.type(type.target)}`;
      case "reference":
        return `${type.isRvalue ? "O" : "R"}${this.type(type.target)}`;
      case "array": {
        const length = typeof type.length === "object" ? this.dependent(type.length) : (type.length ?? "");
        return `A${length}_${this.type(type.element)}`;
      }
      case "function": {
        const { isNoexcept, object } = type;
        const promise = typeof isNoexcept === "object" ? `DO${this.dependent(isNoexcept)}E` : isNoexcept && "Do";
        const reference = object?.reference ? REFERENCES[object.reference] : "";
        return `${qualifierCodes(object?.qualifiers ?? 0)}${promise || ""}F${this.type(type.result)}${this.parameters(type)}${reference}E`;
      }
      case "expansion":
        return `Dp${this.type(type.pattern)}`;
      case "parameter":
        return parameterCode(type.parameter.index);
      case "specialization":
        return isGlobal(type.template.parent) || isStd(type.template.parent) || type.template.placeholder
          ? this.dependentPath(type)
          : `N${this.dependentPath(type)}E`;
      default:
        return `N${this.dependentPath(type)}E`;
    }
  }

  private memberPointer([{ type: target }, { type: owner }]: TypeEntity[]): string {
    const prefix = `M${this.type(owner)}`;
    if (target.kind !== "function") return prefix + this.type(target);
    // A member function's type is numbered, but no other type is the same as it.
    return prefix + this.shared({}, () => this.compound(target));
  }

  /** `A<T>::B` without the `N…E` around it. */
  private dependentPath(type: Type): string {
    if (type.kind === "specialization") {
      const { template } = type;
      return (
        this.shared(template, () =>
          template.placeholder ? parameterCode(template.placeholder.index) : this.path(template),
        ) + this.arguments(type.arguments)
      );
    }
    if (type.kind !== "opaque" || !type.owner) return this.inexact();
    const { owner } = type;
    const prefix =
      owner.kind === "parameter"
        ? this.type(owner)
        : this.shared(argumentKey({ kind: "type", type: owner }), () => this.dependentPath(owner));
    return prefix + sourceName(type.name) + (type.arguments ? this.arguments(type.arguments) : "");
  }

  /** In HIP for AMD, `float4` is `HIP_vector_type<float, 4u>`. */
  private vector(record: Record): string | undefined {
    if (this.target.family !== "amdgcn" || !withMembers(record).traits.isVector) return undefined;
    const template = this.shared("HIP_vector_type", () => sourceName("HIP_vector_type"));
    return `${template}I${this.type(record.fields[0].type)}Lj${record.fields.length}EE`;
  }

  private arguments(list: TemplateArgument[]): string {
    return `I${list.map((argument) => this.argument(argument)).join("")}E`;
  }

  private argument(argument: TemplateArgument): string {
    switch (argument.kind) {
      case "type":
        return this.type(argument.type);
      case "value":
        return this.value(argument.value);
      case "dependentValue":
        return `X${this.dependent(argument)}E`;
      case "template":
        return this.shared(argument, () =>
          argument.placeholder ? parameterCode(argument.placeholder.index) : this.name(argument),
        );
      case "pack":
        return `J${argument.elements.map((element) => this.argument(element)).join("")}E`;
      case "expansion": {
        const { pattern } = argument;
        return pattern.kind === "type"
          ? this.type({ kind: "expansion", qualifiers: 0, pattern: pattern.type })
          : `Xsp${this.dependent(pattern as DependentValue)}E`;
      }
    }
  }

  private value(value: Expression): string {
    if (value.kind === "constant") {
      const { scalar, isSigned } = representation(value.type);
      const number = isSigned ? value.value : asUnsigned(scalar as IntegerKind, value.value);
      return `L${this.type(value.type)}${String(number).replace("-", "n")}E`;
    }
    const name = this.referent(value.kind === "address" ? value.operand : value);
    return value.type.kind === "reference" ? `L_Z${name}E` : `XadL_Z${name}EE`;
  }

  /** What a pointer or a reference among template arguments stands for. An aggregate is a pointer to a member. */
  private referent(target: Expression): string {
    if (target.kind === "routine") return this.encoding(target.routine);
    if (target.kind === "variable") return this.name(target.variable);
    if (target.kind !== "aggregate") return this.inexact();
    const member = pointedMember(target);
    if ("kind" in member) return this.encoding(member);
    return member.name ? this.name(member) : this.inexact();
  }

  /** Arithmetic over template parameters, constants and traits, which is what kernels' signatures hold. */
  private dependent({ parameter, source }: DependentValue): string {
    if (parameter) return parameterCode(parameter.index);
    if (!source) return this.inexact();
    const { syntax, scope } = source;
    const spell = (part: typeof syntax): string =>
      this.dependent({ kind: "dependentValue", parameter: undefined, source: { syntax: part, scope } });
    if (syntax.kind === "parenthesized") return spell(syntax.operand);
    if (syntax.kind === "chain") {
      // In prefix form, the operator that is applied last comes first.
      const operators = syntax.links.map(({ operator }) => OPERATORS[operator]).reverse();
      const operands = [syntax.first, ...syntax.links.map(({ operand }) => operand)].map(spell);
      return [...operators, ...operands].join("");
    }
    const argument = scope.sema.checkTemplateArgument(syntax, scope);
    if (argument.kind === "dependentValue" && argument.parameter) return parameterCode(argument.parameter.index);
    if (argument.kind === "operand") return this.known(argument.operand);
    if (syntax.kind === "measure" && syntax.operand.kind === "type")
      return `${syntax.keyword[0]}t${this.type(scope.sema.resolveType(syntax.operand, scope))}`;
    if (syntax.kind === "prefix" && syntax.operator === "!") return `nt${spell(syntax.operand)}`;
    if (syntax.kind === "conditional" && syntax.ifTrue)
      return `qu${spell(syntax.condition)}${spell(syntax.ifTrue)}${spell(syntax.ifFalse)}`;
    return syntax.kind === "name" ? this.unresolved(syntax.name, scope) : this.inexact();
  }

  /** A part that depends on no parameter goes as its value. */
  private known(operand: Operand): string {
    if (!isExpression(operand) || !isIntegral(operand.type)) return this.inexact();
    const value = ifValid(() => evaluateScalar(operand.category === "prvalue" ? operand : load(operand)));
    return value === undefined
      ? this.inexact()
      : this.value(constant(unqualified(operand.type), value as Scalar, operand.position));
  }

  /** A name such as `std::is_integral<T>::value` goes as it was written. */
  private unresolved(name: S.Name, scope: Scope): string {
    const parts: S.Name[] = [];
    for (let part: S.Name | undefined = name; part; part = part.qualifier) parts.unshift(part);
    const [first] = lookUp(scope, parts[0].text);
    // nvcc and clang disagree about variable templates.
    if (!first || parts.length === 1 || name.templateArguments) return this.inexact();
    const spell = ({ text, templateArguments }: S.Name): string => {
      const list = templateArguments?.map(({ value }) =>
        value.kind === "type" ? this.type(scope.sema.resolveType(value, scope)) : this.inexact(),
      );
      return sourceName(text) + (list ? `I${list.join("")}E` : "");
    };

    if (first.kind === "type" && first.type.kind === "parameter")
      return parts.length === 2 ? `sr${this.type(first.type)}${spell(name)}` : this.inexact();
    return `sr${parts.slice(0, -1).map(spell).join("")}E${spell(name)}`;
  }

  private inexact(): string {
    this.isExact = false;
    return sourceName("_");
  }
}

function qualifierCodes(qualifiers: number): string {
  return `${qualifiers & VOLATILE ? "V" : ""}${qualifiers & CONST ? "K" : ""}`;
}

function parameterCode(index: number): string {
  return `T${index > 0 ? index - 1 : ""}_`;
}
