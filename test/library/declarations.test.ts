/** The library is parsed lazily, so a fault in it would otherwise wait for the first user of that name. */
import { expect, test } from "vitest";
import { Compilation } from "../../driver/compilation.ts";
import { bodyOf, withMembers } from "../../frontend/ast/demand.ts";
import { qualifiedNames } from "../../frontend/library/stored.ts";
import { lookUpQualified } from "../../frontend/sema/names/lookup.ts";
import { openUnit } from "../../frontend/sema/sema.ts";
import { SourceError } from "../../support/diagnostics.ts";

/** Checks a name's declarations, members and bodies. Templates are left to the kernels that instantiate them. */
function errorsOf(entity, seen): SourceError[] {
  if (seen.has(entity)) return [];
  seen.add(entity);
  try {
    if (entity.kind === "invalid") return [entity.error];
    if (entity.kind === "routine") return bodyOf(entity)?.errors ?? [];
    if (entity.kind !== "type" || entity.type.kind !== "record" || entity.type.record.instance) return [];
    const { members, friends } = withMembers(entity.type.record);
    return [...members.values(), ...friends.values()].flat().flatMap((member) => errorsOf(member, seen));
  } catch (thrown) {
    if (thrown instanceof SourceError) return [thrown];
    throw thrown;
  }
}

/** For each message, the names that give it. */
function checkLibrary(arch: string, language: string, inlinePtx: boolean) {
  const compilation = new Compilation("", { arch, language });
  const { target, diagnostics } = compilation;
  const { sema } = openUnit(compilation.preprocess(), { target, fastMath: false, inlinePtx }, diagnostics);
  const seen = new Set();
  const failures = {};
  for (const qualified of qualifiedNames()) {
    const parts = qualified.split("::");
    const name = parts.pop()!;
    const namespace = parts.reduce((outer, part) => outer && lookUpQualified(outer, part, 0)[0], sema.global);
    const errors = namespace ? lookUpQualified(namespace, name, 0).flatMap((entity) => errorsOf(entity, seen)) : [];
    for (const { message } of errors) (failures[message] ??= new Set()).add(qualified);
  }
  return { failures, checked: seen.size };
}

const REFUSALS = /needs an NVIDIA GPU|needs tensor cores of sm_80|only on NVIDIA|needs a chip with 32 lanes/;

test.each([
  ["sm_75", "cuda", true],
  ["sm_80", "cl", true],
  ["sm_90", "hip", true],
  ["sm_90", "cuda", false],
  ["gfx1100", "cuda", true],
  ["gfx942", "hip", true],
])("every declaration and body is valid on %s in %s, with inline PTX: %s", (arch, language, inlinePtx) => {
  const { failures, checked } = checkLibrary(arch, language, inlinePtx);
  expect(Object.entries(failures).filter(([message]) => !REFUSALS.test(message))).toEqual([]);
  expect(checked).toBeGreaterThan(2000);
});
