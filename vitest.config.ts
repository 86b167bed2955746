import { playwright } from "@vitest/browser-playwright";
import { defineConfig } from "vitest/config";
import { CHROMIUM } from "./test/support/chromium.ts";

if (!CHROMIUM && process.env.RAREFIT_REQUIRE_BROWSER) throw new Error("There is no Chromium on PATH.");
if (!CHROMIUM) console.warn("Browser tests are skipped: put Chromium on PATH, or name it in CHROMIUM.");

const shared = { testTimeout: 120_000, setupFiles: "test/support/setup.ts" };

const inChromium = {
  // Found late, these would make Vite reload the page in the middle of a test.
  optimizeDeps: {
    include: [
      "@tensorflow/tfjs",
      "@tensorflow/tfjs-backend-wasm",
      "@uwdata/flechette",
      "apache-arrow",
      "chardet",
      "fast-check",
      "fflate",
      "fzstd",
      "hyparquet",
      "hyparquet-compressors",
      "hyparquet-writer",
      "hyparquet-writer/src/bytewriter.js",
      "hyparquet-writer/src/thrift.js",
      "hyparquet/src/assemble.js",
      "hyparquet/src/constants.js",
      "hyparquet/src/convert.js",
      "hyparquet/src/delta.js",
      "hyparquet/src/metadata.js",
      "hyparquet/src/schema.js",
      "hyparquet/src/thrift.js",
      "hysnappy",
      "leven",
      "pako",
      "papaparse",
      "saxen",
      "temporal-polyfill",
      "wink-lemmatizer",
    ],
  },
  test: {
    ...shared,
    name: "chromium",
    include: ["test/library/**/*.test.ts"],
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      provider: playwright({ launchOptions: { executablePath: CHROMIUM } }),
      instances: [{ browser: "chromium" }],
    },
  },
};

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "node", include: ["test/{library,node}/**/*.test.ts"] } },
      ...(CHROMIUM ? [inChromium] : []),
    ],
  },
});
