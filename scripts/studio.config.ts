import { defineConfig } from "vite";
import { bundledLicenses } from "./bundled-licenses.ts";

const rolldownOptions = {
  // Pretrained models would have to be downloaded, which the page's policy forbids.
  external: ["@huggingface/transformers"],
  checks: { pluginTimings: false, ineffectiveDynamicImport: false },
};

export default defineConfig({
  root: "src/studio",
  base: "./",
  logLevel: "warn",
  plugins: [bundledLicenses("licenses.txt")],
  build: {
    outDir: "../../dist/studio",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    rolldownOptions,
  },
  worker: { format: "es", plugins: () => [bundledLicenses()], rolldownOptions },
});
