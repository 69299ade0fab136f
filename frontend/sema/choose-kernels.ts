/** Which kernels a compile is for: all that the file defines or launches, or those that `--kernel` names. */
import { attempt, SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION } from "../../support/source.ts";
import { hasDefinition } from "../ast/demand.ts";
import type { Routine, Use } from "../ast/entities.ts";
import { qualifiedName } from "../ast/spelling.ts";
import { tokenize } from "../preprocess/lexer.ts";
import { Later } from "../syntax/cursor.ts";
import { parseExpression } from "../syntax/parser.generated.ts";
import { TokenStream } from "../syntax/token-stream.ts";
import type { Operand, OverloadSet } from "./expressions/operand.ts";
import { findLaunchedKernels } from "./launches.ts";
import { namespaceScope, type Sema } from "./scope.ts";
import type { Unit } from "./sema.ts";
import { specializeForType } from "./templates/deduction.ts";

export function allKernels({ sema, declarations }: Unit): Use[] {
  return [...definedKernels(sema).map(atItsDeclaration), ...findLaunchedKernels(sema, declarations)];
}

/** A template's bare name means all that the host code uses of it. */
export function kernelsNamed(name: string, unit: Unit): Use[] {
  const { sema } = unit;
  const operand = attempt(() => checkAsExpression(name, sema));
  const hasFailed = operand instanceof SourceError;
  // The kernel's own declaration is at fault.
  if (hasFailed && operand.position !== NO_POSITION) throw operand;

  const routines = !hasFailed && operand.kind === "overloads" ? routinesIn(operand, unit) : [];
  // A stale prototype is an overload with no body. It is an error only if the name means nothing else.
  const meant = routines.some(hasDefinition) ? routines.filter(hasDefinition) : routines;
  const kernels = meant.filter(({ side }) => side === "kernel");
  if (kernels.length > 0) return kernels.map(atItsDeclaration);

  const reason = hasFailed && name.includes("<") ? ` (${operand.message})` : "";
  return sema.diagnostics.refuseKernelName(`no kernel is named '${name}'${reason}; the file has ${listKernels(sema)}`);
}

function checkAsExpression(text: string, sema: Sema): Operand {
  const scope = namespaceScope(sema, sema.global, Infinity);
  const stream = new TokenStream(tokenize(text, NO_POSITION));
  return sema.check(sema.parse(new Later(stream, 0, stream.tokens.length - 1, parseExpression), scope), scope);
}

function routinesIn({ candidates, templateArguments }: OverloadSet, unit: Unit): Routine[] {
  return candidates.flatMap((candidate) => {
    if (candidate.kind !== "template") return candidate.kind === "routine" && !templateArguments ? candidate : [];
    if (templateArguments)
      return specializeForType(candidate, templateArguments, undefined, undefined, NO_POSITION) ?? [];
    return allKernels(unit)
      .map(({ entity }) => entity as Routine)
      .filter(({ instance }) => instance?.template === candidate);
  });
}

function definedKernels({ roots }: Sema): Routine[] {
  return roots.filter((root): root is Routine => root.kind === "routine" && root.side === "kernel");
}

function atItsDeclaration(kernel: Routine): Use {
  return { entity: kernel, position: kernel.position };
}

function listKernels(sema: Sema): string {
  const templates = sema.kernelTemplates.map((template) => `${qualifiedName(template)}<…>`);
  return [...definedKernels(sema).map(qualifiedName), ...templates].join(", ") || "none";
}
