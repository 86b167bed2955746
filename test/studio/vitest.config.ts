import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/studio/*.test.ts"],
    // Each file has a browser of its own, which mostly keeps one core busy.
    maxWorkers: 2,
    testTimeout: 240_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
