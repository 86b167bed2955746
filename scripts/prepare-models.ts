// Exports the models that test/pretrained runs to ONNX, from their publishers' weights, into .models/<name>.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { preparePython } from "./python.ts";

/** Each model's hub name, and optimum's name for its task. */
const MODELS = [
  { name: "distilbert/distilbert-base-uncased", task: "fill-mask" },
  { name: "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33", task: "text-classification" },
  { name: "google-t5/t5-small", task: "text2text-generation-with-past" },
  { name: "google/flan-t5-small", task: "text2text-generation-with-past" },
  { name: "HuggingFaceTB/SmolLM2-135M-Instruct", task: "text-generation-with-past" },
];

const exportArguments = MODELS.map(({ name, task }) => [name, task, `.models/${basename(name)}`])
  .filter(([, , directory]) => !existsSync(directory))
  .flat();
if (exportArguments.length > 0)
  execFileSync(preparePython("export"), ["-W", "ignore", "scripts/export-model.py", ...exportArguments], {
    stdio: "inherit",
  });
