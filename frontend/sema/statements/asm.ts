/** GNU inline assembly. */
import { constant } from "../../ast/build.ts";
import { sizeOf } from "../../ast/demand.ts";
import { spell } from "../../ast/spelling.ts";
import type { AsmOperand, Statement } from "../../ast/tree.ts";
import { isAggregate } from "../../ast/types.ts";
import { readText } from "../../literals.ts";
import type * as S from "../../syntax/syntax.ts";
import { requireModifiable } from "../expressions/builtin-operators.ts";
import { checkExpression, checkInteger } from "../expressions/expressions.ts";
import { rvalue } from "../initialization/values.ts";
import { fail, type Scope } from "../scope.ts";

/** The sizes that each constraint letter takes: PTX's, then AMD's vector and scalar registers. */
const REGISTER_BYTES = new Map(Object.entries({ h: [2], r: [4], f: [4], l: [8], d: [8], v: [2, 4, 8], s: [2, 4, 8] }));

/** People often leave `volatile` off instructions that touch memory or other lanes, and nvcc happens not to move them. */
const IMPURE =
  /\b(ld|ldu|st|atom|red|bar|barrier|cp|prefetch|ldmatrix|stmatrix|activemask|shfl|vote|mbarrier|sync|suld|sust)\b|%(clock|globaltimer)|\b(ds|global|flat|scratch|buffer)_|lane|dpp|row_|quad_|exec/;

export function checkAsm({ position, isVolatile, text: strings, sections }: S.Asm, scope: Scope): Statement {
  const [outputs = [], inputs = [], clobbers = []] = sections;
  const names = [...outputs, ...inputs].map((operand) => operand.name);
  const written = readText(strings);
  const text = written.replace(/\$|%(%|=|\d+|\[\w+\])/g, (match, what: string | undefined) => {
    if (what === undefined) return "$$";
    if (what === "%") return "%";
    if (what === "=") return "${:uid}";
    const index = what[0] === "[" ? names.indexOf(what.slice(1, -1)) : Number(what);
    return index >= 0 && index < names.length
      ? `$${index}`
      : fail(position, `invalid operand '${match}' in inline asm`);
  });
  return {
    kind: "asm",
    position,
    text,
    hasEffects: isVolatile || outputs.length === 0 || clobbers.length > 0 || IMPURE.test(written),
    outputs: outputs.map((operand) => checkOperand(operand, "output", scope)),
    inputs: inputs.map((operand) => checkOperand(operand, "input", scope)),
  };
}

function checkOperand(
  { position, constraint: strings, value: syntax }: S.AsmOperand,
  role: "input" | "output",
  scope: Scope,
): AsmOperand {
  const isOutput = role === "output";
  const constraint = readText(strings).replace("&", "");
  if (!syntax) return fail(position, "expected '(' after the asm constraint");
  if (!isOutput && (constraint === "n" || constraint === "i")) {
    const { type, value } = checkInteger(syntax, scope);
    return { constraint: "n", value: constant(type, value, position) };
  }
  const [, sigil, letter] = /^([=+]?)(.*)/s.exec(constraint)!;
  const sizes = isOutput === (sigil !== "") && REGISTER_BYTES.get(letter);
  if (!sizes) fail(position, `the asm constraint '${constraint}' is not supported`);
  const value = isOutput ? checkExpression(syntax, scope) : rvalue(checkExpression(syntax, scope), scope);
  if (isOutput) requireModifiable(value, syntax.position);
  const isAddressAsFloat = constraint.endsWith("d") && (value.type.kind === "pointer" || value.type.kind === "nullptr");
  if (isAggregate(value.type) || isAddressAsFloat || !sizes.includes(sizeOf(value.type)))
    fail(syntax.position, `an asm operand of type '${spell(value.type)}' does not fit the constraint '${constraint}'`);
  return { constraint, value };
}
