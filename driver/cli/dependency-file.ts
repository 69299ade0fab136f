/** The rule that `-MD` writes, in the syntax that both make and ninja read. */
export function formatDependencyRule(target: string, source: string, headers: string[], phony: boolean): string {
  const files = source === "-" ? headers : [source, ...headers];
  const rule = `${escapePath(target)}: ${files.map(escapePath).join(" \\\n  ")}\n`;
  // An empty rule for each header keeps make going when that header is deleted.
  return rule + (phony ? headers.map((header) => `\n${escapePath(header)}:\n`).join("") : "");
}

function escapePath(path: string): string {
  return path.replace(/[ #]/g, "\\$&").replaceAll("$", "$$$$");
}
