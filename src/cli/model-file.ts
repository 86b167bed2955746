import { readFile } from "node:fs/promises";
import type { Loaded } from "../commands/loaded.ts";
import { recordFileTraining } from "../commands/training-record.ts";
import type { Model } from "../step/classifier.ts";
import { openModel } from "../workflow/large-steps.ts";
import type { LoadedModel } from "../workflow/model-file/load.ts";
import { saveModel } from "../workflow/model-file/save.ts";
import { fileError } from "./byte-source.ts";
import { writeOutput } from "./output.ts";

/** `loaded.X` is what the model was trained on. `facts` is plain data to keep with it. */
export async function writeModelFile(
  output: string,
  model: Model<never>,
  { file, X }: Pick<Loaded, "file" | "X">,
  facts?: unknown,
): Promise<void> {
  await writeOutput(output, [await saveModel({ ...model, training: recordFileTraining(file, X) }, { facts })]);
}

/** Loads the neural, English and pretrained steps only if the file names them. */
export async function readModelFile(path: string): Promise<LoadedModel> {
  return openModel(await readModelBytes(path));
}

export function readModelBytes(path: string): Promise<Uint8Array> {
  return readFile(path).catch((error: unknown) => {
    throw fileError(`Cannot read ${path}`, error);
  });
}
