import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts", "examples/*.test.ts"],
    // The example imports the package by name, and should not need a build.
    alias: { "hiplet/cpu": fileURLToPath(new URL("driver/cpu-api.ts", import.meta.url)) },
    globalSetup: "test/support/setup.ts",
    // The compiler keeps no state between compiles, so one load of it can serve every test file of a worker.
    isolate: false,
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
