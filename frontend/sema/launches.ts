/**
 * Which specialisations of kernel templates the host code uses. Host functions that mention one, directly or through
 * other templates, are checked like any code, except that whatever cannot be understood is passed over in silence.
 */
import { ifValid } from "../../support/diagnostics.ts";
import { bodyOf } from "../ast/demand.ts";
import type { Routine, Use } from "../ast/entities.ts";
import { qualifiedName } from "../ast/spelling.ts";
import type { Later } from "../syntax/cursor.ts";
import { type Sema } from "./scope.ts";
import { define, type TopLevel } from "./top-level.ts";

/** Host templates that instantiate each other without end stop here. */
const MAX_HOST_FUNCTIONS = 10_000;

function mentions({ stream, start, end }: Later<unknown>, names: Set<string>): boolean {
  for (let at = start; at < end; at++) if (names.has(stream.tokens[at].text)) return true;
  return false;
}

export function findLaunchedKernels(sema: Sema, declarations: TopLevel[]): Use[] {
  if (sema.kernelTemplates.length === 0) return [];
  const names = new Set(sema.kernelTemplates.map(({ name }) => name));
  const unseen = new Set(declarations.filter(({ outline }) => !outline.keywords.includes("__global__")));
  for (let count = 0; count !== unseen.size;) {
    count = unseen.size;
    for (const declaration of unseen) {
      if (!mentions(declaration.syntax, names)) continue;
      unseen.delete(declaration);
      define(declaration);
      const { outline } = declaration;
      if (outline.keywords.includes("template") || !outline.isFunction)
        for (const name of outline.names) names.add(name);
    }
  }

  const kernels: Use[] = [];
  const routines = new Set<Routine>();
  const follow = (use: Use): void => {
    const { entity } = use;
    if (entity.kind !== "routine") return;
    if (entity.side === "kernel" && entity.scope.isInTemplate) kernels.push(use);
    else if (
      entity.side === "host" &&
      (entity.scope.isInTemplate || entity.scope.closure) &&
      routines.size < MAX_HOST_FUNCTIONS
    )
      routines.add(entity);
  };
  // Checking one function may instantiate a class, or define a variable, that brings more.
  const takeNew = (): void => {
    for (const { routine, body } of sema.hostRoutines.splice(0))
      if (!body || mentions(body, names)) routines.add(routine);
    sema.hostUses.splice(0).forEach(follow);
  };
  takeNew();
  for (const routine of routines) {
    ifValid(() => bodyOf(routine))?.uses.forEach(follow);
    takeNew();
  }
  return kernels;
}

export function warnOfMissedKernels({ kernelTemplates, missedLaunches, diagnostics }: Sema, kernels: Routine[]): void {
  for (const template of kernelTemplates) {
    const name = qualifiedName(template);
    const parameters = template.parameters.map((parameter) => parameter.name).join(", ");
    const advice = `instantiate each one that you need, or name it with --kernel '${name}<${parameters}>'`;
    const missed = missedLaunches.find(({ callee }) => callee.kind === "name" && callee.name.text === template.name);
    if (missed)
      diagnostics.report(
        "warning",
        missed.position,
        `cannot work out the template arguments of this launch of '${name}'; ${advice}`,
      );
    else if (template.declaration && !kernels.some((kernel) => kernel.instance?.template === template)) {
      diagnostics.report(
        "warning",
        template.position,
        `found no use of the kernel template '${name}', so it was not compiled; ${advice}`,
      );
    }
  }
}
