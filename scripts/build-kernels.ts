// Compiles each assembly/<kernel>/index.ts into a typed module of src/wasm/generated/ that embeds its bytes.
// Arguments name the kernels to compile; by default all.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import asc from "assemblyscript/asc";

const OUTPUT = "src/wasm/generated";
const keepFunctionNames = process.argv.includes("--profile");

async function compile(kernel: string): Promise<{ binary: Uint8Array; declarations: string }> {
  const files = new Map<string, Uint8Array | string>();
  const flags = ["--config", "asconfig.json", "--outFile", "kernel.wasm", ...(keepFunctionNames ? ["--debug"] : [])];
  const { error } = await asc.main([`assembly/${kernel}/index.ts`, ...flags], {
    stderr: process.stderr,
    writeFile: (name, contents) => void files.set(basename(name), contents),
  });
  if (error) throw error;
  return { binary: files.get("kernel.wasm") as Uint8Array, declarations: files.get("kernel.d.ts") as string };
}

mkdirSync(OUTPUT, { recursive: true });

const kernels = readdirSync("assembly").filter((name) => name !== "shared" && !name.includes("."));
const requestedKernels = kernels.filter((name) => process.argv.includes(name));

for (const kernel of requestedKernels.length > 0 ? requestedKernels : kernels) {
  const { binary, declarations } = await compile(kernel);
  const members = [...declarations.matchAll(/export function (\w+)(\(.*\)): (\w+);/g)].map(
    ([, name, parameters, result]) => `  ${name}: ${parameters} => ${result};`,
  );
  const constants = [...declarations.matchAll(/export const (\w+): \{/g)].map(
    ([, name]) => `  ${name}: { readonly value: number };`,
  );
  const source = [
    `// Generated from assembly/${kernel}/ by scripts/build-kernels.ts.`,
    `import { defineKernel } from "../kernel.ts";`,
    `export interface Exports {`,
    ...members,
    ...constants,
    `}`,
    `export const base64: string = "${binary.toBase64()}";`,
    `export const kernel = defineKernel<Exports>(base64);`,
  ];
  writeFileSync(`${OUTPUT}/${kernel}.ts`, source.join("\n"));
}

const tfjsBinary = createRequire(import.meta.url).resolve(
  "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm",
);
writeFileSync(
  `${OUTPUT}/tfjs-binary.ts`,
  `/*! The binary of @tensorflow/tfjs-backend-wasm, unchanged. Copyright Google LLC, under the Apache License 2.0. */
export const url: string = "data:application/wasm;base64,${readFileSync(tfjsBinary).toString("base64")}";`,
);
