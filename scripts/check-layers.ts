// Fails if an import in src/ points up the layers of docs/architecture.md, or if portable code imports Node's modules.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

const LAYERS = [
  ["cli", "studio", "index.ts"],
  ["queue"],
  ["commands"],
  ["io", "report"],
  ["workflow"],
  ["active", "estimate"],
  ["ensemble", "neural", "pretrained"],
  ["validate"],
  ["english"],
  ["resample", "multilabel", "augment"],
  ["classify", "trees", "cluster", "vectors"],
  ["neighbors", "text", "metrics", "split", "preprocess"],
  ["step", "threads"],
  ["data", "wasm"],
];

const IMPORT = /(?:^(?:import|export|\}).* from |^import |\bimport\()"([^"]+)"/gm;

const folderOf = (path: string) => path.split(sep)[0];
const layerOf = (path: string) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));
const problems = files.flatMap((file) => {
  if (layerOf(file) < 0) return [`src/${file} is in no layer`];
  return [...readFileSync(join("src", file), "utf8").matchAll(IMPORT)].flatMap(([, target]) => {
    const isForbidden = target.startsWith(".")
      ? layerOf(join(dirname(file), target)) < layerOf(file)
      : target.startsWith("node:") && !["cli", "queue"].includes(folderOf(file));
    return isForbidden ? [`src/${file} must not import ${target}`] : [];
  });
});
console.log(problems.length > 0 ? problems.join("\n") : `The imports of ${files.length} files follow the layers.`);
process.exitCode = problems.length > 0 ? 1 : 0;
