import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/queue/*.test.ts"],
    setupFiles: "test/support/setup.ts",
    testTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    // Each test starts several processes.
    fileParallelism: false,
    maxConcurrency: 3,
  },
});
