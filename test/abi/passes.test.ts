import { testIrFiles } from "../support/ir.ts";

testIrFiles(new URL("passes", import.meta.url));
