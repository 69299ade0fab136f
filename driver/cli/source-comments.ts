/** `--show-source`: the lines of the source as comments in the output. */
import type { Listing } from "../../support/origins.ts";

export function withSourceComments({ code, origins }: Listing): string {
  const opener = code.startsWith("//") ? "//" : ";";
  let last = "";
  const lines = code.split("\n").flatMap((text, index) => {
    const location = origins[index]?.location;
    const comment = location ? `${location.file}:${location.line}: ${location.lineText.trim()}` : last;
    if (comment === last) return text;
    last = comment;
    // `ptxas` refuses all but ASCII, even in a comment.
    return [`${opener} ${comment.replace(/[^\t -~]/gu, "?")}`, text];
  });
  return lines.join("\n");
}
