#!/usr/bin/env node
/**
 * The program that npm installs. Most of a short compile's time would go to parsing and compiling hiplet itself, so
 * this loads the bundled command together with the bytecode that the build saved. V8 ignores another version's.
 */
import { setFlagsFromString } from "node:v8";
import { loadCommand } from "./load-command.ts";

const { main } = loadCommand(import.meta.dirname, require);

// A compile is mostly over before machine code made for it could pay off, so V8 is told to wait longer before it makes
// any. The bytecode is accepted only under the default flags, and later versions of V8 have other names for these.
if (process.versions.v8.startsWith("11.")) {
  setFlagsFromString("--interrupt-budget=1000000 --interrupt-budget-for-feedback-allocation=10000");
}

void main(process.argv.slice(2));
