import { testIrFiles } from "../support/ir.ts";

testIrFiles(new URL("files", import.meta.url));
