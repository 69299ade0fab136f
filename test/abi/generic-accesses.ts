export function genericAccessesIn(ptx: string): string[] {
  const accesses = ptx.match(/\b(?:ld|st|atom|red)\.\S+/g) ?? [];
  return accesses.filter((access) => !/\.(?:global|shared|local|const|param)\b/.test(access));
}
