/** A mangled symbol's last name is the one that the user wrote. */
export function sourceName(symbol: string): string {
  if (!symbol.includes("_Z")) return symbol;
  let name = symbol;
  const length = /\d+/g;
  for (let found = length.exec(symbol); found; found = length.exec(symbol)) {
    const end = length.lastIndex + Number(found[0]);
    if (end > symbol.length || !/[a-z_]/i.test(symbol[length.lastIndex] ?? "")) continue;
    name = symbol.slice(length.lastIndex, end);
    length.lastIndex = end;
  }
  return name;
}
