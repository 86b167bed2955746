// Loads tokenizers and models with transformers.js. Only model files are fetched: texts never leave the machine.
import type * as transformers from "@huggingface/transformers";
import { RarefitError } from "../data/errors.ts";
import type { Job } from "../step/job.ts";
import { unlessAborted } from "../step/unless-aborted.ts";
import type { ModelOptions } from "./options.ts";

export type Transformers = typeof transformers;

/** The class of transformers.js that knows a kind of model. */
export type Head =
  | "AutoModel"
  | "AutoModelForMaskedLM"
  | "AutoModelForSequenceClassification"
  | "AutoModelForSeq2SeqLM"
  | "AutoModelForCausalLM";

export interface Loaded {
  readonly library: Transformers;
  readonly tokenizer: transformers.PreTrainedTokenizer;
  readonly model: transformers.PreTrainedModel;
}

type Source = Pick<ModelOptions, "model" | "dtype">;

const loads = new Map<string, Promise<Loaded>>();

/**
 * A model with its tokenizer, loaded once for each precision and number of threads. `owner` names the step in errors.
 *
 * @example const { tokenizer, model } = await loadModel("maskedInsertion", "AutoModelForMaskedLM", options, job);
 */
export async function loadModel(owner: string, head: Head, source: Source, job: Job): Promise<Loaded> {
  const library = await loadLibrary(owner);
  const key = JSON.stringify([head, source.model, source.dtype, job.run.threads]);
  const loading = loads.get(key) ?? load(library, head, source, job);
  loads.set(key, loading);
  const explained = loading.catch((cause: unknown) => {
    loads.delete(key);
    throw new RarefitError(
      "MISSING_MODEL",
      `${owner} could not load the model ${JSON.stringify(source.model)} as ${source.dtype}. Give the hub name of an ONNX build that suits this step, which needs the network once, or a path that starts with "./" or "/" to a folder with config.json, tokenizer.json, tokenizer_config.json and onnx/. The cause: ${(cause as Error).message}`,
      { cause },
    );
  });
  // A download cannot be stopped, so after an abort it goes on, and the next call finds it done.
  return unlessAborted(explained, job.run.signal);
}

/** transformers.js itself, with its downloads kept where `npm ci` does not delete them. */
export async function loadLibrary(owner: string): Promise<Transformers> {
  const library = await import("@huggingface/transformers").catch((cause: unknown) => {
    throw new RarefitError(
      "MISSING_PACKAGE",
      `${owner} needs the package @huggingface/transformers. Install it with "npm install @huggingface/transformers@4". The cause: ${(cause as Error).message}`,
      { cause },
    );
  });
  // Tokenizers overlook the option cache_dir and would ask the hub on every start, so the global setting is used.
  if (library.env.cacheDir?.includes("node_modules")) {
    const home = process.getBuiltinModule("node:os").homedir();
    library.env.cacheDir = process.env.RAREFIT_MODELS || `${home}/.cache/rarefit/models`;
  }
  return library;
}

async function load(library: Transformers, head: Head, { model: name, dtype }: Source, job: Job): Promise<Loaded> {
  const { threads, onProgress } = job.run;
  // First, since its absence gives the clearest message.
  const config = await library.AutoConfig.from_pretrained(name);
  const tokenizer = await library.AutoTokenizer.from_pretrained(name);
  const model = await library[head].from_pretrained(name, {
    config,
    dtype,
    session_options: threads === undefined ? {} : { intraOpNumThreads: threads },
    progress_callback:
      onProgress &&
      ((event) => {
        if (event.status === "progress_total")
          onProgress({ stage: `loading ${name}`, done: event.loaded, total: event.total });
      }),
  });
  return { library, tokenizer, model };
}
