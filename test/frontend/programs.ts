/** Programs that check themselves: each `CHECK` that fails prints its line. The same source runs on a host under g++. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/bundle.ts";

const folder = join(ROOT, "test/frontend/programs");

const HARNESS = `#define CHECK(...) ((__VA_ARGS__) ? (void)++*passed : (void)printf("line %d\\n", __LINE__))\n#line 1\n`;

export const PROGRAMS = readdirSync(folder).map((name) => {
  const path = join(folder, name);
  const text = readFileSync(path, "utf8");
  return { name, path, source: HARNESS + text, kernel: "test", checks: text.split("CHECK(").length - 1 };
});
