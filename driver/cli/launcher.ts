#!/usr/bin/env node
/**
 * The program that npm installs. Most of a short compile's time would go to parsing and compiling hiplet itself, so
 * this loads the bundled command together with the bytecode that the build saved. V8 ignores another version's.
 */
import { loadCommand } from "./load-command.ts";

void loadCommand(import.meta.dirname, require).main(process.argv.slice(2));
