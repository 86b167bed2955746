import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/pretrained/*.test.ts"],
    setupFiles: "test/support/setup.ts",
    testTimeout: 300_000,
    // Each model already uses every core.
    fileParallelism: false,
  },
});
