/** The rule that `-MD` writes, in the syntax that both make and ninja read. */

export interface RuleFlags {
  /** Written as it is, as nvcc and GCC do, so that it may list several targets or use make's variables. */
  depsTarget?: string;
  depsPhony?: boolean;
}

export function formatDependencyRule(
  target: string,
  source: string,
  headers: string[],
  { depsTarget, depsPhony }: RuleFlags,
): string {
  const files = source === "-" ? headers : [source, ...headers];
  const rule = `${depsTarget ?? escapePath(target)}: ${files.map(escapePath).join(" \\\n  ")}\n`;
  // An empty rule for each header keeps make going when that header is deleted.
  return rule + (depsPhony ? headers.map((header) => `\n${escapePath(header)}:\n`).join("") : "");
}

function escapePath(path: string): string {
  // The colon of a drive letter stands as it is.
  return path.replace(/[ #]|:(?![\\/])/g, "\\$&").replaceAll("$", "$$$$");
}
