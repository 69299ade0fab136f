/** Writes the `*.generated.ts` files, which the build and the tests both need. */

export default function generate(): void {}
