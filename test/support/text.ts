/** Making long sources, and reading the comments of test files. */

/** What `make` gives for each number below `count`, by default a line each. */
export function repeat(count: number, make: (index: number) => string, separator = "\n"): string {
  return Array.from({ length: count }, (_, index) => make(index)).join(separator);
}

/** The options that a test file's comment gives as `arch=gfx1100 optimize=0`. */
export function optionsIn(comment: string) {
  const valueOf = (text: string) => (/^(\d+|true|false)$/.test(text) ? JSON.parse(text) : text);
  return Object.fromEntries(Array.from(comment.matchAll(/(\w+)=([^\s,]+)/g), ([, key, text]) => [key, valueOf(text)]));
}
